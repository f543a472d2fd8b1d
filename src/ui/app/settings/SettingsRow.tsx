import { type ReactNode, useId } from "react";

interface SettingsRowProps {
  title: string;
  hint: string;
  children(hintId: string): ReactNode;
}

/** A setting with a single control, which needs no Save. */
export function SettingsRow({ title, hint, children }: SettingsRowProps) {
  const hintId = useId();
  return (
    <div className="mt-4 flex flex-wrap items-center gap-x-3 gap-y-2 border-t pt-4">
      <div className="flex-1 basis-40">
        <h3 className="font-medium">{title}</h3>
        <p id={hintId} aria-live="polite" className="text-xs text-muted">
          {hint}
        </p>
      </div>
      {children(hintId)}
    </div>
  );
}

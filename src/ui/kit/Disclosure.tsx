import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

export function Disclosure({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="caption flex h-7 list-none items-center gap-1 rounded-md hover:text-ink">
        <ChevronRight className={`-ml-0.5 size-3.5 transition-transform ${open ? "rotate-90" : ""}`} />
        <span>{title}</span>
        <span className="ml-auto truncate pl-3 font-normal">{hint}</span>
      </summary>
      {open && <div className="flex flex-col gap-3 pt-2">{children}</div>}
    </details>
  );
}

import { LoaderCircle, type LucideIcon } from "lucide-react";
import { t } from "../../../base/i18n";
import { type Editor, useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { usePendingRequest } from "./requests";

interface Props {
  /** The key that `command` passes to `request`. */
  requestKey: string;
  icon: LucideIcon;
  label: string;
  /** The text shown while the request is pending. */
  busyLabel: string;
  command(editor: Editor): unknown;
}

/** Starts a model call, or cancels the pending one. One button does both, so that it keeps the focus. */
export function RequestButton({ requestKey, icon, label, busyLabel, command }: Props) {
  const editor = useEditor();
  const pending = usePendingRequest(requestKey);
  return (
    <Button
      small
      aria-live="polite"
      icon={pending ? LoaderCircle : icon}
      className={pending ? "[&>svg]:animate-spin" : ""}
      onClick={() => (pending ? pending.abort() : editor.perform(command))}
    >
      {pending ? (
        <>
          <span className="font-normal text-muted">{busyLabel}</span> {t("Cancel")}
        </>
      ) : (
        label
      )}
    </Button>
  );
}

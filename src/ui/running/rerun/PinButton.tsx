import { Pin, PinOff } from "lucide-react";
import { t } from "../../../base/i18n";
import { isWatched } from "../../../engine/status/watched";
import type { Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { togglePins } from "./card-runs";

export function PinButton({ subtask: { id, pinned } }: { subtask: Subtask }) {
  const editor = useEditor();
  if (isWatched(editor.live.state)) return null;
  return (
    <Button
      small
      tone="quiet"
      icon={pinned ? PinOff : Pin}
      title={pinned ? t("Let runs replace this outcome (P)") : t("Keep this outcome through every run (P)")}
      onClick={() => editor.perform(() => togglePins(editor, [id]))}
    >
      {pinned ? t("Unpin") : t("Pin")}
    </Button>
  );
}

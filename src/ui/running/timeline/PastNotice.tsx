import { openProposals } from "../../../engine/status/open-proposals";
import { useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { exitReplay } from "./use-past";

export function PastNotice() {
  const editor = useEditor();
  const reason = useView(({ past }) => past && openProposals(past)[0]?.change.reason);
  const leave = () => {
    exitReplay(editor);
    // The button is about to unmount, so move the focus to the canvas.
    editor.camera?.focus();
  };
  return (
    <Notice banner tone="rehearsal" actions={[{ label: "Back to now", onClick: leave }]}>
      <strong className="font-semibold">Replay.</strong> This is the past, and cannot be edited.
      {reason && (
        <span dir="auto" className="line-clamp-2">
          A change was waiting: {reason}
        </span>
      )}
    </Notice>
  );
}

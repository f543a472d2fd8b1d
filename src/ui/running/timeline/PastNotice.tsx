import { t, translate } from "../../../base/i18n";
import { openProposals } from "../../../engine/status/open-proposals";
import { useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { rich } from "../../kit/rich";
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
    <Notice banner tone="rehearsal" actions={[{ label: t("Back to now"), onClick: leave }]}>
      {rich("<b>Replay.</b> This is the past, and cannot be edited.", {
        b: (text) => <strong className="font-semibold">{text}</strong>,
      })}
      {reason && (
        <span dir="auto" className="line-clamp-2">
          {t("A change was waiting: {reason}", { reason: translate(reason) })}
        </span>
      )}
    </Notice>
  );
}

import { t } from "../../../base/i18n";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { timeSavedText } from "./summary";
import { playerOf, useIsRehearsing, usePlayerState } from "./use-player-state";

export function endRehearsal(editor: Editor): void {
  playerOf(editor).end();
  // The pressed button is about to unmount, so move the focus to the canvas.
  editor.camera?.focus();
}

/** A banner that stays up for the whole rehearsal, whatever the side panel shows. */
export function RehearsalNotice() {
  const editor = useEditor();
  const on = useIsRehearsing();
  const result = usePlayerState(({ phase, frame }) => (phase === "over" ? frame : undefined));
  const covered = useView(({ panel }) => panel !== "default");
  if (!on) return null;
  const actions = [
    result &&
      covered && { label: t("Summary"), className: "max-md:hidden", onClick: () => editor.showPanel("default") },
    { label: t("End rehearsal"), onClick: () => endRehearsal(editor) },
  ];
  return (
    <Notice banner tone="rehearsal" actions={actions}>
      <strong className="font-semibold">{t("Rehearsal.")}</strong>{" "}
      {t("Nothing really runs, and the plan stays as it is.")}
      {result && <span className="sr-only"> {t("It is over. {saving}", { saving: timeSavedText(result) })}</span>}
    </Notice>
  );
}

import { joinTranslated, t } from "../../../base/i18n";
import { isRunning } from "../../../engine/journal/state";
import { useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { focusProposal } from "./decide";
import { shownProposal } from "./proposal-preview";
import { headlineOf } from "./proposal-text";

/** Announces an open proposal while the side panel shows something else. */
export function ProposalNotice() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const proposed = useView((view) => (view.panel === "default" ? undefined : shownProposal(view)));
  if (!proposed) return null;
  return (
    <Notice banner tone="warning" actions={[{ label: t("Show the change"), onClick: () => focusProposal(editor) }]}>
      {joinTranslated([
        headlineOf(state.plan, proposed),
        isRunning(state) && t("The subtasks that it affects wait until you decide."),
      ])}
    </Notice>
  );
}

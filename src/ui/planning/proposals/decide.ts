import { t } from "../../../base/i18n";
import { acceptProposal, rejectProposal } from "../../../engine/scheduler/proposal-actions";
import { answerOf, needsMerge } from "../../../engine/status/answer";
import { sectionSpans } from "../../../engine/status/joined-answer";
import { openProposals } from "../../../engine/status/open-proposals";
import type { Proposal } from "../../../plan/proposal";
import { isParallelProposal } from "../../../planning/checks/find-parallel";
import { makeRoomForProposal } from "../../editor/composer";
import { tidyUp } from "../../editor/edit-commands";
import type { Editor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";
import { showsOutline } from "../../editor/stage-layout";
import { showToast } from "../../kit/toast";
import { playerOf } from "../../running/rehearsal/use-player-state";
import { runApproved, runUpTo } from "../../running/run/run-commands";
import { type ProposalPreview, shownProposal } from "./proposal-preview";

export async function accept(editor: Editor, shown: ProposalPreview): Promise<void> {
  const hadAnswer = answerOf(editor.plan) !== undefined;
  await acceptProposal(editor.live, shown.proposed.id);
  returnToPassage(editor, shown.proposed);
  editor.camera?.focus();
  const redone = shown.proposed.redos?.flatMap(({ id }) => (shown.left.has(id) ? [] : id)) ?? [];
  if (redone.length > 0) {
    editor.perform(async () => {
      await runUpTo(editor, redone);
      // The user would otherwise be left with no answer, for want of the one call that joins it.
      if (hadAnswer && needsMerge(editor.plan)) await runApproved(editor);
    });
  }
  // Edits never move cards, so subtasks that are now parallel are still laid out in sequence.
  if (isParallelProposal(shown.proposed) && !showsOutline()) {
    const actions = [{ label: t("Rearrange the cards"), run: () => editor.perform(tidyUp) }];
    showToast({ text: t("The dependencies have changed. The cards are where they were."), actions });
  }
}

export async function reject(editor: Editor, { proposed }: ProposalPreview): Promise<void> {
  await rejectProposal(editor.live, proposed.id);
  returnToPassage(editor, proposed);
  editor.camera?.focus();
}

/** Shows the text that a decided proposal was about, which the proposal had taken the place of. */
function returnToPassage(editor: Editor, { rewrites: [first] = [], reordering }: Proposal): void {
  if (!(first || reordering) || openProposals(editor.live.state).length > 0) return;
  const isSection = sectionSpans(editor.plan).some(({ subtask }) => subtask.id === first?.subtask);
  if (first?.subtask === undefined || isSection) editor.showPanel("answer");
  else editor.show(first.subtask);
}

/** The proposal that should take the focus once it is rendered. */
export const [proposalFocusStoreOf, useProposalFocus] = editorStore<{ id?: string }>({});

/** Shows a proposal, by default the next one, and focuses it once it is rendered. */
export function focusProposal(editor: Editor, id = shownProposal(editor.view.getState())?.id): void {
  playerOf(editor).end();
  makeRoomForProposal(editor);
  editor.showPanel("default");
  editor.view.setState({ shownProposalId: id });
  proposalFocusStoreOf(editor).setState({ id });
}

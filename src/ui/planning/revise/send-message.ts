import { messageOf } from "../../../base/text";
import { withWaitReporting } from "../../../llm/waiting";
import { type RevisionRequest, requestFor } from "../../../plan/revision";
import { proposeRevision } from "../../../planning/revising/revise";
import { refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { request } from "../../running/requests/requests";
import { askForModel } from "../../settings/models/model-settings";
import { loadPlanningTools } from "../../settings/tools/tool-registry";
import { focusProposal } from "../proposals/decide";
import { clearDraft, revisionDraftsOf } from "../proposals/revision-drafts";

/** The request key for revisions. Only one runs at a time, since each may change the plan that the next needs. */
export const REVISION_REQUEST = "revision";

export const sendInstruction = refusedInPast((editor) => {
  const { instruction } = revisionDraftsOf(editor).getState();
  if (instruction.trim() === "") return revisionDraftsOf(editor).setState({ focusRequest: "instruction" });
  const selected = editor.selected.map(({ id }) => id);
  return sendMessage(editor, requestFor(editor.plan, instruction, selected));
});

export const sendNotes = refusedInPast((editor) => sendMessage(editor, requestFor(editor.plan, undefined)));

export const sendCorrection = refusedInPast((editor) => {
  const { correction } = revisionDraftsOf(editor).getState();
  return correction && sendMessage(editor, { kind: "assumption", was: correction.was, is: correction.is.trim() });
});

export async function sendMessage(editor: Editor, asked: RevisionRequest): Promise<void> {
  const drafts = revisionDraftsOf(editor);
  const isUserBusy = watchUserActivity();
  try {
    const hasModel = await request(editor, REVISION_REQUEST, async (models, signal) => {
      drafts.setState({ report: undefined });
      const onSetback = (retryReason: string) => drafts.setState({ retryReason });
      const { id, proposal, reason } = await proposeRevision(editor.live, asked, {
        model: withWaitReporting(models, (waiting) => drafts.setState({ waiting })).planner,
        tools: await loadPlanningTools(models),
        signal,
        onSetback,
      }).finally(() => drafts.setState({ retryReason: undefined }));
      if (id === undefined || !proposal) {
        return drafts.setState({ report: { tone: "info", text: `The model changed nothing. ${reason}` } });
      }
      editor.view.setState({ shownProposalId: id });
      presentProposal(editor, id, isUserBusy());
      clearDraft(editor, asked);
    });
    if (!hasModel) askForModel({ verb: "revise", resume: () => editor.perform(() => sendMessage(editor, asked)) });
  } catch (error) {
    drafts.setState({ report: { tone: "error", text: `The plan was not revised. ${messageOf(error)}` } });
  }
}

/** Focuses a new proposal. A busy user gets a notice instead, so that the fields they are editing stay on screen. */
export function presentProposal(editor: Editor, id: string, userIsBusy: boolean): void {
  if (!userIsBusy) focusProposal(editor, id);
  else if (editor.view.getState().panel === "default") editor.view.setState({ panel: "inspector" });
}

/** Returns a check for whether the user has since started typing or opened a dialog or a menu. */
export function watchUserActivity(): () => boolean {
  const textOf = (element: Element | null) => (element instanceof HTMLTextAreaElement ? element.value : undefined);
  const origin = document.activeElement;
  const text = textOf(origin);
  return () => {
    const { activeElement } = document;
    if (activeElement === origin) return textOf(origin) !== text;
    return Boolean(activeElement?.closest("input, textarea, [role=dialog], [role=menu]"));
  };
}

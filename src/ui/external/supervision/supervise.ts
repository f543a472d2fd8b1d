import { storePlan } from "../../../browser/library";
import { newId } from "../../../browser/new-id";
import { withTrustedAnswer } from "../../../engine/status/answer";
import { approvePlan, requestChanges, sendNote } from "../../../external/supervision/actions";
import { resetInProgress } from "../../../plan/compare-fields";
import { graphOf } from "../../../plan/graph";
import type { Editor } from "../../editor/editor";
import { navigate, planLink } from "../../editor/route";
import { showToast } from "../../kit/toast";
import { noteDraftStoreOf, parseSubject, WHOLE_PLAN } from "./note-drafts";
import { sendThroughOutbox } from "./note-outbox";

// These actions do not depend on the selection, so they can safely wait for the server to come back.

export function sendDraft(editor: Editor, subject: string): Promise<void> {
  return sendThroughOutbox(editor, subject, async (text, id) => {
    await editor.commitTyping();
    if (text.trim()) await sendNote(editor.live, text, parseSubject(subject), id);
  });
}

const deciding = new WeakMap<Editor, { approved: boolean }>();

/** Sends all pending edits and note drafts along with the verdict. */
export async function giveVerdict(editor: Editor, approved: boolean): Promise<void> {
  const { drafts } = noteDraftStoreOf(editor).getState();
  if (deciding.get(editor)?.approved === approved && !drafts.has(WHOLE_PLAN)) return;
  const seen = editor.view.getState().state;
  const verdict = { approved };
  deciding.set(editor, verdict);
  // An offer to restore what was deleted is about the version that is now decided.
  showToast(undefined);
  await sendThroughOutbox(editor, WHOLE_PLAN, async (note, noteId) => {
    const noted = [...drafts.keys()].filter((id) => parseSubject(id).passage ?? graphOf(editor.plan).get(id));
    await Promise.all([editor.commitTyping(), ...noted.map((id) => sendDraft(editor, id))]);
    await (approved ? approvePlan(editor.live, seen, note, noteId) : requestChanges(editor.live, note, noteId));
  }).finally(() => deciding.get(editor) === verdict && deciding.delete(editor));
}

/** The copy has the outcomes but no approval, as an exported file would. */
export async function copyToMyPlans({ plan }: Editor): Promise<void> {
  const copy = withTrustedAnswer({ ...resetInProgress(plan), id: newId() });
  navigate(planLink(await storePlan(copy, "copy")));
}

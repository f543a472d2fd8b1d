import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { withLibraryLock } from "../../../browser/library-lock";
import { isAwaited } from "../../../engine/journal/conversation";
import { isWatched } from "../../../engine/status/watched";
import { withWaitReporting } from "../../../llm/waiting";
import { closeQuestions, revisionForAnswers } from "../../../plan/questions";
import type { RevisionRequest } from "../../../plan/revision";
import { converse } from "../../../planning/revising/revise";
import { refusedInPast } from "../../editor/command";
import { composerOf, makeRoomForProposal, subjectOf } from "../../editor/composer";
import type { Editor } from "../../editor/editor";
import { pendingRequest, request } from "../../running/requests/requests";
import { askForPlanner } from "../../running/run/ask-for-planner";
import { loadPlanningTools } from "../../settings/tools/tool-registry";
import { focusProposal } from "../proposals/decide";

/** The request key for messages. Only one is sent at a time, since each may refer to the reply before it. */
export const MESSAGE_REQUEST = "message";

/** The tab that awaits a reply holds this lock, which the browser frees however that tab ends. */
export function withConversationLock(key: string, work: () => Promise<unknown>, signal?: AbortSignal) {
  return withLibraryLock(`conversation:${key}`, work, signal);
}

export function sendDraft(editor: Editor): unknown {
  const composer = composerOf(editor);
  const { draft, chosen } = composer.getState();
  if (draft.trim() === "") return composer.setState({ focusRequest: "message" });
  return sendMessage(editor, { kind: "instruction", text: draft.trim(), ...subjectOf(editor.view.getState(), chosen) });
}

/** Sends a message to the plan's conversation. `retries` is the id of the failed turn that it repeats. */
export async function sendMessage(editor: Editor, message: RevisionRequest, retries?: string): Promise<void> {
  if (isWatched(editor.live.state))
    throw new Refusal(msg("Another program runs this plan, so a model cannot change it here."));
  if (pendingRequest(editor, MESSAGE_REQUEST))
    throw new Refusal(msg("Wait for the reply to your last message, or cancel it."));
  await refusedInPast(async () => {
    const resume = () => editor.perform(() => sendMessage(editor, message, retries));
    if (!(await takeTurn(editor, message, retries))) askForPlanner(editor, { verb: "reply", resume });
  })(editor);
}

/** Resolves to false if no model is set. */
function takeTurn(editor: Editor, message: RevisionRequest, retries?: string): Promise<boolean> {
  const { getState, setState } = composerOf(editor);
  const isUserBusy = watchUserActivity();
  const report = (news: ReturnType<typeof getState>["arriving"]) =>
    setState(({ arriving }) => ({ arriving: { ...arriving, ...news } }));
  const onSent = () => {
    const { draft } = getState();
    const wasTyped = message.kind === "instruction" && draft.trim() === message.text;
    setState({ threadOpen: true, arriving: {}, draft: wasTyped ? "" : draft });
  };
  return request(editor, MESSAGE_REQUEST, async (models, signal) => {
    const tools = await loadPlanningTools(models);
    const send = async () => {
      try {
        const { proposal } = await converse(editor.live, message, {
          model: withWaitReporting(models, (waiting) => report({ waiting })).planner,
          tools,
          signal,
          retries,
          onSent,
          onReply: (reply) => report({ reply }),
          onProgress: (status) => report({ status }),
          onSetback: (status) => report({ status, reply: "" }),
        });
        // Only now, so that the offer outlasts a failure, and only if no answer has changed since.
        if (message.kind === "instruction" && message.text === revisionForAnswers(editor.plan))
          await editor.edit(closeQuestions);
        if (!proposal) return;
        presentProposal(editor, proposal.id, isUserBusy());
        makeRoomForProposal(editor);
      } catch (error) {
        // Once a message is in the thread, its failure is shown there.
        if (!getState().arriving) throw error;
      } finally {
        setState({ arriving: undefined });
      }
    };
    await withConversationLock(editor.key, send, signal);
  });
}

/** Marks the turns that no tab awaits any more as failed. Waits for as long as a tab does. */
export function failAbandonedTurns({ key, live }: Editor, signal: AbortSignal): Promise<unknown> {
  const reason = msg("The tab was closed or reloaded before it came.");
  const mark = async () => {
    await live.refresh();
    await live.transact(({ state, record }) => {
      for (const { id } of state.turns.filter(isAwaited)) record({ type: "message-failed", id, reason });
    });
  };
  return withConversationLock(key, mark, signal);
}

/** Focuses a new proposal. A busy user gets a notice instead, so that the fields they are editing stay on screen. */
export function presentProposal(editor: Editor, id: string, userIsBusy: boolean): void {
  if (!userIsBusy) focusProposal(editor, id);
  else editor.view.setState(({ panel }) => ({ shownProposalId: id, panel: panel === "default" ? "inspector" : panel }));
}

/** Returns a check for whether the user has since started typing or opened a dialog or a menu. */
export function watchUserActivity(): () => boolean {
  const textOf = (element: Element | null) => (element instanceof HTMLTextAreaElement ? element.value : undefined);
  const origin = document.activeElement;
  const text = textOf(origin);
  return () => {
    const { activeElement } = document;
    if (activeElement === origin) return Boolean(textOf(origin)) && textOf(origin) !== text;
    if (activeElement?.closest("[data-prompt-bar]")) return Boolean(textOf(activeElement));
    return Boolean(activeElement?.closest("input, textarea, [role=dialog], [role=menu]"));
  };
}

import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import type { AgentState, NoteSubject } from "../../engine/journal/supervision/events";
import { openProposals } from "../../engine/status/open-proposals";
import { graphOf } from "../../plan/graph";

// What a person can do to an agent's plan, besides editing it and deciding its proposals.

/** Approves the plan as the user saw it in `seen`. Throws if the agent has since submitted another version. */
export function approvePlan(live: LivePlan, seen: PlanState, note = "", noteId?: string): Promise<void> {
  return live.transact(({ state, record }) => {
    const { submissions, verdict } = requireOpen(state);
    if (submissions !== seen.supervision?.submissions) {
      throw new Refusal(msg("The agent has just changed the plan. Read it again before you approve it."));
    }
    if (verdict !== "approved" || note.trim())
      record({ type: "reviewed", approved: true, ...noteFields(state, note, noteId) });
  });
}

/** Sends the plan back, with the edits and notes made so far. It also withdraws an approval. */
export function requestChanges(live: LivePlan, note = "", noteId?: string): Promise<void> {
  return live.transact(({ state, record }) => {
    requireOpen(state);
    record({ type: "reviewed", approved: false, ...noteFields(state, note, noteId) });
  });
}

const DELETED = "I have deleted this plan. Do no more work on it, and ask me what to do instead.";

/** Sends back a plan that the user deletes, so that its agent neither waits for a decision nor goes on working. */
export function dismissAgent(live: LivePlan): Promise<void> {
  return live.transact(({ state, record }) => {
    if (!state.supervision || state.supervision.closed) return;
    for (const { id } of openProposals(state))
      record({ type: "proposal-closed", id, fate: { accepted: false, by: "user" } });
    record({ type: "reviewed", approved: false, note: DELETED });
  });
}

export function pauseAgent(live: LivePlan): Promise<void> {
  return setPaused(live, true);
}

export function resumeAgent(live: LivePlan): Promise<void> {
  return setPaused(live, false);
}

/** The agent receives the note with the reply to its next call. */
export function sendNote(live: LivePlan, text: string, about: NoteSubject = {}, noteId?: string): Promise<void> {
  return live.transact(({ state, record }) => {
    if (hasNote(state, noteId)) return;
    requireOpen(state);
    if (!text.trim()) throw new Refusal(msg("The note is empty."));
    if (about.subtask !== undefined && !graphOf(state.plan).get(about.subtask)) {
      throw new Refusal(msg("That subtask is no longer in the plan."));
    }
    record({ type: "noted", text: text.trim(), ...about, ...(noteId && { noteId }) });
  });
}

function setPaused(live: LivePlan, paused: boolean): Promise<void> {
  return live.transact(({ state, record }) => {
    if (requireOpen(state).paused !== paused) record({ type: "agent-paused", paused });
  });
}

function noteFields(state: PlanState, note: string, noteId: string | undefined): { note?: string; noteId?: string } {
  return note.trim() && !hasNote(state, noteId) ? { note: note.trim(), ...(noteId && { noteId }) } : {};
}

function hasNote({ supervision }: PlanState, noteId: string | undefined): boolean {
  return noteId !== undefined && (supervision?.notes.some(({ id }) => id === noteId) ?? false);
}

function requireOpen({ supervision }: PlanState): AgentState {
  if (!supervision) throw new Refusal(msg("No agent works on this plan."));
  if (supervision.closed) throw new Refusal(msg("The agent has finished with this plan, so nothing more reaches it."));
  return supervision;
}

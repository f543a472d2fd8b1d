import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { runsAgent } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import type { CodingGrant } from "../journal/coding/events";
import type { LivePlan } from "../journal/live-plan";
import type { PlanState } from "../journal/state";
import { awaitsReview, type OpenRequest, requestsAwaitingUser } from "../status/coding-status";

// What a person can do to the subtasks that work in a repository.

/** `grant` must list only what the user was shown. It replaces the earlier one. */
export function allowCoding(live: LivePlan, grant: CodingGrant | undefined): Promise<void> {
  return live.transact(({ state, record }) => {
    if (JSON.stringify(state.grant) !== JSON.stringify(grant)) record({ type: "coding-allowed", grant });
  });
}

/** Allows or denies exactly the request that the user saw, if it still waits. The agent reads a denial's `note`. */
export function answerRequest(live: LivePlan, seen: OpenRequest, allowed: boolean, note = ""): Promise<void> {
  return live.transact(({ state, record }) => {
    checkStillWaits(state, seen);
    const reason = !allowed && note.trim() ? { note: note.trim() } : {};
    record({ type: "permission-answered", target: seen.target, id: seen.request.id, allowed, ...reason });
  });
}

/** Allows the request that the user saw, and every other of its kind in this plan, now and later. */
export function allowKind(live: LivePlan, seen: OpenRequest): Promise<void> {
  return live.transact(({ state, record }) => {
    checkStillWaits(state, seen);
    const { grant } = state;
    const { id, kind } = seen.request;
    record({ type: "permission-answered", target: seen.target, id, allowed: true });
    if (grant) record({ type: "coding-allowed", grant: { ...grant, kinds: [...new Set([...grant.kinds, kind])] } });
  });
}

export function askAgainFor(live: LivePlan, kind: string): Promise<void> {
  return live.transact(({ state: { grant }, record }) => {
    if (!grant?.kinds.includes(kind)) return;
    record({ type: "coding-allowed", grant: { ...grant, kinds: grant.kinds.filter((other) => other !== kind) } });
  });
}

function checkStillWaits(state: PlanState, seen: OpenRequest): void {
  if (!requestsAwaitingUser(state).some((open) => JSON.stringify(open) === JSON.stringify(seen))) {
    throw new Refusal(msg("That request no longer waits for an answer."));
  }
}

/**
 * Sends a subtask's agent a message. One at work gets it at once. Otherwise the subtask is reopened, and its agent goes on
 * from its last commit in the next run.
 */
export function tellAgent(live: LivePlan, id: string, message: string): Promise<void> {
  return live.transact(({ state, record }) => {
    const text = message.trim();
    const subtask = graphOf(state.plan).get(id);
    if (!subtask || !runsAgent(subtask)) throw new Refusal(msg("That subtask has no agent to tell."));
    if (!text) return;
    const execution = state.executions.get(id);
    if (state.active.has(id)) return record({ type: "agent-told", target: id, text });
    const unsent = execution?.work?.hasRedoFeedback ? undefined : state.redos.get(id);
    record({ type: "reopened", ids: [id], feedback: unsent ? `${unsent}\n\n${text}` : text });
  });
}

/** Accepts the commit that the user reviewed, if the subtask still waits on that one. */
export function acceptChange(live: LivePlan, id: string, commit: string): Promise<void> {
  return live.transact(({ state, record }) => {
    if (!awaitsReview(state, id) || state.executions.get(id)?.draft?.change?.commit !== commit) {
      throw new Refusal(msg("That change no longer waits for a review."));
    }
    record({ type: "change-accepted", target: id, commit });
  });
}

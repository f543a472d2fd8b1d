import type { PlanState } from "../../engine/journal/state";
import type { AgentState } from "../../engine/journal/supervision/events";
import { openProposals } from "../../engine/status/open-proposals";

export type Phase = "awaiting-review" | "changes-requested" | "approved" | "paused" | "finished";

/** Subtasks can start only while it is `approved`. */
export function phaseOf({ closed, verdict, paused }: AgentState): Phase {
  if (closed) return "finished";
  if (verdict !== "approved") return verdict ?? "awaiting-review";
  return paused ? "paused" : "approved";
}

/** Identifies the decision that the agent is waiting for, if any. */
export function pendingRequestOf(state: PlanState): string | undefined {
  const { supervision } = state;
  if (!supervision || supervision.closed) return undefined;
  if (phaseOf(supervision) === "awaiting-review") return `submission ${supervision.submissions}`;
  const latest = openProposals(state).at(-1);
  return latest && `proposal ${latest.id}`;
}

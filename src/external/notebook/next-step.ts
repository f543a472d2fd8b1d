import type { PlanState, ProposalRecord } from "../../engine/journal/state";
import { openProposals } from "../../engine/status/open-proposals";
import { awaitsDecision } from "../../engine/status/proposals";
import { allSettled, hasFailed, readySubtasks } from "../../engine/status/subtask-status";
import type { Subtask } from "../../plan/schema";
import { isManual } from "../../plan/subtask-kind";
import { type Phase, phaseOf } from "../supervision/phase";
import { supervisionOf } from "./open-plan";

/** What the agent should do now. */
export type NextStep =
  | { is: Exclude<Phase, "approved"> | "change-waits" | "finish" }
  | { is: "go-on" | "start" | "person" | "failed"; subtask: Subtask };

/** The agent's changes that wait for the user. */
export function pendingAgentChanges(state: PlanState): ProposalRecord[] {
  return openProposals(state).filter(({ change }) => change.author === "agent");
}

export function nextStep(state: PlanState): NextStep {
  const phase = phaseOf(supervisionOf(state));
  if (phase !== "approved") return { is: phase };
  if (pendingAgentChanges(state).length > 0) return { is: "change-waits" };
  const { plan } = state;
  if (allSettled(plan)) return { is: "finish" };
  const ready = readySubtasks(plan);
  const own = ready.filter((subtask) => !isManual(subtask));
  const begun = own.find((subtask) => subtask.state === "IN_PROGRESS");
  if (begun) return { is: "go-on", subtask: begun };
  const free = own.find(({ id }) => !awaitsDecision(state, id));
  if (free) return { is: "start", subtask: free };
  if (own.length > 0) return { is: "change-waits" };
  if (ready[0]) return { is: "person", subtask: ready[0] };
  const failed = plan.subtasks.find(hasFailed);
  return failed ? { is: "failed", subtask: failed } : { is: "finish" };
}

/** Whether the next move is the user's. */
export function waitsForUser(state: PlanState): boolean {
  return ["awaiting-review", "paused", "change-waits", "person"].includes(nextStep(state).is);
}

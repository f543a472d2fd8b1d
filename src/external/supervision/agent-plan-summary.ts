import { excerpt } from "../../base/text";
import type { PlanState } from "../../engine/journal/state";
import { openProposals } from "../../engine/status/open-proposals";
import { type Progress, progressOf } from "../../engine/status/progress";
import { titleOf } from "../../plan/schema";
import { type Phase, phaseOf } from "./phase";

/** What a list needs to know of an agent's plan. */
export interface AgentPlanSummary extends Progress {
  key: string;
  name: string;
  agent: string;
  phase: Phase;
  /** Identifies the decision that the agent is waiting for, if any. It differs for each new request. */
  request?: string;
  /** How the plan ended, or why it cannot be read. */
  remark?: string;
  /** The agent has started work on the plan and has not closed it. */
  underWay?: boolean;
  updatedAt: string;
}

export function pendingRequestOf(state: PlanState): string | undefined {
  const { supervision } = state;
  if (!supervision || supervision.closed) return undefined;
  if (phaseOf(supervision) === "awaiting-review") return `submission ${supervision.submissions}`;
  const latest = openProposals(state).at(-1);
  return latest && `proposal ${latest.id}`;
}

export const CLOSING_LABELS = {
  done: "Finished",
  abandoned: "Abandoned",
  replaced: "Replaced",
  answered: "Approved in the agent",
} as const;

/** Undefined for a plan that no agent has submitted yet. */
export function summariseAgentPlan(key: string, state: PlanState, updatedAt: string): AgentPlanSummary | undefined {
  const { plan, supervision } = state;
  return (
    supervision && {
      key,
      name: excerpt(titleOf(plan), 200),
      agent: excerpt(supervision.agent, 60),
      phase: phaseOf(supervision),
      request: pendingRequestOf(state),
      remark: supervision.closed && CLOSING_LABELS[supervision.closed],
      underWay: !supervision.closed && plan.subtasks.some(({ state }) => state === "IN_PROGRESS" || state === "DONE"),
      ...progressOf(plan),
      updatedAt,
    }
  );
}

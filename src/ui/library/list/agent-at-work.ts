import type { PlanSummary } from "../../../library/plan-summary";

/** An agent that has left its plan alone for this long may be gone. */
const AGENT_IDLE_MS = 15 * 60 * 1000;

export function isAgentAtWork({ agent, updatedAt }: PlanSummary): boolean {
  return Boolean(agent?.underWay) && Date.now() - Date.parse(updatedAt) < AGENT_IDLE_MS;
}

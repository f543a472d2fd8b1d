import { joinMessages } from "../base/messages";
import { quote } from "../base/text";
import { checkGraphSize } from "../plan/limits";
import { describeProblem } from "../plan/problems";
import { type Repair, repairGraph } from "../plan/repair-graph";
import type { Plan } from "../plan/schema";
import { readPlanJson } from "./plan-json";
import { textOf } from "./source";

const MAX_LISTED = 20;

export interface LoadedPlan {
  /** Always a valid graph. */
  plan: Plan;
  /** The repairs that were needed to make the graph valid. */
  repairs: Repair[];
}

/** Reads only Planvas JSON, as in a link or on the clipboard. `importPlan` reads every format. */
export function readPlan(bytes: Uint8Array, newId: () => string): LoadedPlan {
  return repairPlan(readPlanJson(textOf(bytes), newId));
}

export function repairPlan(plan: Plan): LoadedPlan {
  checkGraphSize(plan.subtasks);
  const { subtasks, repairs } = repairGraph(plan.subtasks);
  return { plan: { ...plan, subtasks }, repairs };
}

export function describeRepair({ problem, remedy }: Repair): string {
  return joinMessages([describeProblem(problem, quote), remedy]);
}

/** Lists a graph's problems as indented lines, for an error message. */
export function listProblems(repairs: readonly Repair[]): string {
  return repairs
    .slice(0, MAX_LISTED)
    .map(({ problem }) => `  ${describeProblem(problem, quote)}`)
    .join("\n");
}

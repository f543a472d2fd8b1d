import { isCodingPlan, type Programs, programsOf } from "../../plan/coding";
import { graphOf, reachableFrom } from "../../plan/graph";
import type { Plan, Subtask } from "../../plan/schema";
import { callsModel } from "../../plan/subtask-kind";
import { isDropped } from "../journal/fingerprint";
import { answerOf } from "./answer";
import { redoneInFreshRun } from "./fresh-run";
import { inRunScope, neededFor, type UpTo } from "./scope";
import { hasFailed, hasFixedOutcome, needsModel, statusOf } from "./subtask-status";

export interface RunRequest {
  upTo?: UpTo;
  again?: { ids: readonly string[] };
  fresh?: boolean;
}

/** The subtasks that an unattended run may start: those with work left or to be redone, and those that build on them. */
export function subtasksToRun(plan: Plan, { upTo, again, fresh }: RunRequest): Subtask[] {
  const redone = new Set([...(fresh ? redoneInFreshRun(plan).map(({ id }) => id) : []), ...(again?.ids ?? [])]);
  const subtasks = plan.subtasks.map((one): Subtask => (redone.has(one.id) ? { ...one, state: "TODO" } : one));
  const reopened = { ...plan, subtasks };
  const open = subtasks.filter((subtask) => statusOf(reopened, subtask).open || hasFailed(subtask));
  const affected = reachableFrom(open, ({ id }) => graphOf(reopened).dependentsOf(id));
  const inScope = inRunScope(reopened, upTo);
  return subtasks.filter((one) => affected.has(one) && inScope(one) && !isDropped(one) && !hasFixedOutcome(one));
}

/** Whether such a run cannot do without a model. A delivery needs none, though the merge of other plans does. */
export function runNeedsModel(plan: Plan, run: RunRequest): boolean {
  if (isCodingPlan(plan)) return subtasksToRun(plan, run).some(callsModel);
  const redoes = run.again !== undefined || (run.fresh === true && redoneInFreshRun(plan).length > 0);
  return redoes || needsModel(plan, run.upTo && neededFor(plan, run.upTo));
}

/** Whether such a run may end in a delivery. */
export function mayDeliver(plan: Plan, run: RunRequest): boolean {
  return !run.upTo && (run.fresh === true || run.again !== undefined || answerOf(plan) === undefined);
}

export interface PlannedCommand {
  role: Exclude<keyof Programs, "agent">;
  text: string;
  /** The subtask that has it, if it is not the plan's. */
  subtask?: Subtask;
}

/** Each shell command of these subtasks, and of the delivery, once. */
export function commandsOf(plan: Plan, subtasks: readonly Subtask[], withDelivery: boolean): PlannedCommand[] {
  const found = new Map<string, PlannedCommand>();
  const { check: plansCheck } = programsOf(plan);
  for (const subtask of withDelivery ? [...subtasks, undefined] : subtasks) {
    const programs = programsOf(plan, subtask);
    for (const role of ["setup", "command", "check"] as const) {
      const text = programs[role];
      const isPlans = role === "setup" || (role === "check" && text === plansCheck);
      if (text && !found.has(text)) found.set(text, { role, text, subtask: isPlans ? undefined : subtask });
    }
  }
  return [...found.values()];
}

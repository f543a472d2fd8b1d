import { isCodingPlan } from "../../plan/coding";
import type { Plan } from "../../plan/schema";
import { kindOf, type SubtaskKind } from "../../plan/subtask-kind";
import { subtaskOf, type Target } from "../journal/events";
import { codingExecutor } from "./coding/coding-executor";
import type { Executor, Pool } from "./executor";
import { modelExecutor } from "./model/model-executor";
import { personExecutor } from "./person/person-executor";

export const EXECUTORS: Record<SubtaskKind["name"], Executor> = {
  model: modelExecutor,
  human: personExecutor,
  agent: codingExecutor,
  command: codingExecutor,
};

/** The merge has no subtask. A model writes it from the outcomes, unless the plan's answer is a branch. */
export function executorOf(plan: Plan, target: Target): Executor {
  const subtask = subtaskOf(plan, target);
  if (subtask) return EXECUTORS[kindOf(subtask).name];
  return isCodingPlan(plan) ? codingExecutor : modelExecutor;
}

export function poolOf(plan: Plan, target: Target | undefined): Pool {
  const executor = target !== undefined && isCodingPlan(plan) ? executorOf(plan, target) : modelExecutor;
  return "pool" in executor ? executor.pool : "model";
}

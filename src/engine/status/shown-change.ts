import { type CodeChange, changeOf, storedChangeOf } from "../../plan/code-change";
import { isCodingPlan, runsAgent } from "../../plan/coding";
import type { Subtask } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import type { CheckResult } from "../journal/coding/events";
import { MERGE, subtaskOf, type Target } from "../journal/events";
import { answerFingerprint } from "../journal/fingerprint";
import type { PlanState } from "../journal/state";
import { answerOf, needsMerge } from "./answer";
import { hasFailed } from "./subtask-status";

/** The newest change of a subtask or of the whole plan, whether or not it was accepted. */
export function shownChangeOf({ plan, executions }: PlanState, target: Target): CodeChange | undefined {
  const subtask = subtaskOf(plan, target);
  if (!(target === MERGE ? isCodingPlan(plan) : subtask && worksInRepository(subtask))) return undefined;
  const stored = storedChangeOf(subtask ?? plan);
  if (subtask ? subtask.state === "DONE" : answerOf(plan) !== undefined) return stored;
  const { draft, work, accepted } = executions.get(target) ?? {};
  return draft?.change ?? (accepted ? undefined : work?.change) ?? subtask?.draftOutcome?.change ?? stored;
}

export type CheckStatus = { status: "passed" | "failed"; command: string } | { status: "pending" | "none" };

/** What is known of the check of a target's newest change. */
export function checkStatusOf({ plan, executions }: PlanState, target: Target, change: CodeChange): CheckStatus {
  if (change.check) return { status: "passed", command: change.check };
  if (change.failedCheck) return { status: "failed", command: change.failedCheck };
  const { work, draft, failure, accepted, endedAt, resumable } = executions.get(target) ?? {};
  if (accepted || draft || work?.change?.commit !== change.commit) return { status: "none" };
  if (work.failedCheck?.commit === change.commit) return { status: "failed", command: work.failedCheck.command };
  const subtask = subtaskOf(plan, target);
  // Until the work has failed, its last check may be that of an earlier commit.
  if (!failure && !(subtask ? hasFailed(subtask) : endedAt && !resumable)) return { status: "pending" };
  const last = work.checks.at(-1);
  return last ? { status: last.passed ? "passed" : "failed", command: last.command } : { status: "none" };
}

/** Marks an agent's subtask that is done on its word alone. */
export function checkRemarkOf(subtask: Subtask): "No check" | "Check fails" | undefined {
  const change = runsAgent(subtask) && changeOf(subtask);
  if (!change || change.check) return undefined;
  return change.failedCheck ? "Check fails" : "No check";
}

/** The check that the subtasks' merged work failed, until the plan changes or the delivery is tried again. */
export function failedDeliveryCheck({ plan, executions }: PlanState): CheckResult | undefined {
  const execution = executions.get(MERGE);
  const check = execution?.work?.checks.at(-1);
  if (!check || check.passed || execution?.endedAt === undefined) return undefined;
  return needsMerge(plan) && execution.fingerprint === answerFingerprint(plan) ? check : undefined;
}

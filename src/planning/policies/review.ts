import { atMost, joinMessages, msg } from "../../base/messages";
import { quote } from "../../base/text";
import type { Decision } from "../../engine/journal/decisions";
import { subtaskOf } from "../../engine/journal/events";
import type { Transaction } from "../../engine/journal/live-plan";
import type { Execution, PlanState } from "../../engine/journal/state";
import type { Policy } from "../../engine/scheduler/policy";
import { lastSubtasks } from "../../engine/status/answer";
import { propose, setAnswerOps, wasRejected, whyNotApplicable } from "../../engine/status/proposals";
import { statusOf } from "../../engine/status/subtask-status";
import { isCodingPlan, runsCommand } from "../../plan/coding";
import { byModel, setSubtaskOp } from "../../plan/edits";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import type { Op } from "../../plan/ops";
import { proposalFor } from "../../plan/proposal";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { isUpForReview, strategyOf } from "../../plan/strategy";
import { catchFault } from "../prompts/catch-fault";
import { markAdditions } from "../replies/part-of-answer";
import { askForVerdict, type Verdict } from "./verdict";

/** Has the reviewer judge an outcome or a failure before it is accepted, and applies the run's limits to the verdict. */
export const review: Policy = {
  name: "review",
  judgesCode: true,
  onAttempt({ state, target, execution }) {
    const { plan } = state;
    const subtask = subtaskOf(plan, target);
    if (!subtask || !isDue(plan, subtask, execution)) return undefined;
    return async (context) => {
      const judged = await catchFault(askForVerdict(state, subtask, execution, context));
      if ("value" in judged)
        return (transaction) => applyVerdict(judged.value, { transaction, seen: plan, subtask, execution });
      const warning = msg("The review failed, so the run went on. {problem}", { problem: judged.problem });
      return { type: "decided", decision: { by: "review", target, action: "continue", reason: "", warning } };
    };
  },
};

function isDue(plan: Plan, subtask: Subtask, { failure, decisions }: Execution): boolean {
  const { review: mode } = strategyOf(plan);
  if (mode === "never" || runsCommand(subtask) || decisions.some(({ by }) => by === "review")) return false;
  if (failure || isUpForReview(plan, subtask)) return true;
  return mode === "drift" && decisions.some(({ action }) => action === "review");
}

interface ReviewContext {
  transaction: Transaction;
  /** The plan as the reviewer saw it. Other branches may have progressed since. */
  seen: Plan;
  subtask: Subtask;
  execution: Execution;
}

function applyVerdict(verdict: Verdict, context: ReviewContext): void {
  const { transaction, subtask } = context;
  const { record } = transaction;
  const { action, reason } = verdict;
  const ruled = checkVerdict(verdict, context);
  record({ type: "decided", decision: { by: "review", target: subtask.id, action, reason, ...ruled } });
  if (ruled.overruled || ruled.proposal) return;

  if (verdict.action === "retry") {
    const feedback = `A reviewer sent your last reply back. ${reason}`.trim();
    const told = joinMessages([msg("The reviewer sent it back."), reason]);
    record({ type: "sent-back", target: subtask.id, reason: told, feedback, by: "reviewer" });
  } else if (verdict.action === "final") {
    record({ type: "accepted", target: subtask.id });
    const ops = setAnswerOps(transaction.state.plan, verdict.answer);
    if (ops.length > 0) record({ type: "changed", change: byModel(reason, ops) });
  }
}

/** Checks a verdict against the limits. A verdict that changes the plan becomes a proposal here. */
function checkVerdict(verdict: Verdict, context: ReviewContext): Partial<Decision> {
  if (verdict.action === "replan") return replan(verdict, context);
  if (verdict.action === "final") return finish(verdict, context);
  return verdict.action === "retry" ? retry(context) : {};
}

/** A failed request says nothing about how hard the subtask is. */
function wasFairAttempt({ failure }: Execution): boolean {
  return failure?.onMerits ?? true;
}

function retry({ transaction: { state }, execution }: ReviewContext): Partial<Decision> {
  const inadequate = wasFairAttempt(execution);
  if (inadequate && execution.sentBackBy.includes("reviewer") && strategyOf(state.plan).split) {
    return { overruled: msg("It has been retried once already."), inadequate };
  }
  const overruled = executionLimitProblem(state, 1);
  return overruled ? { overruled, atLimit: true, inadequate } : { executions: 1 };
}

function replan(verdict: Verdict & { action: "replan" }, context: ReviewContext): Partial<Decision> {
  const { skipped, reason } = verdict;
  const { transaction, seen, subtask } = context;
  const { state } = transaction;
  const ops = markAdditions(seen, verdict.ops);
  const names = atMost(skipped.map((other) => quote(titleOf(other))));
  const warning =
    skipped.length > 0 ? msg("Work that is settled stays as it is, so {names} did not change.", { names }) : undefined;
  if (ops.length === 0) return { overruled: warning ?? msg("It named no change.") };

  const { maxReplans } = strategyOf(state.plan);
  const executions = executionsAdded(state.plan, ops);
  const proposal = proposalFor(seen, { cause: "replan", about: subtask.id, change: byModel(reason, ops) });
  const limit =
    countedVerdicts(state).filter(({ action, proposal }) => action === "replan" && proposal).length >= maxReplans
      ? msg(
          "The limit of {maxReplans, plural, one {# change} other {# changes}} is reached, so the plan stays as it is.",
          { maxReplans },
        )
      : executionLimitProblem(state, executions);
  if (limit) {
    const unwanted = proposal.seen.some(({ id }) => id === subtask.id) && wasFairAttempt(context.execution);
    return { overruled: limit, atLimit: true, ...(unwanted && { inadequate: true }) };
  }
  const overruled = whyNotApplicable(state.plan, proposal);
  if (overruled) return { overruled };
  return { proposal: propose(transaction, proposal), executions, ...(warning && { overruled: warning }) };
}

function finish({ reason, answer }: Verdict & { action: "final" }, context: ReviewContext): Partial<Decision> {
  const { transaction, subtask, execution } = context;
  const { plan } = transaction.state;
  if (isCodingPlan(plan))
    return { overruled: msg("The answer is a branch, which the reviewer's own text cannot replace.") };
  if (joinedParts(plan).length > 0 || lastSubtasks(plan).some(forEachOf)) {
    return {
      overruled: msg("The answer is made of sections or a table, which the reviewer's own text cannot replace."),
    };
  }
  if (execution.failure && !answer) return { overruled: msg("It gave no answer, so the plan goes on.") };
  const why = joinMessages([msg("Not needed."), reason]);
  const ops = plan.subtasks
    .filter((other) => (other.id === subtask.id ? execution.failure : !statusOf(plan, other).settled))
    .map(({ id }) => setSubtaskOp(id, { state: "ABANDONED", abandonedBy: "reviewer", reason: why }));
  // With nothing to abandon, there is nothing for the user to weigh.
  if (ops.length === 0) return {};
  const change = byModel(reason, ops);
  return { proposal: propose(transaction, proposalFor(plan, { cause: "final", about: subtask.id, answer, change })) };
}

/** The verdicts that count against the limits. */
function countedVerdicts(state: PlanState): Decision[] {
  const sinceApproval = state.decisions.slice(state.baseline.decisionsBefore);
  return sinceApproval.filter(({ by, proposal }) => by === "review" && !wasRejected(state, proposal));
}

/** Retries and replans may at most double the executions of the approved plan. Returns a message if `more` exceeds that. */
function executionLimitProblem(state: PlanState, more: number): string | undefined {
  const { planned = state.plan.subtasks.length } = state.baseline;
  const added = countedVerdicts(state).reduce((sum, { executions = 0 }) => sum + executions, more);
  return added > planned
    ? msg("The limit of {limit, number} tries, twice the plan's size, is reached.", { limit: 2 * planned })
    : undefined;
}

/** One for each subtask that is added or restarted, minus one for each that is removed before it started. */
function executionsAdded(plan: Plan, ops: readonly Op[]): number {
  const added = ops.reduce((sum, op) => {
    if (op.type === "add-subtask") return sum + 1;
    const begun = op.type !== "set-plan" && graphOf(plan).get(op.id)?.state !== "TODO";
    return sum + (op.type === "remove-subtask" ? Number(begun) - 1 : Number(begun));
  }, 0);
  return Math.max(0, added);
}

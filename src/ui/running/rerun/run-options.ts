import { memo } from "../../../base/memo";
import { isRunning, type PlanState } from "../../../engine/journal/state";
import { closingJob } from "../../../engine/scheduler/decide";
import { answerOf, needsMerge } from "../../../engine/status/answer";
import { canRunFresh } from "../../../engine/status/fresh-run";
import { hasReachedTargets, inRunScope } from "../../../engine/status/scope";
import { hasFailed, isApproved, isHeld, mayRun, waitsForPerson } from "../../../engine/status/subtask-status";
import { POLICIES } from "../../../planning/policies/policies";

/** Which run actions a state allows. Shared by the top bar's buttons and the command table. */
export const runOptionsOf = memo((state: PlanState) => {
  const { plan, run } = state;
  const running = isRunning(state);
  const held = plan.subtasks
    .filter(inRunScope(plan, running ? run?.upTo : undefined))
    .filter((subtask) => isHeld(state, subtask) || (hasFailed(subtask) && !isApproved(state, subtask)));
  const ending = run?.phase === "ended" && !hasReachedTargets(state) ? run.ending.why : "finished";
  const answered = !running && answerOf(plan) !== undefined;
  const idle = !running && !answered;
  const unjudged = answered && closingJob(state, { policies: POLICIES }) !== undefined;
  const approvedWork = idle && plan.subtasks.some((subtask) => mayRun(state, subtask));
  const anyWork =
    approvedWork ||
    (idle &&
      (needsMerge(plan) || plan.subtasks.some((subtask) => hasFailed(subtask) || waitsForPerson(plan, subtask))));
  const cutShort = ending !== "finished";
  return {
    held,
    answered,
    unjudged,
    approvedWork,
    mayRunFresh: answered && canRunFresh(plan),
    mayApproveAndRun: idle && (anyWork || held.length > 0),
    mayResume: cutShort && (unjudged || (held.length === 0 ? anyWork : approvedWork && ending !== "unfinished")),
  };
});

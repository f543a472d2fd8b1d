import { translate } from "../base/i18n";
import { msg } from "../base/messages";
import { quote } from "../base/text";
import { isRunning, type PlanState } from "../engine/journal/state";
import { callsAwaitingUser } from "../engine/scheduler/consent";
import { answerOf } from "../engine/status/answer";
import { budgetLimitMessage } from "../engine/status/budget";
import { awaitsReview, requestsAwaitingUser } from "../engine/status/coding-status";
import { TOO_LARGE_MESSAGE } from "../engine/status/file-size";
import { openProposals } from "../engine/status/open-proposals";
import { finishedText, finishedTrial, progressOf, whyRunIsStuck } from "../engine/status/progress";
import { hasReachedTargets, inRunScope } from "../engine/status/scope";
import { readySubtasks } from "../engine/status/subtask-status";
import { isCodingPlan } from "../plan/coding";
import { graphOf } from "../plan/graph";
import { titleOf } from "../plan/schema";
import { isManual } from "../plan/subtask-kind";
import { permissionQuestionText, reviewQuestionText } from "./permission-text";
import { consentQuestionText } from "./tool-use-summary";

export type NewsKind = "needs-you" | "done" | "failed" | "unfinished" | "interrupted" | "paused" | "stopped";

/** A notification for a user who is looking elsewhere. Its texts are in English, for `translate`. */
export interface News {
  /** Stable, so that the same news is not announced twice. */
  key: string;
  kind: NewsKind;
  headline: string;
  detail: string;
}

const NEEDS_YOU = { kind: "needs-you", headline: msg("Needs you") } as const;

/** Everything that a run currently needs from the user, or else how the run ended. */
export function newsOf(state: PlanState): News[] {
  const decisions = openProposals(state).map(({ id }) => ({
    key: `proposal ${id}`,
    ...NEEDS_YOU,
    detail: msg("A change to the plan awaits your decision."),
  }));
  if (!isRunning(state)) return [...decisions, ...reviewsOf(state), ...endOf(state)];
  const manualSubtasks = readySubtasks(state.plan)
    .filter(inRunScope(state.plan, state.run?.upTo))
    .filter(isManual)
    .map((subtask) => ({
      key: `turn ${subtask.id}`,
      ...NEEDS_YOU,
      detail: msg("{name} is waiting for you to enter its outcome.", { name: quote(titleOf(subtask)) }),
    }));
  const questions = callsAwaitingUser(state).flatMap(({ target, item = "", call }) => {
    const subtask = graphOf(state.plan).get(target);
    return subtask
      ? { key: `call ${target} ${item}${call.id}`, ...NEEDS_YOU, detail: consentQuestionText(subtask, call) }
      : [];
  });
  const requests = requestsAwaitingUser(state).map(({ target, request }) => ({
    key: `request ${target} ${request.id}`,
    ...NEEDS_YOU,
    detail: permissionQuestionText(state.plan, target, request),
  }));
  return [...questions, ...requests, ...decisions, ...reviewsOf(state), ...manualSubtasks];
}

function reviewsOf(state: PlanState): News[] {
  const { plan, executions } = state;
  const waiting = isCodingPlan(plan) ? plan.subtasks.filter(({ id }) => awaitsReview(state, id)) : [];
  return waiting.map(({ id }) => ({
    key: `review ${id} ${executions.get(id)?.draft?.change?.commit}`,
    ...NEEDS_YOU,
    detail: reviewQuestionText(plan, id),
  }));
}

function endOf(state: PlanState): News[] {
  const { run, plan } = state;
  if (run?.phase !== "ended") return [];
  const { ending } = run;
  const announce = (kind: NewsKind, headline: string, detail?: string) =>
    detail ? [{ key: `end ${run.endedAt}`, kind, headline, detail }] : [];
  if (ending.why === "fault") return announce("failed", msg("Failed"), ending.message);
  if (ending.why === "over-budget") return announce("needs-you", NEEDS_YOU.headline, budgetLimitMessage(state));
  if (ending.why === "too-large") return announce("needs-you", NEEDS_YOU.headline, TOO_LARGE_MESSAGE);
  if (answerOf(plan) !== undefined)
    return announce("done", progressOf(plan).caveats ? msg("Done, with caveats") : msg("Done"), finishedText(plan));
  if (ending.why === "finished") return [];
  if (hasReachedTargets(state) || finishedTrial(state))
    return announce("done", msg("Done"), msg("The run got as far as you asked."));
  if (ending.why === "unfinished")
    return announce("unfinished", msg("Not finished"), whyRunIsStuck(state) || msg("There is more to run."));
  return announce(ending.why, ending.why === "paused" ? msg("Paused") : msg("Stopped"), msg("Finished work is kept."));
}

/** What matters most comes first, since a tab shows only a few letters. */
export function tabTitleOf(state: PlanState): string {
  const { plan } = state;
  const { done, total } = progressOf(plan);
  const [news] = newsOf(state);
  const inProgress = isRunning(state) || (news !== undefined && done > 0 && done < total);
  return [news && translate(news.headline), inProgress && `${done}/${total}`, plan.name].filter(Boolean).join(" · ");
}

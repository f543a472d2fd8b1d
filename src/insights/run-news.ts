import { quote } from "../base/text";
import { isRunning, type PlanState } from "../engine/journal/state";
import { callsAwaitingUser } from "../engine/scheduler/consent";
import { answerOf } from "../engine/status/answer";
import { budgetLimitMessage } from "../engine/status/budget";
import { TOO_LARGE_MESSAGE } from "../engine/status/file-size";
import { openProposals } from "../engine/status/open-proposals";
import { finishedText, finishedTrial, progressOf, whyRunIsStuck } from "../engine/status/progress";
import { hasReachedTargets, inRunScope } from "../engine/status/scope";
import { readySubtasks } from "../engine/status/subtask-status";
import { graphOf } from "../plan/graph";
import { titleOf } from "../plan/schema";
import { isManual } from "../plan/subtask-kind";
import { consentQuestionText } from "./tool-use-summary";

/** A notification for a user who is looking elsewhere. */
export interface News {
  /** Stable, so that the same news is not announced twice. */
  key: string;
  headline: string;
  detail: string;
}

const NEEDS_YOU = "Needs you";

/** Everything that a run currently needs from the user, or else how the run ended. */
export function newsOf(state: PlanState): News[] {
  const decisions = openProposals(state).map(({ id }) => ({
    key: `proposal ${id}`,
    headline: NEEDS_YOU,
    detail: "A change to the plan awaits your decision.",
  }));
  if (!isRunning(state)) return [...decisions, ...endOf(state)];
  const manualSubtasks = readySubtasks(state.plan)
    .filter(inRunScope(state.plan, state.run?.upTo))
    .filter(isManual)
    .map((subtask) => ({
      key: `turn ${subtask.id}`,
      headline: NEEDS_YOU,
      detail: `${quote(titleOf(subtask))} is waiting for you to enter its outcome.`,
    }));
  const questions = callsAwaitingUser(state).flatMap(({ target, item = "", call }) => {
    const subtask = graphOf(state.plan).get(target);
    return subtask
      ? { key: `call ${target} ${item}${call.id}`, headline: NEEDS_YOU, detail: consentQuestionText(subtask, call) }
      : [];
  });
  return [...questions, ...decisions, ...manualSubtasks];
}

function endOf(state: PlanState): News[] {
  const { run, plan } = state;
  if (run?.phase !== "ended") return [];
  const { ending } = run;
  const announce = (headline: string, detail?: string) =>
    detail ? [{ key: `end ${run.endedAt}`, headline, detail }] : [];
  if (ending.why === "fault") return announce("Failed", ending.message);
  if (ending.why === "over-budget") return announce(NEEDS_YOU, budgetLimitMessage(state));
  if (ending.why === "too-large") return announce(NEEDS_YOU, TOO_LARGE_MESSAGE);
  if (answerOf(plan) !== undefined)
    return announce(progressOf(plan).caveats ? "Done, with caveats" : "Done", finishedText(plan));
  if (ending.why === "finished") return [];
  if (hasReachedTargets(state) || finishedTrial(state)) return announce("Done", "The run got as far as you asked.");
  if (ending.why === "unfinished") return announce("Not finished", whyRunIsStuck(state) || "There is more to run.");
  return announce(ending.why === "paused" ? "Paused" : "Stopped", "Finished work is kept.");
}

/** What matters most comes first, since a tab shows only a few letters. */
export function tabTitleOf(state: PlanState): string {
  const { plan } = state;
  const { done, total } = progressOf(plan);
  const [news] = newsOf(state);
  const inProgress = isRunning(state) || (news !== undefined && done > 0 && done < total);
  return [news?.headline, inProgress && `${done}/${total}`, plan.name].filter(Boolean).join(" · ");
}

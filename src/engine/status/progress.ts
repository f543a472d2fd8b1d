import { joinTranslated, t } from "../../base/i18n";
import { atMost } from "../../base/messages";
import { quote } from "../../base/text";
import { storedChangeOf } from "../../plan/code-change";
import { programsOf } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { isDropped } from "../journal/fingerprint";
import type { PlanState } from "../journal/state";
import { needsMerge } from "./answer";
import { answerCaveats, caveatsBesideAnswer } from "./caveats";
import { awaitsReview, isGranted, needsGrant } from "./coding-status";
import { formatItemProgress, type ItemProgress, itemProgressOf } from "./item-progress";
import { openProposals } from "./open-proposals";
import { hasReachedTargets, inRunScope } from "./scope";
import { hasFailed, isHeld, statusOf, waitsForPerson } from "./subtask-status";

export interface Progress {
  /** A stale subtask that will run again is not counted as done. */
  done: number;
  /** Excludes the subtasks that were abandoned on purpose. */
  total: number;
  /** The number of the answer's caveats, once all is done, so that "5 of 5" does not hide an incomplete result. */
  caveats?: number;
}

export function progressOf(plan: Plan, subtasks = plan.subtasks): Progress {
  const wanted = subtasks.filter((subtask) => !isDropped(subtask));
  const done = wanted.filter((subtask) => subtask.state === "DONE" && !statusOf(plan, subtask).open).length;
  const caveats =
    subtasks === plan.subtasks && done > 0 && done === wanted.length ? caveatsBesideAnswer(plan).length : 0;
  return { done, total: wanted.length, ...(caveats > 0 && { caveats }) };
}

/** As "4 of 7 subtasks done, 2 stale, 1 failed". No subtask is counted twice. */
export function formatProgress(plan: Plan): string {
  const { done, total, caveats = 0 } = progressOf(plan);
  const stale = plan.subtasks.filter((subtask) => subtask.state === "DONE" && statusOf(plan, subtask).open).length;
  const failed = plan.subtasks.filter(hasFailed).length;
  return t(
    "{done, number} of {total, plural, one {# subtask} other {# subtasks}} done{stale, plural, =0 {} other {, # stale}}{failed, plural, =0 {} other {, # failed}}{caveats, plural, =0 {} one {, with # caveat} other {, with # caveats}}",
    { done, total, stale, failed, caveats },
  );
}

export function finishedText(plan: Plan): string {
  const caveats = answerCaveats(plan).length;
  return storedChangeOf(plan)?.branch
    ? t(
        "The run finished, and the branch is ready{caveats, plural, =0 {} one {, with # caveat} other {, with # caveats}}.",
        { caveats },
      )
    : t(
        "The run finished, and the answer is ready{caveats, plural, =0 {} one {, with # caveat} other {, with # caveats}}.",
        { caveats },
      );
}

/** The subtask that the last run tried, if that was a trial which got as far as its items. */
export function finishedTrial(state: PlanState): { subtask: Subtask; progress: ItemProgress } | undefined {
  const { plan, run } = state;
  const subtask = run?.phase === "ended" && run.ending.why === "unfinished" && graphOf(plan).get(run.trial ?? "");
  const progress = subtask && subtask.state === "TODO" && itemProgressOf(state, subtask);
  return subtask && progress && progress.done + progress.failed > 0 ? { subtask, progress } : undefined;
}

/** Why a run could go no further, in a sentence for each cause. */
export function whyRunIsStuck(state: PlanState): string {
  const { plan, run } = state;
  const names = (subtasks: Subtask[]) =>
    atMost(
      subtasks.map((subtask) => quote(titleOf(subtask))),
      3,
    );
  const trial = finishedTrial(state);
  if (trial)
    return t("The trial of {name} is over: {progress}.", {
      name: names([trial.subtask]),
      progress: formatItemProgress(trial.progress),
    });
  if (hasReachedTargets(state)) {
    const reached = plan.subtasks.filter(({ id }) => run?.upTo?.includes(id));
    return reached.length > 0 ? t("The run went as far as {names}, as asked.", { names: names(reached) }) : "";
  }
  const wanted = plan.subtasks.filter(inRunScope(plan, run?.upTo));
  const failed = wanted.filter(hasFailed);
  const blocked = wanted.filter((subtask) => statusOf(plan, subtask).blockedBy && !hasFailed(subtask));
  const waiting = wanted.filter((subtask) => waitsForPerson(plan, subtask));
  const held = wanted.filter((subtask) => isHeld(state, subtask));
  const inReview = wanted.filter(({ id }) => awaitsReview(state, id));
  return joinTranslated([
    plan.subtasks.every(isDropped) && t("There is no subtask to run."),
    failed.length > 0 &&
      t("{names} failed{blocked, plural, =0 {} one {, which blocks # subtask} other {, which blocks # subtasks}}.", {
        names: names(failed),
        blocked: blocked.length,
      }),
    waiting.length > 0 && t("A person has to enter the outcome of {names}.", { names: names(waiting) }),
    held.length > 0 &&
      t("{count, plural, one {# subtask is} other {# subtasks are}} held for approval.", { count: held.length }),
    needsMerge(plan) &&
      needsGrant(state) &&
      !isGranted(state.grant, programsOf(plan)) &&
      t("The repository and the plan's commands wait for your approval."),
    inReview.length > 0 && t("The change of {names} waits for your review in the editor.", { names: names(inReview) }),
    openProposals(state).length > 0 && t("A proposed change waits for your decision in the editor."),
  ]);
}

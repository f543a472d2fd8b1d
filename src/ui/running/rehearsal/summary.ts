import { formatPercent } from "../../../base/format";
import { joinTranslated, t } from "../../../base/i18n";
import { DEFAULT_CODING_SLOTS } from "../../../engine/executors/coding/job";
import { MERGE } from "../../../engine/journal/events";
import { isDropped } from "../../../engine/journal/fingerprint";
import { allSettled } from "../../../engine/status/subtask-status";
import { evidenceText, timeText } from "../../../insights/estimate/describe-estimate";
import { isLearned, modelChoiceOf } from "../../../insights/estimate/forecast";
import { isCodingPlan } from "../../../plan/coding";
import { forEachOf } from "../../../plan/for-each";
import type { Plan } from "../../../plan/schema";
import { joinedParts } from "../../../plan/sections";
import { callsModel, isManual } from "../../../plan/subtask-kind";
import type { Frame } from "./player";

export function timeSavedText({ rehearsal: { ms }, withTimes }: Frame): string {
  const saved = ms.inSequence - ms.scheduled;
  const percent = Math.floor((100 * saved) / ms.inSequence);
  if (saved === 0) return t("No time is saved by running subtasks side by side.");
  if (percent === 0) return t("Running subtasks side by side saves very little time.");
  const share = formatPercent(percent / 100);
  return withTimes
    ? t("Running subtasks side by side saves {time} ({share}).", { time: timeText(saved), share })
    : t("Running subtasks side by side saves about {share} of the time.", { share });
}

/** Explains what limits the time saved, unless the limit is simply the critical path. */
export function bottleneckText(plan: Plan, { rehearsal: { slots, ms }, withTimes }: Frame): string | undefined {
  if (ms.scheduled > ms.critical) {
    return joinTranslated([
      t("Running only {slots, plural, one {# call} other {# calls}} at once slows it down.", { slots }),
      withTimes && t("With no limit it would take {time}.", { time: timeText(ms.critical) }),
    ]);
  }
  if (plan.subtasks.some(forEachOf))
    return t("Rows run side by side too, which the time of their card already allows for.");
  return ms.scheduled === ms.inSequence ? t("Each subtask here has to wait for the one before it.") : undefined;
}

export function assumptionsOf(plan: Plan, { rehearsal: { intervals, slots }, forecast }: Frame): string[] {
  const { subtasks } = plan;
  const played = subtasks.filter(({ id }) => intervals.has(id));
  const abandoned = subtasks.filter(isDropped).length;
  const done = subtasks.length - played.length - abandoned;
  const byModel = played.some(callsModel);
  const byPeople = played.some(isManual);
  const learned = byModel && isLearned(forecast);
  const evidence = played.flatMap((subtask) => {
    const { name, stats } = modelChoiceOf(plan, subtask, forecast).model;
    return callsModel(subtask) ? evidenceText({ ...stats, model: name }) : [];
  });
  return [
    learned
      ? t("Each subtask takes the average time of earlier runs, and nothing fails.")
      : t("Harder subtasks take longer, and nothing fails."),
    learned && joinTranslated([...new Set(evidence)]),
    byModel && t("Up to {slots, plural, one {# call runs} other {# calls run}} at once.", { slots }),
    byPeople && t("A person takes hours over a subtask, and someone is always free."),
    isCodingPlan(plan) &&
      t("A coding agent takes minutes over a subtask, and {count} work at once.", { count: DEFAULT_CODING_SLOTS }),
    intervals.has(MERGE) &&
      !isCodingPlan(plan) &&
      (joinedParts(plan).length > 0
        ? t("One more call writes the opening and the conclusion.")
        : t("One more call puts the answer together.")),
    allSettled(plan)
      ? t("The plan is done, so it is played from its beginning.")
      : played.some(({ state }) => state === "DONE") &&
        t("Every outcome that is out of date or may change is made again."),
    done > 0 && t("{done, plural, one {# subtask is} other {# subtasks are}} done already, and left out.", { done }),
    abandoned > 0 &&
      t("{abandoned, plural, one {# subtask is} other {# subtasks are}} abandoned, and left out.", { abandoned }),
  ].filter((sentence) => sentence !== false);
}

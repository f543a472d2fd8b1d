import { count } from "../../../base/text";
import { DEFAULT_CODING_SLOTS } from "../../../engine/executors/coding/job";
import { MERGE } from "../../../engine/journal/events";
import { isDropped } from "../../../engine/journal/fingerprint";
import { guessDuration } from "../../../engine/status/estimates";
import { allSettled } from "../../../engine/status/subtask-status";
import { evidenceText, timeText } from "../../../insights/estimate/describe-estimate";
import { isLearned, modelChoiceOf } from "../../../insights/estimate/forecast";
import type { Rehearsal } from "../../../insights/rehearsal";
import { isCodingPlan } from "../../../plan/coding";
import { forEachOf } from "../../../plan/for-each";
import type { Plan, Subtask } from "../../../plan/schema";
import { joinedParts } from "../../../plan/sections";
import { callsModel, isManual } from "../../../plan/subtask-kind";
import type { Frame } from "./player";

export function timeSavedText({ ms: { scheduled, inSequence } }: Rehearsal): string {
  const saved = inSequence - scheduled;
  if (saved === 0) return "No time saved over running in sequence.";
  const percent = Math.floor((100 * saved) / inSequence);
  return `${timeText(saved)} saved${percent > 0 ? ` (${percent}%)` : ""} over running in sequence.`;
}

/** Explains what limits the time saved, unless the limit is simply the critical path. */
export function bottleneckText(plan: Plan, { slots, ms }: Rehearsal): string | undefined {
  if (ms.scheduled > ms.critical) {
    return `Having ${count(slots, "slot")} limits the saving. With enough of them it would take ${timeText(ms.critical)}.`;
  }
  if (plan.subtasks.some(forEachOf))
    return "Rows run side by side too, which the time of their card already allows for.";
  return ms.scheduled === ms.inSequence ? "Nothing here can run side by side." : undefined;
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
  const estimates = (assignee: Subtask["assignee"]) => {
    const [low, medium, high] = (["low", "medium", "high"] as const).map((complexity) =>
      timeText(guessDuration({ assignee, complexity })),
    );
    return `${low}, ${medium} or ${high} for a subtask of low, medium or high complexity`;
  };
  return [
    learned
      ? "Durations are the averages that the estimate goes by, and nothing fails."
      : "Durations are estimates from complexity, not measurements, and nothing fails.",
    byModel && (learned ? [...new Set(evidence)].join(" ") : `A model takes ${estimates("model")}.`),
    byModel &&
      `It has ${count(slots, "slot")} for calls, ${forecast.executor.name ? "as in Settings" : "the default, as no model is set"}.`,
    byPeople && `A person takes ${estimates("human")}. Someone is always free, and needs no slot.`,
    isCodingPlan(plan) && `A coding agent takes ${estimates("agent")}, and ${DEFAULT_CODING_SLOTS} work at once.`,
    intervals.has(MERGE) &&
      !isCodingPlan(plan) &&
      (joinedParts(plan).length > 0
        ? "One more call writes the opening and the conclusion."
        : "Several subtasks come last, so one more call merges them."),
    allSettled(plan)
      ? "The plan is done, so it is played from its beginning."
      : played.some(({ state }) => state === "DONE") && "Every outcome that is stale or may change is made again.",
    done > 0 && `${count(done, "subtask is", "subtasks are")} done already, and left out.`,
    abandoned > 0 && `${count(abandoned, "subtask is", "subtasks are")} abandoned, and left out.`,
  ].filter((sentence) => sentence !== false);
}

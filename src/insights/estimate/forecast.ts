import { sum } from "../../base/statistics";
import { subtaskOf, type Target } from "../../engine/journal/events";
import { writesAnswer } from "../../engine/status/answer";
import { type DurationOf, guessedDurations } from "../../engine/status/estimates";
import { forEachOf } from "../../plan/for-each";
import { replyScale } from "../../plan/length";
import type { Plan, Subtask } from "../../plan/schema";
import { joinedParts, sectionOf } from "../../plan/sections";
import { strategyOf } from "../../plan/strategy";
import { callsModel } from "../../plan/subtask-kind";
import { itemWorkOf } from "./item-work";
import { type ModelStats, modelStatsOf, scaledStats } from "./model-stats";
import type { PastRun, Size } from "./past-runs";
import { promptSizes } from "./prompt-sizes";
import { NOTES_FILL, readingStages, sequentialCalls } from "./reading";
import type { ModelInfo, RoleModels } from "./role-models";
import { stepsLeft } from "./steps";

export type ForecastModel = ModelInfo & { stats: ModelStats };

/** The models that a run would use, with their statistics. The estimate and the rehearsal share it. */
export interface Forecast extends RoleModels {
  planner: ForecastModel;
  executor: ForecastModel;
  reviewer: ForecastModel;
}

export function forecastOf(roleModels: RoleModels, history: readonly PastRun[]): Forecast {
  const withStats = (modelInfo: ModelInfo) => ({ ...modelInfo, stats: modelStatsOf(modelInfo.name, history) });
  return {
    ...roleModels,
    planner: withStats(roleModels.planner),
    executor: withStats(roleModels.executor),
    reviewer: withStats(roleModels.reviewer),
  };
}

export function isLearned({ executor }: Forecast): boolean {
  return executor.stats.from !== "guess";
}

interface ModelChoice {
  model: ForecastModel;
  size: Size;
  /** The probability that the outcome is reviewed. */
  reviewed: number;
}

const DRIFT_PROBABILITY = 0.25;

/** The model that would do a subtask, or the merge if there is no subtask. */
export function modelChoiceOf(
  plan: Plan,
  subtask: Subtask | undefined,
  { planner, executor, embedder }: Forecast,
): ModelChoice {
  const atLength = (model: ForecastModel) => ({ ...model, stats: scaledStats(model.stats)[strategyOf(plan).length] });
  if (!subtask)
    return { model: atLength(planner), size: joinedParts(plan).length > 0 ? "medium" : "answer", reviewed: 0 };
  const { complexity = "medium" } = subtask;
  const chances = { never: 0, hard: Number(complexity === "high"), drift: embedder ? DRIFT_PROBABILITY : 0, always: 1 };
  const reviewed = forEachOf(subtask) ? 0 : chances[strategyOf(plan).review];
  return writesAnswer(plan, subtask)
    ? { model: atLength(planner), size: "answer", reviewed }
    : { model: atLength(executor), size: sectionOf(subtask) ? "high" : complexity, reviewed };
}

/** How long each step takes on average, with its review and any reading in parts. */
export function stepDurationsOf(plan: Plan, forecast: Forecast): DurationOf {
  const [calls, readers] = [callDurationsOf(plan, forecast), readingTimesOf(plan, forecast)];
  if (readers.size === 0) return calls;
  return (target) => calls(target) + Math.ceil(readers.get(target) ?? 0);
}

/** The slots that each step gets for reading in parts, in the worst case that all `readers` read at once. */
export function readingSlots({ slots }: Forecast, readers: number): number {
  return Math.max(1, Math.floor(slots / Math.max(1, readers)));
}

/** The steps whose material is expected not to fit, with the time that reading it takes. */
export function readingTimesOf(plan: Plan, forecast: Forecast): Map<Target, number> {
  if (!forecast.planner.contextTokens && !forecast.executor.contextTokens) return new Map();
  const sizeOf = promptSizes(plan);
  const readers = stepsLeft(plan).flatMap(({ target, subtask, byPerson }) => {
    const { model } = modelChoiceOf(plan, subtask, forecast);
    const { frame, required, awaited } = sizeOf(subtask, model);
    const coming = awaited.map((other) => {
      const writer = modelChoiceOf(plan, other, forecast);
      return writer.model.stats.of[writer.size].outcome.mean;
    });
    const { stages } = readingStages(model, frame, required + sum(coming), NOTES_FILL.mean);
    return stages.length > 0 && !byPerson && !(subtask && forEachOf(subtask))
      ? [{ target, stages, ms: model.stats.of.high.ms.mean }]
      : [];
  });
  const slots = readingSlots(forecast, readers.length);
  return new Map(readers.map(({ target, stages, ms }) => [target, sequentialCalls(stages, slots) * ms]));
}

/** How long each step's own call takes on average, with its review. */
export function callDurationsOf(plan: Plan, forecast: Forecast): DurationOf {
  const guessed = guessedDurations(plan);
  const scale = replyScale(strategyOf(plan).length);
  const review = forecast.reviewer.stats.of.review.ms.mean;
  return (target) => {
    const subtask = subtaskOf(plan, target);
    const items = itemWorkOf(plan, subtask);
    if (items) return items.ms(forecast.slots);
    if (subtask && !callsModel(subtask)) return guessed(target);
    if (!isLearned(forecast)) return Math.ceil(guessed(target) * scale);
    const { model, size, reviewed } = modelChoiceOf(plan, subtask, forecast);
    return Math.ceil(model.stats.of[size].ms.mean + reviewed * review);
  };
}

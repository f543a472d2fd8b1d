import { mean, seededRandom, sum, sumOfSquaredDeviations } from "../../base/statistics";
import { MERGE, type Target } from "../../engine/journal/events";
import { isCodingPlan } from "../../plan/coding";
import type { Plan } from "../../plan/schema";
import { strategyOf } from "../../plan/strategy";
import { criticalPath } from "../critical-path";
import { skeletonOf } from "../rehearsal";
import { type Forecast, type ForecastModel, modelChoiceOf, readingTimesOf, stepDurationsOf } from "./forecast";
import type { ModelStats } from "./model-stats";
import type { ModelInfo } from "./role-models";
import { simulator, type Totals } from "./simulate";
import { type Step, stepsLeft, wallTime } from "./steps";

export interface Range {
  low: number;
  high: number;
}

/** The evidence behind the figures for one model. */
export interface ModelEvidence extends Pick<ModelStats, "from" | "runs" | "calls"> {
  model?: string;
}

/** The time and cost of the rest of a plan. Each range is meant to contain at least nine runs in ten. */
export interface Estimate {
  /** `mayChange` counts the model subtasks that run only if an upstream outcome changes. */
  subtasks: { byModel: number; mayChange: number; byPeople: number };
  /** How many steps are expected to read their material in parts, since it does not fit their model. */
  readers: number;
  calls: Range;
  tokens: Range;
  /** Absent unless every model that would be called has a price. */
  dollars?: Range;
  unpriced: string[];
  /** `typical` is the time that a rehearsal gives. */
  ms: Range & { typical: number };
  slots: number;
  criticalPath: { target: Target; ms: number }[];
  grounds: ModelEvidence[];
}

/** Nine tenths of a normal distribution lie within this many standard deviations of the mean. */
const Z_90 = 1.645;
/** Randomness evens out over a large plan, so it needs fewer trials. */
const TRIALS = { min: 2, max: 100, steps: 2000 };

/** Ranges go through logarithms, after which exactly 200 calls must not be rounded out to 199 and 201. */
const NOISE = 1e-6;

/** Undefined when nothing is left to run, and for work in a repository, where a figure would be a mere guess. */
export function estimateFor(plan: Plan, forecast: Forecast): Estimate | undefined {
  const steps = isCodingPlan(plan) ? [] : stepsLeft(plan);
  if (steps.length === 0) return undefined;
  const { review, coverage } = strategyOf(plan);
  const { slots, reviewer, embedder } = forecast;
  const called = steps.filter(({ byPerson }) => !byPerson);
  const choices = called.map(({ subtask }) => modelChoiceOf(plan, subtask, forecast));
  const reviews = coverage || choices.some(({ reviewed }) => reviewed > 0);
  const chatModels: ForecastModel[] = [...new Set(choices.map(({ model }) => model)), ...(reviews ? [reviewer] : [])];
  const allModels: ModelInfo[] = [
    ...chatModels,
    ...(review === "drift" && embedder && called.length > 0 ? [embedder] : []),
  ];

  const durationOf = stepDurationsOf(plan, forecast);
  const durations = steps.map(({ target }) => durationOf(target));
  const typical = wallTime(steps, durations, slots);
  const merges = steps.at(-1)?.target === MERGE;
  const path = merges && steps.length === 1 ? [MERGE] : criticalPath(skeletonOf(plan), merges, durationOf);
  const rangeOf = ranges(plan, steps, forecast);
  const [calls, tokens, ms] = [rangeOf("calls"), rangeOf("tokens"), rangeOf("ms")];
  // The number of calls if nothing is retried. The range must not start below this.
  const minCalls = sum(choices.map(({ reviewed }, index) => (called[index]?.certain ? 1 + Math.floor(reviewed) : 0)));
  const subtasks = called.filter(({ subtask }) => subtask);
  const grounds = chatModels.map(({ name, stats: { from, runs, calls } }) => ({ model: name, from, runs, calls }));
  return {
    subtasks: {
      byModel: subtasks.length,
      mayChange: subtasks.filter(({ certain }) => !certain).length,
      byPeople: steps.length - called.length,
    },
    readers: readingTimesOf(plan, forecast).size,
    calls: {
      low: Math.max(minCalls + Number(coverage), Math.floor(calls.low + NOISE)),
      high: Math.ceil(Math.max(0, calls.high - NOISE)),
    },
    tokens: { low: Math.floor(tokens.low), high: Math.ceil(tokens.high) },
    dollars: allModels.every(({ price }) => price) ? rangeOf("dollars") : undefined,
    unpriced: [...new Set(allModels.flatMap(({ name, price }) => (name && !price ? [name] : [])))],
    ms: { low: Math.min(typical, Math.floor(ms.low)), typical, high: Math.max(typical, Math.ceil(ms.high)) },
    slots,
    criticalPath: path.map((target) => ({ target, ms: durationOf(target) })),
    grounds: [...new Map(grounds.map((ground) => [ground.model, ground])).values()],
  };
}

/** Monte Carlo ranges. Each end combines two independent deviations: that of the whole run and that of its calls. */
function ranges(plan: Plan, steps: readonly Step[], forecast: Forecast): (figure: keyof Totals) => Range {
  const simulate = simulator(plan, steps, forecast);
  const length = Math.max(TRIALS.min, Math.min(TRIALS.max, Math.floor(TRIALS.steps / steps.length)));
  const trials = (luck: number, outcomesChange: boolean) => {
    const random = seededRandom();
    return Array.from({ length }, () => simulate({ random, luck, outcomesChange }));
  };
  const [baseline, unlucky, lucky] = [trials(0, true), trials(Z_90, true), trials(-Z_90, false)];
  const baselineIfUnchanged = steps.every(({ certain }) => certain) ? baseline : trials(0, false);

  return (figure) => {
    const end = (middle: Totals[], extreme: Totals[], side: number) => {
      // Zero, which is what a free model costs, has no logarithm.
      if (middle.some((totals) => totals[figure] === 0)) {
        return side < 0 ? 0 : Math.max(...extreme.map((totals) => totals[figure]));
      }
      const logs = middle.map((totals) => Math.log(totals[figure]));
      const runDeviation = mean(extreme.map((totals) => Math.log(totals[figure]))) - mean(logs);
      const callDeviation = Z_90 * Math.sqrt(sumOfSquaredDeviations(logs) / (length - 1));
      return Math.exp(mean(logs) + side * Math.hypot(runDeviation, callDeviation));
    };
    return { low: end(baselineIfUnchanged, lucky, -1), high: end(baseline, unlucky, 1) };
  };
}

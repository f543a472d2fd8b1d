import { type RandomSource, sum } from "../../base/statistics";
import { costAt } from "../../llm/prompt";
import type { Plan } from "../../plan/schema";
import { strategyOf } from "../../plan/strategy";
import {
  callDurationsOf,
  type Forecast,
  type ForecastModel,
  isLearned,
  modelChoiceOf,
  readingSlots,
  readingTimesOf,
} from "./forecast";
import { itemWorkOf } from "./item-work";
import type { LogNormal } from "./model-stats";
import type { Size } from "./past-runs";
import { promptSizes } from "./prompt-sizes";
import { NOTES_FILL, readingStages, roomOf, sequentialCalls } from "./reading";
import type { ModelInfo } from "./role-models";
import { type Step, wallTime } from "./steps";

export interface Totals {
  calls: number;
  tokens: number;
  /** Of the calls whose price is known. */
  dollars: number;
  ms: number;
}

interface Trial {
  random: RandomSource;
  /** How much worse than expected the whole run goes, in standard deviations. */
  luck: number;
  /** Whether the subtasks that run only if an upstream outcome changes do run. */
  outcomesChange: boolean;
}

/** The reviewer reads its instructions, and the starts of some other outcomes. */
const REVIEW = { instructions: 450, excerpt: 170, excerpts: 12 };
const EMBEDDED_TOKENS = 300;
const PERSON = { own: 0.7, shared: 0.7 };

/** Returns a function that simulates one run of the steps, drawing each call's length and duration at random. */
export function simulator(plan: Plan, steps: readonly Step[], forecast: Forecast): (trial: Trial) => Totals {
  const { reviewer, embedder, slots } = forecast;
  const { review, coverage } = strategyOf(plan);
  const [durationOf, sizeOf, learned] = [callDurationsOf(plan, forecast), promptSizes(plan), isLearned(forecast)];
  const readingAtOnce = readingSlots(forecast, readingTimesOf(plan, forecast).size);
  const indexes = new Map(steps.map(({ target }, index) => [target, index]));
  const excerpt = Math.min(REVIEW.excerpt, forecast.executor.stats.of.medium.outcome.mean);
  const excerpts = excerpt * Math.min(REVIEW.excerpts, (plan.subtasks.length - 1) / 2);
  const parts = steps.map((step) => {
    const choice = modelChoiceOf(plan, step.subtask, forecast);
    const known = sizeOf(step.subtask, choice.model);
    const awaited = known.awaited.flatMap(({ id }) => indexes.get(id) ?? []);
    return {
      ...step,
      ...choice,
      known,
      awaited,
      meanMs: durationOf(step.target),
      items: itemWorkOf(plan, step.subtask),
    };
  });

  return ({ random, luck, outcomesChange }) => {
    const totals = { calls: 0, tokens: 0, dollars: 0 };
    const sample = ({ mean, own, shared }: LogNormal, z: number) =>
      mean * Math.exp(own * (z - own / 2) + shared * luck);
    const pay = ({ price }: ModelInfo, input: number, output: number, calls = 1) => {
      totals.calls += calls;
      totals.tokens += calls * (input + output);
      if (price) totals.dollars += calls * costAt(price, { input, output });
    };
    /** Counts a call's cost and returns its duration. One draw sets both, because a longer reply takes longer. */
    const call = (model: ForecastModel, size: Size, prompt: number, z: number, calls: number, guessedMs: number) => {
      const { counted, output, ms } = model.stats.of[size];
      pay(model, sample(counted, 0) * Math.min(prompt, roomOf(model)), sample(output, z), calls);
      // A step's guessed duration includes its review, as in a rehearsal.
      return calls * sample(learned ? ms : { ...ms, mean: guessedMs }, z);
    };

    const drawn = parts.map((part) => {
      const [z, runs] = [random.normal(), part.certain || outcomesChange];
      return { part, z, runs, written: sample(part.model.stats.of[part.size].outcome, z) };
    });
    const durations = drawn.map(({ part, z, runs, written }) => {
      const { model, size, meanMs } = part;
      // Drawn even if unused, so that trials with different `luck` get the same random numbers.
      const [fails, drifts, reviewZ] = [random.uniform(), random.uniform(), random.normal()];
      if (!runs) return 0;
      if (part.byPerson) return sample({ ...PERSON, mean: meanMs }, z);
      if (part.items) {
        const { counted, output, ms } = model.stats.of.low;
        const { calls, input } = part.items;
        pay(model, sample(counted, 0) * input, sample({ ...output, mean: part.items.output }, z), calls);
        return sample({ ...ms, mean: meanMs }, z);
      }
      const writtenAt = (indexes: readonly number[]) => sum(indexes.map((index) => drawn[index]?.written ?? 0));
      const { frame, required, optional } = part.known;
      const awaited = writtenAt(part.awaited);
      const { stages, left } = readingStages(model, frame, required + awaited, sample(NOTES_FILL, z));
      const { counted, ms: perCall } = model.stats.of.high;
      for (const { input, output, calls } of stages) pay(model, sample(counted, 0) * input, output, calls);
      const prompt = frame + left + optional + writtenAt(part.after) - awaited;
      const attempts = fails < sample(model.stats.again, 0) ? 2 : 1;
      const ms =
        sequentialCalls(stages, readingAtOnce) * sample(perCall, 0) + call(model, size, prompt, z, attempts, meanMs);
      if (review === "drift" && embedder && part.subtask) pay(embedder, EMBEDDED_TOKENS, 0);
      if (drifts >= part.reviewed) return ms;
      const others = size === "answer" ? 0 : excerpts;
      return ms + call(reviewer, "review", REVIEW.instructions + prompt + written + others, reviewZ, 1, 0);
    });
    const judged = REVIEW.instructions + excerpts + sample(forecast.planner.stats.of.answer.outcome, 0);
    const closing = coverage ? call(reviewer, "review", judged, random.normal(), 1, 0) : 0;
    return { ...totals, ms: wallTime(steps, durations, slots) + closing };
  };
}

import { groupBy } from "../../base/group-by";
import { memo } from "../../base/memo";
import { mean, sum, sumOfSquaredDeviations } from "../../base/statistics";
import { guessDuration } from "../../engine/status/estimates";
import { type Length, replyScale } from "../../plan/length";
import type { PastCall, PastRun, Size } from "./past-runs";

/** A log-normal distribution. Both spreads are standard deviations of the logarithm. */
export interface LogNormal {
  mean: number;
  /** The spread between calls, which evens out over a large plan. */
  own: number;
  /** The spread between runs, plus the uncertainty about the model. This never evens out. */
  shared: number;
}

type Metric = "ms" | "output" | "outcome" | "counted";

/** What to expect of a model, and the evidence for it. */
export interface ModelStats {
  from: "same model" | "other models" | "guess";
  runs: number;
  calls: number;
  /** The probability that a call has to be retried. */
  again: LogNormal;
  of: Record<Size, Record<Metric, LogNormal>>;
}

interface Prior {
  guess(size: Size): number;
  own: number;
  betweenRuns: number;
  /** The extra uncertainty when the data is from other models, or when there is none. */
  uncertainty: Record<ModelStats["from"], number>;
}

/** The lengths that the executor's prompt asks for, in tokens. */
const GUESSED_TOKENS: Record<Size, number> = { low: 200, medium: 400, high: 900, answer: 900, review: 120 };
const uncertainty = (others: number, guess: number) => ({ "same model": 0, "other models": others, guess });
const LENGTH: Prior = {
  guess: (size) => GUESSED_TOKENS[size],
  own: 0.4,
  betweenRuns: 0.3,
  uncertainty: uncertainty(0.6, 0.7),
};

/** The assumptions before any run. A few calls only shift them, and many calls outweigh them. */
const PRIORS: Record<Metric, Prior> = {
  ms: {
    guess: (size) => guessDuration({ complexity: size === "answer" ? "medium" : size === "review" ? "low" : size }),
    own: 0.4,
    betweenRuns: 0.3,
    uncertainty: uncertainty(0.85, 1),
  },
  output: LENGTH,
  outcome: LENGTH,
  counted: { guess: () => 1, own: 0.05, betweenRuns: 0.08, uncertainty: uncertainty(0.15, 0.2) },
};
const PRIOR_WEIGHT = { calls: 4, runs: 2 };
const RETRY_PRIOR = { times: 0.5, inCalls: 10 };
/** Providers and models change, so older runs are ignored. */
const MAX_RUNS = 20;

/** Learned from the model's own runs if it has any, else from other models' runs, else guessed. */
export function modelStatsOf(model: string | undefined, history: readonly PastRun[]): ModelStats {
  const all = history.toSorted((a, b) => b.at.localeCompare(a.at)).map(({ calls }) => calls);
  const own = all.map((calls) => calls.filter((call) => call.model === model)).filter(({ length }) => length > 0);
  const runs = (own.length > 0 ? own : all).slice(0, MAX_RUNS);
  const from = own.length > 0 ? "same model" : all.length > 0 ? "other models" : "guess";
  const calls = runs.flat();
  const repeats = calls.filter(({ again }) => again).length + RETRY_PRIOR.times;

  const fitted = (metric: Metric) => fit(metric, runs, from);
  const [ms, output, outcome, counted] = [fitted("ms"), fitted("output"), fitted("outcome"), fitted("counted")];
  const at = (size: Size) => ({ ms: ms(size), output: output(size), outcome: outcome(size), counted: counted(size) });
  return {
    from,
    runs: runs.length,
    calls: calls.length,
    again: { mean: repeats / (calls.length + RETRY_PRIOR.inCalls), own: 0, shared: Math.min(1, repeats ** -0.5) },
    of: { low: at("low"), medium: at("medium"), high: at("high"), answer: at("answer"), review: at("review") },
  };
}

/** Statistics are kept for the standard length. These are the same at each length, where only a review stays as it is. */
export const scaledStats = memo((stats: ModelStats): Record<Length, ModelStats> => {
  const at = (length: Length): ModelStats => {
    const times = (figure: LogNormal) => ({ ...figure, mean: figure.mean * replyScale(length) });
    const scaled = (size: Size) => {
      const { ms, output, outcome, counted } = stats.of[size];
      return { ms: times(ms), output: times(output), outcome: times(outcome), counted };
    };
    const of = { low: scaled("low"), medium: scaled("medium"), high: scaled("high"), answer: scaled("answer") };
    return { ...stats, of: { ...stats.of, ...of } };
  };
  return { brief: at("brief"), standard: stats, long: at("long") };
});

/** Fits one metric: splits each call's log error against the prior into effects of the model, size, run and call. */
function fit(metric: Metric, runs: readonly PastCall[][], from: ModelStats["from"]): (size: Size) => LogNormal {
  const { guess, own, betweenRuns, uncertainty } = PRIORS[metric];
  const logErrorsIn = (calls: readonly PastCall[]) =>
    calls.flatMap(({ size, [metric]: value = 0 }) =>
      value > 0 ? [{ size, logError: Math.log(value / guess(size)) }] : [],
    );
  const measured = runs.map(logErrorsIn).filter(({ length }) => length > 0);
  if (measured.length === 0) return (size) => ({ mean: guess(size), own, shared: uncertainty.guess });

  const calls = measured.flat();
  const overall = mean(measured.map((run) => mean(run.map(({ logError }) => logError))));
  const bySize = new Map<Size, { calls: number; logError: number }>();
  for (const [size, ofSize] of groupBy(calls, (call) => call.size)) {
    const logErrors = ofSize.map(({ logError }) => logError - overall);
    bySize.set(size, { calls: logErrors.length, logError: sum(logErrors) / (logErrors.length + 1) });
  }
  const residuals = measured.map((run) =>
    run.map(({ size, logError }) => logError - (bySize.get(size)?.logError ?? 0)),
  );
  const pooled = (prior: number, weight: number, squares: number, freedom: number) =>
    (weight * prior ** 2 + squares) / (weight + freedom);
  const callVariance = pooled(
    own,
    PRIOR_WEIGHT.calls,
    sum(residuals.map(sumOfSquaredDeviations)),
    calls.length - residuals.length,
  );
  const runVariance = pooled(
    betweenRuns,
    PRIOR_WEIGHT.runs,
    sumOfSquaredDeviations(residuals.map(mean)),
    residuals.length - 1,
  );

  return (size) => {
    const { calls: seen = 0, logError = 0 } = bySize.get(size) ?? {};
    const unknown = runVariance / residuals.length + callVariance / (seen + 1) + uncertainty[from] ** 2;
    return {
      mean: guess(size) * Math.exp(overall + logError + callVariance / 2),
      own: Math.sqrt(callVariance),
      shared: Math.sqrt(runVariance + unknown),
    };
  };
}

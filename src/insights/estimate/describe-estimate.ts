import { formatDollars, formatEstimate, formatNumber } from "../../base/format";
import { t } from "../../base/i18n";
import { atMost } from "../../base/messages";
import { subtaskOf, type Target } from "../../engine/journal/events";
import { MAX_TOOL_ROUNDS } from "../../engine/journal/tool-calls/calls";
import { type Plan, shownTitleOf } from "../../plan/schema";
import { MAX_NEW_SUBTASKS, strategyOf } from "../../plan/strategy";
import type { Estimate, ModelEvidence, Range } from "./estimate";

/** Formats a duration. One under a second must not read as zero. */
export function timeText(ms: number): string {
  return ms > 0 && ms < 1000 ? t("under 1 s") : formatEstimate(ms);
}

function rangeText(low: string, high: string, separator = "–"): string {
  return low === high ? low : low + separator + high;
}

/** Rounds a range outwards to two significant digits. More digits would suggest false precision. */
function roundOutward({ low, high }: Range, minUnit = 0): [number, number] {
  const round = (value: number, rounding: (value: number) => number) => {
    const unit = Math.max(minUnit, 10 ** (Math.floor(Math.log10(value)) - 1));
    return value === 0 ? 0 : rounding(value / unit) * unit;
  };
  return [round(low, Math.floor), round(high, Math.ceil)];
}

function numberRange(low: number, high: number): string {
  return rangeText(formatNumber(low), formatNumber(high));
}

const SECONDS = { ms: 1000, text: (seconds: string) => t("{seconds} s", { seconds }) };
const MINUTES = { ms: 60_000, text: (minutes: string) => t("{minutes} min", { minutes }) };
const HOURS = { ms: 3_600_000, text: (hours: string) => t("{hours} h", { hours }) };

function timeRange({ low, high }: Range): string {
  if (high < 1000) return timeText(high);
  const round = (ms: number, rounding: (value: number) => number) => {
    const unit = ms >= 7_200_000 ? HOURS : ms >= 120_000 ? MINUTES : SECONDS;
    return { amount: formatNumber(rounding(ms / unit.ms)), unit };
  };
  const [from, to] = [round(low, Math.floor), round(high, Math.ceil)];
  return from.unit === to.unit
    ? to.unit.text(rangeText(from.amount, to.amount))
    : rangeText(from.unit.text(from.amount), to.unit.text(to.amount));
}

function moneyRange(range: Range): string {
  if (range.high === 0) return t("free");
  const [low, high] = roundOutward(range, range.low >= 0.01 ? 0.01 : 0);
  return rangeText(formatDollars(low), formatDollars(high > 0.01 ? Math.ceil(high * 100 - 1e-9) / 100 : high));
}

/** Each range as text, the same in the editor and the command. */
export function formatEstimateRanges({ calls, tokens, dollars, ms }: Estimate) {
  return {
    time: timeRange(ms),
    cost: dollars ? moneyRange(dollars) : t("no price"),
    calls: numberRange(calls.low, calls.high),
    tokens: numberRange(...roundOutward(tokens, 1)),
  };
}

/** A wider range of times does not help anyone to decide. */
const MAX_TIME_SPREAD = 3;

/** Whether the time is known well enough for the editor to show it. */
export function knowsTime({ ms: { low, high } }: Pick<Estimate, "ms">): boolean {
  return high <= MAX_TIME_SPREAD * low;
}

/** The cost and the time, each only if it is known. */
export function estimateSummary(estimate: Estimate): string | undefined {
  const { cost, time } = formatEstimateRanges(estimate);
  const figures = [estimate.dollars && cost, knowsTime(estimate) && time].filter(Boolean).join(" · ");
  return figures ? t("Estimate: {figures}", { figures }) : undefined;
}

/** Whether any of the models that would be called has no past run of its own. */
export function isGuess({ grounds }: Estimate): boolean {
  return grounds.length === 0 || grounds.some(({ from }) => from !== "same model");
}

export function evidenceText({ model, from, runs, calls }: ModelEvidence): string {
  if (from === "guess") return t("Only a guess: there is no earlier run to learn from.");
  if (!model) return t("Only a guess: no model is set, so it goes by earlier runs of other models.");
  if (from !== "same model")
    return t("Only a guess: {model} has no earlier run, so it goes by those of other models.", { model });
  return t(
    "Learned from {calls, plural, one {# call} other {# calls}} in {runs, plural, one {# earlier run} other {# earlier runs}} of {model}.",
    { calls, runs, model },
  );
}

/** Sentences on what the estimate is based on. */
export function evidenceTexts({ grounds, subtasks }: Estimate): string[] {
  const people = t("A person's time is a guess, for {count, plural, one {# subtask} other {# subtasks}}.", {
    count: subtasks.byPeople,
  });
  return [...new Set(grounds.map(evidenceText)), ...(subtasks.byPeople > 0 ? [people] : [])];
}

export function whyNoPrice({ dollars, unpriced }: Estimate): string | undefined {
  if (dollars) return undefined;
  return unpriced.length > 0
    ? t("No price is set for {models}.", { models: atMost(unpriced) })
    : t("No model is set, so there is no price.");
}

/** What the estimate assumes, and what it leaves out. */
export function estimateCaveats(plan: Plan, { subtasks, readers, slots, calls }: Estimate): string[] {
  if (calls.high === 0) return [];
  const { review, split, coverage, coverageRounds } = strategyOf(plan);
  const gapCalls = (coverageRounds - 1) * (MAX_NEW_SUBTASKS + 2);
  return [
    t("Up to {slots, plural, one {# call runs} other {# calls run}} at once.", { slots }),
    subtasks.mayChange > 0 &&
      t(
        "{count, plural, one {# subtask runs} other {# subtasks run}} again only if an earlier outcome changes. The low ends assume that none does.",
        { count: subtasks.mayChange },
      ),
    readers > 0 &&
      t(
        "{readers, plural, one {# step has} other {# steps have}} more material than the model takes in at once. The calls that read it in parts are counted.",
        { readers },
      ),
    (review !== "never" || split) && t("Subtasks that are added during the run are not counted."),
    plan.subtasks.some((subtask) => subtask.tools?.length && subtask.state !== "DONE") &&
      t(
        "Tool calls are not counted. A subtask that uses tools may take up to {max} calls, each longer than the last.",
        { max: MAX_TOOL_ROUNDS },
      ),
    coverage &&
      gapCalls > 0 &&
      t("Filling gaps in the answer may take {gapCalls} more calls, which are not counted.", { gapCalls }),
  ].filter((sentence) => sentence !== false);
}

export function stepTitle(plan: Plan, target: Target): string {
  const subtask = subtaskOf(plan, target);
  return subtask ? shownTitleOf(subtask) : t("Put the answer together");
}

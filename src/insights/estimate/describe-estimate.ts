import { formatDollars, formatEstimate } from "../../base/format";
import { count, listOf } from "../../base/text";
import { subtaskOf, type Target } from "../../engine/journal/events";
import { MAX_TOOL_ROUNDS } from "../../engine/journal/tool-calls/calls";
import { type Plan, titleOf } from "../../plan/schema";
import { MAX_NEW_SUBTASKS, strategyOf } from "../../plan/strategy";
import type { Estimate, ModelEvidence, Range } from "./estimate";

/** Formats a duration. One under a second must not read as zero. */
export function timeText(ms: number): string {
  return ms > 0 && ms < 1000 ? "under 1 s" : formatEstimate(ms);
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
  return rangeText(low.toLocaleString("en"), high.toLocaleString("en"));
}

function timeRange({ low, high }: Range): string {
  if (high < 1000) return timeText(high);
  const round = (ms: number, rounding: (value: number) => number) => {
    const [unit, word] = ms >= 7_200_000 ? [3_600_000, "h"] : ms >= 120_000 ? [60_000, "min"] : [1000, "s"];
    return { amount: rounding(ms / unit).toLocaleString("en"), word };
  };
  const [from, to] = [round(low, Math.floor), round(high, Math.ceil)];
  return `${rangeText(from.word === to.word ? from.amount : `${from.amount} ${from.word}`, to.amount)} ${to.word}`;
}

function moneyRange(range: Range): string {
  if (range.high === 0) return "free";
  const [low, high] = roundOutward(range, range.low >= 0.01 ? 0.01 : 0);
  return rangeText(formatDollars(low), formatDollars(high > 0.01 ? Math.ceil(high * 100 - 1e-9) / 100 : high));
}

/** Each range as text, the same in the editor and the command. */
export function formatEstimateRanges({ calls, tokens, dollars, ms }: Estimate) {
  return {
    time: timeRange(ms),
    cost: dollars ? moneyRange(dollars) : "no price",
    calls: numberRange(calls.low, calls.high),
    tokens: numberRange(...roundOutward(tokens, 1)),
  };
}

/** Whether any of the models that would be called has no past run of its own. */
export function isGuess({ grounds }: Estimate): boolean {
  return grounds.length === 0 || grounds.some(({ from }) => from !== "same model");
}

export function evidenceText({ model, from, runs, calls }: ModelEvidence): string {
  const evidence = `${count(calls, "call")} in ${count(runs, "earlier run")}`;
  if (from === "same model") return `Learned from ${evidence} of ${model}.`;
  if (from === "guess") return "Only a guess: there is no earlier run to learn from.";
  return `Only a guess: ${model ? `${model} has no earlier run` : "no model is set"}, so it goes by other models' ${evidence}.`;
}

/** Sentences on what the estimate is based on. */
export function evidenceTexts({ grounds, subtasks }: Estimate): string[] {
  const people = `A person's time is a guess, for ${count(subtasks.byPeople, "subtask")}.`;
  return [...new Set(grounds.map(evidenceText)), ...(subtasks.byPeople > 0 ? [people] : [])];
}

export function whyNoPrice({ dollars, unpriced }: Estimate): string | undefined {
  if (dollars) return undefined;
  return unpriced.length > 0 ? `No price is set for ${listOf(unpriced)}.` : "No model is set, so there is no price.";
}

/** What the estimate assumes, and what it leaves out. */
export function estimateCaveats(plan: Plan, { subtasks, readers, slots, calls }: Estimate): string[] {
  if (calls.high === 0) return [];
  const { review, split, coverage, coverageRounds } = strategyOf(plan);
  const unforeseen = [review !== "never" && "a replan", split && "a split"].filter((what) => what !== false);
  const gapCalls = (coverageRounds - 1) * (MAX_NEW_SUBTASKS + 2);
  return [
    `Up to ${count(slots, "call runs", "calls run")} at once.`,
    subtasks.mayChange > 0 &&
      `${count(subtasks.mayChange, "subtask runs", "subtasks run")} again only if an earlier outcome changes. The low ends assume that none does.`,
    readers > 0 &&
      `${count(readers, "step has", "steps have")} more material than the model takes in at once. The calls that read it in parts are counted.`,
    unforeseen.length > 0 && `Work that ${unforeseen.join(" or ")} adds is not counted.`,
    plan.subtasks.some((subtask) => subtask.tools?.length && subtask.state !== "DONE") &&
      `Tool calls are not counted. A subtask that uses tools may take up to ${MAX_TOOL_ROUNDS} calls, each longer than the last.`,
    coverage && gapCalls > 0 && `Filling gaps in coverage may take ${gapCalls} more calls, which are not counted.`,
  ].filter((sentence) => sentence !== false);
}

export function stepTitle(plan: Plan, target: Target): string {
  const subtask = subtaskOf(plan, target);
  return subtask ? titleOf(subtask) : "Merge the last subtasks";
}

import { formatPercent } from "../base/format";
import { count } from "../base/text";
import type { Decision } from "../engine/journal/decisions";
import type { Ending, Resolution } from "../engine/journal/events";
import type { Cause, CoverageRound } from "../plan/provenance";

// How the timeline, the inspector and the answer describe a run's decisions.

export const CAUSE_TITLES: Record<Cause, string> = {
  replan: "Replan",
  final: "Early finish",
  coverage: "Coverage gaps",
  split: "Split",
  explore: "Exploration",
  fix: "Fix",
  revision: "Revision",
};

const ACTION_TITLES: Record<Decision["action"], string> = {
  continue: "go on",
  retry: "try again",
  replan: "replan",
  final: "finish early",
  review: "review",
  split: "split",
  "best-effort": "best effort",
};

export function decisionTitle({ by, action, warning, similarity }: Decision): string {
  if (by === "drift") return similarity === undefined ? "Drift not measured" : `Similarity ${similarity.toFixed(2)}`;
  if (by === "split") return action === "split" ? "Split" : "Not split";
  return warning ? "No verdict" : `Verdict: ${ACTION_TITLES[action]}`;
}

const ENDINGS: Record<Ending["why"], string> = {
  finished: "It finished, with nothing left to do.",
  unfinished: "It could go no further.",
  stopped: "You stopped it.",
  paused: "You paused it.",
  interrupted: "The tab or the command that ran it was closed.",
  "over-budget": "It paused, since too little of its budget was left.",
  "too-large": "It paused, since the plan was about to outgrow the limit for a plan file.",
  fault: "It met a fault that it could not get past.",
};

export function endingText({ why }: Ending): string {
  return ENDINGS[why];
}

export function resolutionText(resolution: Resolution | undefined): string {
  if (!resolution) return "It awaits your decision.";
  if (!resolution.accepted)
    return resolution.by === "user" ? "You rejected it." : `It was dropped. ${resolution.reason ?? ""}`.trim();
  const omitted = resolution.left.length > 0 ? `, less ${count(resolution.left.length, "part")}` : "";
  return resolution.by === "user" ? `You accepted it${omitted}.` : `It was accepted automatically${omitted}.`;
}

export function coverageText({ coverage }: CoverageRound): string {
  return coverage === undefined ? "not judged" : formatPercent(coverage);
}

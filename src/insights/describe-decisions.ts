import { formatNumber, formatPercent } from "../base/format";
import { joinTranslated, t, tc, translate } from "../base/i18n";
import type { Decision } from "../engine/journal/decisions";
import type { Ending, Resolution } from "../engine/journal/events";
import type { Cause, CoverageRound } from "../plan/provenance";

// How the timeline, the inspector and the answer describe a run's decisions.

export const CAUSE_TITLES: Record<Cause, string> = {
  replan: t("Replan"),
  final: t("Early finish"),
  coverage: t("Gaps in the answer"),
  split: tc("noun", "Split"),
  explore: t("Exploration"),
  fix: tc("noun", "Fix"),
  revision: t("Revision"),
};

const VERDICT_TITLES: Record<Decision["action"], string> = {
  continue: t("Review: go on"),
  retry: t("Review: try again"),
  replan: t("Review: change the plan"),
  final: t("Review: finish early"),
  review: t("Review: look again"),
  split: t("Review: split it"),
  "best-effort": t("Review: keep it as a best effort"),
};

export function decisionTitle({ by, action, warning, similarity }: Decision): string {
  if (by === "split") return action === "split" ? CAUSE_TITLES.split : t("Not split");
  if (by === "review") return warning ? t("Not reviewed") : VERDICT_TITLES[action];
  return similarity === undefined
    ? t("Not compared with the expected outcome")
    : t("Similarity to the expected outcome: {score}", { score: formatNumber(similarity, 2) });
}

const ENDINGS: Record<Ending["why"], string> = {
  finished: t("It finished, with nothing left to do."),
  unfinished: t("It could go no further."),
  stopped: t("You stopped it."),
  paused: t("You paused it."),
  interrupted: t("The tab or the command that ran it was closed."),
  "over-budget": t("It paused, since too little of its budget was left."),
  "too-large": t("It paused, since the plan was getting too large to save."),
  fault: t("An error stopped it."),
};

export function endingText({ why }: Ending): string {
  return ENDINGS[why];
}

export function resolutionText(resolution: Resolution | undefined): string {
  if (!resolution) return t("It awaits your decision.");
  const byUser = resolution.by === "user";
  if (!resolution.accepted)
    return byUser ? t("You rejected it.") : joinTranslated([t("It was dropped."), translate(resolution.reason ?? "")]);
  const count = resolution.left.length;
  if (count === 0) return byUser ? t("You accepted it.") : t("It was accepted automatically.");
  return byUser
    ? t("You accepted it, except for {count, plural, one {# part} other {# parts}}.", { count })
    : t("It was accepted automatically, except for {count, plural, one {# part} other {# parts}}.", { count });
}

export function coverageText({ coverage }: CoverageRound): string {
  return coverage === undefined ? t("not judged") : formatPercent(coverage);
}

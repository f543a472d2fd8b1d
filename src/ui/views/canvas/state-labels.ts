import { t, tc } from "../../../base/i18n";
import type { State } from "../../../plan/schema";

export const STATE_LABELS: Record<State, string> = {
  TODO: t("To do"),
  IN_PROGRESS: t("In progress"),
  DONE: tc("state", "Done"),
  ABANDONED: t("Abandoned"),
};

/** What a card says beside its state. */
export const BADGE_LABELS = {
  Failed: t("Failed"),
  Blocked: t("Blocked"),
  Stale: t("Out of date"),
  Pinned: t("Pinned"),
  PinnedStale: t("Pinned, out of date"),
  MayChange: t("May change"),
  Held: t("Held"),
  YourTurn: t("Your turn"),
  Person: t("Person"),
  Agent: t("Agent"),
  Command: t("Command"),
  Retrying: t("Retrying"),
  Approved: t("Approved"),
  Critical: tc("path", "Critical"),
  InReview: t("In review"),
  AwaitsReview: t("Awaits review"),
  AwaitsDecision: t("Awaits your decision"),
  NeedsYou: t("Needs you"),
  EffectUnknown: t("Effect unknown"),
  BestEffort: t("Best effort"),
  NoCheck: t("No check"),
  CheckFails: t("Check fails"),
  NoWorker: t("No worker"),
  Queued: t("Queued"),
  NotNeeded: t("Not needed"),
};

export type Badge = keyof typeof BADGE_LABELS;

/** A failure is stored as an abandoned subtask, but nobody gave it up, so it is called by its own name alone. */
export function stateWordsOf({ state, badge }: { state: State; badge?: Badge }): { word: string; badge?: Badge } {
  return state === "ABANDONED" && badge === "Failed"
    ? { word: BADGE_LABELS.Failed }
    : { word: STATE_LABELS[state], badge };
}

import { t } from "../../base/i18n";
import type { Plan, Subtask } from "../../plan/schema";
import { isManual } from "../../plan/subtask-kind";
import { isDropped } from "../journal/fingerprint";
import { endsInMerge } from "./answer";

function isPinned({ state, pinned }: Subtask): boolean {
  return state === "DONE" && pinned === true;
}

/** The subtasks that a fresh run redoes. One that the reviewer skipped is among them: that was a model's decision. */
export function redoneInFreshRun({ subtasks }: Plan): Subtask[] {
  const isAbandonedByUser = (subtask: Subtask) => isDropped(subtask) && subtask.abandonedBy !== "reviewer";
  return subtasks.filter((subtask) => !isManual(subtask) && !isPinned(subtask) && !isAbandonedByUser(subtask));
}

/** False if every outcome is pinned or a person's, and there is no merge to repeat either. */
export function canRunFresh(plan: Plan): boolean {
  return redoneInFreshRun(plan).length > 0 || endsInMerge(plan);
}

/** A sentence on the outcomes that a fresh run keeps, if there are any. */
export function keptOutcomesText({ subtasks }: Plan): string | undefined {
  const byPeople = subtasks.filter((subtask) => isManual(subtask) && subtask.state === "DONE").length;
  const pinned = subtasks.filter((subtask) => !isManual(subtask) && isPinned(subtask)).length;
  if (pinned > 0 && byPeople > 0) {
    return t(
      "{pinned, plural, one {# pinned outcome} other {# pinned outcomes}} and {byPeople, plural, one {# outcome from a person} other {# outcomes from people}} stay.",
      { pinned, byPeople },
    );
  }
  if (pinned > 0)
    return t("{pinned, plural, one {# pinned outcome stays.} other {# pinned outcomes stay.}}", { pinned });
  if (byPeople === 0) return undefined;
  return t("{byPeople, plural, one {# outcome from a person stays.} other {# outcomes from people stay.}}", {
    byPeople,
  });
}

import { caveatsOf, hasOwnLabel, isBestEffort } from "../engine/status/caveats";
import { checkRemarkOf } from "../engine/status/shown-change";
import { hasFailed, statusOf } from "../engine/status/subtask-status";
import { isNotNeeded } from "../insights/run-summary";
import type { Plan, Subtask } from "../plan/schema";
import { kindOf } from "../plan/subtask-kind";

export type StateLabel = "To do" | "In progress" | "Done" | "Abandoned" | "Failed";

/** A subtask's status in an export. Approvals are left out, since they mean nothing outside the editor. */
export interface Status {
  state: StateLabel;
  badge?:
    | "Stale"
    | "Best effort"
    | "Caveats"
    | "No check"
    | "Check fails"
    | "Not needed"
    | "Blocked"
    | "Person"
    | "Agent"
    | "Command";
}

export function cardStatusOf(plan: Plan, subtask: Subtask): Status {
  const { stale, blockedBy } = statusOf(plan, subtask);
  switch (subtask.state) {
    case "ABANDONED":
      if (hasFailed(subtask)) return { state: "Failed" };
      return { state: "Abandoned", badge: isNotNeeded(subtask) ? "Not needed" : undefined };
    case "DONE": {
      if (stale || isBestEffort(subtask)) return { state: "Done", badge: stale ? "Stale" : "Best effort" };
      const { own, texts } = caveatsOf(plan, subtask);
      const lacks = texts.length > own.filter(hasOwnLabel).length;
      return { state: "Done", badge: checkRemarkOf(subtask) ?? (lacks ? "Caveats" : undefined) };
    }
    default:
      return {
        state: subtask.state === "TODO" ? "To do" : "In progress",
        badge: blockedBy ? "Blocked" : kindOf(subtask).badge,
      };
  }
}

import { t, translate } from "../base/i18n";
import { caveatsOf, hasOwnLabel, isBestEffort } from "../engine/status/caveats";
import { checkRemarkOf } from "../engine/status/shown-change";
import { hasFailed, statusOf } from "../engine/status/subtask-status";
import { isNotNeeded } from "../insights/run-summary";
import type { Plan, Subtask } from "../plan/schema";
import { isManual, kindOf } from "../plan/subtask-kind";

export type ExportedState = "todo" | "running" | "done" | "abandoned" | "failed";

export const STATE_LABELS: Record<ExportedState, string> = {
  todo: t("To do"),
  running: t("In progress"),
  done: t("Done"),
  abandoned: t("Abandoned"),
  failed: t("Failed"),
};

/** A subtask's status in an export. Approvals are left out, since they mean nothing outside the editor. */
export interface Status {
  state: ExportedState;
  /** In the reader's language. */
  badge?: string;
  /** The badges that are no warning. */
  plainBadge?: "person" | "not needed";
}

export function cardStatusOf(plan: Plan, subtask: Subtask): Status {
  const { stale, blockedBy } = statusOf(plan, subtask);
  switch (subtask.state) {
    case "ABANDONED":
      if (hasFailed(subtask)) return { state: "failed" };
      return { state: "abandoned", ...(isNotNeeded(subtask) && { badge: t("Not needed"), plainBadge: "not needed" }) };
    case "DONE": {
      if (stale || isBestEffort(subtask)) return { state: "done", badge: stale ? t("Out of date") : t("Best effort") };
      const remark = checkRemarkOf(subtask);
      if (remark) return { state: "done", badge: translate(remark) };
      const { own, texts } = caveatsOf(plan, subtask);
      return { state: "done", badge: texts.length > own.filter(hasOwnLabel).length ? t("Caveats") : undefined };
    }
    default: {
      const state = subtask.state === "TODO" ? "todo" : "running";
      if (blockedBy) return { state, badge: t("Blocked") };
      const { badge } = kindOf(subtask);
      return { state, badge: badge && translate(badge), plainBadge: isManual(subtask) ? "person" : undefined };
    }
  }
}

import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleSlash,
  CircleStop,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import { t, tc } from "../../../base/i18n";
import type { Closing } from "../../../engine/journal/supervision/events";
import type { Phase } from "../../../external/supervision/phase";
import type { NewsKind } from "../../../insights/run-news";
import { needsUser, type PlanSummary } from "../../../library/plan-summary";
import type { State } from "../../../plan/schema";
import { STATE_LABELS } from "../../views/canvas/state-labels";
import { isAgentAtWork } from "./agent-at-work";

/** A state as a word, an icon and a colour. */
type Status = readonly [word: string, icon: LucideIcon, ink: string];

export const RUNNING: Status = [t("Running"), LoaderCircle, "text-running"];
/** With the server away, nobody can say whether it still runs. */
const WAS_RUNNING: Status = [t("Was running"), CircleDashed, "text-muted"];
/** Its command has ended, so no agent waits for it. */
export const NOT_REVIEWED: Status = [tc("by the user", "Not reviewed"), CircleDashed, "text-muted"];
const DAMAGED: Status = [t("Cannot be read"), CircleX, "text-failed"];

const OF_STATE: Record<State, Status> = {
  TODO: [STATE_LABELS.TODO, Circle, "text-todo"],
  IN_PROGRESS: [STATE_LABELS.IN_PROGRESS, CircleDashed, "text-todo"],
  DONE: [STATE_LABELS.DONE, CircleCheck, "text-done"],
  ABANDONED: [STATE_LABELS.ABANDONED, CircleSlash, "text-muted"],
};

const OF_NEWS: Record<NewsKind, Status> = {
  "needs-you": [t("Needs you"), CircleAlert, "text-notice"],
  done: OF_STATE.DONE,
  failed: [t("Failed"), CircleX, "text-failed"],
  unfinished: [t("Not finished"), CircleX, "text-failed"],
  interrupted: [t("Interrupted"), CircleStop, "text-notice"],
  paused: [t("Paused"), CirclePause, "text-muted"],
  stopped: [t("Stopped"), CircleStop, "text-muted"],
};

const OF_AGENT: Record<Phase | Closing, Status> = {
  "awaiting-review": OF_NEWS["needs-you"],
  "changes-requested": [t("Changes requested"), CircleDashed, "text-muted"],
  approved: [t("Under way"), CircleDashed, "text-running"],
  paused: OF_NEWS.paused,
  finished: OF_STATE.DONE,
  done: OF_STATE.DONE,
  abandoned: OF_STATE.ABANDONED,
  replaced: [t("Replaced"), CircleSlash, "text-muted"],
  answered: [t("Approved in the agent"), CircleCheck, "text-muted"],
};

export function statusOf({ problem, agent, running, news, state }: PlanSummary, offline: boolean): Status {
  if (problem) return DAMAGED;
  if (agent) return agent.request ? OF_NEWS["needs-you"] : OF_AGENT[agent.closed ?? agent.phase];
  if (running && offline) return WAS_RUNNING;
  // A run that went only as far as it was asked to is done, but its plan is not.
  if (news?.kind === "done") return OF_STATE[state];
  return news ? OF_NEWS[news.kind] : running ? RUNNING : OF_STATE[state];
}

/** Its run has ended since the user last looked at it. */
export function isNew({ unseen, running, news }: PlanSummary): boolean {
  return Boolean(unseen && !running && news);
}

/** Whether a plan goes at the top of the start page. */
export function isActive(plan: PlanSummary): boolean {
  if (plan.deletedAt || plan.template) return false;
  return Boolean(plan.running) || needsUser(plan) || isNew(plan) || isAgentAtWork(plan);
}

/** What holds up work comes first. Progress changes no place, or a click on Stop could land on another plan's. */
export function mostUrgentFirst(a: PlanSummary, b: PlanSummary): number {
  const rank = (plan: PlanSummary) =>
    plan.agent?.request ? 0 : plan.running ? 1 : needsUser(plan) ? 2 : isNew(plan) ? 3 : 4;
  const since = ({ running, startedAt = "", updatedAt }: PlanSummary) => (running ? startedAt : updatedAt);
  return rank(a) - rank(b) || since(b).localeCompare(since(a));
}

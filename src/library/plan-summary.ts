import { type Message, messageFor, withMessages } from "../base/messages";
import { excerpt } from "../base/text";
import type { Entry } from "../engine/journal/events";
import { isRunning, type PlanState } from "../engine/journal/state";
import type { Closing } from "../engine/journal/supervision/events";
import { withDerivedState } from "../engine/status/answer";
import { type Progress, progressOf } from "../engine/status/progress";
import { type Phase, pendingRequestOf, phaseOf } from "../external/supervision/phase";
import { type News, newsOf } from "../insights/run-news";
import type { State } from "../plan/schema";
import { isTemplate } from "../plan/template";

/** Increase this when `summaryOf` changes. The command then makes its cached summaries anew. */
export const SUMMARY_VERSION = 5;

const MAX_MESSAGE_LENGTH = 600;

/**
 * What the library shows of a plan without opening it. A browser keeps a summary until its plan next changes, so one
 * from an earlier release lacks every field that was added since.
 */
export interface PlanSummary extends Progress {
  /** The plan's key in the library. Its `id` is not unique: two imports of one file share it. */
  key: string;
  name: string;
  goal: string;
  state: State;
  updatedAt: string;
  /** How many entries its journal has. */
  length: number;
  template?: boolean;
  /** Its journal has a run that has not ended. */
  running?: boolean;
  /** When its latest run started. */
  startedAt?: string;
  /** The first thing that it needs from the user, or else how its run ended. */
  news?: Pick<News, "kind" | "detail">;
  /** Its run has ended, and nobody has looked at it since. */
  unseen?: boolean;
  /** Present if an outside agent does the work. */
  agent?: {
    name: string;
    phase: Phase;
    /** Identifies the decision that the agent is waiting for, if any. It differs for each new request. */
    request?: string;
    closed?: Closing;
    /** The agent has started work on the plan and has not closed it. */
    underWay: boolean;
  };
  /** The file that it follows, and which of its tags or diagrams. */
  follows?: { id: string; part?: string };
  /** The task file that it is a run of. */
  taskFile?: { repository: string; path: string };
  /** Its `id`, if it may have worked in a repository. Its transcripts are named after that. */
  codingId?: string;
  /** Why its journal cannot be read. */
  problem?: string;
  /** When it was moved to the bin. */
  deletedAt?: number;
  /** For `news` and `problem`. */
  messages?: Message[];
}

export function summaryOf(key: string, state: PlanState, length: number, last?: { at: string }): PlanSummary {
  const { plan, run, supervision, grant } = state;
  const [news] = supervision ? [] : newsOf(state);
  return {
    key,
    name: plan.name,
    goal: excerpt(plan.description ?? "", 200),
    state: supervision?.closed ? plan.state : withDerivedState(plan).state,
    ...progressOf(plan),
    updatedAt: last?.at ?? "",
    length,
    template: !supervision && isTemplate(plan),
    running: isRunning(state),
    startedAt: run?.startedAt,
    ...withMessages({ news: news && { kind: news.kind, detail: shortened(news.detail) } }),
    agent: supervision && {
      name: excerpt(supervision.agent, 60),
      phase: phaseOf(supervision),
      request: pendingRequestOf(state),
      closed: supervision.closed,
      underWay: !supervision.closed && plan.subtasks.some(({ state }) => state === "IN_PROGRESS" || state === "DONE"),
    },
    taskFile: grant?.taskFile ? { repository: grant.repository, path: grant.taskFile } : undefined,
    codingId: grant || plan.baseCommit ? plan.id : undefined,
    follows: state.followed && { id: state.followed.file.id, part: state.followed.file.part },
  };
}

/** A message that is cut can no longer be translated, so it is given more room. */
function shortened(detail: string): string {
  return messageFor(detail) && detail.length <= MAX_MESSAGE_LENGTH ? detail : excerpt(detail, 200);
}

export function needsUser({ news, agent }: PlanSummary): boolean {
  return news?.kind === "needs-you" || agent?.request !== undefined;
}

/** What a plan's `unseen` is after these entries, or undefined if they end no run. Whoever stops a run knows of it. */
export function unseenAfter(entries: readonly Entry[]): boolean | undefined {
  const end = entries.findLast((entry) => entry.type === "run-ended");
  return end && end.ending.why !== "stopped";
}

/** Times are in ISO form, so comparing them as plain strings is right, and much faster than `localeCompare`. */
export function latestFirst(a: PlanSummary, b: PlanSummary): number {
  return a.updatedAt === b.updatedAt ? 0 : a.updatedAt < b.updatedAt ? 1 : -1;
}

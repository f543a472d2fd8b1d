import { type CodeChange, storedChangeOf } from "../../../plan/code-change";
import { omitUndefined } from "../../../plan/records";
import type { Subtask } from "../../../plan/schema";
import type { Entry } from "../events";
import type { Execution } from "../state";
import type { CheckResult, PermissionRequest, WorkEvent } from "./events";

export interface AgentMessage {
  from: "user" | "reviewer";
  text: string;
}

/** The part of an execution that works in a repository. */
export interface Work {
  /** When the user asked for the work to start over. Whatever was saved before then is not resumed. */
  restartedAt?: string;
  transcript?: string;
  /** The worktree, while there is one. */
  folder?: string;
  session?: string;
  /** What the session has cost in dollars, if its agent reports that. */
  cost?: number;
  /** The latest commit, whether or not it passed. */
  change?: CodeChange;
  /** This execution's checks, oldest first. */
  checks: readonly CheckResult[];
  /** The latest check, if it failed, and the commit that it ran on. It outlasts a retry. */
  failedCheck?: { command: string; commit?: string };
  /** The requests that wait for the user, or whose answer the agent is about to get. */
  requests: readonly (PermissionRequest & { at: string; answer?: { allowed: boolean; note?: string } })[];
  messages: readonly AgentMessage[];
  /** How many of `messages` the agent has dealt with. */
  heard: number;
  /** The feedback of the subtask's redo request is among `messages`. */
  hasRedoFeedback?: boolean;
  /** The commit that the user reviewed and accepted. */
  acceptedCommit?: string;
}

export const NO_WORK: Work = { checks: [], requests: [], messages: [], heard: 0 };

export function reduceWork(execution: Execution, entry: Extract<Entry, WorkEvent>): Partial<Execution> {
  const { work = NO_WORK } = execution;
  const set = (fields: Partial<Work>) => ({ work: { ...work, ...fields } });
  switch (entry.type) {
    case "work-located": {
      const { transcript, session, cost, folder = work.folder } = entry;
      return set({ ...omitUndefined({ transcript, session, cost }), folder: folder ?? undefined });
    }
    case "work-committed":
      return set({ change: entry.change });
    case "work-checked": {
      const { command, passed } = entry.result;
      const failedCheck = passed ? undefined : { command, commit: work.change?.commit };
      return set({ checks: [...work.checks, entry.result], failedCheck });
    }
    case "permission-asked":
      return set({ requests: [...work.requests, { ...entry.request, at: entry.at }] });
    case "permission-answered": {
      const answer = omitUndefined({ allowed: entry.allowed, note: entry.note });
      return set({ requests: work.requests.map((one) => (one.id === entry.id ? { ...one, answer } : one)) });
    }
    case "agent-told":
      return { work: withMessage({ ...work, hasRedoFeedback: true }, { from: "user", text: entry.text }) };
    case "agent-heard":
      return set({ heard: entry.count });
    case "work-resumed":
      return { draft: undefined, failure: undefined, decisions: [], attempt: execution.attempt + 1 };
    case "change-accepted":
      return set({ acceptedCommit: entry.commit });
  }
}

export function withMessage(work: Work, message: AgentMessage): Work {
  return { ...work, messages: [...work.messages, message] };
}

export function hasUnheardMessage({ work }: Execution): boolean {
  return work !== undefined && work.heard < work.messages.length;
}

/** What is left of the work after the user asks for a redo. With no feedback, it starts over. */
export function workAfterRedo(work: Work | undefined, feedback: string | undefined): Work | undefined {
  return work && feedback ? { ...work, hasRedoFeedback: false } : undefined;
}

interface Start {
  subtask?: Subtask;
  fingerprint: string;
  previous?: Execution;
  /** The feedback of the subtask's redo request, which may be empty. */
  redo?: string;
  at: string;
}

/**
 * The work that a new execution starts with. It goes on from the previous one if it was given the same. Otherwise only the
 * user's messages are kept, so that a change upstream does not undo a review.
 */
export function carriedOverWork({ subtask, fingerprint, previous, redo, at }: Start): Work {
  const earlier = previous?.work;
  const isSame = previous?.fingerprint === fingerprint;
  const messages = earlier?.messages.filter(({ from }) => from === "user") ?? [];
  const work: Work =
    earlier && isSame
      ? { ...earlier, checks: previous.resumable ? earlier.checks : [] }
      : { ...NO_WORK, messages, hasRedoFeedback: earlier?.hasRedoFeedback, ...(redo === "" && { restartedAt: at }) };
  if (!redo || work.hasRedoFeedback) return work;
  // The feedback is about the outcome that the user saw, unless later work on the subtask has not finished.
  const reviewed = subtask?.fingerprint === fingerprint ? storedChangeOf(subtask) : undefined;
  const change = isSame && !previous.accepted ? (work.change ?? reviewed) : reviewed;
  return withMessage({ ...work, change, hasRedoFeedback: true }, { from: "user", text: redo });
}

import type { CodingJob, CodingResult, JobHooks } from "../engine/executors/coding/job";
import type { TranscriptUpdate } from "../engine/executors/coding/transcript";
import type { PermissionAnswer } from "../engine/executors/coding/workspace";
import type { CheckResult, PermissionRequest } from "../engine/journal/coding/events";
import type { AgentMessage } from "../engine/journal/coding/work";
import type { CodeChange } from "../plan/code-change";
import type { Stored } from "./job-queue";

// What a coordinator and a worker tell each other during a coding job. Each side only ever states all that is still
// open, so a report or an inbox that is missed or repeated does no harm.

/** Moves commits between clones. A pack is what git itself sends in a fetch, so no remote has to be pushed to. */
export interface CommitTransfer {
  /** The repository's first commit. */
  identity: string;
  /** Commits that the other side is likely to have too. */
  recentCommits(): Promise<string[]>;
  /** `commits` and their history, without that of `except`, whose unknown commits are ignored. */
  pack(commits: readonly string[], except: readonly string[]): Promise<string>;
  unpack(pack: string, commits: readonly string[]): Promise<void>;
}

export interface CodingInput {
  job: CodingJob;
  messages: readonly AgentMessage[];
  heard: number;
}

export type WorkerEvent =
  | { type: "transcript"; update: TranscriptUpdate }
  | { type: "located"; place: Parameters<JobHooks["onLocated"]>[0] }
  | { type: "pack"; commit: string; pack: Stored }
  | { type: "committed"; change: CodeChange }
  | { type: "checked"; result: CheckResult }
  | { type: "cost"; agent: string; dollars: number }
  | { type: "heard"; count: number };

export type WorkerRequest =
  { type: "permission"; request: Omit<PermissionRequest, "id"> } | { type: "commits"; wanted: string[]; has: string[] };

export type Answer = PermissionAnswer | { pack: Stored };

export interface CodingReport {
  status: string;
  /** The events that the coordinator has not acknowledged. `first` counts those before them. */
  first: number;
  events: WorkerEvent[];
  /** By their ids. */
  requests: Record<string, WorkerRequest>;
}

export interface CodingInbox {
  /** How many events the coordinator has dealt with. */
  acknowledged: number;
  answers: Record<string, Answer>;
  messages: readonly AgentMessage[];
  isOverBudget: boolean;
}

export type WorkerResult = CodingResult | { isOverBudget: true };

/** While a request is open, a coordinator sends its inbox at least this often, to show that it is still there. */
export const KEEP_ALIVE_MS = 5 * 60_000;

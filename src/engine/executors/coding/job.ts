import type { CodeChange } from "../../../plan/code-change";
import type { Programs } from "../../../plan/coding";
import type { CheckResult, PermissionRequest } from "../../journal/coding/events";
import type { AgentMessage } from "../../journal/coding/work";
import type { PromptSection } from "../../reading/prompt-section";
import type { DeliveredBranch, PermissionAnswer } from "./workspace";

// A job and its result are plain data, so the work can be done in another process.

/** A finished subtask whose commit a job builds on. */
export interface Source {
  commit: string;
  name: string;
  /** Its instructions and outcome, which only an agent that resolves a conflict reads. */
  intent: string;
}

interface JobBase extends Programs {
  /** The same for the same work, in any run. It names the worktree and the saved progress. */
  key: string;
  /** The same for every version of one subtask of one plan. */
  owner: string;
  transcript: string;
  name: string;
  goal: string;
  /** Where the plan's work starts. */
  base: string;
  sources: Source[];
  /** Progress that was saved under another value is not resumed. */
  restartedAt?: string;
  /** All that builds on it starts over too, as in a fresh run. A new commit then has its conflicts resolved again. */
  commitsAnew?: boolean;
}

export interface CommandJob extends JobBase {
  kind: "command";
}

export interface AgentJob extends JobBase {
  kind: "agent";
  task: string;
  /** Where a task file has this task. */
  listed?: { path: string; id: string };
  material: PromptSection[];
  mustInclude: string[];
  /** The code that it starts from may fail the check, for want of later subtasks. */
  checkMayFail: boolean;
  /** The commit and session to go on from, when the work has been sent back. */
  previous?: { commit: string; tree: string; session?: string; dollars?: number };
}

export interface DeliveryJob extends JobBase {
  kind: "delivery";
  branch: { name: string; exact: boolean; previous?: DeliveredBranch };
  /** The file that the plan came from, and the tasks to tick in it. */
  taskFile?: { path: string; done: { id: string; name: string }[] };
}

/** A step of another job that needs a program, where programs run on workers: merging `sources`, or checking `base`. */
export interface StepJob extends JobBase {
  kind: "merge" | "check";
}

export type CodingJob = AgentJob | CommandJob | DeliveryJob | StepJob;

export interface Success {
  summary: string;
  change: CodeChange;
  caveats: string[];
}

/** With `interrupted`, what it did is unknown, so only the user may start it again. */
export type CodingResult = Success | { failure: string; interrupted?: true };

export interface SavedProgress {
  restartedAt?: string;
  isSetUp?: boolean;
  /** The tree that the agent must change, or say why not. */
  startTree?: string;
  session?: string;
  /** No turn of the session has ended, so it may never have got its task. */
  isSessionNew?: boolean;
  /** What the session has cost, as far as that has been counted. */
  dollars?: number;
  /** The prompt that the agent has yet to finish with. */
  pending?: string;
  summary?: string;
  caveats?: string[];
  commit?: string;
  /** Kept until the subtask is done, as a plan file holds no work that was sent back. */
  result?: Success;
  /** Where the plan's branch may be, newest first. It is saved under the delivery's owner, before the branch moves. */
  deliveries?: DeliveredBranch[];
}

/** How a job reports to its run, and hears from the user. */
export interface JobHooks {
  signal: AbortSignal;
  /** Receives a few words on what is happening now. */
  onStatus(status: string): void;
  onLocated(place: { transcript?: string; folder?: string | null; session?: string; cost?: number }): void;
  onWorker?(name: string): void;
  onCommitted(change: CodeChange): void;
  onChecked(result: CheckResult): void;
  onCost(agent: string, dollars: number): void;
  /** Rejects if the budget is spent. */
  admit(): Promise<void>;
  permit(request: Omit<PermissionRequest, "id">, signal: AbortSignal): Promise<PermissionAnswer>;
  /** All messages to the agent, and how many of them it has dealt with. */
  messages(): { all: readonly AgentMessage[]; heard: number };
  onHeard(count: number): Promise<void>;
  /** Calls `listener` when `messages` may have changed. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}

/** An agent takes up to 500 MB, and its tests a core or more. */
export const DEFAULT_CODING_SLOTS = 3;

/** Does the jobs that work in a repository. A host that has none, such as a page, starts no such job. */
export interface CodingRunner {
  readonly slots: number;
  /** `slots` changes as workers come and go. Returns a function that unsubscribes. */
  onSlotsChanged(listener: () => void): () => void;
  run(job: CodingJob, hooks: JobHooks): Promise<CodingResult>;
  /** Called once the journal has accepted a job's success, which need then no longer be kept elsewhere. */
  forget(job: CodingJob): void;
  diff(from: string, to: string): Promise<string>;
}

import type { Clock } from "../../base/clock";
import type { Spend } from "../../llm/meter";
import type { Models } from "../../llm/model";
import type { Edit } from "../../plan/edits";
import type { PlanEvent, Target } from "../journal/events";
import type { PlanState } from "../journal/state";
import type { CodingRunner } from "./coding/job";
import type { KnownTool } from "./model/tool-use/tool";
import type { ToolAccess } from "./model/tool-use/tool-access";

/** How one `SubtaskKind` gets its outcome. Every executor passes the contract in `executors.test.ts`. */
export type Executor = AutomaticExecutor | ManualExecutor;

/** Model calls and work in a repository are limited by different things, so each has slots of its own. */
export type Pool = "model" | "coding";

/** The scheduler starts its subtasks once they are approved and ready. */
export interface AutomaticExecutor {
  /** Which of the run's slots its jobs take. */
  pool: Pool;
  /**
   * Makes one attempt, and returns the event that ends the job: a draft, or a request for the user's consent.
   * The state and the event are plain data, so the work could be done in another process.
   */
  run(state: PlanState, target: Target, context: RunContext): Promise<PlanEvent>;
}

/** The scheduler never starts its subtasks. A run waits until the user completes them. */
export interface ManualExecutor {
  complete(id: string, outcome: string, finishedAt: string): Edit;
}

/** A job's dependencies. Its model calls are metered against the plan's budget. */
export interface JobContext {
  models: Models;
  signal: AbortSignal;
  now: number;
  /** The tools that a subtask of this run could be given. */
  tools: readonly KnownTool[];
  /** Absent unless the run works in a repository. */
  coding?: CodingRunner;
  /** Records an event that does not end the job, without waiting for it to be stored. */
  note(event: PlanEvent): void;
}

export interface RunContext extends Omit<JobContext, "models" | "tools">, ToolAccess {
  /** Absent when no model is set. A plan that only people work on needs none. */
  models?: Models;
  clock: Clock;
  /** The latest state, including the events that this job has stored. */
  currentState(): PlanState;
  /** Calls `listener` whenever the state changes. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void;
  /** Counts a cost that did not pass through `models`. */
  spend(spend: Spend): void;
  /** Rejects if the budget is spent. */
  admit(): Promise<void>;
  /** Calls `listener` if the event that ends the job is stored. */
  onStored(listener: () => void): void;
  /** Stores an event and returns the state after it. Rejects if the job is no longer wanted. */
  commit(event: PlanEvent): Promise<PlanState>;
  /** Receives the whole text streamed so far. */
  onText(text: string): void;
  /** Receives a sentence on how far a long document has been read, and "" when reading ends. */
  onProgress(progress: string): void;
  /** Receives the name of a worker on another machine that has taken the job. */
  onWorker?(name: string): void;
}

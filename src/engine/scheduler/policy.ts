import type { JobContext } from "../executors/executor";
import type { PlanEvent, Target } from "../journal/events";
import type { Transaction } from "../journal/live-plan";
import type { Execution, PlanState } from "../journal/state";

/** An attempt that has ended in a draft or a failure, for the policies to judge. */
export interface AttemptResult {
  state: PlanState;
  target: Target;
  execution: Execution;
}

/**
 * A strategy's hooks into a run. Policies are asked in order, and the first that returns an action runs it. Both hooks
 * must be pure, and must stop returning an action once its conclusion is recorded.
 */
export interface Policy {
  name: string;
  /** `onAttempt` is also asked about work in a repository. */
  judgesCode?: true;
  /** The action to run, if any, before a draft becomes DONE or a failure becomes ABANDONED. */
  onAttempt?(attempt: AttemptResult): PolicyAction | undefined;
  /** The action to run, if any, before a run that has an answer ends. */
  onAnswer?(state: PlanState): PolicyAction | undefined;
}

/** How a job ended: an event, or a function that records events and can read the latest state to choose them. */
export type Conclusion = PlanEvent | ((transaction: Transaction) => void);

/** The asynchronous part of a policy, such as a call to the reviewer. */
export type PolicyAction = (context: JobContext) => Promise<Conclusion>;

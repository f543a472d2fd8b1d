import type * as z from "zod";
import type { Clock } from "../../../base/clock";
import { graphOf } from "../../../plan/graph";
import type { Plan, Subtask } from "../../../plan/schema";
import { CallRefused } from "../call-refused";
import type { NotebookStore } from "../notebook-store";
import type { OpenPlan } from "../open-plan";
import { nameOf, subtaskCount } from "../plan-text";
import { jsonSchemaOf, readArguments } from "./arguments";

export interface AgentOptions {
  /** The agent's name, for the user. */
  agent: string;
  confirm: boolean;
  maxSubtasks?: number;
  clock: Clock;
  newId(): string;
}

export interface CallContext {
  store: NotebookStore;
  options: AgentOptions;
  /** The last plan that the agent is known to have received, then those in replies that it may have missed. */
  lists: readonly Plan[];
  /** Another process replaced the plan that the agent last saw. */
  planWasReplaced: boolean;
}

export interface Tool {
  name: string;
  description: string;
  readOnly: boolean;
  parameters(): ReturnType<typeof jsonSchemaOf>;
  /** How long the call may block while waiting for the user. */
  waitMs?(input: unknown): number;
  run(input: unknown, call: CallContext): Promise<string>;
}

interface Definition<Input> {
  name: string;
  description: string;
  readOnly?: boolean;
  input: z.ZodType<Input>;
  waitMs?(input: Input): number;
  run(input: Input, call: CallContext): string | Promise<string>;
}

export function tool<Input>({ name, description, readOnly = false, input, waitMs, run }: Definition<Input>): Tool {
  return {
    ...{ name, description, readOnly },
    parameters: () => jsonSchemaOf(input),
    waitMs:
      waitMs &&
      ((given) => {
        const { data } = input.safeParse(given || {});
        return data === undefined ? 0 : waitMs(data);
      }),
    run: async (given, call) => run(readArguments(name, input, given), call),
  };
}

export function currentPlan({ store }: CallContext): OpenPlan {
  if (store.current) return store.current;
  throw new CallRefused("There is no current plan. Call create_plan, or recover_historical_plan for an earlier one.");
}

/** The current plan. Throws if it is not the one that the agent last saw, so that a call cannot hit the wrong plan. */
export function intendedPlan(call: CallContext): OpenPlan {
  const plan = currentPlan(call);
  if (!call.planWasReplaced) return plan;
  throw new CallRefused(
    `The current plan is now ${nameOf(plan.head.state.plan)}, not the one that you last saw. Nothing was changed. Go on with the plan below.`,
  );
}

/** The subtask that had this index in the list that the agent was last shown, as it was then. */
export function seenAt({ lists }: CallContext, index: number, argument = "subtask_idx"): Subtask {
  const [seen, ...others] = lists.map(({ subtasks }) => subtasks[index]);
  if (others.some((other) => other?.id !== seen?.id)) {
    throw new CallRefused(
      "The list changed in a reply that you may have missed. Call again, with an index from the list below.",
    );
  }
  if (seen) return seen;
  const size = lists[0]?.subtasks.length ?? 0;
  const choice = size === 0 ? "Add a subtask with revise_current_plan." : `Use an index from 0 to ${size - 1}.`;
  throw new CallRefused(
    `${argument} ${index} is out of range: the list that you last saw has ${subtaskCount(size)}. ${choice}`,
  );
}

/** The current version of the subtask that `seenAt` finds. */
export function subtaskAt(call: CallContext, plan: Plan, index: number, argument?: string): Subtask {
  const seen = seenAt(call, index, argument);
  const subtask = graphOf(plan).get(seen.id);
  if (subtask) return subtask;
  throw new CallRefused(
    `Subtask ${index} ${nameOf(seen)} has been deleted, so nothing was changed. Use an index from the new list below.`,
  );
}

export function limitSubtasks({ maxSubtasks }: AgentOptions, amount: number, instead: string): void {
  if (maxSubtasks === undefined || amount <= maxSubtasks) return;
  throw new CallRefused(
    `A plan may have at most ${subtaskCount(maxSubtasks)}, and this would make ${amount}. ${instead}`,
  );
}

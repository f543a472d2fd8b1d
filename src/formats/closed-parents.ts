import { msg } from "../base/messages";
import type { State, Subtask } from "../plan/schema";
import type { Item } from "./format";

// Task Master never offers the subtasks of a task that is done or cancelled, whatever their own status says.

const REASONS = { DONE: msg("Its parent task is done."), ABANDONED: msg("Its parent task is cancelled.") } as const;
type ClosedState = keyof typeof REASONS;

export function isClosed(state: State | undefined): state is ClosedState {
  return state === "DONE" || state === "ABANDONED";
}

/** Marks an unfinished subtask as abandoned if its parent is done or cancelled. */
export function withParentState({ state }: Item, subtask: Item): Item {
  return isClosed(state) && !isClosed(subtask.state)
    ? { ...subtask, state: "ABANDONED", reason: REASONS[state] }
    : subtask;
}

/** The parent's state, if that is the only reason why the subtask is abandoned. */
export function closedParentOf({ state, reason }: Subtask): ClosedState | undefined {
  if (state !== "ABANDONED") return undefined;
  return (["DONE", "ABANDONED"] as const).find((parent) => REASONS[parent] === reason);
}

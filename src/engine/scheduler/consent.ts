import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { MERGE } from "../journal/events";
import { activeItems, itemsIn } from "../journal/items/items";
import { stepOfItem } from "../journal/items/step-of-item";
import type { LivePlan } from "../journal/live-plan";
import type { Execution, PlanState } from "../journal/state";
import type { ToolCall } from "../journal/tool-calls/calls";

export interface AwaitingCall {
  /** The subtask's id. */
  target: string;
  /** The key of the item that asks, if the subtask has items. */
  item?: string;
  call: ToolCall;
}

/** The tool calls that await the user's consent, oldest first. A subtask or an item has at most one. */
export function callsAwaitingUser(state: PlanState): AwaitingCall[] {
  const waitingIn = (execution: Execution | undefined, asker: Omit<AwaitingCall, "call">) => {
    const call = execution?.suspended && execution.toolCalls.find(({ status }) => status === "asking");
    return call ? [{ ...asker, call }] : [];
  };
  return [...state.active]
    .filter((target) => target !== MERGE)
    .flatMap((target) => [
      ...waitingIn(state.executions.get(target), { target }),
      ...activeItems(itemsIn(state, target)).flatMap(([item, execution]) => waitingIn(execution, { target, item })),
    ])
    .sort((a, b) => a.call.requestedAt.localeCompare(b.call.requestedAt));
}

/** Allows or denies exactly the call that the user saw, if it still waits. The model reads a denial's `note`. */
export function answerCall(live: LivePlan, seen: AwaitingCall, allowed: boolean, note = ""): Promise<void> {
  const identityOf = ({ target, item, call }: AwaitingCall) =>
    JSON.stringify([target, item, call.id, call.tool, call.input]);
  return live.transact(({ state, record }) => {
    if (!callsAwaitingUser(state).some((waiting) => identityOf(waiting) === identityOf(seen))) {
      throw new Refusal(msg("That call no longer waits for an answer."));
    }
    const reason = !allowed && note.trim() ? { note: note.trim() } : {};
    const { target, item } = seen;
    const decided = { type: "tool-decided", target, id: seen.call.id, allowed, ...reason } as const;
    record(item ? stepOfItem({ target, key: item }, decided) : decided);
  });
}

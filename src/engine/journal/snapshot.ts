import type { Snapshot } from "./journal";
import type { PlanState } from "./state";

/** A snapshot whose maps and sets are arrays, so that JSON keeps it whole. */
export type PlainSnapshot = ReturnType<typeof toPlainSnapshot>;

export function toPlainSnapshot({ length, state }: Snapshot) {
  const { approvals, executions, active, items, outcomes, redos, messages, followed } = state;
  return {
    length,
    state: {
      ...state,
      approvals: [...approvals],
      executions: [...executions],
      active: [...active],
      items: Array.from(items, ([id, one]) => [id, { ...one, records: [...one.records] }] as const),
      outcomes: [...outcomes],
      redos: [...redos],
      messages: [...messages.values()],
      followed: followed && { ...followed, left: [...followed.left] },
    },
  };
}

export function fromPlainSnapshot({ length, state }: PlainSnapshot): Snapshot {
  const { approvals, executions, active, items, outcomes, redos, messages, followed, ...rest } = state;
  return {
    length,
    state: {
      ...rest,
      approvals: new Map(approvals),
      executions: new Map(executions),
      active: new Set(active),
      items: new Map(items.map(([id, one]) => [id, { ...one, records: new Map(one.records) }])),
      outcomes: new Map(outcomes),
      redos: new Map(redos),
      messages: new Map(messages.map((message) => [JSON.stringify(message), message])),
      ...(followed && { followed: { ...followed, left: new Map(followed.left) } }),
    },
  };
}

const MIN_INTERVAL = 200;

/** Whether a journal that grew from `before` to `after` entries needs a new snapshot. Large plans get fewer. */
export function isSnapshotDue(before: number, after: number, { plan, items }: PlanState): boolean {
  let size = plan.subtasks.length;
  for (const { records } of items.values()) size += records.size;
  // A power of two, so that the boundaries stay put while the plan grows.
  const interval = MIN_INTERVAL * 2 ** Math.max(0, Math.ceil(Math.log2(size / MIN_INTERVAL)));
  return Math.floor(after / interval) > Math.floor(before / interval);
}

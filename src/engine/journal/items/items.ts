import { withEntry } from "../../../base/layered-map";
import { memo } from "../../../base/memo";
import type { ItemResult } from "../../../plan/item-results";
import type { Plan } from "../../../plan/schema";
import type { Execution, PlanState } from "../state";
import type { ToolCall } from "../tool-calls/calls";

/** An item's result, and its latest execution if that is in this journal. */
export type ItemRecord = Omit<ItemResult, "key"> & { execution?: Execution };

/** The items of one `forEach` subtask. */
export interface Items {
  /** By key. A key covers all that the item is given, so the results from before an edit serve again if it is undone. */
  records: ReadonlyMap<string, ItemRecord>;
  /** The keys of the items that have started and not ended. */
  active: readonly string[];
  /** Every item before this index has ended or is active, so the scheduler need not look at them again. */
  next: number;
  /** The user retried single items, so the subtask's next start leaves the other failures as they are. */
  keepsFailures?: boolean;
}

const NO_ITEMS: Items = { records: new Map(), active: [], next: 0 };

export function itemsIn({ items }: PlanState, id: string): Items {
  return items.get(id) ?? NO_ITEMS;
}

/** The item results that a plan file holds. */
export function savedItems({ subtasks }: Plan): PlanState["items"] {
  const saved = subtasks.filter(({ itemResults }) => itemResults);
  return new Map(
    saved.map(({ id, itemResults = [] }) => [
      id,
      { ...NO_ITEMS, records: new Map(itemResults.map(({ key, ...record }) => [key, record])) },
    ]),
  );
}

export function hasEnded(record: ItemRecord | undefined): boolean {
  return record?.cells !== undefined || record?.reason !== undefined;
}

export function activeItems({ records, active }: Items): [key: string, execution: Execution][] {
  return active.map((key) => [key, records.get(key)?.execution as Execution]);
}

export function callsOfItem({ execution, toolCallsSoFar }: ItemRecord): readonly ToolCall[] {
  return execution?.toolCalls ?? toolCallsSoFar?.calls.map((call) => ({ ...call, attempt: 0 })) ?? [];
}

export const callsOfItems = memo(({ records }: Items): ToolCall[] => [...records.values()].flatMap(callsOfItem));

/**
 * The state in which an item's execution stands in for its subtask's. An item is run and reduced in this view, so tool
 * calls, consent, notes and retries need no code of their own.
 */
export function viewOfItem(state: PlanState, target: string, key: string): PlanState {
  const execution = itemsIn(state, target).records.get(key)?.execution;
  return execution ? { ...state, executions: withEntry(state.executions, target, execution) } : state;
}

import { TRIAL_ITEMS } from "../../plan/for-each";
import type { Subtask } from "../../plan/schema";
import { draftOf, failureOf } from "../executors/rows/item-table";
import type { PlanEvent } from "../journal/events";
import { activeItems, hasEnded, type Items, itemsIn } from "../journal/items/items";
import { stepOfItem } from "../journal/items/step-of-item";
import type { Execution, PlanState } from "../journal/state";
import { type Item, type ItemList, itemListOf, storedSourceProblem } from "../status/item-list";

// The part of `decide` for a `forEach` subtask. Each item is a job that takes a slot, and the subtask takes none.

export interface ItemSchedule {
  target: string;
  /** The items that should be running, and those that have freed their slots to ask for consent. */
  running: [key: string, execution: Execution][];
  suspended: [key: string, execution: Execution][];
  /** The events that start further items, if that many slots are free. */
  starts(freeSlots: number): PlanEvent[];
  /** The events that end the attempt, once no item is left. */
  events: PlanEvent[];
}

export function scheduleItems(state: PlanState, subtask: Subtask, slots: number): ItemSchedule {
  const { plan, run } = state;
  const target = subtask.id;
  const list = itemListOf(plan, subtask);
  const items = itemsIn(state, target);
  const active = activeItems(items);
  const end = run?.trial === target ? TRIAL_ITEMS : Number.POSITIVE_INFINITY;
  return {
    target,
    running: active.filter(([, { suspended }]) => !suspended),
    suspended: active.filter(([, { suspended }]) => suspended),
    starts(freeSlots) {
      // Waiting items count too. Otherwise all 10,000 would make their first call, and then ask for consent.
      const wanted = Math.min(freeSlots, slots - active.length);
      const due = list ? dueItems(list, items, wanted).filter(({ index }) => index < end) : [];
      return due.map(({ key, index }) => ({ type: "item-started", target, key, index }));
    },
    events: list
      ? closingEvents(target, list, items)
      : [{ type: "failed", target, reason: storedSourceProblem(plan, subtask) ?? "" }],
  };
}

function dueItems(list: ItemList, { records, active, next }: Items, wanted: number): Item[] {
  const due: Item[] = [];
  for (let index = next; index < list.items.length && due.length < wanted; index++) {
    const item = list.items[index] as Item;
    const { key } = item;
    if (list.byKey.get(key) === item && !hasEnded(records.get(key)) && !active.includes(key)) due.push(item);
  }
  return due;
}

/** With failures, the table is drafted and then rejected, so that the user can still keep it as it is. */
function closingEvents(target: string, list: ItemList, items: Items): PlanEvent[] {
  if (items.active.length > 0 || dueItems(list, items, 1).length > 0) return [];
  const reason = failureOf(list, items);
  const hasResults = list.items.some(({ key }) => items.records.get(key)?.cells);
  return [
    ...(hasResults ? [{ type: "drafted", target, draft: draftOf(list, items) } as const] : []),
    ...(reason ? [{ type: "faltered", target, failure: { reason, onMerits: false } } as const] : []),
  ];
}

export function resumeItem(target: string, key: string): PlanEvent {
  return stepOfItem({ target, key }, { type: "tools-resumed", target });
}

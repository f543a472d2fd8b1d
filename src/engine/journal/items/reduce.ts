import { withEntry } from "../../../base/layered-map";
import { omitUndefined } from "../../../plan/records";
import type { Entry } from "../events";
import { carriedOverNotes } from "../execution-notes";
import { interrupted } from "../interrupted";
import { type Execution, isActive, NEW_EXECUTION, type PlanState } from "../state";
import { hasUnknownEffect } from "../tool-calls/calls";
import { carriedOverToolCalls } from "../tool-calls/reduce";
import type { ItemEvent } from "./events";
import { activeItems, callsOfItem, type ItemRecord, type Items, itemsIn, viewOfItem } from "./items";

type Reducer = (state: PlanState, entry: Entry) => PlanState;

/** `reduce` is the main reducer, which applies an item's steps as it does a subtask's. */
export function reduceItem(state: PlanState, entry: Extract<Entry, ItemEvent>, reduce: Reducer): PlanState {
  const { target, key, at, version } = entry;
  const items = itemsIn(state, target);
  const record = items.records.get(key) ?? {};
  const { execution } = record;
  switch (entry.type) {
    case "item-started": {
      const started = withRecord(items, key, { execution: newExecution(key, record, at) });
      return withItems(state, target, { ...started, next: entry.index + 1 });
    }
    case "item-step": {
      if (!isActive(execution)) return state;
      const { executions, denials } = reduce(viewOfItem(state, target, key), { ...entry.step, at, version });
      const stepped = withRecord(items, key, { execution: executions.get(target) });
      const next = entry.step.type === "released" ? 0 : items.next;
      return withItems({ ...state, denials }, target, { ...stepped, next });
    }
    case "item-ended": {
      const { cells, reason, sources, caveats } = entry;
      const ended = execution && { ...(cells ? finished(execution) : execution), endedAt: at };
      const result = omitUndefined({ cells, reason, sources, caveats, execution: ended });
      return withItems(state, target, withRecord(items, key, result));
    }
    case "item-reopened": {
      const keepsFailures = !isActive(state.executions.get(target));
      return withItems(state, target, { ...withRecord(items, key, withoutResult(record)), next: 0, keepsFailures });
    }
  }
}

function newExecution(key: string, { execution: previous, toolCallsSoFar }: ItemRecord, at: string): Execution {
  return {
    ...NEW_EXECUTION,
    ...carriedOverToolCalls(key, previous, toolCallsSoFar),
    notes: carriedOverNotes(key, previous, undefined),
    attempt: (previous?.attempt ?? 0) + 1,
    fingerprint: key,
    startedAt: at,
  };
}

/** Drops what the tools returned. The journal has it, and for 10,000 items it would not fit in a snapshot. */
function finished(execution: Execution): Execution {
  const toolCalls = execution.toolCalls.map((call) =>
    call.status === "returned" ? { ...call, result: undefined, sources: undefined, echo: undefined } : call,
  );
  return { ...execution, toolCalls, notes: [], accepted: true };
}

function withoutResult({ execution, toolCallsSoFar }: ItemRecord): ItemRecord {
  return omitUndefined({ execution, toolCallsSoFar });
}

function withRecord(items: Items, key: string, record: ItemRecord): Items {
  const others = items.active.filter((other) => other !== key);
  const active = isActive(record.execution) ? [...others, key] : others;
  return { ...items, records: withEntry(items.records, key, record), active };
}

function withItems(state: PlanState, id: string, items: Items): PlanState {
  return { ...state, items: withEntry(state.items, id, items) };
}

function updateItems(state: PlanState, id: string, update: (items: Items) => Items): PlanState {
  const items = state.items.get(id);
  return items ? withItems(state, id, update(items)) : state;
}

/** When a subtask starts, its failed items are due again. */
export function restartItems(state: PlanState, id: string): PlanState {
  return updateItems(state, id, ({ records, active, keepsFailures }) => {
    const restarted = (record: ItemRecord) => (record.reason && !keepsFailures ? withoutResult(record) : record);
    return { records: new Map(Array.from(records, ([key, record]) => [key, restarted(record)])), active, next: 0 };
  });
}

/** Interrupts the active items of a subtask that was released. */
export function releaseItems(state: PlanState, id: string, at: string): PlanState {
  if (itemsIn(state, id).active.length === 0) return state;
  return updateItems(state, id, (items) =>
    activeItems(items).reduce(
      (next, [key, execution]) => withRecord(next, key, { execution: interrupted(execution, at) }),
      items,
    ),
  );
}

/** Forgets a subtask's results for a redo, but not the tool calls whose effect is unknown. */
export function forgetItems(state: PlanState, id: string): PlanState {
  return updateItems(state, id, ({ records, active }) => {
    const kept = [...records].filter(
      ([key, record]) => active.includes(key) || callsOfItem(record).some(hasUnknownEffect),
    );
    return { records: new Map(kept.map(([key, record]) => [key, withoutResult(record)])), active, next: 0 };
  });
}

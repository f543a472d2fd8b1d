import { t } from "../../base/i18n";
import { memo } from "../../base/memo";
import type { ItemResult } from "../../plan/item-results";
import { omitUndefined } from "../../plan/records";
import type { Subtask } from "../../plan/schema";
import { type ItemRecord, type Items, itemsIn } from "../journal/items/items";
import { isActive, type PlanState } from "../journal/state";
import { type ItemList, itemListOf } from "./item-list";
import { callsToSave } from "./saved-calls";

export type ItemState = "waiting" | "running" | "asking" | "done" | "failed";

export function itemStateOf({ cells, reason, execution }: ItemRecord = {}): ItemState {
  if (isActive(execution)) return execution.suspended ? "asking" : "running";
  return cells ? "done" : reason === undefined ? "waiting" : "failed";
}

export interface ItemProgress extends Pick<ItemList, "noun"> {
  total: number;
  done: number;
  failed: number;
}

const tally = memo(({ noun, items }: ItemList) =>
  memo((records: Items["records"]): ItemProgress => {
    const progress = { noun, total: items.length, done: 0, failed: 0 };
    for (const { key } of items) {
      const state = itemStateOf(records.get(key));
      if (state === "done" || state === "failed") progress[state]++;
    }
    return progress;
  }),
);

export function itemProgressOf(state: PlanState, subtask: Subtask): ItemProgress | undefined {
  const list = itemListOf(state.plan, subtask);
  return list && tally(list)(itemsIn(state, subtask.id).records);
}

/** As "12 of 200 rows done, 1 failed". */
export function formatItemProgress({ noun, total, done, failed }: ItemProgress): string {
  return t(
    "{done, number} of {noun, select, row {{total, plural, one {# row} other {# rows}}} other {{total, plural, one {# item} other {# items}}}} done{failed, plural, =0 {} other {, # failed}}",
    { noun, total, done, failed },
  );
}

// A run saves its plan after each batch of items, so each record is converted only once.
const savedForms = new WeakMap<ItemRecord, ItemResult | undefined>();

function savedForm(key: string, record: ItemRecord): ItemResult | undefined {
  if (!savedForms.has(record)) {
    const { execution, ...result } = record;
    const toolCallsSoFar = execution ? callsToSave(execution) : result.toolCallsSoFar;
    const isEmpty = !result.cells && result.reason === undefined && !toolCallsSoFar;
    savedForms.set(record, isEmpty ? undefined : omitUndefined({ key, ...result, toolCallsSoFar }));
  }
  return savedForms.get(record);
}

const itemResultsOf = memo((records: Items["records"]): ItemResult[] =>
  Array.from(records, ([key, record]) => savedForm(key, record)).filter((result) => result !== undefined),
);

/** The subtask with the `itemResults` that its file should have. */
export function withItemResults({ items }: PlanState, subtask: Subtask): Subtask {
  const records = items.get(subtask.id)?.records;
  if (!records) return subtask;
  const itemResults = itemResultsOf(records);
  return omitUndefined({ ...subtask, itemResults: itemResults.length > 0 ? itemResults : undefined });
}

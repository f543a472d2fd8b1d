import { currentLanguage, t, translate } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { tableHeaderOf } from "../../../engine/executors/rows/item-table";
import { type ItemRecord, type Items, itemsIn } from "../../../engine/journal/items/items";
import type { PlanState } from "../../../engine/journal/state";
import { caveatsOf } from "../../../engine/status/caveats";
import { type Item, type ItemList, itemListOf } from "../../../engine/status/item-list";
import { formatItemProgress, type ItemState, itemProgressOf, itemStateOf } from "../../../engine/status/item-progress";
import { statusOf } from "../../../engine/status/subtask-status";
import { markdownTable } from "../../../formats/rows/markdown-cells";
import { rowsIn } from "../../../formats/rows/rows";
import { type Subtask, shownTitleOf } from "../../../plan/schema";

export interface GridRow {
  item: Item;
  state: ItemState;
  /** The source's cells, and then the new ones. */
  cells: readonly string[];
  record?: ItemRecord;
}

export interface Grid {
  list: ItemList;
  header: readonly string[];
  rows: readonly GridRow[];
}

const fromRecords = memo((list: ItemList) =>
  memo((records: Items["records"]): Grid => {
    const blank = list.addedColumns.map(() => "");
    const rows = list.items.map((item) => {
      const record = records.get(item.key);
      return { item, record, state: itemStateOf(record), cells: [...item.cells, ...(record?.cells ?? blank)] };
    });
    return { list, header: tableHeaderOf(list), rows };
  }),
);

const fromOutcome = memo((list: ItemList) =>
  memo(({ outcome = "" }: Subtask): Grid | undefined => {
    const header = tableHeaderOf(list);
    const { columns = [], rows: written = [] } = rowsIn("", outcome) ?? {};
    if (columns.length !== header.length || written.length !== list.items.length) return undefined;
    const rows = list.items.map((item): GridRow => ({ item, state: "done", cells: written[item.index] ?? [] }));
    return { list, header: columns, rows };
  }),
);

/**
 * A subtask's items with their results. A finished table that its items did not produce here, such as a sample or one
 * that a person edited, is read from the outcome. Undefined if there are no items, or that outcome is no such table.
 */
export function gridOf(state: PlanState, subtask: Subtask): Grid | undefined {
  const list = itemListOf(state.plan, subtask);
  if (!list) return undefined;
  const grid = fromRecords(list)(itemsIn(state, subtask.id).records);
  const isFinal = subtask.state === "DONE" && !statusOf(state.plan, subtask).open;
  return isFinal && subtask.outcome !== markdownOf(grid) ? fromOutcome(list)(subtask) : grid;
}

const markdownOf = memo(({ header, rows }: Grid) => markdownTable([header, ...rows.map(({ cells }) => cells)]));

/** How many items there are, or how far they have got. */
export function summaryOf(state: PlanState, subtask: Subtask, { list, rows }: Grid): string {
  const progress = rows.some(({ record }) => record) && itemProgressOf(state, subtask);
  if (progress) return translate(formatItemProgress(progress));
  return list.noun === "row"
    ? t("{count, plural, one {# row} other {# rows}}", { count: rows.length })
    : t("{count, plural, one {# item} other {# items}}", { count: rows.length });
}

/** What a file of the grid holds. Its caveats say so if it is incomplete. */
export function savedTableOf(state: PlanState, subtask: Subtask, grid: Grid) {
  const isComplete = grid.rows.every((row) => row.state === "done");
  return {
    title: shownTitleOf(subtask),
    rows: () => [[...grid.header], ...grid.rows.map(({ cells }) => [...cells])],
    caveats: [
      ...(isComplete ? [] : [t("Incomplete: {progress}.", { progress: summaryOf(state, subtask, grid) })]),
      ...caveatsOf(state.plan, subtask).texts,
    ],
  };
}

/** A column's index, or the state. */
export interface Sort {
  by: number | "state";
  descending: boolean;
}

const STATE_ORDER: readonly ItemState[] = ["failed", "asking", "running", "waiting", "done"];
const collator = new Intl.Collator(currentLanguage().locale, { numeric: true, sensitivity: "base" });

/** The value of a cell such as "-1,200.5", "$3" or "12%", which a collator would sort as text. */
function numberIn(cell: string): number {
  return /^[-+]?\p{Sc}?\d[\d,]*(\.\d+)?%?$/u.test(cell) ? Number(cell.replace(/[^-\d.]/g, "")) : Number.NaN;
}

/** Empty cells come last in either direction. */
export function sortedRows(rows: readonly GridRow[], sort: Sort | undefined): readonly GridRow[] {
  if (!sort) return rows;
  const { by } = sort;
  const sign = sort.descending ? -1 : 1;
  const keyed = rows.map((row) => {
    const text = by === "state" ? `${STATE_ORDER.indexOf(row.state)}` : (row.cells[by] ?? "").trim();
    return { row, text, number: numberIn(text) };
  });
  keyed.sort((a, b) => {
    if (!a.text || !b.text) return Number(!a.text) - Number(!b.text);
    const textLast = Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number));
    return textLast || sign * (Number.isNaN(a.number) ? collator.compare(a.text, b.text) : a.number - b.number);
  });
  return keyed.map(({ row }) => row);
}

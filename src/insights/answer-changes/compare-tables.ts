import type { Rows } from "../../formats/rows/rows";
import { align, barePair, type Pair } from "./align";

export interface TableChanges {
  /** The columns that `rows` has cells for. */
  columns: string[];
  addedColumns: string[];
  removedColumns: string[];
  /** Only the rows that differ. */
  rows: Pair<string[]>[];
}

/** Compares the columns that both versions have. A table that was added or removed lists all its rows. */
export function compareTables({ before, after }: Pair<Rows>): TableChanges & { reordered: boolean } {
  const [old, current] = [before, after].map((table) => table?.columns.map((name, index) => ({ name, index })) ?? []);
  const pairs = align(old ?? [], current ?? [], { keys: [({ name }) => name.toLowerCase() || " "], byPlace: false });
  const shared = pairs.filter((pair) => pair.before && pair.after);
  const compared = shared.length > 0 ? shared : pairs;
  const cellsOf = (table: Rows | undefined, side: keyof Pair<unknown>) =>
    table?.rows.map((row) => compared.map((column) => row[column[side]?.index ?? -1] ?? "")) ?? [];
  const oldRows = cellsOf(before, "before");
  const newRows = cellsOf(after, "after");
  const key = keyColumn(oldRows, newRows, compared.length);
  const rows = align(oldRows, newRows, { keys: [textOf, (row) => row[key] ?? ""], byPlace: false });
  const onlyIn = (side: keyof Pair<unknown>) =>
    before && after ? pairs.flatMap((pair) => (pair.before && pair.after ? [] : (pair[side]?.name ?? []))) : [];
  return {
    columns: compared.map((pair) => (pair.after ?? pair.before)?.name ?? ""),
    addedColumns: onlyIn("after"),
    removedColumns: onlyIn("before"),
    rows: rows.filter((pair) => textOf(pair.before) !== textOf(pair.after)).map(barePair),
    reordered: rows.some(({ moved }) => moved),
  };
}

function textOf(row: string[] | undefined): string {
  return JSON.stringify(row ?? null);
}

/** The column that names a row: the first with no repeated value, other than a running number such as a rank. */
function keyColumn(before: string[][], after: string[][], width: number): number {
  const namesRows = (rows: string[][], column: number) =>
    new Set(rows.map((row) => row[column])).size === rows.length &&
    rows.some((row, index) => row[column] !== `${index + 1}`);
  for (let column = 0; column < Math.min(width, 2); column++) {
    if (namesRows(before, column) && namesRows(after, column)) return column;
  }
  return 0;
}

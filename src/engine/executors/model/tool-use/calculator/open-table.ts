import { msg } from "../../../../../base/messages";
import { excerpt, quote } from "../../../../../base/text";
import { rowsText } from "./amounts";
import { Column } from "./column";
import { type GivenTable, listColumns, listTables } from "./given-tables";
import { InvalidCall } from "./invalid-call";
import { findTotalRows } from "./total-rows";
import { fold } from "./values";

/** A table that is ready for one calculation. */
export interface OpenTable {
  name: string;
  /** The indexes of the rows that hold data. */
  rows: number[];
  findColumn(name: string): Column | undefined;
  /** Throws an `InvalidCall` that lists the columns, if there is no such one. */
  column(name: string): Column;
  /** Which rows were left out or are in doubt, and how the cells that were used were read. */
  notes(): string[];
  /** The same for the reader of the outcome, but only for cells that were left out. */
  caveats(): string[];
}

const MAX_EXAMPLES = 5;

export function chooseTable(tables: readonly GivenTable[], name: string | undefined): GivenTable {
  if (tables.length === 0) {
    throw new InvalidCall(
      "You were given no table, so write the numbers themselves, with no units, as in sum(1, 2, 3).",
    );
  }
  const chosen = name
    ? (tables.find((table) => table.name === name) ?? tables.find((table) => fold(table.name) === fold(name)))
    : tables.length === 1 && tables[0];
  if (chosen) return chosen;
  throw new InvalidCall(`Set "table" to one of these:\n${listTables(tables)}`);
}

export function openTable(table: GivenTable): OpenTable {
  const { name, rows } = table;
  const columns = table.columns.map(
    (title, index) => new Column(title, (row) => rows[row]?.[index]?.trim() ?? "", rows.length),
  );
  const { totals, doubtful } = findTotalRows(rows, columns);
  const header = table.columns.map(fold);
  const all = [...rows.keys()];
  const headers = new Set(all.filter((row) => rows[row]?.every((cell, index) => fold(cell) === header[index])));
  // An unquoted comma, as in 1,200, shifts every later cell, and the last lands in a column that the header lacks.
  const named = table.columns.findLastIndex((title, index) => title !== `Column ${index + 1}`) + 1;
  const shifted = all.filter((row) => named > 0 && rows[row]?.slice(named).some((cell) => cell.trim()));

  const describe = (which: Iterable<number>, what: (amount: string) => string) => {
    const listed = [...which];
    const examples = listed
      .slice(0, MAX_EXAMPLES)
      .map((row) => `row ${row + 1} ${JSON.stringify(excerpt(rows[row]?.join(" | ") ?? "", 120))}`);
    const more = listed.length > MAX_EXAMPLES ? ", …" : "";
    return listed.length > 0 ? [`${what(rowsText(listed.length))}: ${examples.join(", ")}${more}.`] : [];
  };
  const found = new Map<string, Column | undefined>();
  const findColumn = (wanted: string) => {
    if (!found.has(wanted)) found.set(wanted, columnNamed(columns, wanted));
    return found.get(wanted);
  };
  const dataRows = all.filter((row) => !totals.has(row) && !headers.has(row));
  // These count the whole column, so that calls with different filters give one caveat. They quote no cell, since a
  // caveat is exported with its outcome and the table may be private.
  const caveatsOf = (column: Column) =>
    column
      .gapsIn(dataRows)
      .map(({ wanted, cells }) =>
        msg(
          "In {table}, the column {column} has no readable {wanted, select, date {date} other {number}} in {cells, number} of {total, plural, one {# row} other {# rows}}, which the calculator left out.",
          { table: quote(name), column: quote(column.name), wanted, cells, total: dataRows.length },
        ),
      );
  return {
    name,
    rows: dataRows,
    caveats: () => columns.flatMap(caveatsOf),
    findColumn,
    column(wanted) {
      const column = findColumn(wanted);
      if (column) return column;
      throw new InvalidCall(
        `${JSON.stringify(name)} has no column [${excerpt(wanted, 80)}]. It has ${listColumns(table)}. Text goes in 'quotes'.`,
      );
    },
    notes: () => [
      ...describe(totals, (amount) => `Left out ${amount} of totals, so that nothing is counted twice`),
      ...describe(
        doubtful,
        (amount) =>
          `Counted ${amount} labelled like a total, but not equal to the sum above. If wrong, filter with "where"`,
      ),
      ...describe(headers, (amount) => `Left out ${amount} repeating the header`),
      ...describe(
        shifted,
        (amount) => `Counted ${amount} with more cells than the header, so a stray comma may have split a value`,
      ),
      ...columns.flatMap((column) => column.notes()),
    ],
  };
}

/** By name, or by position as in "#3", for a column whose name is missing or repeated. */
function columnNamed(columns: readonly Column[], name: string): Column | undefined {
  const matching = columns.filter((column) => fold(column.name) === fold(name));
  const exact = matching.filter((column) => column.name === name);
  if (matching.length <= 1 || exact.length === 1) {
    return exact[0] ?? matching[0] ?? columns[Number(/^#(\d+)$/.exec(name)?.[1]) - 1];
  }
  const positions = matching.slice(0, MAX_EXAMPLES).map((column) => `[#${columns.indexOf(column) + 1}]`);
  throw new InvalidCall(`Several columns are called [${excerpt(name, 80)}]. Write ${positions.join(" or ")}.`);
}

import Papa from "papaparse";

export interface Table {
  columns: string[];
  delimiter: string;
  /** The row of column names and anything above it, as written. */
  header: string;
  /** Each as written, with its line break. A quoted cell may hold more. */
  rows: string[];
}

const SAMPLE_ROWS = 30;
/** A few lines of prose can have the same number of commas by chance. */
const MIN_ROWS = 8;
const TABLE_NAME = /\.[ct]sv( \(\d+\))?$/i;
/** A workbook's only sheet, as in "book.xlsx", or one of several, as in "book.xlsx: Prices". Its text is CSV. */
const SHEET_NAME = /\.xls[xm](: .+| \(\d+\))?$/i;
/** How an input starts that holds a whole workbook. As one table, the later sheets would be rows of the first. */
export const SEVERAL_SHEETS = /^# .+\.xls[xm]: /i;

/** How many cells a row has, not counting the empty ones at its end. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim()) + 1;
}

export function isNamedAsTable(name: string): boolean {
  return TABLE_NAME.test(name) || SHEET_NAME.test(name);
}

/** Parses text as a table, if it is named as a table or a sheet, or nearly all its first lines have equally many cells. */
export function tableIn(name: string, text: string): Table | undefined {
  if (SEVERAL_SHEETS.test(text)) return undefined;
  const isSheet = SHEET_NAME.test(name);
  const sample = Papa.parse<string[]>(text, {
    preview: SAMPLE_ROWS,
    skipEmptyLines: "greedy",
    delimitersToGuess: isSheet ? [","] : [",", "\t", ";"],
  });
  const widths = sample.data.map(({ length }) => length);
  const rowsOfWidth = (width: number) => widths.filter((other) => other === width).length;
  const [width = 0] = widths.toSorted((a, b) => rowsOfWidth(b) - rowsOfWidth(a) || b - a);
  const isRegular = width > 1 && rowsOfWidth(width) >= Math.max(MIN_ROWS, widths.length * 0.9);
  if (!isRegular && !isNamedAsTable(name)) return undefined;

  const { delimiter } = sample.meta;
  // Some programs end each row with a delimiter, but not the header.
  const headerWidth = Math.min(width, Math.max(...sample.data.map(filledWidth)));
  let table: Table | undefined;
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    step({ data: cells, meta: { cursor } }) {
      const filled = cells.filter((cell) => cell.trim()).length;
      // A title above the table fills one cell, and a blank line none.
      if (table ? filled === 0 : cells.length < headerWidth || filled < Math.min(2, width)) return;
      if (table) table.rows.push(text.slice(start, cursor));
      else table = { columns: cells.map((cell) => cell.trim()), delimiter, header: text.slice(0, cursor), rows: [] };
      start = cursor;
    },
  });
  return table;
}

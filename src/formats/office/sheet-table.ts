import { Refusal } from "../../base/refusal";
import { singleLine } from "../../base/text";
import { uniqueNamer } from "../../base/unique-namer";
import { MAX_DOCUMENT_BYTES, TOO_MUCH_TEXT } from "../../plan/documents";

/** Both count from 1. */
interface Address {
  row: number;
  column: number;
}

export interface Merge {
  from: Address;
  to: Address;
}

/** A row that is not empty, with the text of its filled cells by column. */
export interface SheetRow {
  number: number;
  cells: Map<number, string>;
}

/** How far down the header is looked for. */
const TOP_ROWS = 12;

export function parseAddress(address: string): Address {
  const [, letters = "", digits] = /^\$?([A-Z]*)\$?(\d*)/.exec(address.toUpperCase()) ?? [];
  return { row: Number(digits), column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) };
}

/** The letters of a column that counts from 1: A, B, …, Z, AA. */
export function columnLetters(column: number): string {
  return column === 0
    ? ""
    : columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

/**
 * A sheet as a plain table: any titles in one cell each, one row that names every column, and rows that each stand
 * alone. Empty rows and columns are left out.
 */
export function tableOfSheet(rows: readonly SheetRow[], merges: readonly Merge[]): string[][] {
  const top = headerIndex(rows);
  const [first, ...rest] = rows.slice(top);
  if (!first) return [];
  const used = new Set<number>();
  for (const { cells } of [first, ...rest]) for (const column of cells.keys()) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  if (columns.length * rows.length > MAX_DOCUMENT_BYTES) throw new Refusal(TOO_MUCH_TEXT);

  const groups = merges.filter(({ from, to }) => from.row === first.number && to.column > from.column);
  const groupOf = (column: number) => groups.find(({ from, to }) => from.column <= column && column <= to.column);
  const second = continuesHeader(first, rest, (column) => groupOf(column) !== undefined) ? rest.shift() : undefined;
  const makeUnique = uniqueNamer(new Set(first.cells.values()));
  const header = columns.map((column) => {
    const name = [first.cells.get(groupOf(column)?.from.column ?? column), second?.cells.get(column)].join(" ").trim();
    return name === first.cells.get(column) ? name : makeUnique(name || `Column ${columnLetters(column)}`);
  });

  fillDown(rest, merges);
  const titles = rows.slice(0, top).map(({ cells }) => singleLine([...cells.values()].join(" ")));
  return [
    ...titles.map((title) => columns.map((_, index) => (index === 0 ? title : ""))),
    header,
    ...rest.map(({ cells }) => columns.map((column) => cells.get(column) ?? "")),
  ];
}

/** The first row that is neither a title, nor a label with its value as in "Date: | 3 May". */
function headerIndex(rows: readonly SheetRow[]): number {
  const top = rows.slice(0, TOP_ROWS);
  const widest = Math.max(0, ...top.map(({ cells }) => cells.size));
  const firstWide = top.find(({ cells }) => cells.size > widest / 2);
  const index = top.findIndex(({ number, cells }, place) => {
    const below = top[place + 1];
    const [[column, text] = [0, ""]] = cells;
    // Over two columns, one name on the right is a header whose corner is blank.
    if (cells.size === 1) return widest === 2 && below?.cells.has(column - 1) && below.cells.has(column);
    if (cells.size > widest / 2 || !firstWide) return true;
    const isSetApart = firstWide.number - number > top.indexOf(firstWide) - place;
    return !isSetApart && !/[:：]$/.test(text);
  });
  return Math.max(0, index);
}

/** Whether the next row names the columns under a merged heading, as "Sales" and "Cost" do under "2025". */
function continuesHeader(first: SheetRow, [next, data]: readonly SheetRow[], isGrouped: (column: number) => boolean) {
  if (!data || next?.number !== first.number + 1) return false;
  const columns = [...next.cells.keys()];
  if (columns.filter(isGrouped).length < 2) return false;
  // Beside an ordinary heading, a row of data has a value too. It is then a header only if it has words over numbers.
  const hasNumber = ({ cells }: SheetRow) => [...cells.values()].some((text) => /^\P{L}*\d\P{L}*$/u.test(text));
  return (
    columns.every((column) => isGrouped(column) || !first.cells.has(column)) || (!hasNumber(next) && hasNumber(data))
  );
}

/** A cell that is merged down holds for each of its rows. */
function fillDown(rows: readonly SheetRow[], merges: readonly Merge[]): void {
  const indexOf = new Map(rows.map(({ number }, index) => [number, index]));
  let size = 0;
  for (const { from, to } of merges) {
    const start = indexOf.get(from.row) ?? rows.length;
    const text = rows[start]?.cells.get(from.column);
    for (let index = start + 1; text && (rows[index]?.number ?? Number.POSITIVE_INFINITY) <= to.row; index++) {
      rows[index]?.cells.set(from.column, text);
      size += text.length;
      if (size > MAX_DOCUMENT_BYTES) throw new Refusal(TOO_MUCH_TEXT);
    }
  }
}

import Papa from "papaparse";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { checkCountLimit, LIMITS } from "../plan/limits";
import { columnsOf, headerScore } from "./csv-columns";
import type { Lines } from "./format";

const DELIMITERS = [",", ";", "\t"];
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*\n/i;
const MAX_ROWS_ABOVE = 12;
/** A row is loaded whole before it can be checked, so the cells are counted first. */
const MAX_CELLS = 4_000_000;
const SAMPLE_LENGTH = 100_000;
const PROSE_MARK = /^(?:[-*+] |\d+[.)] |\[[ xX]\] |```|~~~|(?:flowchart|graph) [A-Z]{2}\b)/;
/** A line that shows the file to be a checklist or a flowchart, whatever words and commas its title has. */
const OTHER_FORMAT = /^(?:[-*+] \[[ xX]\] |(?:flowchart|graph) [A-Z]{2}$)/;
const HEADING_OR_QUOTE = /^(?:#+|>) /;
/** Spreadsheets evaluate such a cell as a formula. A leading apostrophe escapes it, and is itself escaped by another. */
const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;

export interface Row {
  cells: string[];
  lines: Lines;
}

export interface Header extends Row {
  delimiter: string;
  /** The rows above it, such as a title. */
  above: Row[];
}

/** Finds the likeliest header row near the top. With `insist`, any row that has a name column is accepted. */
export function findHeader(text: string, insist = false): Header | undefined {
  const named = SEP_LINE.exec(text)?.[1];
  let best: Header | undefined;
  let highest = 0;
  for (const delimiter of named ? [named] : DELIMITERS) {
    const rows: Row[] = [];
    eachRow(text.slice(0, SAMPLE_LENGTH), delimiter, (row) => rows.push(row) <= MAX_ROWS_ABOVE);
    const isProse = ({ cells: [first = ""] }: Row) => PROSE_MARK.test(first);
    if (!insist && rows.some(({ cells }) => cells.length === 1 && OTHER_FORMAT.test(cells[0] ?? ""))) continue;
    for (const [index, row] of rows.entries()) {
      if (isProse(row)) break;
      if (!insist && HEADING_OR_QUOTE.test(row.cells[0] ?? "")) continue;
      const confidence = headerScore(row.cells);
      // A lone "Tasks" is as likely the title of a list.
      const isPlausible =
        confidence > 1 ||
        (confidence === 1 && index === 0 && !rows.some((row) => isProse(row) || /^#+ /.test(row.cells[0] ?? "")));
      const score = isPlausible ? confidence + 1 : Number(insist && columnsOf(row.cells).name.length > 0);
      if (score > highest) [best, highest] = [{ ...row, delimiter, above: rows.slice(0, index) }, score];
      if (confidence > 1) break;
    }
  }
  return best;
}

/** The rows below the header, without blank rows and repeats of the header. */
export function rowsUnder(header: Header, text: string): Row[] {
  if (text.split(header.delimiter, MAX_CELLS + 1).length > MAX_CELLS) {
    throw new Refusal(msg("It has more than {count, number} cells, the limit for a table.", { count: MAX_CELLS }));
  }
  const rows: Row[] = [];
  eachRow(text, header.delimiter, (row, broken) => {
    const [line] = row.lines;
    if (line <= header.lines[0] || header.cells.every((cell, at) => cell === row.cells[at])) return true;
    if (broken) {
      throw new Refusal(
        msg(
          "On line {line}, a cell opens a quotation mark and does not end where it closes. Double a mark that is part of the text.",
          { line },
        ),
      );
    }
    if (row.cells.slice(header.cells.length).some(Boolean)) {
      throw new Refusal(
        msg(
          "Line {line} has {cells} cells, and the header has {columns}. Put quotation marks round a cell that holds the delimiter.",
          { line, cells: row.cells.length, columns: header.cells.length },
        ),
      );
    }
    // Parents are rows too, so the subtasks are counted later. This only stops early on a file that cannot fit.
    if (rows.push(row) > LIMITS.subtasks * 10) checkCountLimit("subtasks", rows.length);
    return true;
  });
  return rows;
}

/** `isHarmless` exempts a cell that only starts like a formula. */
export function writeRows(rows: readonly (readonly string[])[], isHarmless?: (cell: string) => boolean): string {
  const cells = rows.map((row) =>
    row.map((cell) => cell.trim()).map((cell) => (FORMULA.test(cell) && !isHarmless?.(cell) ? `'${cell}` : cell)),
  );
  const text = `${Papa.unparse(cells, { quotes: (cell: string) => /[;\t]/.test(cell) })}\r\n`;
  // Excel recognises UTF-8 only by the byte order mark.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

/** Visits the rows that are not blank, until `visit` returns false. */
function eachRow(whole: string, delimiter: string, visit: (row: Row, broken: boolean) => boolean): void {
  const text = whole.replace(SEP_LINE, "\n");
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // Papa Parse's fast mode would split the whole file before the first row.
    fastMode: false,
    step({ data, errors }, parser) {
      const first = line;
      for (const cell of data) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      const cells = data
        .map((cell) => cell.trim())
        .map((cell) => (cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell));
      const lines = [first, line++] as const;
      if (cells.some(Boolean) && !visit({ cells, lines }, errors.length > 0)) parser.abort();
    },
  });
}

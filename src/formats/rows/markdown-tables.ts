import { cellsIn, plainText } from "./markdown-cells";

export interface TextTable {
  /** The heading that it stands under, if any. */
  name?: string;
  /** The first row is the header. */
  rows: readonly (readonly string[])[];
}

/** The marks of the quotes and the indent of the lists that a line is in. */
const CONTAINER = /^[\s>]*/;
const ITEM_MARK = /^(?:[-*+]|\d+[.)])\s+/;
const DELIMITER_CELL = /^:?-+:?$/;
/** A line that starts another block ends a table, as a blank one does. */
const OTHER_BLOCK = /^(?:#{1,6}\s|```|~~~|[-*+]\s[^|]*$|\d+[.)]\s[^|]*$|-{3,}$|$)/;

/**
 * Every table in a Markdown text, with its cells as plain text. It reads line by line, because the Markdown parser
 * takes seconds over 10,000 rows.
 */
export function markdownTables(markdown: string): TextTable[] {
  return tableLinesIn(markdown).map(({ name, lines }) => {
    const [header = [], ...body] = lines.map(cellsIn);
    return { name, rows: [header, ...body.map((cells) => header.map((_, column) => cells[column] ?? ""))] };
  });
}

export function countTables(markdown: string): number {
  return tableLinesIn(markdown).length;
}

function tableLinesIn(markdown: string) {
  const lines = markdown.split(/\r\n?|\n/).map((line) => line.replace(CONTAINER, "").trimEnd());
  const tables: { name?: string; lines: string[] }[] = [];
  let name: string | undefined;
  let fence: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const marks = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    if (fence) {
      if (marks === line && marks.startsWith(fence)) fence = undefined;
    } else if (marks) fence = marks;
    else if (/^#{1,6}\s/.test(line)) name = plainText(line.replace(/^#+/, "")).trim();
    else if (isHeader(line.replace(ITEM_MARK, ""), lines[index + 1])) {
      const rows = [line.replace(ITEM_MARK, "")];
      for (index++; !OTHER_BLOCK.test(lines[index + 1] ?? ""); index++) rows.push(lines[index + 1] ?? "");
      tables.push({ name, lines: rows });
    }
  }
  return tables;
}

function isHeader(line: string, next = ""): boolean {
  if (!line || !/[|:]/.test(next) || /[^\s|:-]/.test(next)) return false;
  const delimiters = cellsIn(next);
  return delimiters.every((cell) => DELIMITER_CELL.test(cell)) && delimiters.length === cellsIn(line).length;
}

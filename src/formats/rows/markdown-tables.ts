import { cellsIn, plainText } from "./markdown-cells";

export interface TextTable {
  /** The heading that it stands under, if any. */
  name?: string;
  /** The first row is the header. */
  rows: readonly (readonly string[])[];
}

/** The marks of the quotes and the indent of the lists that a line is in. */
const CONTAINER = /^[\s>]*/;
const DELIMITER_CELL = /^:?-+:?$/;
/** A line that starts another block ends a table, as a blank one does. */
const OTHER_BLOCK = /^(?:#{1,6}\s|```|~~~|[-*+]\s[^|]*$|\d+[.)]\s[^|]*$|-{3,}$|$)/;

/**
 * Every table in a Markdown text, with its cells as plain text. It reads line by line, because the Markdown parser
 * takes seconds over 10,000 rows.
 */
export function markdownTables(markdown: string): TextTable[] {
  const lines = markdown.split(/\r\n?|\n/).map((line) => line.replace(CONTAINER, "").trimEnd());
  const tables: TextTable[] = [];
  let name: string | undefined;
  let fence: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const marks = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    if (fence) {
      if (marks === line && marks.startsWith(fence)) fence = undefined;
    } else if (marks) fence = marks;
    else if (/^#{1,6}\s/.test(line)) name = plainText(line.replace(/^#+/, "")).trim();
    else if (isHeader(line, lines[index + 1])) {
      const header = cellsIn(line);
      const rows = [header];
      for (index++; !OTHER_BLOCK.test(lines[index + 1] ?? ""); index++) {
        const cells = cellsIn(lines[index + 1] ?? "");
        rows.push(header.map((_, column) => cells[column] ?? ""));
      }
      tables.push({ name, rows });
    }
  }
  return tables;
}

function isHeader(line: string, next = ""): boolean {
  if (!line || !next.includes("|") || /[^\s|:-]/.test(next)) return false;
  const delimiters = cellsIn(next);
  return delimiters.every((cell) => DELIMITER_CELL.test(cell)) && delimiters.length === cellsIn(line).length;
}

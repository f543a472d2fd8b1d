import { plainText } from "./markdown-cells";
import { isDelimiterRow, type Rows, rowsIn } from "./rows";

export type Block = { kind: "heading" | "line"; text: string } | { kind: "table"; table: Rows };

/**
 * A text's headings, tables and other lines that are not blank. The Markdown parser is not used here, since it takes
 * seconds over a table of 10,000 rows.
 */
export function markdownBlocks(text: string): Block[] {
  const lines = text.split(/\r\n?|\n/);
  const blocks: Block[] = [];
  let fence: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const mark = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    const heading = !fence && /^#{1,6} (.+)/.exec(line)?.[1];
    const end = fence ? index : endOfTable(lines, index);
    const table = end > index && rowsIn("", lines.slice(index, end).join("\n"));
    if (heading) blocks.push({ kind: "heading", text: plainText(heading.trim()) });
    else if (table) {
      blocks.push({ kind: "table", table });
      index = end - 1;
    } else if (line.trim()) blocks.push({ kind: "line", text: line.trimEnd() });
  }
  return blocks;
}

/** The index of the line after the table that starts here, or `start` if none does. */
function endOfTable(lines: readonly string[], start: number): number {
  let end = start;
  if (isDelimiterRow(lines[start + 1])) while (lines[end]?.includes("|")) end++;
  return end;
}

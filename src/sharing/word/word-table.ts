import { Paragraph, type ParagraphChild, Table, TableCell, TableLayoutType, TableRow, WidthType } from "docx";
import type { Table as MarkdownTable, PhrasingContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { widestOf } from "../../formats/rows/column-widths";
import { HAIRLINE, WASH } from "./word-styles";

/** In twips: a character of a table's text, and the margin on each side of a cell. */
const CHARACTER = 115;
const CELL_MARGIN = 90;
/** In characters. Past these, a word may break, and a column's text wraps whatever room there is. */
const LONGEST = { word: 20, line: 60 };
/** A row with more characters may be taller than a page, so it must be allowed to break. */
const MAX_UNBROKEN_ROW = 600;
const AMOUNT = /^[-−+(~≈]?\p{Sc}?[1-9\d][\d,.]* ?[%\p{Sc}]?\)?$/u;

interface Place {
  /** In twips. */
  width: number;
  indent: number;
}

export function wordTable(
  { children: rows, align }: MarkdownTable,
  { width, indent }: Place,
  runsOf: (nodes: readonly PhrasingContent[]) => ParagraphChild[],
): Table {
  const columns = (rows[0]?.children ?? []).map((_, index) => rows.map(({ children }) => textOf(children[index])));
  const columnWidths = shareWidth(columns, width);
  const alignments = columns.map(([, ...cells], index) => {
    const filled = cells.filter(Boolean);
    return (
      align?.[index] ??
      (index > 0 && filled.length > 0 && filled.every((text) => AMOUNT.test(text)) ? "right" : undefined)
    );
  });
  const rowOf = (row: MarkdownTable["children"][number], rowIndex: number) => {
    const isHeader = rowIndex === 0;
    const children = alignments.map((alignment, index) => {
      const runs = runsOf(row.children[index]?.children ?? []);
      return new TableCell({
        shading: isHeader ? WASH : undefined,
        children: [new Paragraph({ style: isHeader ? "TableHeading" : "TableText", alignment, children: runs })],
      });
    });
    return new TableRow({
      tableHeader: isHeader || undefined,
      cantSplit: textOf(row).length < MAX_UNBROKEN_ROW,
      children,
    });
  };
  return new Table({
    rows: rows.map(rowOf),
    layout: TableLayoutType.FIXED,
    width: { size: width, type: WidthType.DXA },
    indent: { size: indent, type: WidthType.DXA },
    columnWidths,
    margins: { top: 60, bottom: 60, left: CELL_MARGIN, right: CELL_MARGIN },
    borders: Object.fromEntries(
      ["top", "bottom", "left", "right", "insideHorizontal", "insideVertical"].map((side) => [side, HAIRLINE]),
    ),
  });
}

/** As a browser does it: each column gets its longest word, and the rest goes to those with the most text to wrap. */
function shareWidth(columns: readonly string[][], width: number): number[] {
  const twips = (characters: number) => (characters + 1) * CHARACTER + 2 * CELL_MARGIN;
  const needs = columns.map((cells) => {
    const words = cells.flatMap((text) => text.split(/\s|(?<=\p{sc=Han}{2})/u));
    return {
      least: twips(Math.min(LONGEST.word, widestOf(words))),
      most: twips(Math.min(LONGEST.line, widestOf(cells))),
    };
  });
  const least = needs.reduce((sum, need) => sum + need.least, 0);
  const most = needs.reduce((sum, need) => sum + need.most, 0);
  return needs.map((need) => {
    if (most <= width) return Math.floor((need.most * width) / most);
    if (least >= width) return Math.floor((need.least * width) / least);
    return Math.floor(need.least + ((need.most - need.least) * (width - least)) / (most - least));
  });
}

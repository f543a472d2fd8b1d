import type { Nodes, RootContent, Table, TableRow } from "mdast";
import { NO_CHECK } from "../../engine/status/link-check";
import { descendantsOf } from "../../formats/answer-markdown";
import { batchesOf, definitionsFor, linesOf, piecesOf, tableOf } from "../../formats/answer-pieces";
import { cellsIn } from "../../formats/rows/markdown-cells";
import type { AnswerToSave } from "../answer-to-save";
import { blocksOf, text } from "../untrusted-markdown";

/** Anything that could be markup, a formula or an address. Rows with none of it need no parser. */
const MAY_BE_MARKUP = /[\\*_`~<&[@]|\$[^|\n]*\$|:\/\/|www\./i;

/** The answer's blocks, made safe. A long table is parsed a few rows at a time: whole, 10,000 rows take over a gigabyte. */
export function answerBlocks({ text: source, check }: Pick<AnswerToSave, "text" | "check">): RootContent[] {
  const parse = (markdown: string) => blocksOf(markdown, 0, "answer", check);
  const { pieces, definitions } = piecesOf(source);
  let withoutRows = "";
  let copiedTo = 0;
  const longTables = pieces
    .filter(({ kind }) => kind === "table")
    .map((piece) => {
      const table = tableOf(piece);
      withoutRows += source.slice(copiedTo, piece.from) + table.head;
      copiedTo = piece.from + piece.source.length;
      return { ...table, headAt: withoutRows.length - table.head.trimStart().length };
    });
  const blocks = parse(withoutRows + source.slice(copiedTo));
  const tables = descendantsOf({ type: "root", children: blocks }).filter(isTable);
  for (const { head, headAt, rows, columns } of longTables) {
    const table = tables.find(({ position }) => position?.start.offset === headAt);
    // The quick scan took something else for a table, so its lines must go back where they were.
    if (!table) return parse(source);
    for (const batch of batchesOf(rows, columns)) {
      const parsed = MAY_BE_MARKUP.test(batch.source)
        ? parse(definitionsFor(batch.source, definitions) + head + batch.source).find(isTable)
        : undefined;
      table.children.push(...(parsed?.children.slice(1) ?? linesOf(batch).map((line) => plainRow(line.source))));
    }
  }
  return blocks;
}

/** The address of each link in the text, spelled as a `LinkCheck` is given it. */
export function addressesIn(source: string): string[] {
  const all = descendantsOf({ type: "root", children: answerBlocks({ text: source, check: NO_CHECK }) });
  return all.flatMap((node) => (node.type === "link" ? node.url : []));
}

function isTable(node: Nodes): node is Table {
  return node.type === "table";
}

function plainRow(line: string): TableRow {
  return { type: "tableRow", children: cellsIn(line).map((cell) => ({ type: "tableCell", children: [text(cell)] })) };
}

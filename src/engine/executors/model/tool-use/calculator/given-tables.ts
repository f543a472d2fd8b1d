import { memo } from "../../../../../base/memo";
import { excerpt, firstLines } from "../../../../../base/text";
import { uniqueNamer } from "../../../../../base/unique-namer";
import { markdownBlocks } from "../../../../../formats/rows/markdown-blocks";
import { type Rows, rowsIn } from "../../../../../formats/rows/rows";
import type { AttachedDocument } from "../../../../../plan/background";
import { forEachOf } from "../../../../../plan/for-each";
import { type Subtask, titleOf } from "../../../../../plan/schema";
import { writesAnswer } from "../../../../status/answer";
import { documentsRead, inputsRead, outcomesFor } from "../../executor-material";
import type { ToolScope } from "../tool";
import { rowsText } from "./amounts";

export interface GivenTable extends Rows {
  name: string;
}

const MAX_LISTED_TABLES = 20;
const MAX_LISTED_COLUMNS = 60;
/** A model can count this many rows by eye. */
const FEW_ROWS = 20;
/** An input that holds a workbook has one of these above each sheet. */
const SHEET_HEADING = /^# (.+\.xls[xm]: .+)$/im;
const FIGURE = /^\P{L}{0,4}\d[\d.,\s]*[^\d]{0,8}$/u;

function tablesIn(name: string, text: string): GivenTable[] {
  const sheets = text.split(SHEET_HEADING);
  if (sheets.length > 1 && sheets[0] === "") {
    return sheets.flatMap((sheet, index) => (index % 2 === 1 ? tablesIn(sheet, sheets[index + 1]?.trim() ?? "") : []));
  }
  const drawn = markdownBlocks(text).flatMap((block) => (block.kind === "table" ? block.table : []));
  const whole = drawn.length === 0 ? rowsIn(name, text) : undefined;
  return (whole && !whole.isList ? [whole] : drawn).map((table) => ({ ...table, name }));
}

const tablesInDocument = memo(({ name, text }: AttachedDocument) => tablesIn(name, text));
const tablesInOutcome = memo((subtask: Subtask) =>
  subtask.state === "DONE" ? tablesIn(titleOf(subtask), subtask.outcome ?? "") : [],
);

/** The tables in a subtask's material. The calculator reads no others, so the fingerprint covers all that it reads. */
export function tablesGivenTo({ plan, subtask }: ToolScope): GivenTable[] {
  // An item's result is kept while its own row stays the same, so it may not depend on other rows.
  if (!subtask || forEachOf(subtask)) return [];
  const recipient = { plan, subtask, writesAnswer: writesAnswer(plan, subtask) };
  const { required, optional } = outcomesFor(recipient);
  const documents = [...documentsRead(recipient, "whole"), ...documentsRead(recipient, "search")];
  const makeUnique = uniqueNamer(new Set());
  return [
    ...[...documents, ...inputsRead(recipient)].flatMap((document) => tablesInDocument(document)),
    ...[...required, ...optional].flatMap((other) => tablesInOutcome(other)),
  ].map((table) => ({ ...table, name: makeUnique(excerpt(table.name, 120)) }));
}

/** Whether a table has figures to add up, or too many rows to count by eye. */
export function isWorthCalculating({ columns, rows }: Rows): boolean {
  const hasFigures = (column: number) => rows.filter((row) => FIGURE.test(row[column]?.slice(0, 40) ?? "")).length > 1;
  return rows.length > FEW_ROWS || columns.some((_, column) => hasFigures(column));
}

export function listColumns({ columns }: Rows): string {
  return JSON.stringify(columns.slice(0, MAX_LISTED_COLUMNS).map((column) => excerpt(column, 80)));
}

export function listTables(tables: readonly GivenTable[]): string {
  const lines = tables.map(
    (table) => `- ${JSON.stringify(table.name)}, ${rowsText(table.rows.length)}: ${listColumns(table)}`,
  );
  return firstLines(lines, MAX_LISTED_TABLES, (rest) => `- and ${rest} more, named after their source`).join("\n");
}

/** What a prompt says about the calculator. */
export function calculatorRemark(tables: readonly GivenTable[]): string {
  const rule = "If your task needs a figure worked out, use the calculator and never your head.";
  if (tables.length === 0) return rule;
  return `${rule} It reads every row of these tables, even where you see only notes or passages, so take totals and counts from it and not from those. Tell the reader about any cells or rows that it leaves out or doubts.\n${listTables(tables)}`;
}

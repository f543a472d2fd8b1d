import Papa from "papaparse";
import { sum } from "../../base/statistics";
import { tryParseJson } from "../../base/try-parse-json";
import { isRecord } from "../../plan/schema";
import { cellsIn, plainText } from "./markdown-cells";
import { filledWidth, isNamedAsTable, SEVERAL_SHEETS, tableIn } from "./tables";

/** A table of plain text. Every row has one cell for each column. */
export interface Rows {
  columns: string[];
  rows: string[][];
  /** It was a list, so its one column has no name of its own. */
  isList?: boolean;
  /** How many rows and items the text has in its other tables and lists. */
  leftOut?: number;
  /** The first row, from 1, with a quotation mark that may have swallowed the rows after it. */
  brokenRow?: number;
}

/**
 * The rows in a text: CSV, a JSON array, a Markdown table or list, or one item on each line. Undefined for prose.
 * `name` is the text's file name, if it has one.
 */
export function rowsIn(name: string, text: string): Rows | undefined {
  if (SEVERAL_SHEETS.test(text)) return undefined;
  if (isNamedAsTable(name)) return csvRows(name, text);
  const unfenced = /^```\w*\r?\n(.*?)^```/ms.exec(text)?.[1];
  return markedRows(text) ?? (unfenced ? rowsIn("", unfenced) : plainLines(linesOf(text)));
}

/** The rows of a text that the user calls a list. Unless it is marked up as one, every line is an item, however long. */
export function rowsInList(name: string, text: string): Rows | undefined {
  const lines = linesOf(text.trim());
  const isPlain = !SEVERAL_SHEETS.test(text) && !isNamedAsTable(name) && !/^```/m.test(text);
  if (!isPlain) return rowsIn(name, text);
  return markedRows(text) ?? (lines.length === 1 ? plainLines(lines) : undefined) ?? listRows(lines);
}

const linesOf = (text: string) => text.split(/\r\n?|\n/);

/** CSV is tried before Markdown, because one of its cells may hold a list. */
function markedRows(text: string): Rows | undefined {
  return jsonRows(text) ?? unnamedCsv(text) ?? markdownRows(linesOf(text.trimEnd()));
}

function table([header = [], ...body]: readonly string[][]): Rows {
  const rows = body.filter((cells) => cells.some((cell) => cell.trim()));
  const width = rows.reduce((widest, cells) => Math.max(widest, filledWidth(cells)), filledWidth(header));
  const columns = Array.from({ length: width }, (_, index) => header[index]?.trim() || `Column ${index + 1}`);
  return { columns, rows: rows.map((cells) => columns.map((_, index) => cells[index] ?? "")) };
}

function listRows(items: readonly string[]): Rows {
  return { ...table([["Item"], ...items.map((item) => [item.trim()])]), isList: true };
}

function csvRows(name: string, text: string): Rows | undefined {
  const found = tableIn(name, text);
  if (!found) return undefined;
  const { delimiter, columns, rows } = found;
  const { data, errors } = Papa.parse<string[]>(rows.join(""), { delimiter, skipEmptyLines: "greedy" });
  const parsed = table([columns, ...data]);
  const broken = errors.length > 0 ? rows.findIndex((row) => swallowsLines(row.trim(), delimiter)) : -1;
  return broken < 0 ? parsed : { ...parsed, brokenRow: broken + 1 };
}

/** A stray quotation mark loses nothing unless its cell runs on into other lines. */
function swallowsLines(row: string, delimiter: string): boolean {
  return row.includes("\n") && Papa.parse(row, { delimiter }).errors.length > 0;
}

/** Lines such as "Paris, France" and "1,200 words" are a list. A header has no space after its commas. */
const CSV_HEADER = /\t|[,;][^\s\d]|\D[,;]\d/;

/** CSV with no file name to say so. Most of its rows must have a delimiter, and none more cells than the header. */
function unnamedCsv(text: string): Rows | undefined {
  const [first = ""] = linesOf(text.trimStart());
  const found = CSV_HEADER.test(first) || first.endsWith(",") ? tableIn("table.csv", text) : undefined;
  if (!found || found.columns.length < 2 || !CSV_HEADER.test(found.header)) return undefined;
  const delimited = found.rows.filter((row) => row.includes(found.delimiter) && !LIST_ITEM.test(row));
  if (delimited.length <= found.rows.length / 2 || linesOf(text).some(isDelimiterRow)) return undefined;
  const parsed = csvRows("table.csv", text);
  return parsed && parsed.columns.length <= found.columns.length ? parsed : undefined;
}

/** A value from JSON as the text of a cell. */
export function cellText(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return isRecord(value) ? JSON.stringify(value) : String(value ?? "").trim();
}

function jsonRows(text: string): Rows | undefined {
  const value = tryParseJson(text);
  const fields = isRecord(value) ? Object.values(value) : [value];
  const [items] = fields;
  if (fields.length !== 1 || !Array.isArray(items)) return undefined;
  if (items.length === 0 || !items.every(isRecord)) return listRows(items.map(cellText));
  const columns = [...new Set(items.flatMap(Object.keys))];
  const cellsOf = (item: Record<string, unknown>) =>
    columns.map((column) => (Object.hasOwn(item, column) ? cellText(item[column]) : ""));
  return table([columns, ...items.map(cellsOf)]);
}

function markdownRows(lines: readonly string[]): Rows | undefined {
  const items = listItems(lines);
  const lists = items.length > 0 && !arePlainLines(lines) ? [listRows(items)] : [];
  const [largest, ...others] = [...tablesIn(lines), ...lists].sort((a, b) => b.rows.length - a.rows.length);
  const leftOut = sum(others.map(({ rows }) => rows.length));
  return largest && leftOut > 0 ? { ...largest, leftOut } : largest;
}

/** Whether it is one item a line, of which a few happen to start with a dash or a number. */
function arePlainLines(lines: readonly string[]): boolean {
  const marked = lines.filter((line) => LIST_ITEM.test(line)).length;
  const unmarked = lines.filter((line) => /^[^\s#]/.test(line) && !LIST_ITEM.test(line) && !/[:：]\**$/.test(line));
  // A list may have a sentence before it and one after, and paragraphs have blank lines between them.
  return unmarked.length > marked + 2 && lines.filter((line) => !line.trim()).length < unmarked.length / 2;
}

export function isDelimiterRow(line = ""): boolean {
  return line.includes("|") && line.includes("-") && !/[^\s|:-]/.test(line);
}

/** Tables with the same header count as one, since a long table is often split under headings. */
function tablesIn(lines: readonly string[]): Rows[] {
  const byHeader = new Map<string, string[][]>();
  let current: string[][] | undefined;
  for (const [index, line] of lines.entries()) {
    if (!line.includes("|")) current = undefined;
    else if (current) {
      if (!isDelimiterRow(line)) current.push(cellsIn(line));
    } else if (isDelimiterRow(lines[index + 1])) {
      const header = cellsIn(line);
      current = byHeader.get(header.join("|")) ?? [header];
      byHeader.set(header.join("|"), current);
    }
  }
  return Array.from(byHeader.values(), table);
}

const LIST_ITEM = /^(\s*)(?:[-*+•]\s+|\d{1,5}(?:[.)]\s+|、\s*))(?:\[[ x]\]\s+)?(\S.*)/i;
/** A heading over a list that is about the items, and is not more of them. */
const AFTERWORD = /^[\s#*_]*(?:sources?|references?|notes?|caveats?|assumptions?|来源|参考\S{0,2}|备注)[\s*_:：]*$/i;

/** The outermost items of every list. Whatever is indented under an item is part of it. */
function listItems(lines: readonly string[]): string[] {
  const items: string[] = [];
  let indent: number | undefined;
  let isAfterword = false;
  for (const line of lines.filter((one) => one.trim())) {
    const [, spaces = "", text] = LIST_ITEM.exec(line) ?? [];
    if (indent !== undefined && line.search(/\S/) > indent + 1) {
      if (!isAfterword) items[items.length - 1] += `\n${plainText(line.trim())}`;
    } else if (text) {
      indent = spaces.length;
      if (!isAfterword) items.push(plainText(text));
    } else {
      indent = undefined;
      isAfterword = items.length > 0 && AFTERWORD.test(line);
    }
  }
  return items;
}

const MAX_LINE_LENGTH = 200;
const MAX_NAME_LENGTH = 40;

/** Short lines with no markers, or one line of names with commas between them. */
function plainLines(all: readonly string[]): Rows | undefined {
  const lines = all.map((line) => line.trim()).filter((line) => line && !/^#+ |[:：]$/.test(line));
  const [first = ""] = lines;
  if (lines.length > 1) return lines.every(({ length }) => length <= MAX_LINE_LENGTH) ? listRows(lines) : undefined;
  const names = first.split(/,(?!\d{3})|[;，、；]/);
  const isList = names.length > 1 && !/[.!?。]$/.test(first) && names.every(({ length }) => length <= MAX_NAME_LENGTH);
  return isList ? listRows(names) : undefined;
}

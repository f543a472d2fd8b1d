import Papa from "papaparse";
import { tryParseJson } from "../../base/try-parse-json";
import { isRecord } from "../../plan/schema";
import { cellsIn, plainText } from "./markdown-cells";
import { isNamedAsTable, SEVERAL_SHEETS, tableIn } from "./tables";

/** A table of plain text. Every row has one cell for each column. */
export interface Rows {
  columns: string[];
  rows: string[][];
  /** It was a list, so its one column has no name of its own. */
  isList?: boolean;
}

/**
 * The rows in a text: CSV, a JSON array, a Markdown table or list, or one item on each line. Undefined for prose.
 * `name` is the text's file name, if it has one.
 */
export function rowsIn(name: string, text: string): Rows | undefined {
  if (SEVERAL_SHEETS.test(text)) return undefined;
  if (isNamedAsTable(name)) return csvRows(name, text);
  const unfenced = /^```\w*\r?\n(.*?)^```/ms.exec(text)?.[1];
  const lines = text.split(/\r\n?|\n/);
  return (
    jsonRows(text) ?? markdownRows(lines) ?? (unfenced ? rowsIn("", unfenced) : (unnamedCsv(text) ?? plainLines(lines)))
  );
}

function table([header = [], ...body]: readonly string[][]): Rows {
  const rows = body.filter((cells) => cells.some((cell) => cell.trim()));
  const filledWidth = (cells: readonly string[]) => cells.findLastIndex((cell) => cell.trim()) + 1;
  const width = rows.reduce((widest, cells) => Math.max(widest, filledWidth(cells)), filledWidth(header));
  const columns = Array.from({ length: width }, (_, index) => header[index]?.trim() || `Column ${index + 1}`);
  return { columns, rows: rows.map((cells) => columns.map((_, index) => cells[index] ?? "")) };
}

export function listRows(items: readonly string[]): Rows {
  return { ...table([["Item"], ...items.map((item) => [item.trim()])]), isList: true };
}

function csvRows(name: string, text: string): Rows | undefined {
  const found = tableIn(name, text);
  if (!found) return undefined;
  const { delimiter, columns, rows } = found;
  return table([columns, ...Papa.parse<string[]>(rows.join(""), { delimiter }).data]);
}

/** Lines such as "Paris, France" are a list. A header has no space after its commas, and fixes each row's width. */
function unnamedCsv(text: string): Rows | undefined {
  const found = /^[^\n]*(?:\t|[,;][^\s\d])/.test(text.trimStart()) ? tableIn("table.csv", text) : undefined;
  if (!found || found.columns.length < 2 || found.rows.length === 0) return undefined;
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
  const largest = largestTable(lines);
  const items = listItems(lines);
  if (largest && largest.rows.length >= items.length) return largest;
  return items.length > 0 ? listRows(items) : undefined;
}

export function isDelimiterRow(line = ""): boolean {
  return line.includes("|") && line.includes("-") && !/[^\s|:-]/.test(line);
}

/** Tables with the same header count as one, since a long table is often split under headings. */
function largestTable(lines: readonly string[]): Rows | undefined {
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
  const [largest] = [...byHeader.values()].sort((a, b) => b.length - a.length);
  return largest && table(largest);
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

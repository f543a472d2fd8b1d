import { endOfMathBlock } from "./math-spans";

// Cuts a long text into pieces that can each be parsed alone. Parsing costs about a hundred times as much as this scan,
// so a text that grows has only its last piece parsed again, and a finished one can be drawn a few pieces at a time.

/** A stretch of a text. `from` is its offset in the whole. */
export interface Stretch {
  from: number;
  source: string;
}

export interface Piece extends Stretch {
  /** A table too long to parse at once, and code or text too long to parse at all, are pieces of their own. */
  kind: "markdown" | "table" | "code" | "text";
  /** The number of its first item, if it continues a numbered list. */
  firstNumber?: number;
}

export interface Pieces {
  pieces: Piece[];
  /** The `#` headings outside lists, quotes and code. */
  headings: Stretch[];
  /** A line that defines each link reference and footnote, by its label in lower case. */
  definitions: Map<string, string>;
  /** The start of the text whose reading cannot change however it goes on, and how much of each kind was found in it. */
  settled: { text: string; pieces: number; headings: number; definitions: number };
}

/** A piece ends at the first gap between blocks after this many characters. */
const USUAL_LENGTH = 1000;
/** From here, it also ends between the items of a list, and from twice this between any two lines. */
export const LONG = 4000;
const MAX_PARSED = 20_000;

const FENCE = /^([ \t]*(?:(?:[-+*]|\d+[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^#{1,6}[ \t]+\S/;
const ITEM = /^(?:[-+*]|(\d{1,9})[.)])[ \t]/;
const DEFINITION = /^ {0,3}\[([^\]]{1,200})\]:[ \t]*(\S+)(?:$|[ \t]+(\S))/;
const STARTS_BLOCK = /^ {0,3}(?:#{1,6}\s|>|```|~~~|[-+*][ \t]|\d+[.)][ \t])/;

/** What was found in the part of an earlier text that `text` continues, if it does. */
function startOf(text: string, earlier?: Pieces): Pieces {
  if (!earlier || text.slice(0, earlier.settled.text.length) !== earlier.settled.text) {
    const settled = { text: "", pieces: 0, headings: 0, definitions: 0 };
    return { pieces: [], headings: [], definitions: new Map(), settled };
  }
  const { pieces, headings, definitions, settled } = earlier;
  return {
    pieces: pieces.slice(0, settled.pieces),
    headings: headings.slice(0, settled.headings),
    definitions: new Map([...definitions].slice(0, settled.definitions)),
    settled,
  };
}

/** `earlier` is the result for a text that this one may continue, as in a stream. It only saves time. */
export function piecesOf(text: string, earlier?: Pieces): Pieces {
  const found = startOf(text, earlier);
  let from = found.settled.text.length;
  let firstNumber: number | undefined;
  const cut = (to: number, kind: Piece["kind"] = "markdown") => {
    const source = text.slice(from, to);
    const isTooLong = kind === "markdown" && source.trim().length > MAX_PARSED;
    if (source.trim()) found.pieces.push({ kind: isTooLong ? "text" : kind, from, source, firstNumber });
    from = to;
    firstNumber = undefined;
  };
  /** The list that the line is in, with the number of its latest item. */
  let list: { number?: number } | undefined;
  let afterGap = true;
  /** Up to here, a formula that was opened may yet be closed. */
  let unsettledTo = 0;

  for (let at = from; at < text.length; ) {
    const line = lineAt(text, at);
    const indent = line.search(/\S/);
    let next = at + line.length;
    if (indent < 0) {
      afterGap = true;
      at = next;
      continue;
    }
    const item = ITEM.exec(line);
    const isHeading = HEADING.test(line);
    const length = at - from;
    const startsBlock = indent === 0 && (isHeading || (afterGap && !(item && list)));
    if (startsBlock) list = undefined;
    if (item) list = { number: item[1] ? (list?.number ?? Number(item[1]) - 1) + 1 : undefined };
    if (startsBlock ? length >= USUAL_LENGTH : length >= (item ? LONG : 2 * LONG) && indent < 4) {
      cut(at);
      if (item && !startsBlock) firstNumber = list?.number;
      if (startsBlock && at > unsettledTo && line.endsWith("\n")) found.settled = settledAt(text, at, found);
    }

    const ownPiece = (end: number, kind: Piece["kind"]) => {
      cut(at);
      cut(end, kind);
    };
    const fenceEnd = endOfFence(text, at, line, list !== undefined);
    const tableEnd = fenceEnd ?? endOfTable(text, at, line);
    if (fenceEnd) {
      next = fenceEnd;
      if (next - from > MAX_PARSED) ownPiece(next, next - at > MAX_PARSED ? "code" : "markdown");
    } else if (tableEnd) {
      next = tableEnd;
      if (next - at > LONG) ownPiece(next, "table");
    } else if (isHeading) {
      found.headings.push({ from: at, source: line.trimEnd() });
      // The contents go between a title and what follows it.
      if (line.startsWith("# ") && isPlaceOfTitle(text, at)) cut(next);
    } else if (line.length > MAX_PARSED) {
      ownPiece(next, "text");
    } else {
      const mathEnd = endOfMathBlock(text, at + indent);
      if (mathEnd) next = mathEnd + lineAt(text, mathEnd).length;
      else if (/^\s*(?:\$\$|\\\[|\\begin\{)/.test(line)) unsettledTo = at + 2 * MAX_PARSED;
      noteDefinition(line, found.definitions);
    }
    afterGap = false;
    at = next;
  }
  cut(text.length);
  return found;
}

/** A title comes first, or after a short quote, such as a sample's label. */
export function isPlaceOfTitle(text: string, at: number): boolean {
  return at === 0 || (at < 200 && /^> .*\n\n$/.test(text.slice(0, at)));
}

function settledAt(text: string, at: number, { pieces, headings, definitions }: Pieces): Pieces["settled"] {
  return { text: text.slice(0, at), pieces: pieces.length, headings: headings.length, definitions: definitions.size };
}

/** The line that starts at `at`, with its line ending. */
function lineAt(text: string, at: number): string {
  return text.slice(at, text.indexOf("\n", at) + 1 || text.length);
}

function endOfFence(text: string, at: number, opening: string, inList: boolean): number | undefined {
  const [, before = "", fence] = FENCE.exec(opening) ?? [];
  if (!fence || (before.length > 3 && !inList)) return undefined;
  let end = at + opening.length;
  while (end < text.length) {
    const line = lineAt(text, end);
    // The end of a list item also ends the code in it.
    if (inList && before.length > 1 && /^\S/.test(line)) break;
    end += line.length;
    const marks = /^[ \t]*(?=(?:`+|~+)\s*$)/.exec(line);
    if (marks && marks[0].length < before.length + 4 && line.trim().startsWith(fence)) break;
  }
  return end;
}

function columnCountOf(row: string): number {
  return row
    .replaceAll(/\\./g, "x")
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|").length;
}

function endOfTable(text: string, at: number, header: string): number | undefined {
  const isRow = (line: string) => line.includes("|") && !STARTS_BLOCK.test(line);
  if (!isRow(header) || header.length > MAX_PARSED || /^(?: {4}|\t)/.test(header)) return undefined;
  const rule = lineAt(text, at + header.length);
  if (!/^[\s|:-]+$/.test(rule) || !rule.includes("-") || columnCountOf(rule) !== columnCountOf(header))
    return undefined;
  let end = at + header.length + rule.length;
  for (let line = lineAt(text, end); isRow(line); line = lineAt(text, end)) end += line.length;
  return end;
}

function noteDefinition(line: string, definitions: Map<string, string>): void {
  const [, written, url, after] = DEFINITION.exec(line.trimEnd()) ?? [];
  const label = written?.toLowerCase();
  if (!label || definitions.has(label)) return;
  if (label.startsWith("^")) definitions.set(label, `[${written}]: note`);
  // Only a title may follow the address. With other words it is a sentence.
  else if (!after || `"'(`.includes(after)) definitions.set(label, `[${written}]: ${url}`);
}

/** The definitions that a piece refers to, as Markdown to parse before it. */
export function definitionsFor(source: string, definitions: Pieces["definitions"]): string {
  if (definitions.size === 0) return "";
  const labels = Array.from(source.matchAll(/\[([^[\]]+)\]/g), ([, label = ""]) => label.toLowerCase());
  const lines = [...new Set(labels)].flatMap((label) => definitions.get(label) ?? []);
  // The rule keeps an indented first line of the piece out of the last footnote.
  return lines.length === 0 ? "" : `${lines.join("\n\n")}\n\n---\n\n`;
}

export function linesOf({ from, source }: Stretch): Stretch[] {
  return Array.from(source.matchAll(/[^\n]*\n|[^\n]+/g), (line) => ({ from: from + line.index, source: line[0] }));
}

/** Joins lines that follow each other into stretches of about `length` characters, and of at most `maxLines`. */
export function joinedLines(lines: readonly Stretch[], length: number, maxLines: number): Stretch[] {
  const joined: Stretch[] = [];
  let count = 0;
  for (const line of lines) {
    const last = joined.at(-1);
    if (last && last.source.length < length && count++ < maxLines) {
      last.source += line.source;
    } else {
      joined.push({ ...line });
      count = 1;
    }
  }
  return joined;
}

/** A table's first two lines, and its rows. */
export function tableOf(piece: Stretch): { head: string; rows: Stretch[]; columns: number } {
  const [header, rule, ...rows] = linesOf(piece);
  return { head: `${header?.source}${rule?.source}`, rows, columns: columnCountOf(rule?.source ?? "") };
}

const CELLS_AT_ONCE = 200;

/** Rows in batches that are quick to parse. The parser's time grows faster than the number of cells. */
export function batchesOf(rows: readonly Stretch[], columns: number): Stretch[] {
  return joinedLines(rows, USUAL_LENGTH * 2, CELLS_AT_ONCE / columns);
}

/** What a `code` or `text` piece shows. */
export function contentOf({ kind, from, source }: Piece): Stretch {
  if (kind !== "code") return { from, source };
  const opening = lineAt(source, 0);
  const lines = source.slice(opening.length).trimEnd();
  const lastStart = lines.lastIndexOf("\n") + 1;
  const isClosed = /^\s*(?:`{3,}|~{3,})$/.test(lines.slice(lastStart));
  return { from: from + opening.length, source: isClosed ? lines.slice(0, lastStart) : lines };
}

import { memo } from "../base/memo";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { checkCountLimit, LIMITS, nestingTooDeep } from "../plan/limits";
import type { Source } from "./format";
import { unfenced } from "./json-text";
import { type BlockRange, findBlocks } from "./markdown-blocks";
import { numberedAmong } from "./markdown-numbering";

/** A heading or a list item, with the blocks nested under it. Line numbers are 0-based. */
export interface Block {
  /** A label is a bold line that serves as a heading. */
  kind: "heading" | "label" | "numbered" | "bullet";
  /** The raw text after the list marker and the checkbox. */
  text: string;
  /** What is between the brackets of its checkbox. */
  box?: string;
  /** A numbered list item's number. */
  number?: string;
  /** The text starts with a real number or id. See `numberedAmong`. */
  isNumbered?: boolean;
  /** The nesting level: following blocks with a greater rank are nested under this one. */
  rank: number;
  first: number;
  /** The line after its text. */
  body: number;
  /** The line of the next heading that is not under it, or the end of the file. */
  end: number;
  parent?: Block;
  children: Block[];
}

export interface Fence {
  language: string;
  first: number;
  text: string;
}

export interface Outline {
  /** The file's lines, with front matter and whole-line comments blanked out. */
  lines: readonly string[];
  roots: readonly Block[];
  /** In the order of the file. */
  blocks: readonly Block[];
  fences: readonly Fence[];
  leftOut: readonly string[];
  /** Set if the file exceeds a limit, in which case it has no blocks. */
  tooMany?: "subtasks" | "lines" | "levels";
}

const LABEL_RANK = 7;
const ITEM = /^(\s*)(?:[-*+]|(\d+)[.)])\s*(?:\\?\[([ \u00a0xX~/-]?)\\?\](?!\((?:http|[.#/])))?/;
const CHECKBOX = /^\s*[-*+] +\[[ xX]\]/;
/** Five times the subtask limit, to allow for checkboxes that are parents or examples. */
const MAX_CHECKBOXES = LIMITS.subtasks * 5;

/** The headings, list items and code fences of a file. Cached, since every Markdown format needs them. */
export const outlineOf = memo(({ text }: Source): Outline => {
  const lines = (/^\s*```(?:md|markdown)?\n/i.test(text) ? unfenced(text) : text).split("\n");
  const isCrowded = lines.filter((line) => CHECKBOX.test(line)).length > MAX_CHECKBOXES;
  const found = isCrowded ? undefined : findBlocks(lines);
  const unread = (tooMany: Outline["tooMany"]) => ({ lines, roots: [], blocks: [], fences: [], leftOut: [], tooMany });
  if (!found) return unread(isCrowded ? "subtasks" : "lines");
  const blocks = found.flatMap((block, at) => (found[at - 1]?.first === block.first ? [] : blockOf(block, lines)));
  const code = found.filter(({ type }) => type === "code");
  const fences = code.map(({ first, last }) => ({
    language: /[`~]{3}\s*\{?([a-z]+)/i.exec(lines[first] ?? "")?.[1]?.toLowerCase() ?? "",
    first,
    text: lines.slice(first + 1, isClosed(first, last, lines) ? last : last + 1).join("\n"),
  }));
  const leftOut = found.flatMap((block) => skippedContentOf(block, lines));
  for (const { type, first, last } of found) {
    const isComment = type === "html" && /^\s*<!--/.test(lines[first] ?? "") && /-->\s*$/.test(lines[last] ?? "");
    if (isComment || type === "yaml" || type === "toml") lines.fill("", first, last + 1);
  }
  const roots = nest(blocks, lines.length);
  if (roots) for (const siblings of [roots, ...blocks.map(({ children }) => children)]) readOtherBoxes(siblings);
  if (roots) for (const block of numberedAmong(blocks)) block.isNumbered = true;
  return roots ? { lines, roots, blocks, fences, leftOut } : unread("levels");
});

/** Like `outlineOf`, but throws a `Refusal` if the file exceeds a limit. For use once a format has been chosen. */
export function checkedOutlineOf(source: Source): Outline {
  const outline = outlineOf(source);
  if (outline.tooMany === "subtasks") checkCountLimit("subtasks", Number.POSITIVE_INFINITY);
  if (outline.tooMany === "levels") throw nestingTooDeep();
  if (outline.tooMany)
    throw new Refusal(msg("It has too many paragraphs and list items to read. Split it into smaller plans."));
  return outline;
}

export function isListItem({ kind }: Block): boolean {
  return kind === "bullet" || kind === "numbered";
}

export function ancestorsOf({ parent }: Block): Block[] {
  const ancestors: Block[] = [];
  for (let block = parent; block; block = block.parent) ancestors.push(block);
  return ancestors;
}

function blockOf({ type, first, last, depth = 1 }: BlockRange, lines: readonly string[]): Block | never[] {
  const line = lines[first] ?? "";
  const place = { first, body: first + 1, end: lines.length, children: [] };
  if (type === "heading" && !/^ {4}/.test(line)) {
    // A rule right under a paragraph makes it a heading, which is never intended if it has several lines.
    if (last > first + 1) return [];
    const text = last > first ? line.trim() : withoutHashes(line.trim());
    return { ...place, kind: "heading", rank: depth, text, body: last + 1 };
  }
  if (type === "paragraph" && /^\*\*[^*]{1,200}\*\*:?\s*$/.test(line)) {
    return { ...place, kind: "label", rank: LABEL_RANK, text: line.trim() };
  }
  const [start, indent = "", number, box] = (type === "listItem" && ITEM.exec(line)) || [];
  if (start === undefined) return [];
  const words = [line.slice(start.length).trim()];
  while (words.length < 6 && isWrapped(words.at(-1) ?? "", lines[first + words.length] ?? "")) {
    words.push(lines[first + words.length]?.trim() ?? "");
  }
  const rank = LABEL_RANK + 1 + indent.replaceAll("\t", "    ").length;
  const kind = number ? "numbered" : "bullet";
  return { ...place, kind, rank, number, box, text: words.join(" "), body: first + words.length };
}

/** Among checkboxes, an item with a custom mark, such as "[?]", is a task too. */
function readOtherBoxes(siblings: readonly Block[]): void {
  if (!siblings.some(({ box }) => box !== undefined)) return;
  for (const block of siblings.filter((sibling) => isListItem(sibling) && sibling.box === undefined)) {
    const [, box, text] = /^\[([^\d\s\]])\uFE0F?\] +(.+)/u.exec(block.text) ?? [];
    if (text) Object.assign(block, { box, text });
  }
}

/** Whether the next line continues a sentence that was wrapped. */
function isWrapped(line: string, next: string): boolean {
  if (line.length < 50 || /[.:!?。]$/.test(line) || /^\s*\p{L}[\p{L} ]{0,20}:/u.test(next)) return false;
  return /^\s*\p{Ll}/u.test(next) || /^\s+(?:[\p{L}(]|`[^`])/u.test(next);
}

function withoutHashes(heading: string): string {
  return heading.replace(/^#+|\s#+$/g, "").trim();
}

function nest(blocks: readonly Block[], end: number): Block[] | undefined {
  const roots: Block[] = [];
  const open: Block[] = [];
  for (const block of blocks) {
    // Right-aligned numbers such as " 9." and "10." are siblings, despite their indents.
    const isUnder = (above: Block) => block.rank > above.rank + (above.number && block.number ? 1 : 0);
    for (let above = open.at(-1); above && !isUnder(above); above = open.at(-1)) {
      if (above.kind === "heading") above.end = block.first;
      open.pop();
    }
    // A label such as "**Files:**" covers its own list, but not the checklist after it.
    const [label, sibling] = [open.at(-1), open.at(-1)?.children[0]];
    if (label?.kind === "label" && sibling && sibling.box === undefined && block.box !== undefined) open.pop();
    block.parent = open.at(-1);
    (block.parent?.children ?? roots).push(block);
    if (open.push(block) > LIMITS.nesting + LABEL_RANK) return undefined;
  }
  let heading = end;
  for (const block of blocks.toReversed()) {
    if (block.kind === "heading") heading = block.first;
    else block.end = heading;
  }
  return roots;
}

function isClosed(first: number, last: number, lines: readonly string[]): boolean {
  return last > first && /^\s*(?:`{3,}|~{3,})\s*$/.test(lines[last] ?? "");
}

function skippedContentOf({ type, first, last }: BlockRange, lines: readonly string[]): string[] {
  if (type === "yaml" || type === "toml") return [msg("Its front matter.")];
  if (last < lines.length - 2) return [];
  const isOpen = type === "code" ? !isClosed(first, last, lines) : type === "html" && !lines[last]?.includes("-->");
  if (!isOpen) return [];
  const line = first + 1;
  return [
    type === "code"
      ? msg("Any tasks after line {line}, where a code fence opens and is never closed.", { line })
      : msg("Any tasks after line {line}, where a comment opens and is never closed.", { line }),
  ];
}

import type { Heading, Nodes, Root, RootContent } from "mdast";
import { toString as textIn } from "mdast-util-to-string";
import { singleLine } from "../../base/text";
import { descendantsOf, parseAsWritten } from "../../formats/answer-markdown";
import { wordsIn } from "../../plan/words";

// Fits Markdown that was written on its own into a larger document. Only markup is edited, in place, so that the words
// and the author's formatting stay as they are.

export interface Placement {
  /** The depth that its outermost headings get. */
  depth: Heading["depth"];
  /** Names that the document already gives it. A first heading that repeats one is dropped. */
  titles?: readonly string[];
  /** Whether the rest of the document has this link or footnote label, in lower case and with its brackets. */
  isTaken(label: string): boolean;
}

interface Splice {
  from: number;
  to: number;
  text: string;
}

export function fitMarkdown(written: string, placement: Placement): string {
  const trimmed = withoutOuterBlankLines(written);
  // A table of thousands of rows takes seconds to parse, and has nothing that could reach beyond it.
  if (trimmed.split("\n").every((line) => line.startsWith("|"))) return trimmed;
  const { source, root } = closed(trimmed);
  const titles = root.children.slice(0, repeatedTitles(root, placement.titles ?? []));
  const nodes = descendantsOf({ ...root, children: root.children.slice(titles.length) });
  const splices = [
    ...titles.map((title) => ({ ...rangeOf(title), text: "" })),
    ...headingSplices(source, nodes, placement.depth),
    ...labelSplices(source, nodes, placement.isTaken),
  ].sort((a, b) => a.from - b.from || a.to - b.to);
  const pieces = splices.map(({ from, text }, index) => source.slice(splices[index - 1]?.to ?? 0, from) + text);
  return withoutOuterBlankLines(pieces.join("") + source.slice(splices.at(-1)?.to ?? 0));
}

/** Keeps the first line's indentation, which may make it code. */
function withoutOuterBlankLines(text: string): string {
  return text.replace(/^\uFEFF?(?:[ \t]*\r?\n)*/, "").trimEnd();
}

function rangeOf({ position }: Nodes): Omit<Splice, "text"> {
  return { from: position?.start.offset ?? 0, to: position?.end.offset ?? 0 };
}

const NEXT_BLOCK = "\n\n# Next";
/** Each unclosed block costs another parse, so text with more than this is set as code. */
const MAX_UNCLOSED = 8;

/** Ends a code block or raw HTML that would otherwise swallow whatever follows the text. */
function closed(source: string, repairs = 0): { source: string; root: Root } {
  const root = repairs > MAX_UNCLOSED ? undefined : parseAsWritten(source + NEXT_BLOCK);
  const last = root?.children.pop();
  if (!root || !last) return { source: asCode(source), root: { type: "root", children: [] } };
  if (last.type === "heading") return { source, root };
  const { from } = rangeOf(last);
  const rest = source.slice(from);
  const repaired =
    last.type === "code" ? `${rest}\n${/`+|~+/.exec(rest)?.[0]}` : rest.replace(/\S/, (opening) => `\\${opening}`);
  return closed(source.slice(0, from) + repaired, repairs + 1);
}

function asCode(source: string): string {
  const longest = (source.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${source}\n${fence}`;
}

/** Compares headings by their words, ignoring a number in front. */
export function headingKey(heading: string): string {
  return wordsIn(heading.replace(/^(?:(?:section|part|chapter) \d+[.:)]?|\d+(?:\.\d+)*[.:)、])\s*/i, "")).join(" ");
}

/** How many blocks at the start only repeat a title. A writer may put the document's own title above the section's. */
function repeatedTitles({ children }: Root, titles: readonly string[]): number {
  const keys = titles.map(headingKey).filter(Boolean);
  const repeats = (node: RootContent | undefined) => node && isTitle(node) && keys.includes(headingKey(textIn(node)));
  const [first, second] = children;
  if (repeats(first)) return 1;
  if (isLeadIn(first) && repeats(second)) return 2;
  if (first?.type !== "heading") return 0;
  if (second?.type === "heading" && second.depth > first.depth && repeats(second)) return 2;
  // A heading over the whole text that contains the title is the same one, reworded.
  const hasPeer = children.some((node) => node !== first && node.type === "heading" && node.depth <= first.depth);
  const own = ` ${headingKey(textIn(first))} `;
  return !hasPeer && first.depth <= 2 && keys.some((key) => own.includes(` ${key} `)) ? 1 : 0;
}

/** As in "Sure! Here is the section:". It has no figure, so no finding goes with it. */
function isLeadIn(node: RootContent | undefined): boolean {
  return node?.type === "paragraph" && /^\D{1,80}[:：]$/.test(textIn(node));
}

function isTitle(node: RootContent): boolean {
  if (node.type !== "paragraph") return node.type === "heading";
  return node.children.length === 1 && node.children[0]?.type === "strong";
}

/** Renumbers the headings from `top` down, leaving no level out. */
function headingSplices(source: string, nodes: readonly Nodes[], top: number): Splice[] {
  const above: number[] = [];
  const headings = nodes.filter((node) => node.type === "heading").sort((a, b) => rangeOf(a).from - rangeOf(b).from);
  return headings.flatMap((heading) => {
    while ((above.at(-1) ?? 0) >= heading.depth) above.pop();
    const marks = "#".repeat(Math.min(6, top + above.length));
    above.push(heading.depth);
    const { from, to } = rangeOf(heading);
    const written = source.slice(from, to);
    const oldMarks = /^#+(?=\s|$)/.exec(written)?.[0];
    if (oldMarks) return { from, to: from + oldMarks.length, text: marks };
    // The other form underlines its text, and has only two levels.
    const breaks = Array.from(written.matchAll(/\r?\n(?:.*$)?/g), ({ 0: { length }, index }) => ({
      from: from + index,
      to: from + index + length,
      text: from + index + length === to ? "" : " ",
    }));
    return [{ from, to: from, text: `${marks} ` }, ...breaks];
  });
}

/** Labels hold for a whole document, so those that this text defines are renamed if the rest has them too. */
function labelSplices(source: string, nodes: readonly Nodes[], isTaken: Placement["isTaken"]): Splice[] {
  const labelled = nodes.filter((node) => "identifier" in node);
  const own = source.toLowerCase();
  const suffixes = new Map<string, string>();
  return labelled.flatMap((node) => {
    const label = `${node.type.startsWith("footnote") ? "^" : ""}${node.identifier.toLowerCase()}`;
    if (!isTaken(`[${label}]`)) return [];
    const suffix = suffixes.get(label) ?? freeSuffix(label, (other) => isTaken(other) || own.includes(other));
    suffixes.set(label, suffix);
    const { from, to } = rangeOf(node);
    const insert = (at: number, text: string) => ({ from: at, to: at, text });
    if (!("referenceType" in node)) return insert(from + source.slice(from).search(/(?<!\\)\]/), suffix);
    if (node.referenceType === "full") return insert(to - 1, suffix);
    const renamed = singleLine(node.identifier) + suffix;
    return node.referenceType === "collapsed" ? insert(to - 1, renamed) : insert(to, `[${renamed}]`);
  });
}

function freeSuffix(label: string, isTaken: Placement["isTaken"]): string {
  for (let number = 2; ; number++) if (!isTaken(`[${label}-${number}]`)) return `-${number}`;
}

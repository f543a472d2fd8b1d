import type { ListItem, RootContent } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkParse from "remark-parse";
import { unified } from "unified";
import type { SubmittedFile } from "../../engine/journal/supervision/events";
import { MARKDOWN_SYNTAX } from "../../formats/markdown-dialect";

/** A paragraph, heading, code block or the like: the smallest unit of text that a note can be attached to. */
export interface Passage {
  node: RootContent;
  /** The source text without list markers. `start` is its offset. */
  quote: string;
  start: number;
  line: number;
  /** How many lists it is inside. */
  depth: number;
  /** On the first passage of a list's item. */
  item?: { number?: number; checked?: boolean };
}

const parser = unified().use(remarkParse).use(MARKDOWN_SYNTAX).use(remarkFrontmatter);
const BOX = /^\[[ xX]\]\s+/;

export function blocksOf(text: string): RootContent[] {
  return parser.parse(text).children;
}

/** All of a Markdown text, in order. Comments and link definitions are passages too, so that nothing goes unread. */
export function passagesOf(text: string): Passage[] {
  const collect = (node: RootContent, depth: number): Passage[] => {
    if (node.type === "list") {
      const numberAt = (at: number) => (node.ordered ? (node.start ?? 1) + at : undefined);
      return node.children.flatMap((item, at) => inItem(item, numberAt(at), depth + 1));
    }
    const { offset: start = 0, line = 1 } = node.position?.start ?? {};
    return [{ node, quote: text.slice(start, node.position?.end.offset), start, line, depth }];
  };
  const inItem = ({ children, checked }: ListItem, number: number | undefined, depth: number): Passage[] => {
    const [first, ...rest] = children.flatMap((child) => collect(child, depth));
    if (!first) return [];
    // The parser leaves the box in when emphasis or code follows it.
    const box = (typeof checked === "boolean" && BOX.exec(first.quote)?.[0].length) || 0;
    const item = first.item ?? { number, checked: checked ?? undefined };
    return [{ ...first, quote: first.quote.slice(box), start: first.start + box, item }, ...rest];
  };
  return blocksOf(text).flatMap((node) => collect(node, 0));
}

/** A passage's words without Markdown's marks. An address stays, since a change to it must be seen. */
export function plainTextOf({ node, item }: Passage): string {
  return item?.checked === undefined ? textIn(node) : textIn(node).replace(BOX, "");
}

const SEPARATORS: Partial<Record<RootContent["type"], string>> = {
  blockquote: "\n",
  list: "\n",
  listItem: "\n",
  table: "\n",
  tableRow: " | ",
};

function textIn(node: RootContent): string {
  if (node.type === "break") return "\n";
  const inside =
    "children" in node
      ? node.children.map(textIn).join(SEPARATORS[node.type] ?? "")
      : "value" in node
        ? node.value
        : "";
  if (node.type === "delete") return `~~${inside}~~`;
  return "url" in node && node.url !== inside ? `${inside} (${node.url})` : inside;
}

/** Returns a lookup from a line number to the subtask that it belongs to, if any. */
export function subtaskByLine(lines: SubmittedFile["lines"]): (line: number) => string | undefined {
  const owners = new Map<number, string>();
  // The narrowest comes last, and so wins.
  for (const [id, first, last] of lines.toSorted((a, b) => b[2] - b[1] - (a[2] - a[1]))) {
    for (let line = first; line <= last; line++) owners.set(line, id);
  }
  return (line) => owners.get(line);
}

import type { Heading, List, ListItem, Nodes, Parents, PhrasingContent, Root, RootContent, Text } from "mdast";
import remarkStringify from "remark-stringify";
import { unified } from "unified";
import { t } from "../base/i18n";
import { type LinkCheck, NO_CHECK } from "../engine/status/link-check";
import { ANSWER_SYNTAX, descendantsOf, parseAnswer, parseAsWritten } from "../formats/answer-markdown";
import { batchesOf, definitionsFor, piecesOf, tableOf } from "../formats/answer-pieces";
import { BREAK_TAG, HOLDS_BLOCKS } from "../formats/markdown-dialect";

// Makes untrusted Markdown safe to embed in a document. The text is parsed and serialized again, so that an unclosed
// fence or comment cannot swallow what follows it.

const markdown = unified().use(ANSWER_SYNTAX).use(remarkStringify, { bullet: "-", rule: "-" });

const MAY_LINK = /https?:|www\.|\]/i;
// A function, since the Word worker loads this before it has the language.
export const unverifiedMark = () => ` ${t("(unverified)")}`;

export function writeMarkdown(children: RootContent[]): string {
  return markdown.stringify({ type: "root", children });
}

export function text(value: string): Text {
  return { type: "text", value };
}

export function list(items: readonly PhrasingContent[][], { ordered = false } = {}): List {
  const children = items.map(
    (children): ListItem => ({ type: "listItem", children: [{ type: "paragraph", children }] }),
  );
  return { type: "list", ordered, spread: false, children };
}

/** Plain text as nodes, with its line breaks kept. */
export function lines(value: string): PhrasingContent[] {
  const all = value.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  return all.flatMap((line, index) => (index > 0 ? [{ type: "break" }, text(line)] : text(line)));
}

/**
 * Parses and sanitizes Markdown, nesting its headings below depth `under`. As in the editor, raw HTML becomes text and
 * images are not loaded. `scope` prefixes footnote ids, to keep them unique in the document.
 */
export function blocksOf(source: string, under: 0 | Heading["depth"], scope: string, check = NO_CHECK): RootContent[] {
  const root = parseAnswer(source);
  const all = descendantsOf(root);
  // A table row cannot contain a newline, so a break inside a cell must be written as `<br>`.
  const inCells = new Set(all.flatMap((node) => (node.type === "tableCell" ? descendantsOf(node) : [])));
  const top = all.reduce((least, node) => (node.type === "heading" ? Math.min(least, node.depth) : least), 6);
  const urls = definitionsIn(all);
  const linked = (url: string | undefined, children: PhrasingContent[]): PhrasingContent[] => {
    if (!url || !/^(https?|mailto):/i.test(url)) return children;
    return [{ type: "link", url, children }, ...(check(url) ? [text(unverifiedMark())] : [])];
  };

  const sanitize = (node: RootContent, parent: Parents): RootContent[] => {
    switch (node.type) {
      case "html":
        return HOLDS_BLOCKS.includes(parent.type)
          ? [{ type: "code", lang: "html", value: node.value }]
          : [text(node.value)];
      case "break":
        return [inCells.has(node) ? { type: "html", value: "<br>" } : node];
      case "definition":
        return [];
      case "image":
      case "imageReference": {
        const url = node.type === "image" ? node.url : urls.get(node.identifier);
        const words = [text(t("Image: {name}", { name: `${node.alt || url}` }))];
        return parent.type === "link" || parent.type === "linkReference" ? words : linked(url, words);
      }
      case "link":
        return linked(node.url, node.children);
      case "linkReference":
        return linked(urls.get(node.identifier), node.children);
      case "heading":
        return [{ ...node, depth: Math.min(6, node.depth - top + under + 1) as Heading["depth"] }];
      case "footnoteDefinition":
      case "footnoteReference":
        return [{ ...node, identifier: `${scope}-${node.identifier}`, label: undefined }];
      default:
        return [node];
    }
  };
  // Children come after their parents, so in reverse each node is sanitized before its parent.
  for (const node of all.reverse()) {
    if ("children" in node) Object.assign(node, { children: node.children.flatMap((child) => sanitize(child, node)) });
  }
  return root.children;
}

/**
 * Adds "(unverified)" after each link that `check` flags, and closes an unclosed fence. The rest of the text is
 * untouched, so that it keeps its author's formatting.
 */
export function withUnverifiedMarked(source: string, check: LinkCheck): string {
  const { pieces, definitions } = piecesOf(source);
  // Parsing a long text takes seconds, so only the parts of it that may hold a link are parsed.
  const parts = pieces.flatMap((piece) => {
    if (piece.kind !== "table") return piece.kind === "code" ? [] : { ...piece, head: "" };
    const { head, rows, columns } = tableOf(piece);
    const batches = batchesOf(rows, columns).map((batch) => ({ ...batch, head }));
    return [{ from: piece.from, source: head, head: "" }, ...batches];
  });
  const ends: number[] = [];
  for (const part of parts.filter(({ source }) => MAY_LINK.test(source))) {
    const before = definitionsFor(part.source, definitions) + part.head;
    for (const { position } of unverifiedIn(parseAsWritten(before + part.source), check)) {
      const end = position?.end.offset;
      // The parser gives no position for some bare URLs, so such a text has to be serialized again.
      if (end === undefined) return writeMarkdown(blocksOf(source, 0, "answer", check)).trimEnd();
      if (end > before.length) ends.push(part.from + end - before.length);
    }
  }
  ends.sort((a, b) => a - b);
  const marked = [0, ...ends].map((from, place) => source.slice(from, ends[place])).join(unverifiedMark());
  const last = pieces.at(-1);
  return last && /```|~~~/.test(last.source) ? marked + closingFence(last.source) : marked;
}

function unverifiedIn(root: Root | undefined, check: LinkCheck): Nodes[] {
  const all = root ? descendantsOf(root) : [];
  const urls = definitionsIn(all);
  return all.filter((node) => {
    const isReference = node.type === "linkReference" || node.type === "imageReference";
    const url = node.type === "link" || node.type === "image" ? node.url : isReference && urls.get(node.identifier);
    return url && check(url);
  });
}

function closingFence(source: string): string {
  const last = parseAsWritten(source)?.children.at(-1);
  const [first = "", ...rest] =
    last?.type === "code" ? source.slice(last.position?.start.offset).trimEnd().split("\n") : [];
  const fence = /^(`{3,}|~{3,})/.exec(first)?.[0];
  return fence && !rest.at(-1)?.trim().startsWith(fence) ? `\n${fence}` : "";
}

function definitionsIn(all: readonly Nodes[]): Map<string, string> {
  // Reversed, so that the first of two definitions wins.
  return new Map(
    all.flatMap((node) => (node.type === "definition" ? [[node.identifier, node.url] as const] : [])).reverse(),
  );
}

/** Strips the Markdown syntax from a text. */
export function plainText(source: string): string {
  const wordsIn = (node: Nodes): string => {
    if (node.type === "html") return node.value.replace(BREAK_TAG, " ");
    if (!("children" in node))
      return "value" in node ? `${node.value}${node.type === "code" || node.type === "math" ? " " : ""}` : " ";
    const words = node.children.map(wordsIn).join("");
    if (node.type === "heading") return `${words.replace(/[\p{L}\p{N}]$/u, "$&:")} `;
    return node.type === "paragraph" || node.type === "tableCell" ? `${words} ` : words;
  };
  const root = parseAsWritten(source);
  return root ? wordsIn(root) : source;
}

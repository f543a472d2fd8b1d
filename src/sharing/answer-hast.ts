import type { Element, ElementContent, Root } from "hast";
import { h } from "hastscript";
import type { Code, Root as Mdast, Nodes, Table } from "mdast";
import { defaultHandlers, type Handlers, type State, toHast } from "mdast-util-to-hast";
import { toString as textOf } from "mdast-util-to-string";
import { t } from "../base/i18n";
import type { Figure } from "../figures/figure";
import { descendantsOf, parseAnswer } from "../formats/answer-markdown";
import { HOLDS_BLOCKS } from "../formats/markdown-dialect";
import { type InlineMath, isDisplayed, type MathBlock, writeInlineMath } from "../formats/math-syntax";

// Turns a model's Markdown into the elements that the editor and a saved page both show. Raw HTML becomes text, an
// image becomes a link, and only a web or mail address is linked.

declare module "hast" {
  interface ElementData {
    /** Set on an element that holds the figure's source, for whoever shows the tree to replace. */
    figure?: Figure;
  }
}

export interface HastOptions {
  /** Markdown that is parsed before the source and not shown: definitions, and a table's first two lines. */
  before?: string;
  firstNumber?: number;
  /** Changes the tree while its text still has positions. They count from the start of `before`. */
  prepare?(root: Mdast): void;
}

export const UNVERIFIED_BECAUSE = t("No tool returned this link, so the model may have made it up.");

/** Short rows are filled up to the header's width, so a few kilobytes can ask for a million cells. */
const MAX_CELLS = 5000;

export function hastOf(source: string, { before = "", firstNumber, prepare }: HastOptions = {}): Root {
  const root = parseAnswer(before + source, prepare);
  const urls = new Map(
    descendantsOf(root)
      .flatMap((node) => (node.type === "definition" ? [[node.identifier, node.url] as const] : []))
      .reverse(),
  );
  root.children = root.children.filter(({ position }) => (position?.end.offset ?? Infinity) > before.length);
  const [first] = root.children;
  if (first?.type === "list" && firstNumber !== undefined) first.start = firstNumber;

  const image: Handlers["image"] = (_, node, parent) => {
    const url = node.url ?? urls.get(node.identifier);
    const words = [{ type: "text" as const, value: t("Image: {name}", { name: `${node.alt || url}` }) }];
    return parent?.type === "link" || parent?.type === "linkReference" ? words : linked(url, words);
  };
  const link: Handlers["link"] = (state, node) => {
    const content = linked(node.url ?? urls.get(node.identifier), state.all(node));
    return Array.isArray(content) ? content : placed(state, node, content);
  };
  const table: Handlers["table"] = (state, node: Table) => {
    const { children, align, position } = node;
    if (children.length * (align?.length ?? 0) <= MAX_CELLS) return tableElement(state, node);
    return h("pre", (before + source).slice(position?.start.offset, position?.end.offset));
  };
  const handlers = { ...HANDLERS, image, imageReference: image, link, linkReference: link, table };
  return toHast(root, { handlers }) as Root;
}

function placed(state: State, node: Nodes, element: Element): Element {
  state.patch(node, element);
  return element;
}

/** A relative link would lead into the editor's own routes. */
function linked(href: string | undefined, children: ElementContent[]): Element | ElementContent[] {
  return href && /^(https?|mailto):/i.test(href)
    ? h("a", { href, target: "_blank", rel: "noreferrer" }, children)
    : children;
}

function figureElement(state: State, node: Nodes, figure: Figure, element: Element): Element {
  return placed(state, node, { ...element, data: { figure } });
}

function codeFigure({ value: source, lang }: Code): Figure {
  const language = lang?.toLowerCase() ?? "";
  if (language === "mermaid") return { kind: "diagram", source };
  return language === "math" ? { kind: "formula", source, display: true } : { kind: "code", source, language };
}

const HANDLERS: Handlers = {
  html: (state, node, parent) =>
    HOLDS_BLOCKS.includes(parent?.type ?? "")
      ? placed(state, node, h("p", node.value))
      : { type: "text", value: node.value, position: node.position },
  code: (state, node: Code) => figureElement(state, node, codeFigure(node), h("pre", h("code", node.value))),
  math: (state, node: MathBlock) =>
    figureElement(state, node, { kind: "formula", source: node.value, display: true }, h("pre", h("code", node.value))),
  inlineMath: (state, node: InlineMath) =>
    figureElement(
      state,
      node,
      { kind: "formula", source: node.value, display: isDisplayed(node) },
      h("span", writeInlineMath(node)),
    ),
  // A note keeps its label and its place, since a piece of a text cannot know the notes of the others.
  footnoteReference: (state, node) => placed(state, node, h("sup", `[${node.label}]`)),
  footnoteDefinition: (state, node) =>
    placed(state, node, h("div.footnote", [h("span", `[${node.label}]`), h("div", state.all(node))])),
};

/** Up to this length a cell stays on one line. A longer one gets a least width, so that it is not one word a line. */
const SHORT_CELL = 16;
const LONG_CELL = 48;

function tableElement(state: State, node: Table): Element {
  const table = defaultHandlers.table(state, node);
  const cells = elementsIn(table).filter(({ tagName }) => tagName === "td" || tagName === "th");
  for (const cell of cells) {
    const { length } = textOf(cell);
    if (length > SHORT_CELL) cell.properties.className = [length > LONG_CELL ? "long" : "medium"];
  }
  return table;
}

/** The elements under a node, in the order of the text. */
export function elementsIn({ children }: Root | Element): Element[] {
  return children.flatMap((child) => (child.type === "element" ? [child, ...elementsIn(child)] : []));
}

/** The `thead` or `tbody` of the table that a tree holds. */
export function tablePartOf(root: Root, part: "thead" | "tbody"): Element | undefined {
  return elementsIn(root).find(({ tagName }) => tagName === part);
}

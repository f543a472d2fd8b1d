import type { Root, Element as Tree } from "hast";
import type { Nodes, RootContent, Text } from "mdast";

// Maps a selection in rendered Markdown back to its source text, whose markup and URLs the DOM no longer has. Each
// element carries its source offsets, and each text node is wrapped in a span that does too.

export interface Span {
  from: number;
  to: number;
}

/** Selecting only part of these elements would leave their markup unbalanced. */
const INDIVISIBLE = "em, strong, del, a, code, table";

/** A remark transform that gives each line of a text node its own position. Adding line breaks would drop it. */
export function splitLines(source: string) {
  const linesOf = (text: Text): Text[] => {
    const { position } = text;
    const span = spanOf(text);
    if (!position || !span) return [text];
    // Lines and separators alternate. In the source, a separator includes the indent or ">" that follows it.
    const values = text.value.split(/(\r\n?|\n)/);
    const sourceLines = source.slice(span.from, span.to).split(/((?:\r\n?|\n)[ \t>]*)/);
    if (values.length !== sourceLines.length) return [text];
    let offset = span.from;
    return values.map((value, index) => {
      const start = { ...position.start, offset };
      offset += sourceLines[index]?.length ?? 0;
      return { type: "text", value, position: { start, end: { ...position.end, offset } } };
    });
  };
  return function split(parent: Nodes): void {
    if (!("children" in parent)) return;
    parent.children.forEach(split);
    const children = parent.children.flatMap((node): RootContent[] => (node.type === "text" ? linesOf(node) : [node]));
    Object.assign(parent, { children });
  };
}

/** Writes source offsets into `data-from` and `data-to`. `shift` is where `source` starts in the whole text. */
export function markPositions(root: Root, source: string, shift: number): void {
  const marks = (from: number, to: number) => ({ dataFrom: from + shift, dataTo: to + shift });
  const mark = (element: Tree) => {
    const parentSpan = spanOf(element);
    if (parentSpan) Object.assign(element.properties, marks(parentSpan.from, parentSpan.to));
    // What is drawn for code, a formula or a diagram does not follow its source, so it can only be selected whole.
    if (element.data?.figure) return void Object.assign(element.properties, { dataText: "figure" });
    element.children = element.children.map((child) => {
      if (child.type === "element") mark(child);
      const span = spanOf(child) ?? parentSpan;
      if (child.type !== "text" || !span || child.value.trim() === "") return child;
      // Text with an escape or an entity differs from its source, so it can only be selected whole.
      const at = source.slice(span.from, span.to).indexOf(child.value);
      const properties =
        at < 0
          ? { ...marks(span.from, span.to), dataText: "whole" }
          : { ...marks(span.from + at, span.from + at + child.value.length), dataText: "exact" };
      return { type: "element", tagName: "span", properties, children: [child] };
    });
  };
  for (const child of root.children) if (child.type === "element") mark(child);
}

function spanOf({ position }: Pick<Tree, "position">): Span | undefined {
  const [from, to] = [position?.start.offset, position?.end.offset];
  return from === undefined || to === undefined ? undefined : { from, to };
}

function markedSpanOf({ dataset }: HTMLElement): Span {
  return { from: Number(dataset.from), to: Number(dataset.to) };
}

/** The headings, paragraphs, list items, tables and figures that are drawn, in order. */
export function blocksIn(rendered: Element): (Span & { text: string })[] {
  const blocks = ":is(h1, h2, h3, h4, h5, h6, p, li, table, [data-text=figure])[data-from]";
  return [...rendered.querySelectorAll<HTMLElement>(blocks)]
    .filter((element) => !element.parentElement?.closest(blocks))
    .map((element) => ({ ...markedSpanOf(element), text: element.textContent ?? "" }));
}

/** A triple click ends its selection at the start of the next block, which it touches but does not cover. */
function covers(range: Range, element: Element): boolean {
  if (!range.intersectsNode(element)) return false;
  if (!element.contains(range.endContainer)) return true;
  const inside = range.cloneRange();
  inside.setStart(element, 0);
  return inside.toString() !== "";
}

/** The part of the source that a selection covers, if it covers any text. */
export function selectedSpan(rendered: Element, range: Range): Span | undefined {
  const pieces = [...rendered.querySelectorAll<HTMLElement>("[data-text]")].flatMap((element) => {
    if (element.dataset.text === "figure") return covers(range, element) ? { element, ...markedSpanOf(element) } : [];
    const text = element.firstChild;
    if (!(text instanceof Text) || !range.intersectsNode(text)) return [];
    const start = range.startContainer === text ? range.startOffset : 0;
    const end = range.endContainer === text ? range.endOffset : text.length;
    if (text.data.slice(start, end).trim() === "") return [];
    const { from, to } = markedSpanOf(element);
    return element.dataset.text === "exact" ? { element, from: from + start, to: from + end } : { element, from, to };
  });
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last) return undefined;
  const partlySelected = [...rendered.querySelectorAll<HTMLElement>(`:is(${INDIVISIBLE})[data-from]`)]
    .filter((element) => element.contains(first.element) !== element.contains(last.element))
    .map(markedSpanOf);
  return {
    from: Math.min(first.from, ...partlySelected.map(({ from }) => from)),
    to: Math.max(last.to, ...partlySelected.map(({ to }) => to)),
  };
}

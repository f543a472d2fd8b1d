import { FootnoteReferenceRun, type ImageRun, Paragraph, type ParagraphChild, type Table } from "docx";
import type { List, Nodes, PhrasingContent, RootContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { isDisplayed } from "../../formats/math-syntax";
import { codeRuns, displayedEquationOf, runsOf, textRun } from "./word-inline";
import { HAIRLINE, INDENT, LIST_LEVELS, listDefinition } from "./word-styles";
import { wordTable } from "./word-table";

/** Where a block stands. */
interface Place {
  /** How many lists it is in. */
  depth: number;
  style?: string;
  /** Set for the first block of a list's item, which carries the bullet or number. */
  numbering?: { reference: string; level: number; instance: number };
}

const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/** Turns Markdown blocks into Word's, and collects the lists and footnotes that the document must then define. */
export class WordBody {
  readonly footnotes: Record<string, { children: Paragraph[] }> = {};
  readonly lists = new Map<string, ReturnType<typeof listDefinition>>();
  private listCount = 0;
  private footnoteCount = 0;
  private isInFootnote = false;

  constructor(
    /** Of the text, in twips. */
    private readonly width: number,
    /** The pictures of the code blocks that are diagrams. */
    private readonly pictures: ReadonlyMap<Nodes, ImageRun>,
    private readonly definitions: ReadonlyMap<string, RootContent[]>,
  ) {}

  blocks(nodes: readonly RootContent[], place: Place = { depth: 0 }): (Paragraph | Table)[] {
    return nodes.flatMap((node, index) => this.block(node, index === 0 ? place : { ...place, numbering: undefined }));
  }

  runs = (nodes: readonly PhrasingContent[]): ParagraphChild[] => runsOf(nodes, (id) => this.footnote(id));

  private block(node: RootContent, place: Place): (Paragraph | Table)[] {
    const { depth, numbering, style = depth > 0 ? "ListParagraph" : undefined } = place;
    const indent = depth > 0 && !numbering ? { left: INDENT * depth } : undefined;
    const bidirectional = () => RIGHT_TO_LEFT.test(textOf(node)) || undefined;
    const code = (source: string) => [new Paragraph({ style: "SourceCode", indent, children: codeRuns(source) })];
    const figure = (content: ParagraphChild | undefined) =>
      content && [new Paragraph({ style: "Figure", indent, children: [content] })];
    switch (node.type) {
      case "heading":
        return [
          new Paragraph({
            heading: `Heading${node.depth}`,
            bidirectional: bidirectional(),
            children: this.runs(node.children),
          }),
        ];
      case "paragraph": {
        const [only, ...rest] = node.children;
        if (only?.type === "inlineMath" && isDisplayed(only) && rest.length === 0 && !numbering)
          return this.block({ type: "math", value: only.value }, place);
        // A line that introduces a list, a table or a formula stays on the same page as it.
        const keepNext = /[:：]$/.test(textOf(node)) || undefined;
        return [
          new Paragraph({
            style,
            numbering,
            indent,
            keepNext,
            bidirectional: bidirectional(),
            children: this.runs(node.children),
          }),
        ];
      }
      case "blockquote":
        return this.blocks(node.children, { ...place, style: "Quote" });
      case "list":
        return this.list(node, place);
      case "code":
        if (node.lang?.toLowerCase() === "math") return this.block({ type: "math", value: node.value }, place);
        return figure(this.pictures.get(node)) ?? code(node.value);
      case "math":
        return figure(displayedEquationOf(node.value)) ?? code(node.value);
      case "table": {
        const left = Math.min(INDENT * depth, this.width / 2);
        // Word has no space after a table, and joins two that touch.
        const gap = new Paragraph({ spacing: { after: 0, line: 160, lineRule: "exact" } });
        return [wordTable(node, { width: this.width - left, indent: left }, this.runs), gap];
      }
      case "thematicBreak":
        return [new Paragraph({ border: { bottom: HAIRLINE }, spacing: { line: 120, lineRule: "exact" } })];
      default:
        return [];
    }
  }

  private list({ ordered, start, children: items }: List, { depth, style }: Place): (Paragraph | Table)[] {
    const first = ordered ? (start ?? 1) : undefined;
    const reference = ordered ? `from-${first}-on` : "bullets";
    if (!this.lists.has(reference)) this.lists.set(reference, listDefinition(reference, first));
    const level = Math.min(depth, LIST_LEVELS - 1);
    // Each numbered list is an instance of its own, or it would count on from the one before.
    const numbering = { reference, level, instance: ordered ? this.listCount++ : 0 };
    return items.flatMap(({ checked, children }) => {
      const [opening, ...rest] = children;
      const box: PhrasingContent[] =
        typeof checked === "boolean" ? [{ type: "text", value: checked ? "☒ " : "☐ " }] : [];
      // Only a paragraph can carry the number, so an item that starts with anything else gets an empty one.
      const blocks: RootContent[] =
        opening?.type === "paragraph"
          ? [{ ...opening, children: [...box, ...opening.children] }, ...rest]
          : [{ type: "paragraph", children: box }, ...children];
      return this.blocks(blocks, { depth: level + 1, style, numbering });
    });
  }

  /** Each reference gets a footnote of its own, since Word cannot share one. Nor can it nest them. */
  private footnote(identifier: string): ParagraphChild[] {
    const definition = this.definitions.get(identifier);
    if (!definition || this.isInFootnote) return [];
    const number = ++this.footnoteCount;
    this.isInFootnote = true;
    const children = definition.map((node, index) => {
      const content: PhrasingContent[] =
        node.type === "paragraph" ? node.children : [{ type: "text", value: textOf(node) }];
      return new Paragraph({
        style: "FootnoteText",
        children: [textRun(index === 0 ? " " : ""), ...this.runs(content)],
      });
    });
    this.isInFootnote = false;
    this.footnotes[number] = { children };
    return [new FootnoteReferenceRun(number)];
  }
}

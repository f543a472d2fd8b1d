import { singleLine } from "../../base/text";
import { type OfficePackage, targetOfType } from "./office-package";
import { Numbering } from "./word-numbering";
import { paragraphText, type RunContext } from "./word-runs";
import { child, childrenNamed, valueAt, type XmlElement } from "./xml";

/** Word allows no more in a table. */
const MAX_COLUMNS = 63;
const NOTE_KINDS = ["footnote", "endnote", "comment"];

/** A Word document as Markdown-like text. Nothing is escaped: a model reads it, and no parser does. */
export function wordText(file: OfficePackage, path: string, document: XmlElement): string {
  return new WordReader(file, path).textOf(document);
}

class WordReader {
  private readonly styles: Map<string | undefined, XmlElement>;
  private readonly numbering: Numbering;
  /** By kind and id, as in "footnote 2". */
  private readonly notes = new Map<string, { note: XmlElement; context: RunContext }>();
  /** The marks of the notes that the text refers to, in order. */
  private readonly marks = new Map<string, string>();
  private readonly noteCounts = new Map<string, number>();
  private readonly context: RunContext;

  constructor(
    private readonly file: OfficePackage,
    path: string,
  ) {
    const related = file.relationshipsOf(path);
    const styles = childrenNamed(file.read(targetOfType(related, "styles")), "style");
    this.styles = new Map(styles.map((style) => [style.attributes.styleId, style]));
    this.numbering = new Numbering(file.read(targetOfType(related, "numbering")));
    this.context = this.contextOf(path);
    for (const kind of NOTE_KINDS) {
      const notesPath = targetOfType(related, `${kind}s`);
      if (!notesPath) continue;
      const context = this.contextOf(notesPath);
      for (const note of childrenNamed(file.read(notesPath), kind))
        this.notes.set(`${kind} ${note.attributes.id}`, { note, context });
    }
  }

  textOf(document: XmlElement): string {
    const blocks = this.blocksIn(document, this.context);
    for (const [key, mark] of this.marks) {
      const { note, context } = this.notes.get(key) ?? {};
      if (!note || !context) continue;
      const author = note.attributes.author ? `${note.attributes.author}: ` : "";
      blocks.push(`${mark}: ${author}${this.blocksIn(note, context).join(" ")}`);
    }
    return blocks.join("\n\n");
  }

  private contextOf(path: string): RunContext {
    const addresses = new Map(this.file.relationshipsOf(path).map(({ id, target }) => [id, target]));
    const context: RunContext = {
      addressOf: (id = "") => addresses.get(id),
      noteMark: (kind, id) => this.noteMark(kind, `${kind} ${id}`),
      textBox: (content) => this.blocksIn(content, context).join("\n"),
    };
    return context;
  }

  private noteMark(kind: string, key: string): string {
    const known = this.marks.get(key);
    if (known) return known;
    const number = (this.noteCounts.get(kind) ?? 0) + 1;
    this.noteCounts.set(kind, number);
    const mark = `[^${kind === "footnote" ? "" : `${kind}-`}${number}]`;
    this.marks.set(key, mark);
    return mark;
  }

  private blocksIn(parent: XmlElement, context: RunContext): string[] {
    return outermost(parent, ["p", "tbl", "altChunk"]).flatMap((block) => {
      if (block.name === "altChunk") return "[An embedded document, not read]";
      return (block.name === "p" ? this.paragraph(block, context) : this.table(block, context)) || [];
    });
  }

  private paragraph(paragraph: XmlElement, context: RunContext): string {
    const text = paragraphText(paragraph, context);
    if (!text && child(paragraph, "pPr", "rPr", "del")) return "";
    const styles = this.stylesOf(paragraph);
    const inherited = (...path: string[]) =>
      [paragraph, ...styles].map((one) => valueAt(one, "pPr", ...path)).find((value) => value !== undefined);
    const listId = inherited("numPr", "numId") ?? "0";
    const level = Number(
      inherited("numPr", "ilvl") ?? this.numbering.levelOfStyle(listId, styles[0]?.attributes.styleId),
    );
    // Counted even if it is empty, since Word numbers it too.
    const label = this.numbering.next(listId, level);
    if (!text) return "";
    const depth = headingDepth(styles, inherited("outlineLvl"));
    if (depth) return singleLine(`${"#".repeat(depth)} ${label ?? ""} ${text}`);
    // Word's own styles for nested lists, such as "List Bullet 2", are each the top level of a separate list.
    const indent = level || Number(/^List \w+ ([2-5])$/.exec(valueAt(styles[0], "name") ?? "")?.[1] ?? 1) - 1;
    return label ? `${"    ".repeat(indent)}${label} ${text}` : text;
  }

  /** A paragraph's style, and then those that it is based on. */
  private stylesOf(paragraph: XmlElement): XmlElement[] {
    const chain = new Set<XmlElement>();
    let style = this.styles.get(valueAt(paragraph, "pPr", "pStyle"));
    for (; style && !chain.has(style); style = this.styles.get(valueAt(style, "basedOn"))) chain.add(style);
    return [...chain];
  }

  private table(table: XmlElement, context: RunContext): string {
    const rows: string[][] = [];
    const blanks = (amount: number) => Array<string>(Math.max(0, Math.min(MAX_COLUMNS, amount || 0))).fill("");
    for (const row of outermost(table, ["tr"])) {
      if (child(row, "trPr", "del")) continue;
      const cells = blanks(Number(valueAt(row, "trPr", "gridBefore")));
      for (const cell of outermost(row, ["tc"])) {
        const merge = child(cell, "tcPr", "vMerge");
        const above = merge && merge.attributes.val !== "restart" ? rows.at(-1)?.[cells.length] : undefined;
        const text = above ?? this.blocksIn(cell, context).join("\n").replaceAll("|", "\\|").replaceAll("\n", "<br>");
        cells.push(text, ...blanks(Number(valueAt(cell, "tcPr", "gridSpan")) - 1));
      }
      rows.push(cells);
    }
    const [header = [], ...body] = rows;
    if (!rows.some((cells) => cells.some(Boolean))) return "";
    return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}

/** The elements with these names, also inside wrappers such as content controls, but not inside each other. */
function outermost(parent: XmlElement, names: readonly string[]): XmlElement[] {
  return parent.children.flatMap((element) => {
    if (names.includes(element.name)) return element;
    return element.name === "Fallback" ? [] : outermost(element, names);
  });
}

/** A built-in style has its English name in the file, whatever the language of Word. */
function headingDepth(styles: readonly XmlElement[], outlineLevel: string | undefined): number | undefined {
  const name = valueAt(styles[0], "name") ?? "";
  const depth = /^title$/i.test(name) ? 1 : Number(/^heading (\d)$/i.exec(name)?.[1] ?? Number(outlineLevel) + 1);
  // Outline level 9 stands for body text.
  return depth >= 1 && depth <= 9 ? Math.min(6, depth) : undefined;
}

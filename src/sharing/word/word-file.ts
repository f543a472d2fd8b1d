import { Document, Footer, ImageRun, Packer, PageNumber, Paragraph, TextRun } from "docx";
import type { Heading, Nodes, RootContent } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { t } from "../../base/i18n";
import { singleLine } from "../../base/text";
import { descendantsOf } from "../../formats/answer-markdown";
import { xmlSafe } from "../../formats/office/xml-text";
import type { AnswerToSave } from "../answer-to-save";
import { sourceList } from "../cited-answer";
import { text } from "../untrusted-markdown";
import { answerBlocks } from "./answer-blocks";
import { WordBody } from "./word-body";
import { A4, stylesFor } from "./word-styles";

/** Draws Mermaid source, and gives its size on a screen. Injected, because the browser and Node do it differently. */
export type DrawDiagram = (source: string) => Promise<{ png: Uint8Array; width: number; height: number } | undefined>;

/** A table with more columns turns the pages sideways. */
const MAX_UPRIGHT_COLUMNS = 8;
const TWIPS_PER_PIXEL = 15;

/** The answer as a .docx file: its title, caveats, text and sources. */
export async function wordFile(answer: AnswerToSave, draw: DrawDiagram): Promise<Uint8Array<ArrayBuffer>> {
  const blocks = answerBlocks(answer);
  const all = descendantsOf({ type: "root", children: blocks });
  const title = takeTitle(blocks, all) ?? [text(singleLine(answer.title))];
  const isWide = all.some((node) => node.type === "tableRow" && node.children.length > MAX_UPRIGHT_COLUMNS);
  const area = {
    width: (isWide ? A4.long : A4.short) - 2 * A4.margin,
    height: (isWide ? A4.short : A4.long) - 2 * A4.margin,
  };
  const definitions = all.flatMap((node) =>
    node.type === "footnoteDefinition" ? [[node.identifier, node.children] as const] : [],
  );
  const body = new WordBody(area.width, await picturesOf(all, area, draw), new Map(definitions));

  const sources: RootContent[] = [
    { type: "heading", depth: 1, children: [text(t("Sources read"))] },
    sourceList(answer.sources),
  ];
  const children = [
    new Paragraph({ heading: "Title", children: body.runs(title) }),
    ...body.blocks(caveatParagraphs(answer.caveats), { depth: 0, style: "Caveat" }),
    ...body.blocks(answer.sources.length > 0 ? [...blocks, ...sources] : blocks),
  ];
  const pageNumber = new Paragraph({ style: "Footer", children: [new TextRun({ children: [PageNumber.CURRENT] })] });
  const document = new Document({
    title: xmlSafe(textOf(title)),
    creator: "Planvas",
    lastModifiedBy: "Planvas",
    styles: stylesFor(answer.text),
    numbering: { config: [...body.lists.values()] },
    footnotes: body.footnotes,
    sections: [
      {
        properties: {
          page: {
            size: { width: A4.short, height: A4.long, orientation: isWide ? "landscape" : "portrait" },
            margin: { top: A4.margin, right: A4.margin, bottom: A4.margin, left: A4.margin },
          },
        },
        footers: { default: new Footer({ children: [pageNumber] }) },
        children,
      },
    ],
  });
  return new Uint8Array(await Packer.toArrayBuffer(document));
}

/** If the text opens with its only top-level heading, removes that as the title and moves the others up a level. */
function takeTitle(blocks: RootContent[], all: readonly Nodes[]): Heading["children"] | undefined {
  // A sample's label is a quote above the heading.
  const index = blocks.findIndex(({ type }) => type !== "blockquote");
  const opening = blocks[index];
  const others = all.filter((node): node is Heading => node.type === "heading" && node !== opening);
  if (opening?.type !== "heading" || others.some(({ depth }) => depth <= opening.depth)) return undefined;
  blocks.splice(index, 1);
  for (const heading of others) heading.depth--;
  return opening.children;
}

function caveatParagraphs(caveats: readonly string[]): RootContent[] {
  if (caveats.length === 0) return [];
  return [
    { type: "paragraph", children: [{ type: "strong", children: [text(t("Caveats"))] }] },
    ...caveats.map((caveat): RootContent => ({ type: "paragraph", children: [text(singleLine(caveat))] })),
  ];
}

/** A diagram that cannot be drawn has no picture, so its source is shown. */
async function picturesOf(all: readonly Nodes[], area: { width: number; height: number }, draw: DrawDiagram) {
  const pictures = new Map<Nodes, ImageRun>();
  for (const node of all) {
    if (node.type !== "code" || node.lang?.toLowerCase() !== "mermaid") continue;
    const drawing = await draw(node.value);
    if (!drawing) continue;
    const { png, width, height } = drawing;
    // Mermaid's labels are larger than the text around them, and a picture must leave its heading some room.
    const scale = Math.min(0.8, area.width / TWIPS_PER_PIXEL / width, (0.8 * area.height) / TWIPS_PER_PIXEL / height);
    const picture = new ImageRun({
      type: "png",
      data: png,
      transformation: { width: width * scale, height: height * scale },
      altText: { name: t("Diagram {number}", { number: pictures.size + 1 }), description: xmlSafe(node.value) },
    });
    pictures.set(node, picture);
  }
  return pictures;
}

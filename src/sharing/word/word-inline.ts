import {
  BuilderElement,
  Math as Equation,
  ExternalHyperlink,
  type IRunOptions,
  type ParagraphChild,
  TextRun,
  type XmlComponent,
} from "docx";
import { latexToMath } from "docx/math";
import type { PhrasingContent } from "mdast";
import { mendedTex } from "../../figures/mended-tex";
import { xmlSafe } from "../../formats/office/xml-text";
import { portableTex } from "./portable-tex";

/** Makes the reference to a footnote, by its identifier in the Markdown. */
export type FootnoteMaker = (identifier: string) => ParagraphChild[];

export function runsOf(
  nodes: readonly PhrasingContent[],
  footnote: FootnoteMaker,
  look: IRunOptions = {},
): ParagraphChild[] {
  return nodes.flatMap((node): ParagraphChild[] => {
    const inner = (added: IRunOptions) =>
      "children" in node ? runsOf(node.children, footnote, { ...look, ...added }) : [];
    switch (node.type) {
      case "strong":
        return inner({ bold: true });
      case "emphasis":
        return inner({ italics: true });
      case "delete":
        return inner({ strike: true });
      case "link":
        return [
          new ExternalHyperlink({
            link: URL.canParse(node.url) ? new URL(node.url).href : encodeURI(node.url.toWellFormed()),
            children: inner({ style: "Hyperlink" }),
          }),
        ];
      case "inlineCode":
        return [textRun(node.value, { ...look, style: "InlineCode" })];
      case "inlineMath":
        return [equationOf(node.value) ?? textRun(node.value, { ...look, style: "InlineCode" })];
      case "footnoteReference":
        return footnote(node.identifier);
      // The only HTML that `blocksOf` leaves is the `<br>` in a table's cell.
      case "html":
      case "break":
        return [new TextRun({ break: 1 })];
      default:
        return node.type === "text" ? [textRun(node.value, look)] : inner({});
    }
  });
}

export function textRun(text: string, look: IRunOptions = {}): TextRun {
  return new TextRun({ ...look, text: xmlSafe(text) });
}

export function codeRuns(source: string): TextRun[] {
  const lines = source.replaceAll("\t", "    ").split(/\r\n?|\n/);
  return lines.map((line, index) => textRun(line, { break: Math.min(1, index) }));
}

/** Undefined for TeX that is broken, or that Word's equations cannot express. */
function equationOf(written: string): Equation | undefined {
  const tex = mendedTex(written);
  for (const attempt of new Set([portableTex(tex), tex])) {
    try {
      return new Equation({ children: [...latexToMath(xmlSafe(attempt))] });
    } catch {
      // The rewriting does not suit every formula, so the text as written is tried too.
    }
  }
  return undefined;
}

/** An equation on a line of its own, centred and at full size. */
export function displayedEquationOf(tex: string): ParagraphChild | undefined {
  const equation = equationOf(tex);
  // docx has no class for this element, and so does not list it among a paragraph's children.
  return (
    equation && (new BuilderElement({ name: "m:oMathPara", children: [equation] }) as XmlComponent as ParagraphChild)
  );
}

import { hex as symbolOf } from "dingbat-to-unicode";
import { singleLine } from "../../base/text";
import { equationText } from "./word-equation";
import { child, valueAt, type XmlElement } from "./xml";

/** What a paragraph refers to outside itself. */
export interface RunContext {
  /** The address that a relationship names. */
  addressOf(id: string | undefined): string | undefined;
  /** The mark for a footnote, an endnote or a comment. */
  noteMark(kind: string, id: string | undefined): string;
  textBox(content: XmlElement): string;
}

const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** In half-points. Text that was converted from a PDF is often moved by less, and is no superscript. */
const RAISED = 6;
/** Properties, text that a tracked change removes, a second copy for older programs, and phonetic guides. */
const SKIPPED = new Set(["pPr", "rPr", "sdtPr", "del", "moveFrom", "Fallback", "rt"]);

/** A paragraph's text with its links and note marks. Tracked changes read as accepted. */
export function paragraphText(paragraph: XmlElement, context: RunContext): string {
  let text = "";
  /** A field is spread over sibling runs: a start, its instruction, the text that it shows, and an end. */
  const fields: { start: number; instruction: string }[] = [];
  const rewriteFrom = (start: number, rewrite: (shown: string) => string) => {
    const shown = text.slice(start);
    if (shown.trim()) text = text.slice(0, start) + rewrite(shown);
  };
  const linkFrom = (start: number, url: string | undefined) =>
    url && rewriteFrom(start, (shown) => (shown === url ? url : `[${shown}](${url})`));

  const visit = (element: XmlElement): void => {
    const { name, attributes } = element;
    if (SKIPPED.has(name) || (name === "r" && isOn(child(element, "rPr", "vanish")))) return;
    const own = ownText(element, context);
    if (own !== undefined) {
      text += own;
      return;
    }
    const start = text.length;
    for (const inner of element.children) visit(inner);
    const field = fields.at(-1);
    if (name === "r") {
      if (["strike", "dstrike"].some((line) => isOn(child(element, "rPr", line))))
        rewriteFrom(start, (shown) => `~~${shown}~~`);
      // Otherwise 10⁶ would read as 106.
      if (isRaised(element)) rewriteFrom(start, (shown) => shown.replace(/^[-−]?\d/, "^$&"));
    } else if (name === "hyperlink") {
      const url = context.addressOf(attributes.id);
      linkFrom(start, url && attributes.anchor ? `${url}#${attributes.anchor}` : url);
    } else if (name === "fldSimple") linkFrom(start, addressInField(attributes.instr));
    else if (name === "instrText" && field) field.instruction += element.text;
    else if (attributes.fldCharType === "begin") fields.push({ start: text.length, instruction: "" });
    else if (attributes.fldCharType === "end" && field)
      linkFrom(field.start, addressInField(fields.pop()?.instruction));
  };
  visit(paragraph);
  return text.replaceAll("~~~~", "").trim();
}

/** The text of an element whose children need no visit. */
function ownText(element: XmlElement, context: RunContext): string | undefined {
  const { name, attributes } = element;
  switch (name) {
    case "t":
      return element.text;
    case "sym":
      // Word moves a symbol font's characters to the private range that starts at F000.
      return symbolOf(attributes.font ?? "", attributes.char?.replace(/^f0(?=..)/i, "") ?? "")?.string ?? "\ufffd";
    case "checkBox":
      return isOn(child(element, "checked") ?? child(element, "default")) ? "☒" : "☐";
    case "oMath":
      return `$$${equationText(element)}$$`;
    case "footnoteReference":
    case "endnoteReference":
    case "commentReference":
      return context.noteMark(name.replace("Reference", ""), attributes.id);
    case "txbxContent":
      return `\n${context.textBox(element)}\n`;
    case "inline":
    case "anchor": {
      const kind = /(picture|chart|diagram)$/.exec(child(element, "graphic", "graphicData")?.attributes.uri ?? "")?.[1];
      const description = singleLine(child(element, "docPr")?.attributes.descr ?? "");
      return kind && `[A ${kind}, not read${description && `: ${description}`}]`;
    }
    default:
      return CHARACTERS.get(name);
  }
}

/** LibreOffice can write a superscript as small text that is moved up. */
function isRaised(run: XmlElement): boolean {
  return valueAt(run, "rPr", "vertAlign") === "superscript" || Number(valueAt(run, "rPr", "position")) >= RAISED;
}

function isOn(property: XmlElement | undefined): boolean {
  return property !== undefined && !/^(?:0|false|off)$/.test(property.attributes.val ?? "");
}

function addressInField(instruction = ""): string | undefined {
  return /^\s*HYPERLINK\s+"([^"]+)"/.exec(instruction)?.[1];
}

import { decodeXML } from "entities/decode";
import { Parser } from "saxen";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";

/** Names have no namespace prefix, since each program that writes these files chooses its own. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  /** The text directly inside it. */
  text: string;
}

/** Functions that take each element of a name as it closes. The tree does not keep those, so a long sheet needs little memory. */
export type Consumers = ReadonlyMap<string, (element: XmlElement) => void>;

/** Enough for thousands of pages. More would exhaust the heap before the limit on text is reached. */
const MAX_ELEMENTS = 2_000_000;
const MAX_DEPTH = 200;

export const UNPACKS_TOO_LARGE = msg("It unpacks to more than Planvas can read. Attach a part of it.");

/** Returns the root element. */
export function parseXml(xml: string, consumers?: Consumers): XmlElement | undefined {
  const document: XmlElement = { name: "", attributes: {}, children: [], text: "" };
  const open: { element: XmlElement; keptBefore: number }[] = [];
  const current = () => open.at(-1)?.element ?? document;
  let kept = 0;
  new Parser()
    .on("openTag", (name, rawAttributes) => {
      const attributes: Record<string, string> = {};
      for (const [key, value] of Object.entries(rawAttributes())) attributes[localName(key)] = decodeXML(value);
      open.push({ element: { name: localName(name), attributes, children: [], text: "" }, keptBefore: kept++ });
      if (kept > MAX_ELEMENTS || open.length > MAX_DEPTH) throw new Refusal(UNPACKS_TOO_LARGE);
    })
    .on("closeTag", () => {
      const closed = open.pop();
      if (!closed) return;
      const consume = consumers?.get(closed.element.name);
      if (!consume) return void current().children.push(closed.element);
      consume(closed.element);
      kept = closed.keptBefore;
    })
    .on("text", (text) => {
      // saxen's own decoder corrupts characters beyond U+FFFF, such as emoji.
      current().text += decodeXML(text);
    })
    .on("cdata", (text) => {
      current().text += text;
    })
    .parse(xml);
  return document.children[0];
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** The first element at a path of names. */
export function child(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((element, name) => element?.children.find((other) => other.name === name), parent);
}

export function childrenNamed(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((element) => element.name === name) ?? [];
}

/** The `val` attribute at a path, which is where Word keeps most properties. */
export function valueAt(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

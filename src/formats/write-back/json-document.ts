import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { checkEscapeLimit } from "../../plan/json-limits";
import { isRecord } from "../../plan/schema";

/** A member of an object or a list, with the white space and comments on either side of it. */
interface Member {
  before: string;
  text: string;
  after: string;
}

/**
 * A JSON file whose `value` can be mutated and printed again. Unchanged parts keep their exact text: indentation,
 * comments, escapes, and numbers too large for JavaScript. The parser's own `modify` would read the whole file again
 * for each edit, and reformat the lines around it.
 */
export class JsonDocument {
  readonly value: unknown;
  private readonly root: Node;
  private readonly origins = new Map<unknown, Node>();
  private readonly newline: string;
  /** One level of indentation. Empty if the file is all on one line. */
  private readonly step: string;

  constructor(private readonly text: string) {
    checkEscapeLimit(text);
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    if (!root || errors.length > 0)
      throw new Refusal(msg("It holds more than one piece of JSON, such as a code fence."));
    this.root = root;
    this.value = this.valueOf(root);
    this.newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.step = /\n([ \t]+)["{[]/.exec(text)?.[1] ?? "";
  }

  print(): string {
    const { offset, length } = this.root;
    return this.text.slice(0, offset) + this.printed(this.value, this.root, "") + this.text.slice(offset + length);
  }

  private valueOf(node: Node): unknown {
    if (!node.children) return node.value;
    const value =
      node.type === "array"
        ? node.children.map((child) => this.valueOf(child))
        : Object.fromEntries(node.children.map(partsOf).map(([key, child]) => [key.value, this.valueOf(child)]));
    this.origins.set(value, node);
    return value;
  }

  /** `was` is the node that the value replaces. If `indent` is undefined, the value is printed on one line. */
  private printed(value: unknown, was: Node | undefined, indent: string | undefined): string {
    if (typeof value !== "object" || value === null) {
      return was && !was.children && was.value === value ? this.sourceOf(was) : JSON.stringify(value);
    }
    const node =
      this.origins.get(value) ?? (was?.type === (Array.isArray(value) ? "array" : "object") ? was : undefined);
    if (node?.children?.length) return this.reprinted(value, node, node.children);
    if (node && Object.keys(value).length === 0) return this.sourceOf(node);
    if (!this.step) return JSON.stringify(value);
    if (indent === undefined) return JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
    return JSON.stringify(value, null, this.step).replaceAll("\n", this.newline + indent);
  }

  private reprinted(value: object, node: Node, children: readonly Node[]): string {
    const { gaps, end } = this.gapsOf(node, children);
    const space = (gap = "") => /(?:\r?\n)?[ \t]*$/.exec(gap)?.[0] ?? "";
    const first = space(gaps[0]?.before);
    const later = children.length > 1 || first ? space(gaps.at(-1)?.before) : this.step && " ";
    const indent = later.includes("\n") ? later.replace(/\r?\n/, "") : undefined;
    const written = isRecord(value)
      ? this.properties(value, children, indent)
      : this.elements(value as unknown[], children, indent);

    const members = written.map(({ text, from }, at): Member => {
      const { before = "", after = "" } = (from !== undefined && gaps[from]) || {};
      const stays = from !== undefined && ((from === 0) === (at === 0) || before.trim() !== "");
      return { before: stays ? before : at === 0 ? first : later, text, after };
    });
    const [open, close] = node.type === "array" ? "[]" : "{}";
    if (members.length === 0) return `${open}${close}`;
    return `${open}${members.map(({ before, text, after }) => before + text + after).join(",")}${end}${close}`;
  }

  private properties(value: Record<string, unknown>, children: readonly Node[], indent: string | undefined) {
    const parts = children.map(partsOf);
    const lastOf = new Map(parts.map(([key], at) => [key.value, at]));
    const remaining = parts.flatMap(([key, child], from) => {
      if (value[key.value] === undefined) return [];
      // If a key is repeated, only the last one counts.
      const text =
        lastOf.get(key.value) === from ? this.printed(value[key.value], child, indent) : this.sourceOf(child);
      return { from, text: this.text.slice(key.offset, child.offset) + text };
    });
    const added = Object.entries(value)
      .filter(([key, child]) => !lastOf.has(key) && child !== undefined)
      .map(([key, child]) => ({
        from: undefined,
        text: `${JSON.stringify(key)}:${this.step && " "}${this.printed(child, undefined, indent)}`,
      }));
    return [...remaining, ...added];
  }

  private elements(value: readonly unknown[], children: readonly Node[], indent: string | undefined) {
    const places = new Map(children.map((child, at) => [child, at]));
    return value.map((element, at) => {
      const origin = this.origins.get(element);
      const same = !children[at]?.children && children[at]?.value === element;
      const from = origin ? places.get(origin) : same ? at : undefined;
      // An element moved from another array has that array's indentation, so clone it to print it afresh.
      const moved = origin && from === undefined;
      const text = this.printed(moved ? structuredClone(element) : element, children[from ?? -1], indent);
      return { from, text };
    });
  }

  /** The white space and comments between the members, split at the commas. `end` is what follows the last member. */
  private gapsOf(node: Node, children: readonly Node[]) {
    const gaps = children.map(() => ({ before: "", after: "" }));
    let position = node.offset + 1;
    for (const [at, child] of children.entries()) {
      const gap = this.text.slice(position, child.offset);
      const comma = at === 0 ? -1 : commaIn(gap);
      const [earlier, own] = [gaps[at - 1], gaps[at]];
      if (earlier) earlier.after = gap.slice(0, comma);
      if (own) own.before = gap.slice(comma + 1);
      position = child.offset + child.length;
    }
    return { gaps, end: this.text.slice(position, node.offset + node.length - 1) };
  }

  private sourceOf({ offset, length }: Node): string {
    return this.text.slice(offset, offset + length);
  }
}

function partsOf(property: Node): [key: Node, value: Node] {
  return property.children as [Node, Node];
}

/** Uses the scanner, since a comment may contain a comma too. */
function commaIn(gap: string): number {
  const scanner = createScanner(gap, true);
  scanner.scan();
  return scanner.getTokenOffset();
}

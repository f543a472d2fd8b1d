import type { Nodes, RootContent } from "mdast";

const PLAIN = "0123456789+-−";
const SCRIPTS = new Map([
  ["<sub></sub>", "₀₁₂₃₄₅₆₇₈₉₊₋₋"],
  ["<sup></sup>", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"],
]);

/** Models write `CO<sub>2</sub>` and `m<sup>2</sup>`. Unicode has those figures, so they need no HTML to be shown. */
export function replaceScriptTags(parent: Nodes): void {
  if (!("children" in parent)) return;
  const children: RootContent[] = [];
  for (const node of parent.children) {
    replaceScriptTags(node);
    const [opening, inside] = children.slice(-2);
    const script = opening?.type === "html" && node.type === "html" && SCRIPTS.get(opening.value + node.value);
    if (script && inside?.type === "text" && /^[\d+−-]+$/.test(inside.value)) {
      const value = Array.from(inside.value, (sign) => script[PLAIN.indexOf(sign)]).join("");
      const position = opening.position && node.position && { start: opening.position.start, end: node.position.end };
      children.splice(-2, 2, { type: "text", value, position });
    } else children.push(node);
  }
  Object.assign(parent, { children });
}

import type { Nodes, Root } from "mdast";
import remarkParse from "remark-parse";
import { type PluggableList, unified } from "unified";
import { LIMITS } from "../plan/limits";
import { LINE_BREAKS, MARKDOWN_SYNTAX } from "./markdown-dialect";
import { remarkFormulas } from "./math-syntax";
import { replaceScriptTags } from "./script-tags";

/** What counts as markup in a model's text: that of every other Markdown, and formulas. */
export const ANSWER_SYNTAX: PluggableList = [...MARKDOWN_SYNTAX, remarkFormulas];

const markdown = unified().use(remarkParse).use(ANSWER_SYNTAX).use(LINE_BREAKS).freeze();

/** A model that is stuck repeats a character thousands of times, which would overflow the parser's stack. */
const RUNAWAY = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){64}|[*_[]{200}/m;

/**
 * A model's Markdown as a tree, with `math` and `inlineMath` nodes, and a `break` for each new line, `<br>` and `&#10;`.
 * Links and other HTML are left as they are, but for figures in `<sub>` and `<sup>`. Text that is nested too deeply to read is one code block.
 */
export function parseAnswer(source: string, beforeBreaks?: (root: Root) => void): Root {
  const root = parseAsWritten(source);
  if (!root) return { type: "root", children: [{ type: "code", value: source }] };
  replaceScriptTags(root);
  beforeBreaks?.(root);
  markdown.runSync(root);
  return root;
}

/** The tree before line breaks are added, in which text still has its position. Undefined if it is nested too deeply. */
export function parseAsWritten(source: string): Root | undefined {
  const root = RUNAWAY.test(source) ? undefined : markdown.parse(source);
  return root && !isDeeper(root, LIMITS.nesting) ? root : undefined;
}

function isDeeper(node: Nodes, levels: number): boolean {
  return levels < 0 || ("children" in node && node.children.some((child) => isDeeper(child, levels - 1)));
}

/** The node and its descendants, parents before children. */
export function descendantsOf(root: Nodes): Nodes[] {
  const all = [root];
  for (const node of all) for (const child of "children" in node ? node.children : []) all.push(child);
  return all;
}

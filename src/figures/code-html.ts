import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { codeTokens } from "./code-tokens";

/** More spans than this take a page over 200 ms to lay out. */
const MAX_TOKENS = 5000;

/** Code as coloured spans, for both themes. Undefined for a language that has no grammar here, and for too much. */
export async function codeHtml(code: string, name: string): Promise<string | undefined> {
  const lines = await codeTokens(code, name);
  if (!lines || lines.flat().length > MAX_TOKENS) return undefined;
  const spans = lines.map((tokens) => tokens.map(({ text, color }) => h("span", { style: `color:${color}` }, text)));
  return spans.map((line) => toHtml(line)).join("\n");
}

import { createScanner, findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { decodeText } from "../base/decode-text";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { checkEscapeLimit, checkJsonLimits } from "../plan/json-limits";
import { checkByteLimit, checkLineLimit, LIMITS } from "../plan/limits";
import { cleanText } from "./clean-text";
import type { Source } from "./format";
import type { ImportOptions } from "./import-report";
import { readJsonText, unfenced } from "./json-text";

/** An object on its own line, followed by another object or a merge conflict marker. */
const JSON_LINES = /^\s*(?:(?:```|\/\/)[^\n]*\n\s*){0,8}\{[^\n]*\}[ \t]*\n\s*(?:\{|<{7})/;
/** A line to skip in JSON Lines: blank, a comment or a code fence. */
const NO_VALUE = /^\s*(?:$|\/\/|```)/;

export function textOf(bytes: Uint8Array): string {
  checkByteLimit(bytes.length);
  const text = decodeText(bytes);
  if (text.trim() === "") throw new Refusal(msg("It is empty."));
  checkLineLimit(text);
  return cleanText(text);
}

/** Decodes a file, and parses it if it starts like JSON, so that broken JSON is reported as a JSON error. */
export function sourceOf(bytes: Uint8Array, { from, part }: ImportOptions): Source {
  const text = textOf(bytes);
  if (from !== "json" && JSON_LINES.test(text)) {
    checkJsonLimits(text);
    const json = filledLines(text).map(([line, number]) => readJsonText(line, LIMITS, number));
    return { text, part, json };
  }
  return { text, part, json: from === "json" || startsAsJson(text) ? readJsonText(text) : undefined };
}

/** The line on which a value of `source.json` starts. Parses the file again, so use it only for errors. */
export function lineOfValue({ text }: Source, path: JSONPath): number {
  if (JSON_LINES.test(text)) return filledLines(text)[Number(path[0])]?.[1] ?? 1;
  const json = unfenced(text);
  checkEscapeLimit(json);
  const tree = parseTree(json, undefined, { allowTrailingComma: true });
  return lineAt(json, (tree && findNodeAtLocation(tree, path))?.offset ?? 0);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function filledLines(text: string): [line: string, number: number][] {
  const lines: [string, number][] = [];
  for (const [index, line] of text.split("\n").entries()) if (!NO_VALUE.test(line)) lines.push([line, index + 1]);
  return lines;
}

/** Markdown may start with a bracket too, as in "[ ] Pack", "[[Notes]]" and "{{title}}". */
function startsAsJson(typed: string): boolean {
  // Truncated, or a first string that is all escapes would make the scanner exhaust the heap.
  const text = unfenced(typed).trimStart().slice(0, LIMITS.escapes);
  const scanner = createScanner(text, true);
  const next = () => {
    scanner.scan();
    return text.charAt(scanner.getTokenOffset());
  };
  const start = next() + next() + next();
  return /^(?:\{(?![{%])|\[[{"]|\[\[[[{]|\[\]$)/.test(start);
}

import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { LIMITS, nestingTooDeep } from "./limits";

export interface JsonLimits {
  nesting: number;
  values: number;
}

/** Limits for JSON that has a plan nested inside it, such as a message or a backup. */
export const ENVELOPE_JSON_LIMITS: JsonLimits = { nesting: LIMITS.nesting + 10, values: LIMITS.values };

/** Rejects JSON that would overflow the stack or the heap, before it is parsed. Does not check the syntax. */
export function checkJsonLimits(text: string, limits: JsonLimits = LIMITS): void {
  const marks = /["[\]{},]|\/[/*]/g;
  let depth = 0;
  let values = 0;
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const [mark] = found;
    if (mark === '"') marks.lastIndex = endOfString(text, marks.lastIndex);
    else if (mark.length === 2)
      marks.lastIndex = endOfComment(text, marks.lastIndex, mark === "//" ? /[\n\r]/g : /\*\//g);
    else if (mark === "]" || mark === "}") depth = Math.max(0, depth - 1);
    else if (mark !== "," && ++depth > limits.nesting) {
      throw nestingTooDeep(limits.nesting);
    } else if (++values > limits.values) {
      throw new Refusal(
        msg("It holds more than {count, number} values, the limit for JSON.", { count: limits.values }),
      );
    }
  }
}

/** Call this before running `jsonc-parser` on a whole file. `JSON.parse` needs no such limit. */
export function checkEscapeLimit(text: string): void {
  let escapes = 0;
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 2)) {
    if (++escapes > LIMITS.escapes) {
      throw new Refusal(
        msg(
          "It holds more than {count, number} escapes, the limit for JSON that has comments or mistakes, or is saved in place.",
          { count: LIMITS.escapes },
        ),
      );
    }
  }
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

function endOfComment(text: string, start: number, end: RegExp): number {
  end.lastIndex = start;
  return end.test(text) ? end.lastIndex : text.length;
}

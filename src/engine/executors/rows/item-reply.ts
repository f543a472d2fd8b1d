import { atMost, msg } from "../../../base/messages";
import { excerpt, quote } from "../../../base/text";
import { cellText } from "../../../formats/rows/rows";
import type { Parsed } from "../../../llm/ask-for-json";
import { extractJson } from "../../../llm/json-in-text";
import { isRecord, normalizeKey } from "../../../plan/schema";
import type { Draft } from "../../journal/events";
import { CUT_OFF_REPLY } from "../../journal/rejected-replies";

/** A small model writes until it is cut off, unless its schema sets a limit. Hosted providers reject that limit. */
const SMALL_MODEL_CELL_LENGTH = 600;

export function itemFormat(columns: readonly string[], small = false) {
  const cell = { type: "string", ...(small && { maxLength: SMALL_MODEL_CELL_LENGTH }) };
  const properties = Object.fromEntries(columns.map((column) => [column, cell]));
  return { name: "item", schema: { type: "object", properties, required: columns, additionalProperties: false } };
}

/** The objects in a reply, with those inside a wrapper or an array of one. */
function objectsIn(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.length === 1 ? objectsIn(value[0]) : [];
  if (!isRecord(value)) return [];
  const inner = Object.values(value);
  return [value, ...(inner.length === 1 ? objectsIn(inner[0]) : [])];
}

function valueFor(object: Record<string, unknown>, column: string): unknown {
  const key = Object.hasOwn(object, column)
    ? column
    : Object.keys(object).find((other) => normalizeKey(other) === normalizeKey(column));
  return key === undefined ? undefined : object[key];
}

/** One cell for each column. Null counts as an empty cell, which is how a model says that it does not know. */
export function readCells({ outcome, cutOff }: Draft, columns: readonly string[]): Parsed<string[]> {
  if (cutOff) return { problem: CUT_OFF_REPLY };
  const { values } = extractJson(outcome);
  const found = values.flatMap(objectsIn).map((object) => columns.map((column) => valueFor(object, column)));
  const missingIn = (cells: readonly unknown[]) => columns.filter((_, index) => cells[index] === undefined);
  // The last of the most complete, since a model may correct itself.
  const best = found.sort((a, b) => missingIn(b).length - missingIn(a).length).at(-1);
  if (!best) {
    return {
      problem: outcome
        ? msg("The reply is not a JSON object: {reply}", { reply: quote(excerpt(outcome, 200)) })
        : msg("The reply was empty."),
    };
  }
  const missing = missingIn(best);
  return missing.length > 0
    ? { problem: msg("The reply lacks {columns}.", { columns: atMost(missing.map(quote), 10) }) }
    : { value: best.map((cell) => cellText(cell).toWellFormed()) };
}

import { msg } from "../../base/messages";
import { quote } from "../../base/text";
import type { Parsed } from "../../llm/ask-for-json";
import { extractJson } from "../../llm/json-in-text";
import type { Reply } from "../../llm/stream-reply";
import { isRecord } from "../../plan/schema";
import { decodeNested, field } from "./loose-fields";

export type Fields = Record<string, unknown>;

const MAX_WRAPPER_DEPTH = 4;

/** The object in a reply that has one of these fields, whatever prose, fences or wrappers surround it. */
export function recordIn(
  { text, cutOff }: Pick<Reply, "text" | "cutOff">,
  ...names: [string, ...string[]]
): Parsed<Fields> {
  const { values, unfinished } = extractJson(text);
  // A model that ended by itself may only have forgotten the last brace.
  const closed = unfinished && !cutOff ? extractJson(`${unfinished.trimEnd().replace(/```$/, "")}}`).values : [];
  // Prose may quote the format first, so the last one is the one that was meant.
  const value = [...values, ...closed].flatMap((candidate) => findRecord(candidate, names, 0)).at(-1);
  if (value) return { value };
  if (cutOff || unfinished) return { problem: msg("The reply was cut off before its end.") };
  if (values.length > 0) return { problem: msg("The reply has no {field}.", { field: quote(names[0]) }) };
  return {
    problem: text
      ? msg("The reply is not JSON: it begins {start}.", { start: quote(text) })
      : msg("The reply was empty."),
  };
}

function findRecord(given: unknown, names: readonly string[], depth: number): Fields[] {
  const value = decodeNested(given);
  if (typeof value !== "object" || value === null || depth > MAX_WRAPPER_DEPTH) return [];
  const own = isRecord(value) ? field(value, ...names) : undefined;
  if (isRecord(value) && own !== undefined && !isRecord(own)) return [value];
  return Object.values(value)
    .flatMap((inner) => findRecord(inner, names, depth + 1))
    .slice(0, 1);
}

import { repairJson } from "../../llm/json-in-text";
import { isRecord, normalizeKey } from "../../plan/schema";

// Lenient readers for values that only roughly match the requested format.

/** How models write that a field has no value. */
export const EMPTY_VALUE = /^(none|null|n\/a|nil|no|-|\[\]|无)$/i;

/** The first of these fields that has a value, ignoring case and punctuation in its name. Give `names` in lower case. */
export function field(record: Record<string, unknown>, ...names: string[]): unknown {
  const entries = Object.entries(record).filter(([, value]) => value !== null && value !== undefined);
  for (const name of names) {
    const entry = entries.find(([key]) => normalizeKey(key) === name);
    if (entry) return entry[1];
  }
  return undefined;
}

export function asText(value: unknown): string | undefined {
  if (Array.isArray(value)) return asTexts(value)?.join("; ");
  if (isRecord(value)) return asText(field(value, "id", "name", "text") ?? Object.values(value));
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export function asTexts(value: unknown): string[] | undefined {
  const list = decodeNested(value);
  const texts = (Array.isArray(list) ? list : [value]).flatMap((item) => asText(item) ?? []);
  return texts.length > 0 ? [...new Set(texts)] : undefined;
}

/** A score from 0 to 1, also when it is written as 82, "82%" or "8/10". */
export function asFraction(value: unknown): number | undefined {
  const [, digits, percent, outOf] = /^(\d*\.?\d+)\s*(?:(%)|\/\s*(\d+))?$/.exec(asText(value) ?? "") ?? [];
  const amount = Number(digits);
  // A bare 7 may be out of ten or of a hundred, and only a guess could tell.
  const fraction = amount / (outOf ? Number(outOf) : percent || amount > 10 ? 100 : 1);
  return fraction <= 1 ? fraction : undefined;
}

/** Decodes and flattens a list. Any other value becomes a list of one. */
export function asList(given: unknown): unknown[] {
  const value = decodeNested(given);
  return Array.isArray(value) ? value.flatMap(asList) : [value].filter(Boolean);
}

/** A JSON object or list, perhaps quoted again. "[Draft] Letter" and "{{city}} tour" do not match. */
const JSON_TEXT = /^(?:\{\s*(?:["'“]|\w+\s*:)|\[\s*[{"'].*\]$|\[[\d\s,]*\]$|"\s*[{[].*"$)/s;

/** Some models send JSON as a string inside JSON, even twice over. */
export function decodeNested(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const text = value
    .trim()
    .replace(/^```\w*\s*|```$/g, "")
    .trimEnd();
  const inner = JSON_TEXT.test(text) ? repairJson(text) : undefined;
  return inner === undefined || inner === value ? value : decodeNested(inner);
}

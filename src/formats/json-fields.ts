import type { JSONPath } from "jsonc-parser";
import { atMost, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import { isRecord, normalizeKey } from "../plan/schema";
import type { Source } from "./format";
import { lineOfValue } from "./source";

/** The value of a field, however its name is spelt. */
export function fieldOf(value: unknown, name: string): unknown {
  if (!isRecord(value)) return undefined;
  if (Object.hasOwn(value, name)) return value[name];
  const wanted = normalizeKey(name);
  return Object.entries(value).find(([key]) => normalizeKey(key) === wanted)?.[1];
}

/** Reads an object in another tool's JSON. Null counts as absent, and a wrong type is reported by path and line. */
export class Fields {
  private readonly record: Record<string, unknown>;
  private readonly keys: ReadonlyMap<string, string>;

  constructor(
    private readonly source: Source,
    value: unknown = source.json,
    readonly path: JSONPath = [],
  ) {
    if (source.json === undefined) throw new Refusal(msg("That format needs JSON, and this is not JSON."));
    if (!isRecord(value)) throw this.refusal(msg("must be an object"));
    this.record = value;
    this.keys = new Map(Object.keys(value).map((key) => [normalizeKey(key), key]));
  }

  /** Wraps each object of an array. */
  static list(source: Source, value: unknown, path: JSONPath): Fields[] {
    if (value === undefined || value === null) return [];
    if (Array.isArray(value)) return value.map((each, index) => new Fields(source, each, [...path, index]));
    throw refusalAt(source, path, msg("must be a list"));
  }

  get(name: string): unknown {
    const key = this.keys.get(normalizeKey(name));
    return key === undefined ? undefined : (this.record[key] ?? undefined);
  }

  /** Returns "" if the field is absent. An array of strings is joined with newlines. */
  text(name: string): string {
    return this.texts(name).join("\n");
  }

  required(name: string): string {
    const text = this.text(name);
    if (text === "") throw this.refusal(msg('has no "{field}"', { field: name }));
    return text;
  }

  /** A single string is treated as a list of one. */
  texts(name: string): string[] {
    return [this.get(name) ?? []].flat().flatMap((value) => {
      if (typeof value !== "object") return String(value).trim() || [];
      if (value === null) return [];
      throw refusalAt(this.source, this.pathTo(name), msg("must be text"));
    });
  }

  objects(name: string): Fields[] {
    return Fields.list(this.source, this.get(name), this.pathTo(name));
  }

  /** The non-empty fields that are not in `known`, as the file spells them. */
  unknownFields(known: ReadonlySet<string>): string[] {
    const hasValue = (value: unknown) =>
      typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== "";
    return [...this.keys].filter(([word, key]) => !known.has(word) && hasValue(this.record[key])).map(([, key]) => key);
  }

  refusal(cause: string): Refusal {
    return refusalAt(this.source, this.path, cause);
  }

  private pathTo(name: string): JSONPath {
    return [...this.path, this.keys.get(normalizeKey(name)) ?? name];
  }
}

/** A sentence for `leftOut` that lists the fields of these objects that were not read. */
export function otherFields(objects: readonly Fields[], read: string): string[] {
  const known = new Set(read.split(" ").map(normalizeKey));
  const others = [...new Set(objects.flatMap((fields) => fields.unknownFields(known)))].map((key) => excerpt(key, 40));
  return others.length > 0
    ? [
        msg("The {count, plural, one {field} other {fields}} {names}.", {
          count: others.length,
          names: atMost(others, 12),
        }),
      ]
    : [];
}

function refusalAt(source: Source, path: JSONPath, cause: string): Refusal {
  const place = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
  const subject = path.some((step) => typeof step === "string")
    ? excerpt(place.replace(/^\./, ""), 80)
    : msg("the entry");
  return new Refusal(
    msg("On line {line}, {field} {problem}.", { line: lineOfValue(source, path), field: subject, problem: cause }),
  );
}

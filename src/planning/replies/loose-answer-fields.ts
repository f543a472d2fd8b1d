import type { ForEach } from "../../plan/for-each";
import { omitUndefined } from "../../plan/records";
import { isRecord } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { asText, asTexts, decodeNested, EMPTY_VALUE, field } from "./loose-fields";
import type { Fields } from "./loose-reply";

/** The `section` and `forEach` that a record states. Either may be a word such as "none", which `unlessNone` clears. */
export function statedAnswerFields(record: Fields): { section?: string; forEach?: ForEach } {
  return omitUndefined({
    section: sectionOf({ section: asText(field(record, "section", "sectionheading", "sectiontitle")) }),
    forEach: forEachIn(record),
  });
}

function forEachIn(record: Fields): ForEach | undefined {
  const given = decodeNested(field(record, "foreach", "foreachrow"));
  const fields = isRecord(given) ? given : { of: given, columns: field(record, "columns") };
  const of = asText(field(fields, "of", "source", "table", "in", "over", "from"));
  const columns = decodeNested(field(fields, "columns", "newcolumns", "fields"));
  return of ? { of, columns: asTexts(typeof columns === "string" ? columns.split(",") : columns) ?? [] } : undefined;
}

/** A strict schema makes a model fill in every field, so it says "none" for one that does not apply. */
export function unlessNone<Value extends string | ForEach>(value: Value | undefined): Value | undefined {
  return value === undefined || EMPTY_VALUE.test(typeof value === "string" ? value : value.of) ? undefined : value;
}

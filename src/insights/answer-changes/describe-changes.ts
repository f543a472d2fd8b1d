import { count } from "../../base/text";
import { kindOfPair } from "./align";
import type { SectionChanges } from "./compare-answers";

const KINDS = ["changed", "added", "removed"] as const;

/** Such as "2 sections changed, 14 rows added". An answer with one section is described by its passages. */
export function describeChanges(sections: readonly SectionChanges[]): string {
  const [only] = sections;
  if (!only) return "Nothing changed";
  if (sections.length === 1 && !only.heading) return describeSection(only);
  const kinds = sections.map(({ kind }) => kind);
  return [...tally(kinds, "section"), ...tableCounts(sections)].join(", ");
}

export function describeSection(section: SectionChanges): string {
  const { kind, passages, reordered } = section;
  if (kind !== "changed") return kind;
  const order = reordered ? ["order changed"] : [];
  return [...tally(passages.map(kindOfPair), "passage"), ...tableCounts([section]), ...order].join(", ");
}

function tableCounts(sections: readonly SectionChanges[]): string[] {
  const tables = sections.flatMap((section) => section.tables);
  const rows = tables.flatMap((table) => table.rows.map(kindOfPair));
  const columns = tables.flatMap(({ addedColumns, removedColumns }) => [
    ...addedColumns.map(() => "added"),
    ...removedColumns.map(() => "removed"),
  ]);
  return [...tally(rows, "row"), ...tally(columns, "column")];
}

function tally(kinds: readonly string[], noun: string): string[] {
  return KINDS.flatMap((kind) => {
    const { length } = kinds.filter((other) => other === kind);
    return length > 0 ? `${count(length, noun)} ${kind}` : [];
  });
}

import { t } from "../../base/i18n";
import { kindOfPair } from "./align";
import type { SectionChanges } from "./compare-answers";

const KINDS = ["changed", "added", "removed"] as const;

const TALLIES = {
  section: (count, kind) =>
    t(
      "{count, plural, one {# section} other {# sections}} {kind, select, changed {changed} added {added} other {removed}}",
      { count, kind },
    ),
  passage: (count, kind) =>
    t(
      "{count, plural, one {# passage} other {# passages}} {kind, select, changed {changed} added {added} other {removed}}",
      { count, kind },
    ),
  row: (count, kind) =>
    t("{count, plural, one {# row} other {# rows}} {kind, select, changed {changed} added {added} other {removed}}", {
      count,
      kind,
    }),
  column: (count, kind) =>
    t(
      "{count, plural, one {# column} other {# columns}} {kind, select, changed {changed} added {added} other {removed}}",
      { count, kind },
    ),
} satisfies Record<string, (count: number, kind: (typeof KINDS)[number]) => string>;

function inOneLine([first = "", ...rest]: readonly string[]): string {
  return rest.reduce((line, next) => t("{line}, {next}", { line, next }), first);
}

/** Such as "2 sections changed, 14 rows added". An answer with one section is described by its passages. */
export function describeChanges(sections: readonly SectionChanges[]): string {
  const [only] = sections;
  if (!only) return t("Nothing changed");
  if (sections.length === 1 && !only.heading) return describeSection(only);
  const kinds = sections.map(({ kind }) => kind);
  return inOneLine([...tally(kinds, "section"), ...tableCounts(sections)]);
}

export function describeSection(section: SectionChanges): string {
  const { kind, passages, reordered } = section;
  if (kind !== "changed") return kind === "added" ? t("added") : t("removed");
  const order = reordered ? [t("order changed")] : [];
  return inOneLine([...tally(passages.map(kindOfPair), "passage"), ...tableCounts([section]), ...order]);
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

function tally(kinds: readonly string[], noun: keyof typeof TALLIES): string[] {
  return KINDS.flatMap((kind) => {
    const { length } = kinds.filter((other) => other === kind);
    return length > 0 ? TALLIES[noun](length, kind) : [];
  });
}

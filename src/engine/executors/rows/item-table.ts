import { groupBy } from "../../../base/group-by";
import { atMost, joinMessages, msg } from "../../../base/messages";
import { quote } from "../../../base/text";
import { uniqueNamer } from "../../../base/unique-namer";
import { markdownTable } from "../../../formats/rows/markdown-cells";
import { canonicalUrl, distinctSources, linksIn } from "../../../plan/sources";
import type { Draft } from "../../journal/events";
import type { ItemRecord, Items } from "../../journal/items/items";
import { type ItemList, storedItemLabel } from "../../status/item-list";

export function tableHeaderOf({ sourceColumns, addedColumns }: ItemList): string[] {
  return [...sourceColumns, ...addedColumns.map(uniqueNamer(new Set(sourceColumns)))];
}

/** A subtask's outcome once all its items have ended. Code builds it, so no row is lost or retyped. */
export function draftOf(list: ItemList, items: Items): Draft {
  const records = list.items.map(({ key }) => items.records.get(key) ?? {});
  const blank = list.addedColumns.map(() => "");
  const rows = list.items.map(({ cells }, index) => [...cells, ...(records[index]?.cells ?? blank)]);
  const sources = distinctSources(records.flatMap(citedSources));
  const caveats = caveatsOf(list, records);
  return {
    outcome: markdownTable([tableHeaderOf(list), ...rows]),
    cutOff: false,
    ...(sources.length > 0 && { sources }),
    ...(caveats.length > 0 && { caveats }),
  };
}

/** The sources that an item's cells link to. The others stay with the item, or the table would list thousands. */
function citedSources({ cells = [], sources = [] }: ItemRecord) {
  const cited = sources.length > 0 ? linksIn(cells.join(" ")).map(canonicalUrl) : [];
  return sources.filter(({ url }) => url && cited.includes(canonicalUrl(url)));
}

function caveatsOf({ noun, addedColumns, leftOut }: ItemList, records: readonly ItemRecord[]): string[] {
  const share = ({ length }: readonly unknown[]) => ({ count: length, total: records.length, noun });
  const failed = records.filter(({ cells }) => !cells);
  const empty = addedColumns.flatMap((column, index) => {
    const lacking = records.filter(({ cells }) => cells?.[index] === "");
    return lacking.length > 0
      ? msg(
          "{column} is empty in {count, number} of {noun, select, row {{total, plural, one {# row} other {# rows}}} other {{total, plural, one {# item} other {# items}}}}.",
          { column: quote(column), ...share(lacking) },
        )
      : [];
  });
  const recorded = groupBy(
    records.flatMap(({ caveats = [] }) => caveats),
    (text) => text,
  );
  const inSome = (text: string, some: readonly unknown[]) =>
    msg("In {count, number} of {total, number} {noun, select, row {rows} other {items}}: {text}", {
      text,
      ...share(some),
    });
  return [
    ...(failed.length > 0
      ? [
          msg(
            "{count, number} of {noun, select, row {{total, plural, one {# row} other {# rows}}} other {{total, plural, one {# item} other {# items}}}} failed, so their new cells are empty.",
            share(failed),
          ),
        ]
      : []),
    ...empty,
    ...(leftOut ? [leftOutText(leftOut)] : []),
    ...Array.from(recorded, ([text, all]) => (all.length < records.length ? inSome(text, all) : text)).slice(
      0,
      MAX_CAVEATS,
    ),
  ];
}

const MAX_CAVEATS = 20;

function leftOutText(amount: number): string {
  return msg(
    "{amount, plural, one {The source also has # row or item in another table or list, which was not used.} other {The source also has # rows or items in other tables or lists, which were not used.}}",
    { amount },
  );
}

/** Why the subtask has failed, if any of its items has. */
export function failureOf(list: ItemList, { records }: Items): string | undefined {
  const failed = list.items.filter(({ key }) => !records.get(key)?.cells);
  const [first] = failed;
  if (!first) return undefined;
  const labels = atMost(failed.map((item) => storedItemLabel(list, item)));
  return joinMessages([
    msg(
      "{count, number} of {noun, select, row {{total, plural, one {# row} other {# rows}}} other {{total, plural, one {# item} other {# items}}}} failed: {labels}.",
      { count: failed.length, total: list.items.length, noun: list.noun, labels },
    ),
    records.get(first.key)?.reason,
  ]);
}

import { groupBy } from "../../../base/group-by";
import { count, listOf, quote } from "../../../base/text";
import { uniqueNamer } from "../../../base/unique-namer";
import { markdownTable } from "../../../formats/rows/markdown-cells";
import { canonicalUrl, distinctSources, linksIn } from "../../../plan/sources";
import type { Draft } from "../../journal/events";
import type { ItemRecord, Items } from "../../journal/items/items";
import { type ItemList, itemLabel } from "../../status/item-list";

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
  const share = ({ length }: readonly unknown[]) => `${length.toLocaleString("en")} of ${count(records.length, noun)}`;
  const failed = records.filter(({ cells }) => !cells);
  const empty = addedColumns.flatMap((column, index) => {
    const lacking = records.filter(({ cells }) => cells?.[index] === "");
    return lacking.length > 0 ? `${quote(column)} is empty in ${share(lacking)}.` : [];
  });
  const recorded = groupBy(
    records.flatMap(({ caveats = [] }) => caveats),
    (text) => text,
  );
  return [
    ...(failed.length > 0 ? [`${share(failed)} failed, so their new cells are empty.`] : []),
    ...empty,
    ...(leftOut ? [leftOutText(leftOut)] : []),
    ...Array.from(recorded, ([text, all]) => (all.length < records.length ? `In ${share(all)}: ${text}` : text)).slice(
      0,
      MAX_CAVEATS,
    ),
  ];
}

const MAX_CAVEATS = 20;

function leftOutText(amount: number): string {
  return amount === 1
    ? "The source also has 1 row or item in another table or list, which was not used."
    : `The source also has ${amount.toLocaleString("en")} rows or items in other tables or lists, which were not used.`;
}

/** Why the subtask has failed, if any of its items has. */
export function failureOf(list: ItemList, { records }: Items): string | undefined {
  const failed = list.items.filter(({ key }) => !records.get(key)?.cells);
  const [first] = failed;
  if (!first) return undefined;
  const labels = listOf(failed.map((item) => itemLabel(list, item)));
  const cause = records.get(first.key)?.reason ?? "";
  return `${failed.length.toLocaleString("en")} of ${count(list.items.length, list.noun)} failed: ${labels}. ${cause}`;
}

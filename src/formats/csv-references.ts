import { groupBy } from "../base/group-by";
import { atMost, msg } from "../base/messages";
import { quote } from "../base/text";
import { nameKey } from "./clean-text";
import type { Item } from "./format";

/** Notion appends a related page's URL to its name. */
const NOTION_LINK = / \((?:https?:\/\/[^\s()]{1,2000}|[^\s()]{1,2000}\.(?:md|csv|html))\)/g;
/** MS Project and Smartsheet: a row, then the kind of link and a lag, as in "3SS+2 days". */
const SCHEDULED = /^(\d+) ?(?:FS|SS|FF|SF)? ?(?:[+-] ?[\d.]+ ?[\p{L}%?]*)?$/iu;
const RANGE = /^(\d{1,6}) ?[-–] ?(\d{1,6})$/;
/** A list as Python or JSON writes it. */
const BRACKETED = /^\[([^[\]]*)\]$/;
const NOTHING = /^(?:[-–—]+|none|n\/?a|null|nil|0|无)$/i;
const MAX_COMMAS_IN_NAME = 8;

/** Resolves the references in a cell to rows: by id, by name, or by row number if the table has no ids. */
export class References {
  private readonly byId = new Map<string, Item>();
  private readonly byName: Map<string, Item[]>;
  private readonly ambiguous: string[] = [];
  private scheduled = false;

  /** `ids` has a list for each id column, most specific first, with a cell for each item. */
  constructor(items: readonly Item[], ids: readonly (readonly string[])[]) {
    for (const keyOf of [(id: string) => id, normalizeId]) {
      for (const column of ids) {
        for (const [at, item] of items.entries()) {
          const id = keyOf(column[at] ?? "");
          if (id && !this.byId.has(id)) this.byId.set(id, item);
        }
      }
    }
    this.byName = groupBy(items, ({ name }) => nameKey(name));
  }

  /** Resolves each entry of a list. An entry that matches no row is returned as text. */
  listIn(cell: string, line: number): (Item | string)[] {
    const listed = this.byName.has(nameKey(cell)) ? undefined : BRACKETED.exec(cell)?.[1];
    const pieces = (listed?.replace(/(^|,) ?["']|["'](?=,|$)/g, "$1") ?? withoutLinks(cell)).split(/([,;\n，、；|])/);
    const found: (Item | string)[] = [];
    for (let start = 0; start < pieces.length; ) {
      // A name may contain commas, so take the longest run of pieces that matches a name.
      const joined = (end: number) =>
        pieces
          .slice(start, end + 1)
          .join("")
          .trim();
      let end = this.byId.has(joined(start)) ? start : Math.min(pieces.length - 1, start + 2 * MAX_COMMAS_IN_NAME);
      while (end > start && !this.byName.has(nameKey(joined(end)))) end -= 2;
      for (const entry of this.entry(joined(end), line)) found.push(entry);
      start = end + 2;
    }
    return found;
  }

  /** A parent comes before its children, so of several rows with the same name, take the nearest above. */
  parentIn(cell: string, line: number): Item | undefined {
    const text = withoutLinks(cell);
    const sameName = this.byName.get(nameKey(text)) ?? [];
    const above = sameName.findLast(({ lines }) => lines && lines[0] < line);
    return this.withId(text) ?? above ?? sameName.find(({ lines }) => lines?.[0] !== line);
  }

  get leftOut(): string[] {
    return [
      ...(this.ambiguous.length > 0
        ? [
            msg("Dependencies on a name that several rows have: {names}. Give the rows ids.", {
              names: atMost(this.ambiguous),
            }),
          ]
        : []),
      ...(this.scheduled
        ? [msg("Lags and the kinds of link (SS, FF, SF): each predecessor must simply finish first.")]
        : []),
    ];
  }

  private withId(text: string): Item | undefined {
    return this.byId.get(text) ?? this.byId.get(normalizeId(text));
  }

  private entry(text: string, line: number): (Item | string)[] {
    const sameName = this.byName.get(nameKey(text)) ?? [];
    const item = this.withId(text) ?? (sameName.length === 1 ? sameName[0] : undefined);
    if (item) return [item];
    if (sameName.length > 1) this.ambiguous.push(msg("{text} on line {line}", { text: quote(text), line }));
    if (sameName.length > 1 || text === "" || NOTHING.test(text)) return [];
    const [first, last] = (RANGE.exec(text) ?? []).slice(1).map(Number);
    if (first !== undefined && last !== undefined && first < last && last - first < this.byId.size) {
      return Array.from({ length: last - first + 1 }, (_, step) => `${first + step}`).map(
        (id) => this.withId(id) ?? id,
      );
    }
    const row = this.withId(SCHEDULED.exec(text)?.[1] ?? "");
    if (row) {
      this.scheduled ||= /SS|FF|SF|[+-]/i.test(text);
      return [row];
    }
    const words = text.split(/\s+/).filter((word) => !/^(?:and|&|\+)$/i.test(word));
    const items = words.flatMap((word) => this.withId(word) ?? []);
    return items.length > 0 && items.length === words.length ? items : [text];
  }
}

/** pandas writes 3 as "3.0" in a column that has a blank. */
function normalizeId(id: string): string {
  return nameKey(id)
    .replace(/^#/, "")
    .replace(/^(\d+)\.0$/, "$1");
}

export function withoutLinks(cell: string): string {
  return cell.replace(NOTION_LINK, "");
}

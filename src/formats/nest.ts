import { atMost, msg } from "../base/messages";
import { quote } from "../base/text";
import type { Item } from "./format";

/**
 * Builds the tree of a flat list whose items name their parents. Leaves stay as near to the list's order as their
 * groups allow. A link that would make an item its own ancestor is left out.
 */
export function nest(list: readonly Item[], given: ReadonlyMap<Item, Item>): { items: Item[]; leftOut: string[] } {
  const parents = new Map(given);
  const looped: string[] = [];
  const reachedFrom = new Map<Item, Item>();
  for (const start of list) {
    if (reachedFrom.has(start)) continue;
    let item: Item | undefined = start;
    for (; item && !reachedFrom.has(item); item = parents.get(item)) reachedFrom.set(item, start);
    if (!item || reachedFrom.get(item) !== start) continue;
    parents.delete(item);
    looped.push(quote(item.name));
  }

  const items: Item[] = [];
  const children = new Map([...parents.values()].map((parent) => [parent, [] as Item[]]));
  for (const [parent, own] of children) parent.children = own;
  const placed = new Set<Item>();
  for (const leaf of list.filter((item) => !children.has(item))) {
    for (let item: Item | undefined = leaf; item && !placed.has(item); item = parents.get(item)) {
      const parent = parents.get(item);
      ((parent && children.get(parent)) ?? items).push(item);
      placed.add(item);
    }
  }
  return {
    items,
    leftOut:
      looped.length > 0
        ? [msg("The parent of {names}, since the parents form a loop.", { names: atMost(looped) })]
        : [],
  };
}

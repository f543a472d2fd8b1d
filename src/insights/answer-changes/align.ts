import { groupBy } from "../../base/group-by";

/** An item in two versions. One that was added has no `before`, and one that was removed has no `after`. */
export interface Pair<Item> {
  before?: Item;
  after?: Item;
}

interface Matching<Item> {
  /** Tried in order, from strict to loose. Two items with the same key are one item. An empty key matches nothing. */
  keys: readonly ((item: Item) => string)[];
  /** Also pair the unmatched items that stand in the same place. */
  byPlace: boolean;
}

/**
 * Pairs the items of two versions, in the order of the second. `moved` marks a pair that now follows one that it used to
 * precede. This takes linear time, where an edit script takes quadratic time for a table in which every row changed.
 */
export function align<Item>(
  before: readonly Item[],
  after: readonly Item[],
  { keys, byPlace }: Matching<Item>,
): (Pair<Item> & { moved?: boolean })[] {
  const unmatched = new Map(before.entries());
  const origins = new Map<number, number>();
  for (const keyOf of keys) {
    const candidates = groupBy([...unmatched].reverse(), ([, item]) => keyOf(item));
    candidates.delete("");
    for (const [index, item] of after.entries()) {
      const [origin] = (origins.has(index) ? undefined : candidates.get(keyOf(item))?.pop()) ?? [];
      if (origin === undefined) continue;
      origins.set(index, origin);
      unmatched.delete(origin);
    }
  }

  const pairs: (Pair<Item> & { moved?: boolean })[] = [];
  let next = 0;
  const takeUnmatched = () => {
    const item = unmatched.get(next);
    unmatched.delete(next++);
    return item;
  };
  const listRemoved = () => {
    while (unmatched.has(next)) pairs.push({ before: takeUnmatched() });
  };
  let lastOrigin = -1;
  for (const [index, item] of after.entries()) {
    const origin = origins.get(index);
    if (origin === undefined) {
      pairs.push(byPlace && unmatched.has(next) ? { before: takeUnmatched(), after: item } : { after: item });
      continue;
    }
    listRemoved();
    pairs.push({ before: before[origin], after: item, moved: origin < lastOrigin });
    lastOrigin = origin;
    next = origin + 1;
  }
  listRemoved();
  return pairs;
}

export function kindOfPair({ before, after }: Pair<unknown>): "added" | "removed" | "changed" {
  return before === undefined ? "added" : after === undefined ? "removed" : "changed";
}

/** A copy with only `before` and `after`, and only those that are set. */
export function barePair<Item>({ before, after }: Pair<Item>): Pair<Item> {
  return { ...(before !== undefined && { before }), ...(after !== undefined && { after }) };
}

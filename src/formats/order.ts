import { msg } from "../base/messages";
import type { Item } from "./format";

/** The value of `impliedBy` for a plain sequence. */
export const FILE_ORDER = msg("the order of the file, one after another");

export function leavesOf(items: readonly Item[]): Item[] {
  return items.flatMap((item) => (item.children?.length ? leavesOf(item.children) : item));
}

/** Every item, including parents, in pre-order. */
export function inFileOrder(items: readonly Item[]): Item[] {
  return items.flatMap((item) => [item, ...inFileOrder(item.children ?? [])]);
}

/** Makes each leaf follow the one before it, for a format that is a plain list. */
export function linkInSequence(items: readonly Item[]): void {
  const leaves = leavesOf(items);
  for (const [at, leaf] of leaves.entries()) leaf.follows = leaves.slice(Math.max(at - 1, 0), at);
}

/** Each leaf as a stage of its own. */
export function oneByOne(items: readonly Item[]): Item[][] {
  return leavesOf(items).map((leaf) => [leaf]);
}

/**
 * Makes each leaf follow the previous stage, unless it is in `explicit`. A leaf with a stated dependency on a later
 * stage counts as ending in that stage, so that file order never forms a loop with stated dependencies.
 */
export function linkInStages(
  items: readonly Item[],
  stages: readonly (readonly Item[])[],
  explicit?: ReadonlySet<Item | undefined>,
): void {
  const lastStageOf = lastStages(items, stages);
  const ending = stages.map((): Item[] => []);
  for (const leaf of stages.flat()) ending[lastStageOf(leaf)]?.push(leaf);

  let before: readonly Item[] = [];
  let lastWanted: readonly Item[] = [];
  for (const [at, stage] of stages.entries()) {
    for (const leaf of stage) if (!explicit?.has(leaf)) leaf.follows = before;
    const ended = ending[at] ?? [];
    if (ended.length === 0) continue;
    // An abandoned task does not block its dependents, so they also follow the stage before it.
    const isAbandoned = ended.every(({ state }) => state === "ABANDONED");
    if (!isAbandoned) lastWanted = ended;
    before = isAbandoned ? [...lastWanted, ...ended] : ended;
  }
}

/** For an item, the latest stage that it is in or that it transitively depends on. */
function lastStages(items: readonly Item[], stages: readonly (readonly Item[])[]): (item: Item) => number {
  const all = inFileOrder(items);
  const byId = new Map(all.toReversed().map((item) => [item.id, item]));
  const parents = new Map(all.flatMap((parent) => (parent.children ?? []).map((child) => [child, parent] as const)));
  const lineageOf = (item?: Item): Item[] => (item ? [item, ...lineageOf(parents.get(item))] : []);
  // Maps each item to the items that cannot finish before it: its parent, and its dependents that are not nested.
  const waiting = new Map(all.map((item) => [item, lineageOf(item).slice(1, 2)]));
  for (const item of all) {
    for (const target of (item.dependsOn ?? []).flatMap((id) => byId.get(id) ?? [])) {
      const areNested = lineageOf(item).includes(target) || lineageOf(target).includes(item);
      if (!areNested) waiting.get(target)?.push(...leavesOf([item]));
    }
  }
  const last = new Map<Item, number>();
  for (const [at, stage] of [...stages.entries()].reverse()) {
    const open = [...stage];
    for (let item = open.pop(); item; item = open.pop()) {
      if (last.has(item)) continue;
      last.set(item, at);
      for (const next of new Set(waiting.get(item))) open.push(next);
    }
  }
  return (item) => last.get(item) ?? 0;
}

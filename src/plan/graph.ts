import { memo } from "./memo";
import type { Subtask } from "./schema";

/** The least that graph queries need, so that they also serve layout and half-read plans. */
export interface Linked {
  id: string;
  dependsOn: readonly string[];
}

/** `to` waits for `from`. */
export interface Dependency {
  from: string;
  to: string;
}

/** Queries on the dependencies. None recurses: a chain may be 2,000 subtasks long. */
export class Graph<Item extends Linked = Subtask> {
  private readonly byId = new Map<string, Item>();
  private readonly dependents = new Map<string, Item[]>();
  private sorted?: Item[];

  constructor(readonly items: readonly Item[]) {
    for (const item of items) {
      this.byId.set(item.id, item);
      this.dependents.set(item.id, []);
    }
    for (const item of items) for (const id of item.dependsOn) this.dependents.get(id)?.push(item);
  }

  get(id: string): Item | undefined {
    return this.byId.get(id);
  }

  dependenciesOf(id: string): Item[] {
    const found: Item[] = [];
    for (const dependencyId of this.get(id)?.dependsOn ?? []) {
      const dependency = this.get(dependencyId);
      if (dependency) found.push(dependency);
    }
    return found;
  }

  dependentsOf(id: string): readonly Item[] {
    return this.dependents.get(id) ?? [];
  }

  upstreamOf(id: string): Set<Item> {
    return reach(this.dependenciesOf(id), (item) => this.dependenciesOf(item.id));
  }

  downstreamOf(id: string): Set<Item> {
    return reach(this.dependentsOf(id), (item) => this.dependentsOf(item.id));
  }

  /** Every item after its dependencies. Items in or behind a loop are left out. */
  get order(): readonly Item[] {
    if (this.sorted) return this.sorted;
    const waiting = new Map(this.items.map((item) => [item, item.dependsOn.length]));
    const sorted = this.items.filter((item) => item.dependsOn.length === 0);
    for (const item of sorted) {
      for (const dependent of this.dependentsOf(item.id)) {
        const left = (waiting.get(dependent) ?? 0) - 1;
        waiting.set(dependent, left);
        if (left === 0) sorted.push(dependent);
      }
    }
    this.sorted = sorted;
    return sorted;
  }

  /** For each id, the weight of the heaviest path that starts there, its own weight included. */
  remainingPaths(weightOf: (item: Item) => number): Map<string, number> {
    const paths = new Map<string, number>();
    for (const item of this.order.toReversed()) {
      const after = this.dependentsOf(item.id).reduce((most, { id }) => Math.max(most, paths.get(id) ?? 0), 0);
      paths.set(item.id, weightOf(item) + after);
    }
    return paths;
  }

  /** The items by how many others must run in sequence before them. */
  get stages(): Item[][] {
    const depths = new Map<string, number>();
    const stages: Item[][] = [];
    for (const item of this.order) {
      const depth = item.dependsOn.reduce((most, id) => Math.max(most, (depths.get(id) ?? -1) + 1), 0);
      depths.set(item.id, depth);
      stages[depth] ??= [];
      stages[depth].push(item);
    }
    return stages;
  }

  /** Whether making `dependent` wait for `dependency` would close a loop. */
  wouldLoop(dependency: string, dependent: string): boolean {
    const item = this.get(dependent);
    return dependency === dependent || (item !== undefined && this.upstreamOf(dependency).has(item));
  }
}

export function reach<Item>(start: Iterable<Item>, next: (item: Item) => Iterable<Item>): Set<Item> {
  const seen = new Set(start);
  for (const item of seen) for (const other of next(item)) seen.add(other);
  return seen;
}

const graphOfSubtasks = memo((subtasks: readonly Subtask[]) => new Graph(subtasks));

export function graphOf({ subtasks }: { subtasks: readonly Subtask[] }): Graph {
  return graphOfSubtasks(subtasks);
}

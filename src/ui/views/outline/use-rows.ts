import { useMemo, useState } from "react";
import { outlineOf } from "../../../layout/outline";
import { graphOf } from "../../../plan/graph";
import type { Plan } from "../../../plan/schema";
import type { CardFacts, Look } from "../canvas/card-facts";
import type { ChainFocus } from "../canvas/chain-focus";
import { type GroupFacts, groupFactsOf } from "../canvas/group-facts";
import { identityCache } from "../canvas/identity-cache";
import type { Cards } from "../canvas/use-nodes";
import { foldedAncestorOf, type Link, type ViewGraph } from "../canvas/view-graph";

/** A dependency, as shown in its dependent's row. */
export interface ListedDependency {
  number: string;
  name: string;
  look: Look;
  diff: Link["diff"];
}

interface RowBase {
  /** Unique among rows of both types. */
  rowKey: string;
  depth: number;
  place: number;
  among: number;
}

export interface SubtaskRowFacts extends RowBase {
  type: "card";
  id: string;
  number: string;
  facts: CardFacts;
  label: string;
  dependencies: readonly ListedDependency[];
  unlisted: number;
  /** False for a row that is only proposed, or that exists only in a past state. */
  inPlan: boolean;
}

export interface GroupRowFacts extends RowBase {
  type: "group";
  group: string;
  facts: GroupFacts;
  continued: boolean;
  /** The group's subtasks that are in the current plan. */
  ids: readonly string[];
}

export type RowFacts = SubtaskRowFacts | GroupRowFacts;

const MAX_LISTED = 6;

/** A row's place in the outline, from 1, and the number that it shows. */
export type RowNumbers = ReadonlyMap<string, { place: number; number: string }>;

/** Imported tasks keep their own ids. Beside those, a plain place could pass for an id, so it gets a "#". */
function numberRows(ids: readonly string[], taskIds: readonly (string | undefined)[]): RowNumbers {
  const prefix = taskIds.some(Boolean) ? "#" : "";
  return new Map(ids.map((id, index) => [id, { place: index + 1, number: taskIds[index] ?? `${prefix}${index + 1}` }]));
}

export const rowKeyOf = (id: string) => `subtask:${id}`;

/** The subtasks of the plan that a row stands for. */
export function idsOf(row: RowFacts): readonly string[] {
  return row.type === "group" ? row.ids : row.inPlan ? [row.id] : [];
}

/** The rows in the focus. Rows that a diff marks stay too, so that the user misses no change. */
export function rowsInFocus({ highlighted }: ChainFocus, rows: readonly RowFacts[]): RowFacts[] {
  return rows.filter((row) => (row.type === "card" && row.facts.diff) || idsOf(row).some((id) => highlighted.has(id)));
}

/** The visible rows, and every subtask's number. Unchanged parts of a row keep their identity, to skip renders. */
export function useRows(plan: Plan, viewGraph: ViewGraph, cards: Cards, folded: ReadonlySet<string>) {
  const [cached] = useState(() => ({
    dependencies: identityCache<ListedDependency[]>((a, b) => JSON.stringify(a) === JSON.stringify(b)),
    facts: identityCache<GroupFacts>(),
    ids: identityCache<string[]>(),
  }));
  const { lines, order, links } = useMemo(() => arrange(viewGraph), [viewGraph]);
  const numbers = useMemo(
    () =>
      numberRows(
        order,
        order.map((id) => cards.get(id)?.facts.taskId),
      ),
    [order, cards],
  );

  const rows = useMemo(() => {
    const inPlan = (id: string) => graphOf(plan).get(id) !== undefined;
    const numberOf = (id: string) => numbers.get(id)?.number ?? "";
    const placeOf = ({ from }: Link) => numbers.get(from)?.place ?? 0;
    const dependencyOf = ({ from, diff }: Link): ListedDependency[] => {
      const facts = cards.get(from)?.facts;
      return facts ? [{ number: numberOf(from), name: facts.name, look: facts.look, diff }] : [];
    };
    return lines.flatMap(({ depth, place, among, ...line }): RowFacts[] => {
      if ("item" in line) {
        const { id } = line.item;
        const card = cards.get(id);
        if (!card || foldedAncestorOf(line.item, folded)) return [];
        const all = (links.get(id) ?? []).toSorted((a, b) => placeOf(a) - placeOf(b)).flatMap(dependencyOf);
        const dependencies = cached.dependencies(id, all.slice(0, MAX_LISTED));
        return [
          {
            ...{ type: "card", rowKey: rowKeyOf(id), depth, place, among, id, number: numberOf(id) },
            ...{ facts: card.facts, label: card.label, dependencies, unlisted: all.length - dependencies.length },
            inPlan: inPlan(id),
          },
        ];
      }
      const { group, members, part } = line;
      const foldedAncestor = members[0] && foldedAncestorOf(members[0], folded);
      if (foldedAncestor && group.startsWith(`${foldedAncestor}/`)) return [];
      const rowKey = `${group} ${part}`;
      const inside = members.flatMap(({ id }) => cards.get(id)?.facts ?? []);
      const name = viewGraph.groups.get(group)?.path.at(-1) ?? "";
      return [
        {
          ...{ type: "group", rowKey, depth, place, among, group, continued: part > 0 },
          facts: cached.facts(rowKey, groupFactsOf(name, inside, folded.has(group))),
          ids: cached.ids(rowKey, members.map(({ id }) => id).filter(inPlan)),
        },
      ];
    });
  }, [plan, viewGraph, cards, folded, lines, numbers, links, cached]);

  return { rows, numbers };
}

/** With a proposal, orders the rows as if it were accepted. Removed and left-out subtasks follow their dependencies. */
function arrange({ cards, links: all, parts }: ViewGraph) {
  const links = new Map(cards.map(({ id }): [string, Link[]] => [id, []]));
  for (const link of all) links.get(link.to)?.push(link);
  const affectsOrder = ({ to, diff }: Link) =>
    diff === "removed" ? parts.get(to)?.kind === "removed" : diff !== "left" || parts.get(to)?.kind === "added";
  const lines = outlineOf(
    cards.map(({ id, group, position }) => {
      const dependsOn = (links.get(id) ?? []).filter(affectsOrder).map(({ from }) => from);
      return { id, group, position, dependsOn };
    }),
  );
  return { lines, links, order: lines.flatMap((line) => ("item" in line ? line.item.id : [])) };
}

import { type NodeHandle, Position as Side } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Finding } from "../../../engine/journal/finding";
import type { PlanState } from "../../../engine/journal/state";
import { CARD, cardAt, type Size } from "../../../layout/card-box";
import { frameAround, type Group, groupKeysOf } from "../../../layout/groups";
import { graphOf } from "../../../plan/graph";
import { type Position, shownTitleOf } from "../../../plan/schema";
import { CARD_ROLE, GROUP_ROLE } from "./aria-labels";
import type { CardNode } from "./Card";
import { type CardFacts, type CardOverlay, cardFactsOf } from "./card-facts";
import { labelOf } from "./card-label";
import { type Diff, diffFacts } from "./diff";
import type { GroupNode } from "./GroupBox";
import { groupFactsOf, groupLabelOf } from "./group-facts";
import { identityCache, textCache } from "./identity-cache";
import { findingsOn } from "./marks";
import { factsWhileWaiting, useWorkerWaits } from "./use-worker-wait";
import { foldedAncestorOf, foldedPosition, type PlacedSubtask, type ViewGraph, visibleMembers } from "./view-graph";

export type CanvasNode = CardNode | GroupNode;
export type Cards = ReadonlyMap<string, { subtask: PlacedSubtask; facts: CardFacts; label: string }>;

/** Declared up front, so that React Flow need not measure a card before it draws the arrows. */
const HANDLES: NodeHandle[] = [
  { type: "target", position: Side.Left, x: -5, y: CARD.height / 2 - 5, width: 10, height: 10 },
  { type: "source", position: Side.Right, x: CARD.width - 5, y: CARD.height / 2 - 5, width: 10, height: 10 },
];
export const DIMMED = "dimmed";
const CARD_SIZED = { ...CARD, measured: CARD, handles: HANDLES, domAttributes: CARD_ROLE };
const INERT = {
  draggable: false,
  selectable: false,
  connectable: false,
};
/** A group's frame is see-through and lies over the arrows. Only its title is opaque and receives pointer events. */
const BACKDROP = {
  ...INERT,
  draggable: undefined,
  focusable: false,
  ariaRole: "group",
  domAttributes: GROUP_ROLE,
  style: { pointerEvents: "none" },
} as const;

interface Annotations {
  overlay?: CardOverlay;
  diff?: Diff;
  findings?: readonly Finding[];
}

/** Each card's facts and accessible name, by subtask id. */
export function useCards(
  state: PlanState,
  viewGraph: ViewGraph,
  { overlay, diff, findings }: Annotations,
  isLive = true,
): Cards {
  const [cached] = useState(() => ({ facts: identityCache<CardFacts>(), label: textCache() }));
  const waits = useWorkerWaits(isLive);
  return useMemo(
    () =>
      new Map(
        viewGraph.cards.map((subtask) => {
          const part = viewGraph.parts.get(subtask.id);
          const recorded = {
            ...cardFactsOf(state, subtask, viewGraph.frames.has(groupKeysOf(subtask).at(-1) ?? "")),
            ...(findings && findingsOn(state, subtask, findings)),
            ...(diff && part && diffFacts(part, diff)),
            ...overlay?.(subtask),
          };
          const facts = cached.facts(subtask.id, factsWhileWaiting(recorded, waits.get(subtask.id)));
          const plan = diff && part?.kind === "added" ? diff.after : state.plan;
          const [dependencies, group] = [
            graphOf(plan).dependenciesOf(subtask.id).map(shownTitleOf),
            subtask.group?.at(-1),
          ];
          const label = cached.label(subtask.id, [facts, group, ...dependencies], () =>
            labelOf(facts, dependencies, group),
          );
          return [subtask.id, { subtask, facts, label }];
        }),
      ),
    [state, viewGraph, overlay, diff, findings, waits, cached],
  );
}

interface Interaction {
  folded: ReadonlySet<string>;
  selected?: readonly string[];
  moving?: ReadonlyMap<string, Position>;
  /** The node that last had the focus. */
  lastFocused?: string;
  /** If set, all other subtasks are dimmed. */
  highlighted?: ReadonlySet<string>;
}

const NOT_TABBABLE = { ...CARD_ROLE, tabIndex: -1 };

/** The canvas's single tab stop: the last focused node, unless other nodes have been selected since. */
function tabStopAmong(nodes: readonly CanvasNode[], lastFocused?: string): CanvasNode | undefined {
  const focusable = nodes.filter((node) => node.focusable !== false);
  const selected = focusable.filter((node) => node.selected);
  const candidates = selected.length > 0 ? selected : focusable;
  return candidates.find(({ id }) => id === lastFocused) ?? candidates[0];
}

/** The visible nodes. Each group comes just before its first card, which is the order for screen readers. */
export function useNodes(viewGraph: ViewGraph, cards: Cards, interaction: Interaction): CanvasNode[] {
  const { folded, selected: ids, moving, lastFocused, highlighted } = interaction;
  const [cached] = useState(() => ({
    node: identityCache<CanvasNode>(),
    facts: identityCache<GroupNode["data"]>(),
    corner: identityCache<Position>(),
    size: identityCache<Size>(),
    label: textCache(),
  }));

  return useMemo(() => {
    const selected = new Set(ids);
    const groupNode = (stored: Group): GroupNode => {
      const { key: id, path } = stored;
      const members = stored.members.map((card) => ({ ...card, position: moving?.get(card.id) ?? card.position }));
      const group = { ...stored, members };
      const inside = members.flatMap((member) => cards.get(member.id)?.facts ?? []);
      const facts = groupFactsOf(path.at(-1) ?? "", inside, folded.has(id));
      const box = facts.folded
        ? cardAt(foldedPosition(group))
        : frameAround({ ...group, members: visibleMembers(group, folded) });
      const { x, y, width, height } = box;
      const first = members[0]?.position ?? box;
      const data = cached.facts(id, { ...facts, x: x - first.x, y: y - first.y });
      return {
        ...{ id, type: "frame", data, position: cached.corner(id, { x, y }) },
        ariaLabel: cached.label(id, [data], () => groupLabelOf(facts)),
        ...(facts.folded
          ? { ...CARD_SIZED, selected: members.some((member) => selected.has(member.id)) }
          : { ...BACKDROP, width, height, measured: cached.size(id, { width, height }) }),
        ...(highlighted && !members.some((member) => highlighted.has(member.id)) && { className: DIMMED }),
        ...(members.some((member) => viewGraph.parts.get(member.id)?.kind === "added") && { draggable: false }),
      };
    };

    const nodes: CanvasNode[] = [];
    const seenGroups = new Set<string>();
    for (const [id, { subtask, facts, label }] of cards) {
      for (const key of groupKeysOf(subtask)) {
        const group = viewGraph.groups.get(key);
        if (group && !seenGroups.has(key) && (folded.has(key) || viewGraph.frames.has(key)))
          nodes.push(groupNode(group));
        seenGroups.add(key);
        if (folded.has(key)) break;
      }
      if (foldedAncestorOf(subtask, folded)) continue;
      nodes.push({
        ...{ id, type: "card", data: facts, ariaLabel: label, ...CARD_SIZED },
        position: moving?.get(id) ?? subtask.position,
        selected: selected.has(id),
        ...(highlighted && !highlighted.has(id) && { className: DIMMED }),
        ...(viewGraph.parts.get(id)?.kind === "added" && INERT),
      });
    }
    const stop = tabStopAmong(nodes, lastFocused);
    return nodes.map((node) =>
      cached.node(node.id, node === stop || node.focusable === false ? node : { ...node, domAttributes: NOT_TABBABLE }),
    );
  }, [viewGraph, cards, folded, ids, moving, lastFocused, highlighted, cached]);
}

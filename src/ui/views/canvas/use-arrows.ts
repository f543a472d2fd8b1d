import { useMemo, useState } from "react";
import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { detours, returnLane } from "../../../layout/detours";
import { titleOfFrame } from "../../../layout/groups";
import { redundantDependencies } from "../../../layout/redundant-dependencies";
import type { Dependency } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import type { ArrowEdge, ArrowFacts } from "./Arrow";
import { ARROW_ROLE } from "./aria-labels";
import { identityCache, textCache } from "./identity-cache";
import { layoutCache } from "./layout-cache";
import { type CanvasNode, type Cards, DIMMED } from "./use-nodes";
import { foldedAncestorOf, type Link, type ViewGraph } from "./view-graph";

/** Above these card counts, arrows are not routed: nobody could follow one, and routing would slow every change. */
const MAX_CARDS_FOR_DETOURS = 100;
const MAX_CARDS_FOR_RETURN_LANES = 400;
/** Above this count, redundant arrows (implied by others) are drawn faint, since they hide the ones that matter. */
const MAX_REDUNDANT_ARROWS = 8;

const DIFF_LABELS = {
  added: t("Added"),
  removed: t("Removed"),
  left: t("Added, but left out"),
};

export function edgeIdOf({ from, to }: Dependency): string {
  return `${encodeURIComponent(from.toWellFormed())}/${encodeURIComponent(to.toWellFormed())}`;
}

export function dependencyOf(edgeId: string): Dependency {
  const [from = "", to = ""] = edgeId.split("/").map(decodeURIComponent);
  return { from, to };
}

interface Bundle extends Link {
  /** One end is a folded group, so the arrow may stand for several dependencies. */
  folded: boolean;
  dataNames: string[];
  atWork: boolean;
  critical: boolean;
}

export function useArrows(
  viewGraph: ViewGraph,
  cards: Cards,
  nodes: readonly CanvasNode[],
  { folded, selected: dependencies }: { folded: ReadonlySet<string>; selected?: readonly Dependency[] },
): ArrowEdge[] {
  const [cached] = useState(() => ({
    edge: identityCache<ArrowEdge>(),
    label: textCache(),
    facts: identityCache<ArrowFacts>((a, b) => JSON.stringify(a) === JSON.stringify(b)),
  }));
  const bundles = useMemo(() => bundlesOf(viewGraph.links, cards, folded), [viewGraph, cards, folded]);

  const faint = faintArrowsOf(viewGraph);

  return useMemo(() => {
    const selected = new Set(dependencies?.map(edgeIdOf));
    const ends = new Map(nodes.filter(({ handles }) => handles).map((node) => [node.id, node]));
    const positions = ends.size <= MAX_CARDS_FOR_RETURN_LANES ? [...ends.values()].map(({ position }) => position) : [];
    const downwards = positions.toSorted((a, b) => a.y - b.y);
    const obstacles = ends.size <= MAX_CARDS_FOR_DETOURS ? positions : undefined;
    const frames = positions.length > 0 ? nodes.filter(({ handles }) => !handles) : [];
    const titles = frames.map(({ position, width = 0 }) => titleOfFrame({ ...position, width }));
    return [...bundles].flatMap(([id, { from, to, diff, folded, dataNames, atWork, critical }]) => {
      const [source, target] = [ends.get(from), ends.get(to)];
      if (!source || !target) return [];
      const [start, end] = [source.position, target.position];
      const lane = end.x <= start.x ? returnLane(start, end, downwards, titles) : undefined;
      const facts = { detours: obstacles && detours(start, end, obstacles, titles), lane, diff, dataNames };
      const isFaint = faint?.get(to)?.has(from) && !source.selected && !target.selected && dataNames.length === 0;
      const [first, then] = [source.data.name, target.data.name];
      return cached.edge(id, {
        id,
        source: from,
        target: to,
        data: obstacles || lane !== undefined || diff || dataNames.length > 0 ? cached.facts(id, facts) : undefined,
        selected: selected.has(id),
        selectable: folded || diff === "added" || diff === "left" ? false : undefined,
        zIndex: isFaint ? -1 : undefined,
        animated: atWork && !diff && !isFaint,
        className:
          (source.className === DIMMED || target.className === DIMMED ? DIMMED : diff && `diff-${diff}`) ??
          (critical ? "critical" : isFaint ? "shortcut" : undefined),
        ariaLabel: cached.label(id, [first, then, diff, ...dataNames], () => labelOf(first, then, { diff, dataNames })),
        domAttributes: ARROW_ROLE,
      });
    });
  }, [bundles, nodes, dependencies, faint, cached]);
}

function labelOf(source: string, target: string, { diff, dataNames }: ArrowFacts): string {
  const label =
    dataNames.length > 0
      ? t("{target} depends on {source} for {names}", { target, source, names: atMost(dataNames) })
      : t("{target} depends on {source}", { target, source });
  return diff ? `${label}. ${DIFF_LABELS[diff]}` : label;
}

const faintArrows = layoutCache<Map<string, Set<string>> | undefined>();

/** The redundant arrows. Imports have many, since a dependency on a parent task becomes one on each of its subtasks. */
function faintArrowsOf({ cards }: ViewGraph) {
  return faintArrows(cards[0]?.position ?? cards, cards, () => {
    const redundant = redundantDependencies(cards);
    return [...redundant.values()].reduce((sum, { size }) => sum + size, 0) > MAX_REDUNDANT_ARROWS
      ? redundant
      : undefined;
  });
}

/** Merges the links into one arrow for each pair of visible nodes, keyed by edge id. */
function bundlesOf(links: readonly Link[], cards: Cards, folded: ReadonlySet<string>): Map<string, Bundle> {
  const bundles = new Map<string, Bundle>();
  for (const link of links) {
    const [source, target] = [cards.get(link.from), cards.get(link.to)];
    if (!source || !target) continue;
    const from = foldedAncestorOf(source.subtask, folded) ?? link.from;
    const to = foldedAncestorOf(target.subtask, folded) ?? link.to;
    if (from === to) continue;
    const id = edgeIdOf({ from, to });
    const others = bundles.get(id);
    const { atWork, criticalStep } = target.facts;
    bundles.set(id, {
      from,
      to,
      diff: others && others.diff !== link.diff ? undefined : link.diff,
      folded: from !== link.from || to !== link.to,
      dataNames: [...new Set([...(others?.dataNames ?? []), ...dataPassed(source.subtask, target.subtask)])],
      atWork: others?.atWork || atWork,
      critical: others?.critical || (criticalStep !== undefined && source.facts.criticalStep === criticalStep - 1),
    });
  }
  return bundles;
}

function dataPassed({ produces = [] }: Subtask, { consumes = [] }: Subtask): string[] {
  return produces.filter((name) => consumes.includes(name));
}

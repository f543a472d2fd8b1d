import { Graph as DagreGraph, layout } from "@dagrejs/dagre";
import { Graph, type Linked } from "../plan/graph";
import type { Position } from "../plan/schema";
import { CARD, GAP, STEP } from "./card-box";

/** dagre makes a node for each stage that an arrow crosses. Past this many nodes it takes seconds. */
const DAGRE_CAPACITY = 1500;
const DAGRE_SUBTASKS = 500;
const SHORTEST_ROW = 6;

/** Positions from left to right, each subtask after its dependencies. */
export function layOut(subtasks: readonly Linked[]): Map<string, Position> {
  const { stages } = new Graph(subtasks);
  const fitsDagre = subtasks.length <= DAGRE_SUBTASKS && nodesForDagre(stages) <= DAGRE_CAPACITY;
  return wrapChain(fitsDagre ? firstOnTop(withDagre(subtasks), stages) : inColumns(stages), stages);
}

function nodesForDagre(stages: readonly Linked[][]): number {
  const depths = new Map(stages.flatMap((stage, depth) => stage.map(({ id }) => [id, depth])));
  let nodes = depths.size;
  for (const [depth, stage] of stages.entries()) {
    for (const id of stage.flatMap(({ dependsOn }) => dependsOn)) nodes += depth - (depths.get(id) ?? 0);
  }
  return nodes;
}

function withDagre(subtasks: readonly Linked[]): Map<string, Position> {
  // dagre keeps nodes in plain objects, where an id such as "constructor" is not safe.
  const nodes = new Map(subtasks.map(({ id }, index) => [id, `n${index}`]));
  const graph = new DagreGraph();
  graph.setGraph({
    rankdir: "LR",
    ranksep: GAP.x,
    nodesep: GAP.y,
    ranker: subtasks.length > 100 ? "tight-tree" : "network-simplex",
  });
  for (const node of nodes.values()) graph.setNode(node, { ...CARD });
  for (const { id, dependsOn } of subtasks) {
    for (const dependency of dependsOn) graph.setEdge(`${nodes.get(dependency)}`, `${nodes.get(id)}`, {});
  }
  layout(graph);
  return new Map(
    [...nodes].map(([id, node]) => {
      const { x, y } = graph.node(node);
      return [id, { x: Math.round(x - CARD.width / 2), y: Math.round(y - CARD.height / 2) }];
    }),
  );
}

/** To dagre a layout and its mirror image are equally good. To a reader, the first subtask belongs on top. */
function firstOnTop(positions: Map<string, Position>, stages: readonly Linked[][]): Map<string, Position> {
  let descending = 0;
  for (const stage of stages) {
    const tops = stage.map(({ id }) => positions.get(id)?.y ?? 0);
    descending += tops.slice(1).reduce((sum, y, index) => sum + Math.sign(y - (tops[index] ?? y)), 0);
  }
  if (descending >= 0) return positions;
  const bottom = Math.max(...[...positions.values()].map(({ y }) => y));
  return new Map([...positions].map(([id, { x, y }]) => [id, { x, y: bottom - y }]));
}

function inColumns(stages: readonly Linked[][]): Map<string, Position> {
  const positions = new Map<string, Position>();
  const pull = ({ dependsOn }: Linked) =>
    dependsOn.reduce((sum, id) => sum + (positions.get(id)?.y ?? 0), 0) / (dependsOn.length || 1);
  for (const [column, stage] of stages.entries()) {
    const sorted = stage.map((item) => ({ id: item.id, pull: pull(item) })).sort((a, b) => a.pull - b.pull);
    for (const [row, { id }] of sorted.entries()) {
      positions.set(id, { x: column * STEP.x, y: (row - (stage.length - 1) / 2) * STEP.y });
    }
  }
  return positions;
}

/** A long, thin plan would fit the screen only as a line of specks, so it wraps into rows as text does. */
function wrapChain(positions: Map<string, Position>, stages: readonly Linked[][]): Map<string, Position> {
  const isChain = stages.length > SHORTEST_ROW && positions.size <= stages.length * 1.25;
  if (!isChain) return positions;
  const tops = [...positions.values()].map(({ y }) => y);
  const rowHeight = Math.max(...tops) - Math.min(...tops) + STEP.y + GAP.x;
  const perRow = Math.max(4, Math.ceil(Math.sqrt((1.6 * stages.length * rowHeight) / STEP.x)));
  return new Map(
    [...positions].map(([id, { x, y }]) => {
      const column = Math.round(x / STEP.x);
      return [id, { x: (column % perRow) * STEP.x, y: y + Math.floor(column / perRow) * rowHeight }];
    }),
  );
}

import { graphOf } from "../plan/graph";
import type { Plan, Position, Subtask } from "../plan/schema";
import { crowds, STEP } from "./card-box";

const ORIGIN: Position = { x: 0, y: 0 };

/** The free spot nearest to `wanted` in its column. No other card moves. */
export function freeSpotNear(wanted: Position, taken: readonly Position[]): Position {
  const column = taken.filter((other) => crowds(other, { x: wanted.x, y: other.y }));
  for (let step = 0; ; step++) {
    const rows = step % 2 === 1 ? (step + 1) / 2 : -step / 2;
    const spot = { x: Math.round(wanted.x), y: Math.round(wanted.y + (rows * STEP.y) / 2) };
    if (!column.some((other) => crowds(other, spot))) return spot;
  }
}

export function spotAfter(dependencies: readonly Position[]): Position {
  if (dependencies.length === 0) return ORIGIN;
  return {
    x: Math.max(...dependencies.map(({ x }) => x)) + STEP.x,
    y: dependencies.reduce((sum, { y }) => sum + y, 0) / dependencies.length,
  };
}

export function positionsOf(subtasks: readonly Subtask[]): Position[] {
  return subtasks.flatMap(({ position }) => position ?? []);
}

/** Spots for the subtasks that have none, each after its dependencies. */
export function placeMissing(plan: Plan): Map<string, Position> {
  const graph = graphOf(plan);
  const taken = positionsOf(plan.subtasks);
  const placed = new Map<string, Position>();
  for (const { id, position } of graph.order) {
    if (position) continue;
    const before = graph.dependenciesOf(id).flatMap((other) => other.position ?? placed.get(other.id) ?? []);
    const spot = freeSpotNear(spotAfter(before), taken);
    placed.set(id, spot);
    taken.push(spot);
  }
  return placed;
}

/**
 * Room for a card between two others. Where the gap is too narrow, the later card and everything
 * from its column on shift right together, so the picture keeps its shape.
 */
export function roomBetween(plan: Plan, from: string, to: string): { spot: Position; moves: Map<string, Position> } {
  const graph = graphOf(plan);
  const start = graph.get(from)?.position ?? ORIGIN;
  const end = graph.get(to)?.position ?? ORIGIN;
  const shift = end.x > start.x ? Math.max(0, start.x + 2 * STEP.x - end.x) : 0;
  const moves = new Map<string, Position>();
  for (const { id, position } of plan.subtasks) {
    if (shift > 0 && position && position.x >= end.x) moves.set(id, { x: position.x + shift, y: position.y });
  }
  const taken = plan.subtasks.flatMap(({ id, position }) => moves.get(id) ?? position ?? []);
  const wanted = { x: start.x + STEP.x, y: end.x > start.x ? (start.y + end.y) / 2 : start.y };
  return { spot: freeSpotNear(wanted, taken), moves };
}

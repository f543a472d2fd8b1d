import type { Position } from "../plan/schema";

export type Size = { width: number; height: number };
export type Box = Position & Size;

/** All cards have the same fixed size, so that new content can never make them overlap. */
export const CARD = { width: 248, height: 116 } as const;
export const GAP = { x: 76, y: 24 } as const;
export const STEP = { x: CARD.width + GAP.x, y: CARD.height + GAP.y } as const;

export function cardAt({ x, y }: Position): Box {
  return { x, y, ...CARD };
}

export const rightOf = ({ x, width }: Box) => x + width;
export const bottomOf = ({ y, height }: Box) => y + height;
export const centreOf = ({ x, y, width, height }: Box): Position => ({ x: x + width / 2, y: y + height / 2 });

export function shareRows(one: Box, other: Box, clearance = 0): boolean {
  return one.y < bottomOf(other) + clearance && other.y < bottomOf(one) + clearance;
}

export function shareColumns(one: Box, other: Box, clearance = 0): boolean {
  return one.x < rightOf(other) + clearance && other.x < rightOf(one) + clearance;
}

export function overlap(one: Box, other: Box, clearance = 0): boolean {
  return shareColumns(one, other, clearance) && shareRows(one, other, clearance);
}

/** Whether two boxes overlap or nearly touch. A bare position stands for a card. */
export function isTooClose(one: Box | Position, other: Box | Position): boolean {
  return overlap("width" in one ? one : cardAt(one), "width" in other ? other : cardAt(other), GAP.y / 2);
}

export function contains(box: Box, { x, y }: Position, margin = 0): boolean {
  return overlap(box, { x, y, width: 0, height: 0 }, margin);
}

export function covers(outer: Box, inner: Box): boolean {
  return contains(outer, inner) && contains(outer, { x: rightOf(inner), y: bottomOf(inner) });
}

export function boundingBox(boxes: readonly Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  return { x, y, width: Math.max(...boxes.map(rightOf)) - x, height: Math.max(...boxes.map(bottomOf)) - y };
}

/** Translates a point by the offset from `from` to `to`. */
export function translated({ x, y }: Position, from: Position, to: Position): Position {
  return { x: Math.round(x + to.x - from.x), y: Math.round(y + to.y - from.y) };
}

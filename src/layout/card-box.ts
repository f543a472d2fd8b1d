import type { Position } from "../plan/schema";

/** Every card has one size, so that nothing it later shows can make it overlap another. */
export const CARD = { width: 248, height: 116 } as const;
export const GAP = { x: 76, y: 24 } as const;
export const STEP = { x: CARD.width + GAP.x, y: CARD.height + GAP.y } as const;

export function crowds(one: Position, other: Position): boolean {
  return Math.abs(one.x - other.x) < CARD.width + GAP.y / 2 && Math.abs(one.y - other.y) < CARD.height + GAP.y / 2;
}

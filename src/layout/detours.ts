import type { Position } from "../plan/schema";
import { type Box, bottomOf, CARD, GAP, rightOf } from "./card-box";

const CLEARANCE = GAP.y / 2;

/**
 * Waypoints for an arrow, one for each column between its two cards. Each is the left end of a horizontal segment one
 * card wide. Without them, an arrow that ran behind a card would seem to start or end there. They also keep
 * clear of the groups' `titles`.
 */
export function detours(
  from: Position,
  to: Position,
  cards: readonly Position[],
  titles: readonly Box[] = [],
): Position[] {
  const between = cards.filter(({ x }) => x > from.x + CARD.width && x + CARD.width < to.x).sort((a, b) => a.x - b.x);
  const crossings: Position[] = [];
  for (const { x } of between) {
    const last = crossings.at(-1);
    if (last && x < last.x + CARD.width + GAP.y) continue;
    const column = between.filter((card) => Math.abs(card.x - x) < CARD.width);
    const direct = from.y + CARD.height / 2 + ((to.y - from.y) * (x - from.x)) / (to.x - from.x);
    const taken = [
      ...column.map((card) => [card.y - CLEARANCE, card.y + CARD.height + CLEARANCE] as const),
      ...titlesAlong(x, x + CARD.width, titles).map((title) => [title.y, bottomOf(title)] as const),
    ];
    const [y = direct] = [direct, ...taken.flat()]
      .filter((lane) => taken.every(([top, bottom]) => lane <= top || lane >= bottom))
      .sort((a, b) => Math.abs(a - direct) - Math.abs(b - direct));
    crossings.push({ x, y: Math.round(y) });
  }
  return crossings;
}

function titlesAlong(left: number, right: number, titles: readonly Box[]): Box[] {
  return titles.filter((title) => title.x < right && left < rightOf(title));
}

/** How far below a row a returning arrow runs: clear of the row's frames, and above the next row's titles. */
const UNDER_ROW = 42;

/**
 * The y at which an arrow runs back to a card in a later row: in the last gap between rows before that card, so all
 * arrows into that row share one line. Undefined if there is no gap. `cards` must be sorted top to bottom.
 */
export function returnLane(
  from: Position,
  to: Position,
  cards: readonly Position[],
  titles: readonly Box[] = [],
): number | undefined {
  // Within one row it passes under the cards, since a straight line would run behind them.
  if (Math.abs(from.y - to.y) < CARD.height) return Math.max(from.y, to.y) + CARD.height + CLEARANCE;
  const behind = cards.filter(({ x }) => x <= from.x + CARD.width);
  // Prefer a gap across the whole page, and fall back to one that only spans the arrow.
  const alongArrow = behind.filter(({ x }) => x + CARD.width >= to.x);
  const lane = lastGap(from, to, behind) ?? lastGap(from, to, alongArrow);
  if (lane === undefined) return undefined;
  // Nested groups stack their titles, so the lane climbs past each in turn.
  return titlesAlong(to.x, from.x + CARD.width, titles)
    .sort((a, b) => b.y - a.y)
    .reduce((y, title) => (y > title.y && y < bottomOf(title) ? title.y : y), lane);
}

function lastGap(from: Position, to: Position, cards: readonly Position[]): number | undefined {
  let bottom = from.y + CARD.height;
  let lane: number | undefined;
  for (const { y } of cards) {
    if (y > to.y) break;
    if (y - bottom > GAP.y) lane = bottom + Math.min(UNDER_ROW, (y - bottom) / 2);
    bottom = Math.max(bottom, y + CARD.height);
  }
  return lane;
}

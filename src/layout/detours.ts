import type { Position } from "../plan/schema";
import { CARD, GAP } from "./card-box";

const CLEARANCE = GAP.y / 2;

/**
 * Where an arrow between two cards should cross each column that lies between them, as the left end
 * of a level stretch one card wide. An arrow that ran behind a card would seem to start or end there.
 */
export function detours(from: Position, to: Position, cards: readonly Position[]): Position[] {
  const between = cards.filter(({ x }) => x > from.x + CARD.width && x + CARD.width < to.x).sort((a, b) => a.x - b.x);
  const crossings: Position[] = [];
  for (const { x } of between) {
    const last = crossings.at(-1);
    if (last && x < last.x + CARD.width + GAP.y) continue;
    const column = between.filter((card) => Math.abs(card.x - x) < CARD.width);
    const direct = from.y + CARD.height / 2 + ((to.y - from.y) * (x - from.x)) / (to.x - from.x);
    const [y = direct] = [direct, ...column.flatMap((card) => [card.y - CLEARANCE, card.y + CARD.height + CLEARANCE])]
      .filter((lane) => column.every((card) => lane <= card.y - CLEARANCE || lane >= card.y + CARD.height + CLEARANCE))
      .sort((a, b) => Math.abs(a - direct) - Math.abs(b - direct));
    crossings.push({ x, y: Math.round(y) });
  }
  return crossings;
}

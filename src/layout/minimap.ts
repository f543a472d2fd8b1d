import { type Box, bottomOf, covers, overlap } from "./card-box";

/** In screen pixels. It sits in the bottom left corner, `inset` from both edges. */
export const MINIMAP = { width: 132, height: 80, inset: 12 } as const;
const MIN_WIDTH_FOR_MINIMAP = 480;

interface Situation {
  /** The part of the plan that is in view. */
  view: Box & { zoom: number };
  bounds: Box;
  cards: readonly Box[];
  /** The user asked for it even while the whole plan is in view. */
  always: boolean;
  /** The user has panned or zoomed, and so chose what lies under it. */
  moved: boolean;
}

export function showsMinimap({ view, bounds, cards, always, moved }: Situation): boolean {
  if (view.width * view.zoom < MIN_WIDTH_FOR_MINIMAP || (!always && covers(view, bounds))) return false;
  if (moved) return true;
  const [width, height] = [(MINIMAP.width + MINIMAP.inset) / view.zoom, (MINIMAP.height + MINIMAP.inset) / view.zoom];
  const corner = { x: view.x, y: bottomOf(view) - height, width, height };
  return !cards.some((card) => overlap(corner, card));
}

import { ARROWHEAD, arrowheadBaseOf, forwardCurve } from "../layout/arrow-curve";
import { type Box, boundingBox, CARD, GAP } from "../layout/card-box";
import { detours, returnLane } from "../layout/detours";
import type { Placed } from "../layout/groups";
import type { Position, Subtask } from "../plan/schema";
import { COLOURS } from "./palette";
import { element, type Markup, textLines } from "./svg-markup";
import { widthOf, wrapText } from "./wrap-text";

/** Past this many cards or arrows, routing each one round the cards takes seconds. */
const MAX_ROUTED = { cards: 300, arrows: 1000 };
/** How far a backward arrow extends beyond its cards, and the radius of its corners. */
const TURN = { reach: 24, radius: 10 };
const LABEL = { font: { size: 10 }, width: GAP.x - 16, lines: 2, leading: 12 };

interface Route {
  path: string;
  middle: Position;
  /** The points that may lie outside the cards' own extent. */
  outliers: Position[];
}

/** The arrows, their labels (the names of the data passed), and the areas that they occupy outside the cards. */
export function arrowsSvg(
  cards: readonly (Subtask & Placed)[],
  groupTitles: readonly Box[],
): { lines: Markup; labels: Markup[]; extents: Box[] } {
  const byId = new Map(cards.map((card) => [card.id, card]));
  const pairs = cards.flatMap((to) => to.dependsOn.flatMap((id) => byId.get(id) ?? []).map((from) => ({ from, to })));
  const routed = cards.length <= MAX_ROUTED.cards && pairs.length <= MAX_ROUTED.arrows;
  const obstacles = routed ? cards.map(({ position }) => position) : [];
  const titles = routed ? groupTitles : [];
  const downwards = obstacles.toSorted((a, b) => a.y - b.y);
  const arrows = pairs.map(({ from, to }) => ({
    passes: from.produces?.filter((name) => to.consumes?.includes(name)).join(", "),
    ...(arrowheadBaseOf(to.position).x < startOf(from.position).x
      ? backward(from.position, to.position, downwards, titles)
      : forward(from.position, to.position, obstacles, titles)),
  }));
  return {
    lines: element(
      "g",
      { fill: "none", stroke: COLOURS.arrow, "stroke-width": 1.5 },
      arrows.map(({ path }) => element("path", { class: "dependency", d: path })),
    ),
    labels: arrows.flatMap(({ passes, middle }) => (passes ? label(passes.replaceAll("_", " "), middle) : [])),
    extents: arrows.flatMap(({ outliers }) =>
      outliers.length > 0 ? boundingBox(outliers.map((point) => ({ ...point, width: 0, height: 0 }))) : [],
    ),
  };
}

const startOf = ({ x, y }: Position) => ({ x: x + CARD.width, y: y + CARD.height / 2 });
const tipOf = ({ x, y }: Position) => ({ x, y: y + CARD.height / 2 });

function forward(from: Position, to: Position, obstacles: readonly Position[], titles: readonly Box[]): Route {
  const outliers = detours(from, to, obstacles, titles);
  const { path, middle } = forwardCurve(startOf(from), tipOf(to), outliers);
  // Shift the label clear of the arrowhead.
  return { path, middle: { ...middle, x: middle.x - 3 }, outliers };
}

/** A right-to-left arrow, as at the end of a wrapped row. It runs between the cards, or below them if they are level. */
function backward(from: Position, to: Position, cards: readonly Position[], titles: readonly Box[]): Route {
  const [start, end] = [startOf(from), arrowheadBaseOf(tipOf(to))];
  const level = Math.abs(from.y - to.y) < CARD.height + GAP.y / 2;
  const lane = level
    ? Math.max(from.y, to.y) + CARD.height + GAP.y / 2
    : (returnLane(from, to, cards, titles) ?? (start.y + end.y) / 2);
  const [right, left] = [start.x + TURN.reach, end.x - TURN.reach / 2];
  const { radius } = TURN;
  const [out, back] = [Math.sign(lane - start.y) * radius, Math.sign(end.y - lane) * radius];
  const path = [
    `M${start.x},${start.y} H${right - radius} q${radius},0 ${radius},${out}`,
    `V${lane - out} q0,${out} ${-radius},${out}`,
    `H${left + radius} q${-radius},0 ${-radius},${back}`,
    `V${end.y - back} q0,${back} ${radius},${back} H${end.x} ${ARROWHEAD}`,
  ].join(" ");
  return { path, middle: { x: (left + right) / 2, y: lane }, outliers: [left, right].map((x) => ({ x, y: lane })) };
}

function label(text: string, middle: Position): Markup[] {
  const lines = wrapText(text, LABEL.font, LABEL.width, LABEL.lines);
  const width = Math.max(0, ...lines.map((line) => widthOf(line, LABEL.font))) + 4;
  const height = lines.length * LABEL.leading + 2;
  const top = middle.y - height / 2;
  return [
    element("rect", { x: middle.x - width / 2, y: top, width, height, rx: 4, fill: COLOURS.paper }),
    ...textLines(
      text,
      { ...LABEL, x: middle.x, y: top + 10.5, fill: COLOURS.muted },
      { x: middle.x, "text-anchor": "middle" },
    ),
  ];
}

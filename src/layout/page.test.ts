import { expect, test } from "vitest";
import { plan } from "../testing/build-plan";
import { boundingBox, CARD, cardAt, contains, overlap } from "./card-box";
import { returnLane } from "./detours";
import { extentOf, framesOf } from "./groups";
import { layOut } from "./lay-out";
import { showsMinimap } from "./minimap";
import { nextStep, READABLE_ZOOM, readableArea } from "./opening-view";
import { redundantDependencies } from "./redundant-dependencies";

const SCREEN = { width: 940, height: 560 };

/** Phases of ten, each a run of stages of these sizes. */
function phases(amount, sizes, linked = true) {
  let before = [];
  return Array.from({ length: amount }).flatMap((_, phase) =>
    sizes.flatMap((size, stage) => {
      const dependsOn = linked ? before : [];
      before = Array.from({ length: size }, (_, at) => `${phase}.${stage}.${at}`);
      return before.map((id) => ({ id, dependsOn, group: [`Phase ${phase}`] }));
    }),
  );
}

function placed(subtasks) {
  const positions = layOut(subtasks);
  return subtasks.map((subtask) => ({ ...subtask, position: positions.get(subtask.id) }));
}

test.each([
  ["phases with parallel stages", phases(8, [1, 4, 1, 3, 1]), 8],
  ["phases in strict sequence", phases(8, Array(10).fill(1)), 8],
  ["groups with no order", phases(8, [10], false), 8],
  ["one wide stage", phases(1, [1, 78, 1]), 1],
  ["loose cards", phases(1, [80], false).map((card) => ({ ...card, group: undefined })), 0],
])("80 steps as %s can be read across the screen, with every group in its frame", (_, subtasks, groups) => {
  const cards = placed(subtasks);
  const boxes = cards.map(({ position }) => cardAt(position));
  expect(boxes.filter((box, at) => boxes.slice(0, at).some((other) => overlap(box, other)))).toEqual([]);
  expect(framesOf(cards).size).toBe(groups);
  const { width, height } = extentOf(cards, 0);
  expect(SCREEN.width / width).toBeGreaterThan(READABLE_ZOOM);
  expect(height / width).toBeLessThan(4);
  const spots = new Map(cards.map(({ id, position }) => [id, position]));
  const isAfter = (one, other) => one.x > other.x + CARD.width || one.y > other.y + CARD.height;
  expect(cards.filter(({ position, dependsOn }) => dependsOn.some((id) => !isAfter(position, spots.get(id))))).toEqual(
    [],
  );
});

test("an arrow back to the next row passes under the tallest stage of its own", () => {
  const cards = [
    { x: 0, y: 0 },
    { x: 324, y: 0 },
    { x: 0, y: 140 },
    { x: 0, y: 280 },
    { x: 0, y: 452 },
  ];
  expect(returnLane(cards[1], cards[4], cards)).toBe(424);
  expect(returnLane(cards[1], cards[0], cards)).toBe(128);
  expect(returnLane(cards[1], cards[2], cards)).toBeUndefined();
});

test("a plan opens at work under way, or else at the first that can start", () => {
  const next = (fields) => nextStep(plan("c>b a>c", fields).subtasks).id;
  expect(next({ a: { state: "DONE" } })).toBe("c");
  expect(next({ b: { state: "IN_PROGRESS" } })).toBe("b");
});

test.each([0, 3000, 5884])("the opening view holds the card at %i, and nothing beyond the plan", (y) => {
  const part = readableArea({ x: 0, y: 0, width: 2000, height: 6000 }, cardAt({ x: 1700, y }), SCREEN);
  expect([part.x, part.width]).toEqual([0, 2000]);
  expect([part.y >= 0, part.y + part.height <= 6000.01]).toEqual([true, true]);
  expect(contains(part, { x: 1700, y: y + CARD.height / 2 })).toBe(true);
});

test("a shortcut is a dependency that others imply", () => {
  const shortcuts = redundantDependencies(plan("a>b>c>d a>d a>x>d b>d").subtasks);
  expect([...shortcuts].flatMap(([to, all]) => [...all].map((from) => `${from}>${to}`)).sort()).toEqual(["a>d", "b>d"]);
});

test("the minimap shows for a plan that does not fit or on request, and covers no card until the user moves", () => {
  const view = { x: 0, y: 0, width: 1000, height: 600, zoom: 1 };
  const shows = (positions, more) => {
    const cards = positions.map(([x, y]) => cardAt({ x, y }));
    return showsMinimap({ view, cards, bounds: boundingBox(cards), always: false, moved: false, ...more });
  };
  const [seen, inCorner, beyond] = [
    [50, 50],
    [50, 450],
    [2000, 50],
  ];
  expect([shows([seen]), shows([seen], { always: true }), shows([seen, beyond])]).toEqual([false, true, true]);
  expect([shows([inCorner, beyond]), shows([inCorner, beyond], { moved: true })]).toEqual([false, true]);
  expect(shows([seen, beyond], { always: true, view: { ...view, width: 390 } })).toBe(false);
});

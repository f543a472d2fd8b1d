import { expect, test } from "vitest";
import { layered, plan } from "../testing/build-plan";
import { CARD, cardAt, STEP } from "./card-box";
import { detours, returnLane } from "./detours";
import { freePositionNear, placeMissing } from "./free-space";
import { framesOf, titleOfFrame } from "./groups";
import { layOut } from "./lay-out";

const ids = (amount) => Array.from({ length: amount }, (_, index) => `s${index}`);

function overlaps(positions) {
  const boxes = [...positions];
  const meet = (a, b) => Math.abs(a.x - b.x) < CARD.width && Math.abs(a.y - b.y) < CARD.height;
  return boxes.filter((box, index) => boxes.slice(0, index).some((other) => meet(box, other)));
}

function placed(given) {
  const positions = layOut(given.subtasks);
  return { ...given, subtasks: given.subtasks.map((subtask) => ({ ...subtask, position: positions.get(subtask.id) })) };
}

const tree = plan(
  `${ids(7)
    .map((id) => `root>${id}`)
    .join(" ")} s3>w s3>x s3>y s3>z`,
).subtasks;

test.each([
  ["a tree", tree],
  ["the tree in reverse", tree.toReversed()],
  ["awkward ids", plan("__proto__>constructor>0 \u0000>0").subtasks],
  ["20 layers of 15", layered(20, 15).subtasks],
  [
    "a fan of 2,000",
    plan(
      ids(1999)
        .map((id) => `root>${id}`)
        .join(" "),
    ).subtasks,
  ],
])("in %s no cards overlap and each lies after its dependencies", (_, subtasks) => {
  const positions = layOut(subtasks);
  expect(overlaps(positions.values())).toEqual([]);
  const before = subtasks.filter(({ id, dependsOn }) =>
    dependsOn.some((other) => !(positions.get(id).x >= positions.get(other).x + CARD.width)),
  );
  expect(before).toEqual([]);
});

test.each([12, 2000])("a chain of %i wraps into rows that fit a screen", (length) => {
  const positions = [...layOut(plan(ids(length).join(">")).subtasks).values()];
  const extent = (axis) => Math.max(...positions.map((position) => position[axis]));
  expect(overlaps(positions)).toEqual([]);
  expect(extent("x") / extent("y")).toBeLessThan(3);
  expect(positions).toEqual(positions.toSorted((a, b) => a.y - b.y || a.x - b.x));
});

test("siblings read from top to bottom in the plan's order", () => {
  const positions = layOut(plan("a>b>end a>c>end a>d>end").subtasks);
  expect(["d", "b", "c"].sort((one, other) => positions.get(one).y - positions.get(other).y)).toEqual(["b", "c", "d"]);
});

test("a card added later takes free space after its dependencies", () => {
  const laidOut = placed(plan("a>b a>c a>d"));
  const spots = placeMissing({ ...laidOut, subtasks: [...laidOut.subtasks, { id: "new", dependsOn: ["a"] }] });
  expect([...spots.keys()]).toEqual(["new"]);
  expect(spots.get("new").x).toBe(laidOut.subtasks[1].position.x);
  expect(overlaps([...laidOut.subtasks.map(({ position }) => position), spots.get("new")])).toEqual([]);
  expect(freePositionNear({ x: 900, y: 900 }, [cardAt({ x: 0, y: 0 })])).toEqual({ x: 900, y: 900 });
});

const inGroups = (groups) =>
  Object.fromEntries(
    Object.entries(groups).flatMap(([path, members]) => [...members].map((id) => [id, { group: path.split("/") }])),
  );

test.each([
  ["phases in sequence", "a>b>d a>c>d d>e>f", { One: "abc", Two: "def" }],
  ["nested groups beside a loose card", "a>b>c>z a>x>z a>d>z", { Out: "d", "Out/In": "bc" }],
  ["groups that wait for each other", "a>x>b>y", { One: "ab", Two: "xy" }],
  ["a chain that wraps", [..."abcdefghijklmno"].join(">"), { One: "abcde", Two: "fghij", Three: "klmno" }],
])("in %s every group gets a frame that holds only its own", (_, drawing, groups) => {
  const { subtasks } = placed(plan(drawing, inGroups(groups)));
  expect(overlaps(subtasks.map(({ position }) => position))).toEqual([]);
  expect([...framesOf(subtasks).values()].map(({ path }) => path.join("/")).sort()).toEqual(Object.keys(groups).sort());
});

test("a group whose cards lie around another's has no frame", () => {
  const row = plan("a>x>b>y", inGroups({ Around: "ab", Last: "y" })).subtasks;
  const frames = framesOf(row.map((subtask, index) => ({ ...subtask, position: { x: index * STEP.x, y: 0 } })));
  expect([...frames.values()].map(({ path }) => path)).toEqual([["Last"]]);
});

test("an arrow that skips columns crosses each clear of its cards", () => {
  const positions = layOut(plan("a>b>c>d a>x>y>d").subtasks);
  const cards = [...positions.values()];
  const crossings = detours(positions.get("a"), positions.get("d"), cards);
  expect(crossings.map(({ x }) => x)).toEqual([positions.get("b").x, positions.get("c").x]);
  const hidden = ({ x, y }) => cards.some((card) => card.x === x && y >= card.y && y <= card.y + CARD.height);
  expect(crossings.filter(hidden)).toEqual([]);

  const row = [0, 400, 800].map((x) => ({ x, y: 0 }));
  expect(detours(row[0], row[2], row)).toEqual([{ x: 400, y: -12 }]);
  expect(detours(row[0], row[1], row)).toEqual([]);
});

test("an arrow keeps out of a group's title, whether it goes forwards or back", () => {
  const inner = { x: 400, y: 200 };
  const title = titleOfFrame({ x: 386, y: 154, width: 276 });
  const through = (y) => y > title.y && y < title.y + title.height;
  const ends = [0, 800].map((x) => ({ x, y: 172 - CARD.height / 2 }));
  expect(through(detours(...ends, [inner])[0].y)).toBe(true);
  expect(through(detours(...ends, [inner], [title])[0].y)).toBe(false);

  const above = { x: 800, y: 10 };
  expect(through(returnLane(above, inner, [above, inner]))).toBe(true);
  expect(through(returnLane(above, inner, [above, inner], [title]))).toBe(false);
});

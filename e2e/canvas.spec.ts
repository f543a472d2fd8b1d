import { arrows, plan } from "../src/testing/build-plan";
import { expect, expectAccessibleInBothThemes, expectArrows, expectStates, test } from "./fixtures";

const positions = ({ subtasks }) => Object.fromEntries(subtasks.map(({ id, position }) => [id, position]));
const group = ({ page }, name) => page.locator(`[data-group="${name}"]`);
const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

async function drag({ page: { mouse } }, locator, by) {
  await locator.hover();
  const box = await locator.boundingBox();
  await mouse.down();
  await mouse.move(box.x + box.width / 2 + by.x, box.y + box.height / 2 + by.y, { steps: 8 });
  await mouse.up();
}

const REPLAN = JSON.stringify({
  action: "replan",
  reason: "A storm is coming.",
  remove: ["b"],
  upsert: [
    { id: "n", name: "Stay indoors", dependsOn: ["a"] },
    { id: "z", name: "Write it up", description: "Mention the storm.", dependsOn: ["n", "x"] },
  ],
});

test("a proposal is brought into view and drawn over the live plan, which goes on and can still be edited", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const [finishA, finishX] = [model.hold("a"), model.hold("x")];
  model.on("verdict b", REPLAN);
  await editor.import(plan("a>b>z x>z", { b: { complexity: "high", group: ["Outing"] } }));
  await editor.button("Fold Outing").click();
  await editor.button("Approve and run").click();
  await page.mouse.move(400, 200);
  await page.mouse.wheel(0, 4000);
  await expect(editor.card("a")).not.toBeInViewport();
  finishA();
  for (const id of ["b", "n", "z"]) await expect(editor.card(id)).toBeInViewport({ ratio: 1 });

  await expect(editor.card("n")).toHaveAttribute("data-diff", "added");
  await expect(editor.card("n")).toContainText("Added");
  await expect(editor.card("b")).toHaveAttribute("data-diff", "removed");
  await expect(editor.card("b")).toContainText("Awaits your decision");
  await expect(editor.card("z")).toHaveAttribute("data-diff", "changed");
  await expect(editor.card("z")).toContainText("Write it upMention the storm.");
  await expect(page.getByRole("img", { name: "Stay indoors depends on Step a. Added" })).toBeAttached();
  await expect(page.getByRole("img", { name: "Step b depends on Step a. Removed" })).toBeAttached();
  expect(meet(await editor.card("n").boundingBox(), await editor.card("b").boundingBox())).toBe(false);
  await expectAccessibleInBothThemes(editor);

  finishX();
  await editor.choose("Fit to view");
  await expect(editor.card("x")).toHaveAttribute("data-state", "DONE");
  const before = await editor.export();
  await editor.select("x");
  await editor.card("n").click();
  await page.keyboard.press("Delete");
  await editor.drawArrow("x", "n");
  await page.mouse.up();
  await drag(editor, editor.card("n"), { x: 0, y: 40 });
  expect(await editor.export()).toEqual(before);
  expect(arrows(before)).toBe("a>b b>z x>z");

  const { y } = await editor.centreOf("x");
  await drag(editor, editor.card("x"), { x: 0, y: 60 });
  expect(positions(await editor.export()).x.y).toBeGreaterThan(positions(before).x.y);
  expect((await editor.centreOf("x")).y).toBeGreaterThan(y + 40);
});

const PHASES = plan("a>b>d a>c>d d>z", {
  b: { group: ["Research"], state: "DONE", outcome: "Found" },
  c: { group: ["Research"] },
  d: { group: ["Research", "Check"] },
});

test("cards and arrows show their states, their data and their history, and groups fold and move", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  await test.step("each state has a colour of its own, and a word", async () => {
    const failed = { state: "ABANDONED", abandonedBy: "failure" };
    const fields = {
      a: { produces: ["menu", "mess"] },
      b: { state: "IN_PROGRESS", consumes: ["menu"] },
      c: { state: "DONE" },
      d: { state: "ABANDONED" },
      e: failed,
    };
    await editor.import(plan("a>b c d e", fields));
    await expect(editor.cards).toContainText(["To do", "In progress", "Done", "Abandoned", "Failed"]);
    const colours = await editor.cards.evaluateAll((cards) =>
      cards.map((card) => getComputedStyle(card).backgroundColor),
    );
    expect(new Set(colours).size).toBe(5);
  });

  await test.step("data is named, but not from afar", async () => {
    const arrow = page.locator('[role=img][aria-label="Step b depends on Step a for menu"]');
    await expect(editor.card("a").getByTitle("Produces menu, mess")).toBeVisible();
    await expect(editor.card("b").getByTitle("Consumes menu")).toBeVisible();
    await expect(arrow.getByText("menu")).toBeVisible();
    await editor.choose("Zoom out");
    await page.getByRole("menuitem", { name: "Zoom out" }).click();
    await page.keyboard.press("Escape");
    await expect(arrow.getByText("menu")).toBeHidden();
  });

  await test.step("cards say why they are there and what the reviewer made of them", async () => {
    await editor.goToLibrary();
    let giveVerdict = () => {};
    const until = new Promise((resolve) => (giveVerdict = resolve));
    model.on("verdict a", { text: JSON.stringify({ action: "continue", reason: "It is thorough." }), until });
    model.on("verdict b", "No JSON here");
    await editor.import(
      plan("a b gap weak spare", {
        a: { complexity: "high" },
        b: { complexity: "high" },
        gap: { addedBecause: { cause: "coverage", reason: "Prices are missing.", round: 2 } },
        weak: { state: "DONE", outcome: "Half of it", reason: "Best effort. It lacks figures." },
        spare: { state: "ABANDONED", abandonedBy: "reviewer" },
      }),
    );
    await expect(editor.card("gap").getByTitle("Prices are missing.")).toHaveText("Round 2");
    await expect(editor.card("weak")).toContainText("Best effort");
    await expect(editor.card("spare")).toContainText("Not needed");
    await editor.button("Approve and run").click();
    await expect(editor.card("a")).toContainText("In review");
    giveVerdict();
    await expect(editor.card("a").getByTitle("It is thorough.")).toHaveText("Reviewed");
    await expect(page.getByRole("group", { name: "Step b. Done. Warning: Not reviewed" })).toBeVisible();
    await expectAccessibleInBothThemes(editor);
  });

  await editor.goToLibrary();
  await editor.import(PHASES);
  const imported = await editor.export();

  await test.step("a group folds into one box with its progress and arrows, by pointer and by keyboard", async () => {
    await expectAccessibleInBothThemes(editor);
    await editor.button("Fold Research").click();
    await expectStates(editor, { a: "TODO", z: "TODO" });
    await expect(group(editor, "Research")).toContainText("1 of 3 done");
    await expectArrows(editor, "a>group%3AResearch group%3AResearch>z");
    await expectAccessibleInBothThemes(editor);
    await page.keyboard.press("Enter");
    await expect(editor.cards).toHaveCount(5);

    await editor.select("d");
    await page.keyboard.press("g");
    await expect(page.getByRole("group", { name: "Group Check. 0 of 1 done. Folded" })).toBeFocused();
    await page.keyboard.press("g");
    await expect(page.getByRole("group", { name: /^Step d/ })).toBeFocused();
    await expect(editor.button("Undo")).toBeDisabled();
    expect(await editor.export()).toEqual(imported);
  });

  await test.step("a frame is dragged by its title and a folded group as a card, each as one step", async () => {
    await page.keyboard.press("Escape");
    const before = positions(imported);
    const expectMovedAsOne = async () => {
      const after = positions(await editor.export());
      const down = (id) => after[id].y - before[id].y;
      expect(down("b")).toBeGreaterThan(50);
      expect(["a", "c", "d", "z"].map(down)).toEqual([0, down("b"), down("b"), 0]);
      await editor.button("Undo").click();
      await expect(editor.button("Undo")).toBeDisabled();
    };
    await drag(editor, group(editor, "Research").getByText("Research"), { x: 0, y: 90 });
    await expectMovedAsOne();
    await editor.button("Fold Check").click();
    await drag(editor, group(editor, "Research").getByText("Research"), { x: 0, y: 90 });
    await expectMovedAsOne();
    await editor.button("Fold Research").click();
    await drag(editor, group(editor, "Research"), { x: 0, y: 90 });
    await expectMovedAsOne();
    expect(positions(await editor.export())).toEqual(before);
  });
});

import { plan } from "../src/testing/build-plan";
import { expect, expectArrows, expectStates, test } from "./fixtures";

const positions = ({ subtasks }) => Object.fromEntries(subtasks.map(({ id, position }) => [id, position]));

async function name(editor, text) {
  await expect(editor.field("Name")).toHaveValue("New subtask");
  await expect(editor.field("Name")).toBeFocused();
  await editor.page.keyboard.type(text);
  await editor.page.keyboard.press("Enter");
  return editor.cards.filter({ hasText: text }).getAttribute("data-subtask-id");
}

test("cards are added, joined, selected, moved and deleted by pointer, each as one step to undo", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const { mouse, keyboard } = page;

  await test.step("a blank plan grows: a subtask alone, after a card, into an edge and at the end of a drawn arrow", async () => {
    await editor.button("Start blank").dblclick();
    await expect(editor.page.getByText("No subtasks yet")).toBeVisible();
    await editor.button("Add subtask").click();
    const first = await name(editor, "First");
    await editor.button("Add a subtask after this").click();
    const last = await name(editor, "Last");
    await editor.selectArrow(first, last);
    await editor.button("Insert a subtask here").click();
    const middle = await name(editor, "Middle");
    await editor.drawArrow(first, { x: 500, y: 600 });
    await editor.page.mouse.up();
    const aside = await name(editor, "Aside");

    expect((await editor.export()).subtasks.map(({ id, name, dependsOn }) => [id, name, dependsOn])).toEqual([
      [first, "First", []],
      [last, "Last", [middle]],
      [middle, "Middle", [first]],
      [aside, "Aside", [first]],
    ]);
  });

  await test.step("the double click on Start blank made one plan", async () => {
    await editor.goToLibrary();
    await expect(page.locator('a[href*="#/plan/"]')).toHaveCount(1);
  });

  await editor.import(plan("a>b>c>d"));
  const before = await editor.export();

  await test.step("a loop is refused while it is being drawn, and dependencies are drawn and removed", async () => {
    await editor.drawArrow("c", "a");
    await expect(page.getByText("That would make a loop", { exact: true })).toBeVisible();
    await mouse.up();
    await expect(page.getByRole("alert")).toContainText("“Step a” → “Step b” → “Step c” → “Step a”");
    await expect(editor.button("Undo")).toBeDisabled();

    await editor.drawArrow("a", "c");
    await mouse.up();
    await expectArrows(editor, "a>b a>c b>c c>d");
    await editor.selectArrow("c", "d");
    await keyboard.press("Delete");
    await expectArrows(editor, "a>b a>c b>c");
    await editor.button("Undo").click();
    await editor.button("Undo").click();
    await expectArrows(editor, "a>b b>c c>d");
  });

  await test.step("a box selects several cards, which can then be clicked as before", async () => {
    const [a, b] = [await editor.centreOf("a"), await editor.centreOf("b")];
    const { width } = await editor.card("a").boundingBox();
    await keyboard.down("Shift");
    await mouse.move(a.x - width * 0.6, a.y - 100);
    await mouse.down();
    await mouse.move(b.x + width * 0.6, b.y + 100, { steps: 6 });
    await mouse.up();
    await keyboard.up("Shift");
    await expect(editor.inspector.getByRole("heading", { name: "2 subtasks" })).toBeVisible();
    await editor.card("b").dblclick();
    await expect(editor.field("Name")).toHaveValue("Step b");
  });

  await test.step("one Undo takes back one action; selecting and panning take no steps", async () => {
    await editor.select("b", "c");
    await page.keyboard.press("Delete");
    await expect(editor.cards).toHaveCount(2);
    await editor.select("a");
    await page.mouse.click(500, 150);
    await page.mouse.wheel(0, 40);
    await page.keyboard.press("ControlOrMeta+z");
    await expectArrows(editor, "a>b b>c c>d");
    expect(await editor.export()).toEqual(before);
    await page.keyboard.press("ControlOrMeta+Shift+z");
    await expectStates(editor, { a: "TODO", d: "TODO" });
  });

  await test.step("selected cards move together, and Tidy up puts them back", async () => {
    await editor.goToLibrary();
    await editor.import(plan("a>b a>c"));
    const tidy = positions(await editor.export());
    await editor.select("b", "c");
    const { x, y } = await editor.centreOf("b");
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + 100, y - 60, { steps: 8 });
    await mouse.up();
    const moved = positions(await editor.export());
    expect(moved.a).toEqual(tidy.a);
    expect(moved.c.x).toBeGreaterThan(tidy.c.x + 50);

    await editor.choose("Tidy up");
    await expect.poll(async () => positions(await editor.export())).toEqual(tidy);
    await editor.button("Undo").click();
    expect(positions(await editor.export())).toEqual(moved);
    await editor.button("Undo").click();
    expect(positions(await editor.export())).toEqual(tidy);
  });

  await test.step("no cards overlap, whatever their order in the file, after an addition or after a run", async () => {
    await editor.goToLibrary();
    const tree = plan(`${[..."abcdefg"].map((id) => `r>${id}`).join(" ")} d>w d>x d>y d>z`, {
      b: { name: "Long ".repeat(40) },
    });
    const expectClear = async () => {
      const boxes = await editor.cards.evaluateAll((cards) =>
        cards.map((card) => ({
          id: card.dataset.subtaskId,
          spills: card.scrollHeight > card.clientHeight,
          ...card.getBoundingClientRect().toJSON(),
        })),
      );
      const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(boxes.filter((box) => box.spills || boxes.some((other) => meet(box, other)))).toEqual([]);
      const boxOf = (id) => boxes.find((box) => box.id === id);
      for (const [from, to] of (await editor.arrows()).split(" ").map((arrow) => arrow.split(">"))) {
        expect(boxOf(to).left).toBeGreaterThan(boxOf(from).right);
      }
    };
    model.on("*", "A long result. ".repeat(200));
    for (const subtasks of [tree.subtasks, tree.subtasks.toReversed()]) {
      await editor.import({ ...tree, subtasks });
      await expectClear();
      await editor.select("r");
      await editor.button("Add a subtask after this").click();
      await expect(editor.cards).toHaveCount(13);
      await expectClear();
      if (subtasks === tree.subtasks) await editor.goToLibrary();
    }
    await editor.button("Approve and run").click();
    await expect(editor.answer).toBeVisible();
    await expectClear();
  });
});

import { arrows, layered, plan } from "../src/testing/build-plan";
import { spyOnRenders } from "../src/testing/render-spy";
import { expect, expectAccessibleInBothThemes, expectArrows, test } from "./fixtures";

const outline = ({ page }) => page.getByRole("treegrid", { name: "Outline" });
const row = ({ page }, name) => page.getByRole("row", { name });
const idsIn = (rows) => rows.evaluateAll((all) => all.map(({ dataset }) => dataset.subtaskId).join(" "));
const expectOrder = (editor, ids) => expect.poll(() => idsIn(editor.cards)).toBe(ids);
const expectSelected = ({ page }, ids) =>
  expect.poll(() => idsIn(page.locator("[data-subtask-id][aria-selected=true]"))).toBe(ids);

async function openOutline(editor, drawn) {
  await editor.import(drawn);
  await editor.button("Show as outline").click();
  await outline(editor).waitFor();
}

test("plans are edited, folded and narrowed in the outline", async ({ hosted: editor }) => {
  const { page } = editor;
  const { keyboard } = page;

  await test.step("O swaps the canvas for the outline and back, with the selection, and the choice is kept", async () => {
    await editor.import(plan("z a>b>z"));
    await editor.select("b");
    await page.keyboard.press("o");
    await expect(row(editor, "2. Step b. To do. Depends on Step a")).toBeFocused();
    await expectOrder(editor, "a b z");
    await expectSelected(editor, "b");

    await editor.inspector.getByRole("button", { name: "Step a", exact: true }).click();
    await expect(editor.card("a")).toBeFocused();

    await page.reload();
    await editor.select("z");
    await expect(outline(editor)).toBeVisible();
    await page.keyboard.press("o");
    await expect(page.getByRole("group", { name: /^Step z/ })).toBeFocused();
    await expectArrows(editor, "a>b b>z");
    for (const id of ["a", "z"]) await expect(editor.card(id)).toBeInViewport({ ratio: 1 });
  });

  await test.step("a plan is edited by keyboard alone", async () => {
    await editor.goToLibrary();
    await openOutline(editor, plan("a>b c d"));
    await editor.card("a").focus();
    await keyboard.press("ArrowDown");
    await keyboard.press("F2");
    await expect(editor.field("Title of the subtask")).toBeFocused();
    await keyboard.type("Go on");
    await keyboard.press("Enter");
    await expect(row(editor, "2. Go on")).toBeFocused();

    await keyboard.press("ArrowRight");
    await keyboard.press("Enter");
    await editor.page.getByRole("menuitem", { name: "Choose dependencies" }).press("Enter");
    const need = (name) => editor.page.getByRole("checkbox", { name });
    await need("Step d").press("Space");
    await need("Step a").press("Space");
    await expect(need("Step a")).not.toBeChecked();
    await keyboard.press("Escape");
    await expect(row(editor, "4. Go on. To do. Depends on Step d")).toBeFocused();

    await keyboard.press("Shift+N");
    await expect(editor.field("Name")).toBeFocused();
    await keyboard.type("Finish");
    await keyboard.press("Enter");
    await expect(row(editor, "5. Finish. To do. Depends on Go on")).toBeFocused();

    await keyboard.press("Home");
    await keyboard.press("Shift+ArrowDown");
    await expectSelected(editor, "a c");
    await keyboard.press("Delete");
    await expect(row(editor, "2. Go on")).toBeFocused();
    await keyboard.press("End");
    await expect(row(editor, "3. Finish")).toBeFocused();

    // Undo takes away the row that has the focus.
    for (let step = 0; step < 3; step++) await keyboard.press("ControlOrMeta+z");
    await expectOrder(editor, "a c d b");
    await expect(outline(editor).locator("[role=row]:focus")).toHaveCount(1);
    const edited = await editor.export();
    expect([arrows(edited), edited.subtasks[1].name]).toEqual(["d>b", "Go on"]);
  });

  await test.step("groups nest and fold, and open to show a subtask", async () => {
    await editor.goToLibrary();
    const fields = { a: { group: ["Study"], state: "DONE", outcome: "Read" }, b: { group: ["Study", "Deep"] } };
    await editor.import(plan("a>b>c", fields));
    await expect(editor.card("b")).toHaveAttribute("aria-level", "3");

    await editor.select("b");
    await keyboard.press("ArrowLeft");
    await expect(row(editor, "Group Deep")).toBeFocused();
    await expectSelected(editor, "");
    await keyboard.press("ArrowLeft");
    await expectOrder(editor, "a c");
    await row(editor, "Group Study. 1 of 2 done").click();
    await expect(row(editor, "Group Study")).toHaveAttribute("aria-expanded", "false");
    await expect(outline(editor).getByRole("row")).toHaveCount(2);
    await keyboard.press("Space");
    await expect(editor.inspector).toContainText("2 subtasks");

    await editor.select("c");
    await editor.inspector.getByRole("button", { name: "Step b", exact: true }).click();
    await expect(editor.card("b")).toBeFocused();
    await keyboard.press("g");
    await expect(row(editor, "Group Deep. 0 of 1 done. Folded")).toBeFocused();
  });

  await test.step("Rename works from the palette and from the context menu", async () => {
    await editor.goToLibrary();
    await editor.import(plan("a>b>end x>end y"));
    const rename = async (name) => {
      await expect(editor.card("a").getByRole("textbox")).toBeFocused();
      await page.keyboard.type(`${name}\n`);
      await expect(editor.card("a")).toBeFocused();
      await expect(editor.field("Name")).toHaveValue(name);
    };
    await editor.select("a");
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox").fill("rename");
    await page.keyboard.press("Enter");
    await rename("First");
    await editor.card("a").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Rename" }).click();
    await rename("Second");
  });

  await test.step("L hides the rows outside the chain, and Show all brings them back", async () => {
    await editor.select("b");
    await page.keyboard.press("l");
    await expectOrder(editor, "a b end");
    await expectAccessibleInBothThemes(editor);
    await page.keyboard.press("ArrowDown");
    await expect(editor.card("end")).toBeFocused();
    await editor.button("Show all").click();
    await expect(editor.cards).toHaveCount(5);
    await expect(editor.card("end")).toBeFocused();
  });
});

test("among 300 rows, a streamed word or a step down renders only the rows concerned", async ({
  blank: editor,
  model,
  workspace,
}) => {
  const { page } = editor;
  const activity = await spyOnRenders(page);
  await page.goto((await workspace.serve(model.env)).url);
  await openOutline(editor, plan("first"));
  await editor.goToLibrary();
  await activity();
  await editor.import(layered(150, 2));
  await editor.select("l0n0");
  expect((await activity()).rendered).toHaveLength(300);

  await page.keyboard.press("End");
  await expect(editor.card("l149n1")).toBeInViewport({ ratio: 1 });
  expect((await activity()).rendered).toEqual(["l0n0", "l149n1"]);

  await page.keyboard.press("Home");
  const words = Array.from({ length: 600 }, (_, index) => `word${index} `).join("");
  model.on("l0n0", { text: words, ms: 60_000, pieces: 600 });
  // A search by role through the whole page would lay out every row.
  await page.locator("header").getByRole("button", { name: "Approve and run" }).click();
  await expect(editor.card("l0n1")).toHaveAttribute("data-state", "DONE");
  await expect(editor.card("l0n0")).toContainText(/word\d+ /);
  const streamMore = async () => {
    const sofar = (await editor.card("l0n0").textContent()).match(/\d+(?= )/g).map(Number);
    await expect(editor.card("l0n0")).toContainText(`word${Math.max(0, ...sofar) + 8} `);
  };
  // The last streamed text of the row that finished arrives a moment later.
  await streamMore();
  await activity();
  await streamMore();
  expect((await activity()).rendered).toEqual(["l0n0"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true });

  test("the outline comes first, and is edited by touch", async ({ hosted: editor }) => {
    const { page } = editor;
    await editor.import(plan("a>b>c>d>e>f>g"));
    await editor.card("f").tap();
    await expect(editor.field("Name")).toHaveValue("Step f");
    await expect(editor.card("f")).toBeInViewport({ ratio: 1 });
    await editor.button("Close").tap();

    for (const menus of [1, 0, 1]) {
      await editor.button("Actions for 1").tap();
      await expect(page.getByRole("menu")).toHaveCount(menus);
    }
    await page.getByRole("menuitem", { name: "Rename" }).tap();
    await editor.field("Title of the subtask").fill("Pack");
    await editor.button("Select 1").tap();
    for (const number of [2, 3]) await editor.button(`Select ${number}`).tap();
    await expectSelected(editor, "b c");
    await expect(editor.inspector).toBeHidden();
    await editor.button("Open 2 selected").tap();
    await editor.button("Delete").tap();
    await editor.button("Keep the chain joined").tap();
    await expect(row(editor, "2. Step d. To do. Depends on Pack")).toBeVisible();

    await editor.button("Show as canvas").tap();
    await page.reload();
    await expectArrows(editor, "a>d d>e e>f f>g");
  });
});

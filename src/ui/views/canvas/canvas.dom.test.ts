import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

const positions = ({ subtasks }) => Object.fromEntries(subtasks.map(({ id, position }) => [id, position]));
const group = ({ page }, name) => page.locator(`[data-group="${name}"]`);

test("a subtask that is inserted between two of a group joins it, and is deleted with it", async ({ editor }) => {
  await editor.import(plan("a>b>z", { a: { group: ["Pair"] }, b: { group: ["Pair"] } }));
  await editor.page.locator('.react-flow__edge[data-id="a/b"]').dispatchEvent("click");
  await editor.button("Insert a subtask here").click();
  await expect(group(editor, "Pair")).toContainText("0 of 3 done");

  await editor.button("Fold Pair").click();
  await group(editor, "Pair").click();
  await editor.page.keyboard.press("Delete");
  await expect(group(editor, "Pair")).toHaveCount(0);
  await expectStates(editor, { z: "TODO" });
});

test("a scattered group is named on its cards, which stay put until Tidy up frames them", async ({ editor }) => {
  const at = (y, ...group) => ({ position: { x: 0, y }, group });
  const scattered = plan("a x b", { a: at(0, "Apart"), x: at(140), b: at(280, "Apart") });
  await editor.import(scattered);
  await expect(editor.card("a")).toContainText("Apart");
  await expect(group(editor, "Apart")).toHaveCount(0);
  expect(positions(await editor.export())).toEqual(positions(scattered));
  await editor.choose("Tidy up");
  await expect(group(editor, "Apart")).toBeVisible();
});

test("a card shows an outcome without its Markdown, and keeps a table's cells apart", async ({ editor }) => {
  await editor.import(plan("a", { a: { state: "DONE", outcome: "|Bridge|Height|\n|---|---|\n|**Millau**|343 m|" } }));
  await expect(editor.card("a")).toContainText("Bridge Height Millau 343 m");
});

test("the focus dims what a card neither needs nor is needed by, until something else is chosen", async ({
  editor,
}) => {
  const { keyboard } = editor.page;
  await editor.import(plan("a>b>d a>c>d x"));
  const dimmed = editor.page.locator(".react-flow__node.dimmed");
  await editor.select("b");
  await keyboard.press("l");
  await expect(dimmed).toHaveText([/Step c/, /Step x/]);
  for (const key of ["ArrowDown", "ArrowUp", "ArrowUp"]) await keyboard.press(key);
  await expect(editor.page.locator('.react-flow__node[data-id="b"]')).toBeFocused();
  await keyboard.press("l");
  await expect(dimmed).toHaveCount(0);
  await keyboard.press("l");
  await expect(dimmed).toHaveCount(2);
  await editor.button("Close").click();
  await editor.button("Show as outline").click();
  await expect(editor.page.getByRole("row")).toHaveCount(3);
  await editor.page.getByRole("row").first().press("Control+a");
  await expect(editor.page.getByRole("row", { selected: true })).toHaveCount(3);
  await editor.button("Show as canvas").click();
  await expect(dimmed).toHaveCount(2);
  await editor.select("x");
  await expect(dimmed).toHaveCount(0);
});

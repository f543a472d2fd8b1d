import { plan } from "../src/testing/build-plan";
import { deterministicReply } from "../src/testing/deterministic-reply";
import { parts, revision, step } from "../src/testing/replies";
import { expect, expectAccessible, expectArrows, expectStates, test } from "./fixtures";

async function tabTo({ page }, target) {
  for (let presses = 0; presses < 12 && !(await target.evaluate((it) => it.matches(":focus"))); presses++)
    await page.keyboard.press("Tab");
  await expect(target).toBeFocused();
}

test("with the keyboard alone, a plan is revised, run, corrected, rerun and taken back, and nothing is paid for twice", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const { keyboard } = page;
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  const typeIn = async (name, text) => {
    await expect(editor.field(name)).toBeFocused();
    await keyboard.type(text);
  };
  const find = async (words, id) => {
    await press("ControlOrMeta+k");
    await expect(page.getByRole("combobox")).toBeFocused();
    await keyboard.type(`${words}\n`);
    await expect(page.getByRole("dialog")).toBeHidden();
    if (id) await expect(page.locator(":focus").locator(`[data-subtask-id="${id}"]`)).toBeVisible();
  };
  const run = async () => {
    const before = model.order.length;
    await press("ControlOrMeta+Enter");
    await editor.answer.waitFor();
    return model.order.slice(before).sort();
  };
  model
    .on("*", deterministicReply)
    .on("plan", parts(step("a"), step("b"), step("c", "a"), step("end", "b", "c")))
    .on("revision", revision([step("x"), step("y"), step("c", "a", "x")]));

  await typeIn("Goal", "Plan a picnic\n");
  await editor.button("Approve and run").waitFor();
  await find("Step b", "b");
  await press("F2");
  await typeIn("Name", "Food");
  await press("Escape", "Escape", "e");
  await typeIn("Talk to the plan", "Add two checks\n");
  await expect(page.getByRole("complementary", { name: "Proposed change" }).locator(":focus")).toBeVisible();
  await tabTo(editor, page.getByRole("checkbox", { name: "Add: Step y" }));
  await press("Space");
  await tabTo(editor, editor.button("Accept 2 of 3"));
  await press("Enter");
  await expectArrows(editor, "a>c b>end c>end x>c");
  expect(await run()).toEqual(["Food", "a", "c", "end", "x"]);

  await find("Step x", "x");
  await press("Shift+E");
  await typeIn("Your outcome", ", corrected");
  await press("Escape");
  await expect(editor.card("c")).toContainText("Out of date");
  expect(await run()).toEqual(["c", "end"]);
  const latest = await editor.export();

  await find("first version");
  await expectArrows(editor, "a>c b>end c>end");
  await expect(editor.card("b")).toContainText("Step b");
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE", end: "DONE" });
  expect(await run()).toEqual(["b", "c", "end"]);

  await press("ControlOrMeta+z");
  await expectArrows(editor, "a>c b>end c>end x>c");
  const calls = model.order.length;
  await press("ControlOrMeta+Enter");
  await expect(editor.button("Answer")).toBeVisible();
  expect((await editor.export()).outcome).toBe(latest.outcome);
  expect(model.order).toHaveLength(calls);

  model.on("end", "| Item | Price |\n|---|---|\n| Tea | 2 |");
  await find("Run again");
  await expect(editor.answer).toContainText("Tea");
  await page.locator("summary", { hasText: "What changed since" }).press("Enter");
  await expect(page.getByRole("region", { name: "What changed" }).getByRole("table")).toContainText("Tea");
  await expectAccessible(editor);

  await test.step("the history is walked and a version restored, and the focus comes back", async () => {
    await editor.goToLibrary();
    const version = (number) => page.getByRole("button", { name: new RegExp(`^Version ${number}\\b`) });
    await editor.import(plan("a>b"));
    await editor.select("b");
    await keyboard.press("Delete");
    await expect(editor.cards).toHaveCount(1);

    await find("Version history");
    await expect(version(2)).toBeFocused();
    await keyboard.press("End");
    await keyboard.press("Enter");
    await editor.button("Back to now").press("Enter");
    await expect(version(1)).toBeFocused();
    await keyboard.press("Enter");
    await expect(page.getByRole("list", { name: "Differences" })).toBeVisible();
    await keyboard.press("Tab");
    await expect(page.getByRole("complementary", { name: "Version history" }).locator(":focus")).toHaveText("Restore");
    await keyboard.press("Enter");
    await expectArrows(editor, "a>b");
    await keyboard.press("h");
    await expect(version(3)).toBeFocused();
  });
});

import { plan } from "../src/testing/build-plan";
import { expect, expectStates, test } from "./fixtures";

const verdict = (action, reason, more = {}) => JSON.stringify({ action, reason, ...more });
const timeline = ({ page }) => page.getByRole("region", { name: "Timeline" });
const toggle = (editor) => timeline(editor).getByRole("button", { name: /^Timeline/ });
const row = (editor, title) => timeline(editor).getByRole("row").filter({ hasText: title });
const slider = ({ page }) => page.getByRole("slider", { name: "Replay the run" });

test("the timeline follows a run, and each mark gives its reason to the pointer and the keyboard", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  await editor.import(plan("a>b", { a: { complexity: "high" } }));
  await expect(timeline(editor)).toHaveCount(0);
  model.on("a", { status: 429, headers: { "retry-after": "1" } }, "A first go", "A second go");
  model.on("verdict a", verdict("retry", "It has no dates."), verdict("continue", "Now it has."));
  const finishB = model.hold("b");
  await editor.button("Approve and run").click();
  await toggle(editor).click();
  await expect(row(editor, "Step b").getByRole("button", { name: "At work" })).toBeVisible();
  finishB();
  await expect(row(editor, "Step b").getByRole("button", { name: "Work that was kept" })).toBeVisible();

  await row(editor, "Step a").getByRole("button", { name: "Waiting to try again" }).hover();
  await expect(page.getByRole("tooltip")).toContainText(/1\.0 s, on the critical path.*Try 2 of 4/);
  await page.mouse.move(0, 0);

  await slider(editor).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  const mark = row(editor, "Step a").getByRole("button", { name: "Review: try again" });
  for (let presses = 0; presses < 9 && !(await mark.evaluate((it) => it.matches(":focus"))); presses++) {
    await page.keyboard.press("ArrowRight");
  }
  await expect(mark).toHaveAccessibleDescription(/It has no dates/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(editor.field("Name")).toHaveValue("Step b");

  await mark.click();
  await expect(editor.inspector).toContainText(/Review: try again.*no dates.*Review: go on.*Now it has/);

  await slider(editor).click({ position: { x: 2, y: 10 } });
  await expectStates(editor, { a: "TODO", b: "TODO" });
});

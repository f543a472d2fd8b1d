import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

const MAX_REHEARSAL_MS = 6000;

const summary = ({ page }) => page.getByRole("complementary", { name: "Rehearsal" });
const label = ({ page }) => page.getByRole("status").filter({ hasText: "Rehearsal" });
const all = (ids, state) => Object.fromEntries([...ids].map((id) => [id, state]));

async function rehearse(editor) {
  await editor.command("Rehearse");
  await expect(label(editor)).toBeVisible();
}

async function rehearseToEnd(editor) {
  await rehearse(editor);
  await editor.page.skip(MAX_REHEARSAL_MS);
  await expect(summary(editor)).toContainText("Critical path");
}

test("it plays with no model, ends on the critical path, and leaves the plan as it was", async ({ hosted }) => {
  const { page } = hosted;
  await hosted.import(plan("a>b>d a>c>d a>d", { b: { complexity: "low" }, c: { complexity: "high" } }));
  const before = await hosted.export();

  await hosted.button("Rehearse").click();
  await expect(hosted.card("a")).toHaveAttribute("data-state", "IN_PROGRESS");
  await page.skip(2000);
  await expect(hosted.card("c")).toHaveAttribute("data-state", "IN_PROGRESS");
  expect(await hosted.export()).toEqual(before);
  await page.skip(MAX_REHEARSAL_MS);
  await expect(summary(hosted)).toContainText("saves about 12% of the time");
  await expect(summary(hosted)).toContainText("Up to 4 calls run at once");
  await expect(summary(hosted)).not.toContainText(/\d (s|min)/);
  await expect(summary(hosted).locator("ol > li")).toHaveText([/Step a/, /Step c/, /Step d/]);
  await expectStates(hosted, all("abcd", "DONE"));
  await expect(hosted.cards.filter({ hasText: "Critical" })).toHaveText([/Step a/, /Step d/, /Step c/]);
  const marked = page.locator(".react-flow__edge.critical");
  expect(
    marked
      .elements()
      .map(({ dataset }) => dataset.id)
      .sort(),
  ).toEqual(["a/c", "c/d"]);
  await expect(page.getByRole("log")).toHaveText("");
  await expect(page.getByText(/tokens|Answer/)).toHaveCount(0);
  expect(await hosted.export()).toEqual(before);
  await expectStates(await hosted.secondTab(), all("abcd", "TODO"));

  await hosted.button("End rehearsal").click();
  await expectStates(hosted, all("abcd", "TODO"));
  await expect(hosted.button("Undo")).toBeDisabled();
});

test("cards stay usable: a move keeps it, and an edit, Escape or leaving ends it", async ({ hosted }) => {
  const { page } = hosted;
  await hosted.import(plan("a>b"));
  await rehearseToEnd(hosted);
  await hosted.select("a");
  await page.keyboard.press("Shift+ArrowDown");
  await expect(hosted.button("Undo")).toBeEnabled();
  await hosted.button("Summary").click();
  await expect(summary(hosted)).toContainText("No time is saved");
  await hosted.button("Show step 2").click();
  await expect(hosted.field("Name")).toHaveValue("Step b");
  await hosted.field("Name").fill("Renamed");
  await expectStates(hosted, all("ab", "TODO"));

  await rehearse(hosted);
  await page.keyboard.press("Escape");
  await expect(label(hosted)).toBeHidden();

  await rehearse(hosted);
  await hosted.goToLibrary();
  await page.getByRole("link", { name: "Test plan" }).click();
  await expect(hosted.inspector).toBeVisible();
  await expect(label(hosted)).toBeHidden();
});

test("it uses the model's slots but never calls it, and gives way to a run in any tab", async ({ editor, model }) => {
  await editor.import(plan("a>c b>c"));
  await expect(editor.button("Rehearse")).toBeHidden();
  await editor.openSettings();
  await editor.page.getByText("Limits").click();
  await editor.field("Calls at once").fill("1");
  await editor.button("Save").click();
  await rehearseToEnd(editor);
  await expect(summary(editor)).toContainText("Running only 1 call at once slows it down");
  expect(model.requestsFor("a")).toEqual([]);

  const finishA = model.hold("a");
  await (await editor.secondTab()).button("Approve and run").click();
  await expectStates(editor, { a: "IN_PROGRESS", b: "TODO", c: "TODO" });
  await expect(label(editor)).toBeHidden();
  finishA();
  await expect(editor.answer).toBeVisible();

  await rehearseToEnd(editor);
  await expect(editor.page.getByText("Outcome of")).toHaveCount(0);
  await editor.button("Close").click();
  await expect(editor.card("a")).toContainText("Outcome of");
});

test("an empty plan cannot be rehearsed", async ({ hosted }) => {
  await hosted.button("Start blank").click();
  await expect(hosted.button("Rehearse")).toBeDisabled();
});

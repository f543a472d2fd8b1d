import { plan } from "../../../testing/build-plan";
import { expect, expectArrows, expectStates, test } from "../../../testing/dom/fixtures";
import { unsavedChanges } from "../../../testing/long-history";
import { step, verdict } from "../../../testing/replies";

const history = ({ page }) => page.getByRole("complementary", { name: "Version history" });
const rows = ({ page }) => page.getByRole("list", { name: "Versions" }).getByRole("button", { name: /^Version/ });
const version = ({ page }, number) => page.getByRole("button", { name: new RegExp(`^Version ${number}\\b`) });
const differences = ({ page }) => page.getByRole("list", { name: "Differences" }).getByRole("listitem");

/** Versions 2 to 4: a is renamed, b is deleted, and a step is added after c. */
async function editThrice(editor) {
  await editor.select("a");
  await editor.field("Name").fill("Research");
  await editor.select("b");
  await editor.button("Delete").click();
  await expect(editor.card("b")).toHaveCount(0);
  await editor.select("c");
  await editor.button("Add a subtask after this").click();
  await expect(editor.field("Name")).toBeFocused();
  await editor.field("Name").fill("Proofread");
  await editor.button("Close").click();
}

test("back to the first version: nothing is lost or paid for twice", async ({ editor, model }) => {
  const { keyboard } = editor.page;
  await editor.import(plan("a>b>c"));
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Outcome of c");
  await editThrice(editor);
  const latest = await editor.export();

  await editor.page.locator(".react-flow__node").first().focus();
  await keyboard.press("h");
  await expect(version(editor, 4)).toBeFocused();
  await keyboard.press("End");
  await keyboard.press("Enter");
  await expect(differences(editor)).toHaveCount(4);
  await editor.button("Restore").press("Enter");

  await expect(editor.page.getByText("Version 1 is restored, with 3 outcomes.")).toBeVisible();
  await expectArrows(editor, "a>b b>c");
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
  await expect(editor.cards.filter({ hasText: "Out of date" })).toHaveCount(0);
  expect(["a", "b", "c"].map((id) => model.requestsFor(id).length)).toEqual([1, 1, 1]);

  await keyboard.press("h");
  await expect(rows(editor)).toHaveCount(5);
  await expect(version(editor, 5)).toContainText("Restore version 1");
  await keyboard.press("Control+z");
  await expect(version(editor, 6)).toContainText("Undo: Restore version 1");
  await keyboard.press("Escape");
  await expect(history(editor)).toBeHidden();
  expect(await editor.export()).toEqual(latest);
});

test("any two versions are compared on a canvas that cannot be edited meanwhile", async ({ editor }) => {
  await editor.import(plan("a>b>c"));
  await editThrice(editor);
  await editor.choose("Version history");
  await version(editor, 2).click();
  await expect(editor.card("b")).toHaveAttribute("data-diff", "removed");
  await expect(editor.cards.filter({ hasText: "Proofread" })).toHaveAttribute("data-diff", "added");

  await editor.button("Previous").click();
  await expect(differences(editor)).toHaveText([/Changed Research.*Name: was Step a; became Research/]);
  await editor.page.getByLabel("Compare with version").fill("9");
  await expect(history(editor)).toContainText("The versions go from 1 to 4.");
  await editor.page.getByLabel("Compare with version").fill("3");
  await expect(editor.page.getByRole("status").filter({ hasText: "From version 2 to 3." })).toBeVisible();
  await expect(editor.cards).toHaveCount(3);

  await editor.select("a");
  await editor.page.keyboard.press("Delete");
  await expect(editor.page.getByRole("alert")).toContainText("cannot be edited");
  await expect(editor.inspector).toBeHidden();

  await editor.button("Back to now").click();
  await expect(version(editor, 2)).toBeFocused();
  await expect(editor.page.locator("[data-diff]")).toHaveCount(0);
  await expect(rows(editor)).toHaveCount(4);

  await version(editor, 1).click();
  await expect(editor.card("b")).toBeVisible();
  await history(editor).getByRole("button", { name: "Close" }).click();
  await expect(editor.card("b")).toHaveCount(0);
  await expect(editor.button("More")).toBeFocused();
});

test("a model's change has its reason, and a fork from before it has outcomes but no approval", async ({
  editor,
  model,
}) => {
  const reason = "A check is <b>missing</b>.";
  model
    .on("plan", JSON.stringify({ name: "Report", subtasks: [{ ...step("a"), complexity: "high" }, step("b", "a")] }))
    .on("verdict", verdict("replan", { reason, upsert: [step("x", "a"), step("b", "x")] }), verdict("continue"));
  await editor.generate("Write a report");
  await editor.button("Approve and run").click();
  await editor.button("Accept").click();
  await expect(editor.answer).toContainText("Outcome of b");

  await editor.choose("Version history");
  await expect(version(editor, 2)).toContainText(`Added “Step x”The reviewer, accepted by you${reason}`);
  await expect(version(editor, 1)).toContainText("The plannerGoal: Write a report");
  await version(editor, 1).click();
  await editor.button("Copy as a new plan").dblclick();

  await expect(editor.field("Plan title")).toHaveValue("Report (from version 1)");
  await expectStates(editor, { a: "DONE", b: "TODO" });
  await expect(editor.card("b")).not.toContainText("Approved");
  await expect(editor.button("Approve and run")).toBeVisible();
  await editor.goToLibrary();
  await expect(editor.page.getByRole("link", { name: /^Report/ })).toHaveCount(2);
});

test("another tab's edit ends a comparison, and joins the list", async ({ editor }) => {
  await editor.import(plan("a>b>c"));
  await editThrice(editor);
  await editor.choose("Version history");
  await version(editor, 1).click();
  await expect(editor.button("Back to now")).toBeVisible();

  const other = await editor.secondTab();
  await other.field("Plan title").fill("Retitled");
  await expect(version(editor, 5)).toContainText("Changed the plan: Title");
  await expect(editor.button("Back to now")).toBeHidden();
});

test("a long history comes a page at a time, and any version can be found", async ({ editor, profile }) => {
  await editor.import(plan("a>b"));
  const key = editor.page.url().split("/").at(-1);
  await editor.page.close();
  profile.localStorage.set(`planvas.unsaved.${key}`, unsavedChanges(plan("a>b"), { after: 1, count: 1000 }));
  await editor.page.reload();
  await expect(editor.card("a")).toContainText("Wording 1000");
  await editor.choose("Version history");
  await expect(rows(editor)).toHaveCount(51);
  await expect(rows(editor).last()).toContainText("Started with 2 subtasks");
  await editor.button("Show 50 more of the 950 between").click();
  await expect(rows(editor)).toHaveCount(101);

  const search = editor.page.getByLabel("Find a version");
  await search.fill("started");
  await expect(history(editor)).toContainText("1 version found.");
  await search.fill("501");
  await version(editor, 501).click();
  await editor.button("Restore").click();
  await expect(editor.card("a")).toContainText("Wording 500");
  await expect(editor.card("b")).toContainText("Wording 499");
});

import { plan } from "../../testing/build-plan";
import { expect, expectStates, test } from "../../testing/dom/fixtures";
import { scriptExplorer } from "../../testing/scripted-explorer";

test("undo and redo outlast a visit to another plan, and a reload", async ({ editor }) => {
  const { page } = editor;
  await editor.import(plan("a>b", { a: { state: "DONE", outcome: "Paid for" } }));
  const address = page.url();
  await editor.select("a");
  await page.keyboard.press("Delete");
  await expectStates(editor, { b: "TODO" });
  await editor.goToLibrary();
  await editor.import({ ...plan("x"), name: "Another" });

  await page.goto(address);
  await editor.button("Undo").click();
  await expect(editor.card("a")).toContainText("Paid for");
  await page.reload();
  await editor.choose("Redo");
  await expectStates(editor, { b: "TODO" });
});

test("exploring a goal goes on after a reload, and the plan counts every call", async ({ editor, model }) => {
  const { page } = editor;
  scriptExplorer(model, { scores: { 1: { fault: "stall" } } });
  await page.getByRole("combobox", { name: "Thoroughness" }).selectOption("Explore");
  await editor.generate("Cross the river");
  await expect(page.getByRole("banner")).toContainText("3 of at most 20 calls");

  await page.reload();
  await expect(page.getByText("Exploring this goal is unfinished, with 3 paid calls kept.")).toBeVisible();
  scriptExplorer(model);
  await editor.button("Generate plan").click();
  await expect(editor.cards).toHaveCount(4);
  expect(model.requests).toHaveLength(21);
  await editor.button("Export").click();
  expect(await editor.download("Report of the run")).toContain("| Planning | 20 |");
});

test("exploring a subtask goes on from the calls that were paid for", async ({ editor, model }) => {
  const { page } = editor;
  scriptExplorer(model, { scores: { 1: { fault: "stall" } } });
  await editor.import(plan("a>b"));
  await editor.select("b");
  await editor.button("Explore").click();
  await editor.button("Start exploring").click();
  await expect(page.getByRole("dialog")).toContainText("3 of at most 20 calls");

  await page.reload();
  await expect(page.getByText("Exploring “Step b” was interrupted.")).toBeVisible();
  scriptExplorer(model);
  await editor.button("Go on").click();
  await expect(page.getByRole("dialog")).toContainText("up to 17 more calls");
  await editor.button("Go on exploring").click();
  await expect(page.getByRole("dialog")).toContainText("20 of at most 20 calls");
  await expect(page.getByText("was interrupted")).toBeHidden();
  expect(model.requests).toHaveLength(21);
});

test("a draft that waited for its review shows as kept, and is not made again", async ({ editor, model }) => {
  const giveVerdict = model.hold("verdict", JSON.stringify({ action: "continue", reason: "Fine." }));
  await editor.import({ ...plan("a>b"), settings: { review: "always" } });
  await editor.button("Approve and run").click();
  await expect(editor.card("a")).toContainText("In review");

  await editor.page.reload();
  await expect(editor.card("a")).toContainText("Awaits review");
  await expect(editor.card("a")).toContainText("Outcome of a");
  giveVerdict();
  await editor.button("Resume").click();
  await expect(editor.answer).toContainText("Outcome of b");
  expect(model.requestsFor("a")).toHaveLength(1);
});

test("a proposal's ticks outlast a reload and agree in another tab, and an edit unticks its part", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const upsert = ["a", "b", "c"].map((id) => ({ id, description: "Theirs" }));
  model.on("revision", JSON.stringify({ reason: "Shorter.", upsert, remove: [] }));
  await editor.import(plan("a b c"));
  await editor.say("Shorten them");
  const part = (tab, id) => tab.page.getByRole("checkbox", { name: `Change: Step ${id}` });
  await part(editor, "a").uncheck();

  const other = await editor.secondTab();
  await expect(part(other, "a")).not.toBeChecked();
  await other.select("b");
  await other.field("Description").fill("Mine");
  await expect(part(editor, "b")).not.toBeChecked();

  await page.reload();
  await editor.button("Accept 1 of 3").click();
  await expect(part(editor, "c")).toBeHidden();
  expect((await editor.export()).subtasks.map(({ description }) => description)).toEqual([undefined, "Mine", "Theirs"]);
});

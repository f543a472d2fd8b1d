import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

// Each scripted call is 100 tokens in and 20 out.

const openBudget = (editor) => editor.choose("Budget");
const panelOf = ({ page }) => page.getByRole("dialog", { name: "Budget" });
const noticeOf = ({ page }) => page.getByRole("status").filter({ hasText: "The run is paused" });

async function setBudget(editor, unit, typed) {
  await openBudget(editor);
  await editor.field(`Budget in ${unit}`).fill(typed);
  await editor.page.keyboard.press("Enter");
}

test("a run pauses at its budget, keeps its draft through a reload, and goes on with no call repeated", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  await editor.import(plan("a>b>c", { b: { complexity: "high" } }));
  await setBudget(editor, "tokens", "0.2k");
  await editor.button("Approve and run").click();
  await expect(noticeOf(editor)).toContainText("The budget of 200 tokens is spent. Everything is kept.");
  expect(model.order).toEqual(["a", "b"]);

  await page.reload();
  await expectStates(editor, { a: "DONE", b: "TODO", c: "TODO" });
  await expect(editor.field("New budget in tokens")).toHaveValue("480");
  await editor.field("New budget in tokens").fill("240");
  await editor.button("Raise and go on").click();
  await expect(page.getByRole("alert")).toContainText("more than the 240 tokens already spent");
  await editor.field("New budget in tokens").fill("10,000");
  await editor.button("Raise and go on").click();
  await expect(editor.answer).toContainText("Outcome of c");
  expect(model.order).toEqual(["a", "b", "verdict b", "c"]);

  await editor.button("Budget: 480 tokens").click();
  await expect(panelOf(editor).getByRole("row")).toHaveText([
    /Used for/,
    /^Planning110020/,
    /^Doing subtasks220040/,
    /^Reviewing110020/,
    /^In all440080/,
  ]);
  await expect(panelOf(editor)).toContainText(/10,000 for further work.*since the plan last finished/);
});

test("a money budget says which model it cannot count, and with prices it pauses the run", async ({
  editor,
  model,
}) => {
  await editor.import(plan("a>b>c"));
  await setBudget(editor, "dollars", "a few");
  await expect(editor.page.getByRole("alert")).toContainText("“a few” is not an amount of dollars");
  await editor.field("Budget in dollars").fill("5");
  await expect(panelOf(editor)).toContainText("cannot count big and small");
  await editor.button("Set budget").click();
  await expect(editor.page.getByRole("button", { name: /^Budget/ })).toBeHidden();
  await openBudget(editor);
  await editor.field("Budget in dollars").fill("$0,03");
  await editor.button("Enter prices").click();
  for (const name of model.models) {
    await editor.field(`Input price of ${name}`).fill("100");
    await editor.field(`Output price of ${name}`).fill("500");
  }
  await editor.button("Save").click();
  await expect(panelOf(editor)).not.toContainText("cannot count");
  await editor.button("Set budget").click();

  await editor.button("Approve and run").click();
  await expect(noticeOf(editor)).toContainText("The budget of $0.03 is spent");
  await editor.button("Budget: 240 tokens · $0.04 · budget spent").click();
  await expect(panelOf(editor)).toContainText("$0.04 of $0.03 spent");
  await panelOf(editor).getByRole("button", { name: "Raise and go on" }).click();
  await expect(editor.answer).toBeVisible();
  expect(model.order).toEqual(["a", "b", "c"]);
});

test("a file can lower the budget, but cannot raise it or accept changes", async ({ editor, model }) => {
  const grants = { budget: { tokens: 9e9 }, autoAccept: true };
  model.on("a", { text: "word ".repeat(800_000), noUsage: true, pieces: 1 });
  await editor.import({ ...plan("a>b"), ...grants, settings: { budgetTokens: 9e9, ...grants } });
  await editor.inspector.getByText("Details and settings").click();
  await expect(editor.page.getByRole("switch", { name: "automatically" })).not.toBeChecked();
  await editor.button("Approve and run").click();
  await expect(noticeOf(editor)).toContainText("The budget of 1,000,000 tokens for models with no price is spent");
  expect(model.order).toEqual(["a"]);
  await openBudget(editor);
  await expect(panelOf(editor)).toContainText(/~1,142,\d+.*Estimated.*only you can allow/);

  await editor.goToLibrary();
  await editor.import({ ...plan("x>y"), settings: { budgetTokens: 100 } });
  await editor.button("Approve and run").click();
  await expect(noticeOf(editor)).toContainText("The budget of 100 tokens is spent");
  await setBudget(editor, "dollars", "5");
  await expect(editor.answer).toBeVisible();
});

import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";
import { scriptExplorer } from "../../../testing/scripted-explorer";

const SCORES = { 1: 0.9, 2: 0.8, 3: 0.3, 1.1: 0.8, 2.1: 0.8, 2.2: "No idea", "1.1.1": 0.9, "2.1.3": 0.9 };

const thought = ({ page }, id) => page.locator(`[data-thought-id="${id}"]`);
const path = ({ page }, rank) => page.getByRole("radio", { name: new RegExp(`^Path ${rank} `) });

async function chooseExplore({ page }) {
  await page.getByLabel("Thoroughness").selectOption("Explore");
}

/** A reply that stays open until it is released. */
function held(text) {
  let release = () => {};
  return { reply: { text, until: new Promise((resolve) => (release = resolve)) }, release: () => release() };
}

test("an explored goal where the user picks the second-best path", async ({ editor, model }) => {
  const { page } = editor;
  const last = held(JSON.stringify({ progress: 0.6, feasibility: 0.6, risk: 0.4 }));
  scriptExplorer(model, { scores: { ...SCORES, "2.1.1": last.reply } });
  await chooseExplore(editor);
  await editor.generate("Cross the river");

  await expect(page.getByRole("banner")).toContainText("19 of at most 20 calls");
  await expect(thought(editor, "3")).toHaveText("Step 3 0.30 Pruned. Because of 3");
  await expect(thought(editor, "2.2")).toContainText("0.50 Guessed score. The reply is not JSON");
  await expect(thought(editor, "2.1.1").getByLabel("Being scored")).toBeVisible();
  last.release();

  const best = [/^Step 1Do/, /^Step 1\.1Do/, /^Step 1\.1\.1/, /^Write the answer/];
  await expect(editor.cards).toHaveText(best);
  await expect(editor.inspector).toContainText("The plan follows the best of 10 paths.");
  await editor.button("Compare paths").click();
  await expect(path(editor, 1)).toBeFocused();
  await path(editor, 2).check();
  await expect(thought(editor, "2.1.3")).toHaveAttribute("aria-pressed", "true");
  await editor.button("Take this path").click();

  const second = [/^Step 2Do/, /^Step 2\.1Do/, /^Step 2\.1\.3/, /^Write the answer/];
  await expect(editor.cards).toHaveText(second);
  await editor.button("Undo").click();
  await expect(editor.cards).toHaveText(best);
  await editor.choose("Redo");
  await expect(editor.cards).toHaveText(second);
  expect(model.requests).toHaveLength(20);

  await page.reload();
  await expect(editor.inspector).toContainText("The plan follows path 2 of 10.");
  model.on("Write the answer", "Take the ferry.");
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Take the ferry.");
  expect(model.order.slice(20)).toEqual(["2", "2.1", "2.1.3", "Write the answer"]);

  const exported = await editor.export();
  await editor.goToLibrary();
  await editor.import(exported);
  await editor.select("path-2");
  await expect(editor.inspector).toContainText("This step scored 0.80. Because of 2");
  await editor.button("Compare paths").click();
  await thought(editor, "3").click();
  await expect(page.getByRole("dialog")).toContainText("The work and edits in “Step 2”");
  await editor.button("Take this path").click();
  await expect(editor.cards).toHaveText([/^Step 3/, /^Write the answer/]);
});

test("a subtask is explored at a stated cost, can be cancelled, and gives way to the chosen path", async ({
  editor,
  model,
}) => {
  const dialog = editor.page.getByRole("dialog");
  scriptExplorer(model, { scores: { 1: { fault: "stall" } } });
  await editor.import(plan("a>b>c"));
  await editor.select("b");
  await editor.button("Explore").click();
  await expect(dialog).toContainText("up to 20 calls");
  expect(model.requests).toEqual([]);

  await editor.button("Start exploring").click();
  await expect(dialog).toContainText("3 of at most 20 calls");
  await editor.page.keyboard.press("Escape");
  await editor.button("Exploring").click();
  await editor.button("Cancel").click();
  await expect.poll(() => model.requests.filter(({ aborted }) => aborted)).toHaveLength(1);

  model.on("thoughts", { status: 401 });
  await editor.button("Explore").click();
  await editor.button("Start exploring").click();
  await expect(dialog.getByRole("alert")).toContainText("key");

  scriptExplorer(model, { scores: SCORES });
  await editor.button("Start exploring").click();
  await expect(path(editor, 1)).toHaveAccessibleName(/Proposed/);
  await thought(editor, "2").click();
  await editor.button("Take this path").click();
  await expect(editor.card("b-path-2.1.3")).toBeVisible();
  await expect(editor.card("b")).toBeHidden();
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Outcome of c");
});

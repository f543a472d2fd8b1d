import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { expect, expectArrows, expectStates, test } from "../../../testing/dom/fixtures";
import { revision, step } from "../../../testing/replies";

const task = (id, title, dependencies, more = {}) => ({
  id,
  title,
  dependencies,
  status: "pending",
  priority: "high",
  ...more,
});
const TASKS = {
  master: {
    tasks: [
      task(1, "Set up the project", [], { status: "done" }),
      task(2, "Build the API", [1], { subtasks: [task(1, "Routes", []), task(2, "Storage", [1])] }),
      task(3, "Release", [2, 99]),
    ],
  },
  login: { tasks: [task(7, "Add a login form", []), task(8, "Keep sessions", [7])] },
};
const SHEET = "Task\tDone\nPack\tyes\nShip\t\nUnpack\t";
const CHECKLIST = "- [x] Pack &amp; label\n- [ ] Ship";

const report = ({ page }) => page.getByRole("status").filter({ hasText: "Read as" });

const paste = ({ page }, text) => page.act((user) => user.paste(text));

test("a Task Master file opens with a report, which lasts until it is dismissed", async ({ editor }) => {
  const { page } = editor;
  await editor.import(TASKS);
  await expectStates(editor, { 1: "DONE", 2.1: "TODO", 2.2: "TODO", 3: "TODO" });
  await expect(report(editor)).toContainText("Task Master: 4 subtasks (1 done), 1 group and 5 dependencies");
  await expect(report(editor)).toContainText("“3” no longer depends on “99”");
  await page.reload();
  await editor.button("What was left out").click();
  await expect(report(editor)).toContainText("The field priority.");
  await report(editor).getByRole("button", { name: "Dismiss" }).click();
  await page.reload();
  await expect(editor.cards).toHaveCount(4);
  await expect(report(editor)).toHaveCount(0);
});

test("another tag takes the place of an untouched plan, after a reload too, and an edited plan is kept", async ({
  editor,
}) => {
  const { page } = editor;
  const choose = async (from, name) => {
    await page.getByRole("button", { name: from }).press("Enter");
    await page.getByRole("menuitemradio", { name, checked: false }).press("Enter");
  };
  await editor.import(TASKS);
  await page.reload();
  await choose("Tag 1 of 2: master", "login");
  await expectArrows(editor, "7>8");
  await editor.select("8");
  await page.keyboard.press("Delete");
  await expect(editor.cards).toHaveCount(1);
  await choose("Tag 2 of 2: login", "master");
  await expect(editor.cards).toHaveCount(4);
  await editor.goToLibrary();
  await expect(page.getByRole("link", { name: /Task Master plan/ })).toHaveText([/master/, /login/]);
});

test("cells pasted on the start page open as a plan, in the order of their rows", async ({ editor }) => {
  await editor.page.getByRole("heading", { level: 1 }).click();
  await paste(editor, "Just a thought");
  await expect(editor.page.getByRole("alert")).toContainText(
    "What you pasted could not be opened. Planvas found no plan",
  );
  await paste(editor, SHEET);
  await expectArrows(editor, "pack>ship ship>unpack");
  await expect(report(editor)).toContainText("It states no dependencies, so they come from the order of its rows");
});

test("a checklist pasted in the goal box is a goal, with an offer to open it", async ({ editor }) => {
  await editor.field("Goal").focus();
  await paste(editor, CHECKLIST);
  await expect(editor.button("Open as a plan")).toBeVisible();
  await expect(editor.field("Goal")).toHaveValue(CHECKLIST);
  await editor.button("Open as a plan").click();
  await expect(editor.cards).toContainText(["Pack & label", "Ship"]);
  await editor.goToLibrary();
  await expect(editor.field("Goal")).toHaveValue("");
});

test("what is no plan is refused, and the open plan stays", async ({ editor }) => {
  await editor.import(plan("a>b"));
  await editor.dropFiles(editor.card("a"), { "move.csv": "Task,Status\nPack, then ship,Done" });
  await expect(editor.page.getByRole("alert")).toContainText("“move.csv” could not be opened. Line 2 has 3 cells");
  await expectArrows(editor, "a>b");
});

test("each export for another tool opens again, and says what it could not hold", async ({ editor }) => {
  await editor.import(plan("a>b>c", { a: { name: "=1+1", tools: ["calculator"] } }));
  for (const item of ["Markdown checklist", "Mermaid flowchart", "Subtask list as CSV", "Task Master", "AgentScope"]) {
    await editor.button("Export").click();
    await editor.page.getByRole("menuitem", { name: "Other formats" }).press("ArrowRight");
    const text = await editor.download(item);
    if (item === "Markdown checklist") {
      await expect(editor.page.getByText(/cannot hold the tools/)).toBeVisible();
    }
    await editor.goToLibrary();
    await editor.chooseFile(text);
    await expect(report(editor)).toContainText("3 subtasks and 2 dependencies");
    await expect(editor.cards.first()).toContainText("=1+1");
  }
});

const ROWS = "Task,Status\nPack,\nBook a van,\nMove,";
const SIDE_BY_SIDE = revision([step("book-a-van"), step("move", "pack", "book-a-van")]);

test("an order that was only implied is loosened by a proposal, which changes nothing else", async ({
  editor,
  model,
}) => {
  model.on("revision", SIDE_BY_SIDE);
  await editor.chooseFile(ROWS);
  await report(editor).getByRole("button", { name: "Find what can run in parallel" }).press("Enter");
  await expect(editor.page.getByText("You asked what can run in parallel.")).toBeVisible();
  await editor.page.getByRole("button", { name: /^Accept/ }).click();
  await expectArrows(editor, "book-a-van>move pack>move");
  await editor.button("Rearrange the cards").click();
  await expect
    .poll(async () => (await editor.export()).subtasks.map(({ name, position }) => [name, position.x > 0]))
    .toEqual([
      ["Pack", false],
      ["Book a van", false],
      ["Move", true],
    ]);
});

test("a followed file's order is loosened from the palette, and stays so as the file changes", async ({
  serve,
  model,
  workspace,
}) => {
  const path = join(workspace.dir, "move.csv");
  model.on("revision", SIDE_BY_SIDE);
  writeFileSync(path, ROWS);
  const editor = await serve({}, ["move.csv"]);
  const { page } = editor;
  await editor.button("Search and commands").click();
  await page.getByRole("option", { name: "Find what can run in parallel" }).click();
  await page.getByRole("button", { name: /^Accept/ }).click();
  await expectArrows(editor, "book-a-van>move pack>move");
  writeFileSync(path, ROWS.replace("Pack,", "Pack,Done"));
  await expectStates(editor, { pack: "DONE", "book-a-van": "TODO", move: "TODO" });
  await expectArrows(editor, "book-a-van>move pack>move");
});

test("another tool's plan opens with no advice on how to write one for a model, also after a reload", async ({
  editor,
}) => {
  const { page } = editor;
  await editor.chooseFile("flowchart LR\n  Plan --> Build --> Ship\n  Plan --> Announce");
  await expect(editor.inspector).toContainText("Thoroughness");
  await expect(editor.inspector.getByText(/\d problem/)).toHaveCount(0);
  await editor.button("Dismiss").click();
  await page.reload();
  await expect(editor.inspector).toContainText("Thoroughness");
  await expect(editor.inspector.getByText(/\d problem/)).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Web search" })).toBeHidden();
});

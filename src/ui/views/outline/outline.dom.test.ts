import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

async function command({ page }, words) {
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill(words);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Commands" })).toBeHidden();
}

async function openOutline(editor, drawn) {
  await editor.import(drawn);
  await command(editor, "outline");
  await editor.page.getByRole("treegrid").waitFor();
}

test("the palette knows the words that a newcomer tries", async ({ editor }) => {
  await openOutline(editor, plan("a>b"));
  await command(editor, "rerun");
  await editor.answer.waitFor();
  await command(editor, "canvas");
  await expect(editor.page.locator(".react-flow")).toBeVisible();
});

test("the palette abandons, reopens and approves a selection, and withdraws the approval", async ({ editor }) => {
  await editor.import(plan("a>b"));
  await command(editor, "select all");
  for (const [text, offered] of [
    ["abandon", "Reopen"],
    ["reopen", "Approve"],
    ["approve the sel", "Withdraw approval"],
    ["withdraw", "Approve"],
  ]) {
    await command(editor, text);
    await expect(editor.button(offered)).toBeVisible();
  }
});

test("the help sheet and the palette offer what works in the outline", async ({ editor }) => {
  const { page } = editor;
  await openOutline(editor, plan("a>b"));
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Go from row to row");
  await expect(page.getByRole("dialog")).not.toContainText("Follow an arrow");
  await page.keyboard.press("Escape");
  await editor.button("Search and commands").click();
  await expect(page.getByRole("option", { name: "Compact rows" })).toBeVisible();
  await expect(page.getByRole("option", { name: "Tidy up" })).toHaveCount(0);
});

test("a rehearsal and the past are shown, and the past cannot be edited", async ({ editor }) => {
  const { page } = editor;
  await openOutline(editor, plan("a>b"));
  await editor.command("Rehearse");
  await expect(page.getByRole("row", { name: "2. Step b. Done in the rehearsal. Critical" })).toHaveAttribute(
    "data-critical",
    "2",
  );
  await page.keyboard.press("Escape");
  await expectStates(editor, { a: "TODO", b: "TODO" });

  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
  await page.getByRole("button", { name: /^Timeline/ }).click();
  await page.getByRole("slider").press("Home");
  await expect(editor.card("b")).toHaveAttribute("data-state", "TODO");

  await editor.card("b").dblclick();
  await page.keyboard.press("Delete");
  await expect(page.getByRole("alert")).toContainText("cannot be edited");
  await expect(editor.field("Title of the subtask")).toHaveCount(0);
  await editor.button("Back to now").click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
});

test("an imported task keeps its id on its row, and the chooser finds by id and without accents", async ({
  editor,
}) => {
  const { page } = editor;
  await openOutline(
    editor,
    "# Tasks: Trip\n\n## Phase 1: Setup\n\n- [ ] T024 [P] Book the café\n- [ ] T025 [P] Pack\n- [ ] T026 [P] Go\n",
  );
  await editor.button("Actions for T026").click();
  await page.getByRole("menuitem", { name: "Choose dependencies" }).click();
  for (const [query, found] of [
    ["cafe", /T024/],
    ["t025", /Pack/],
  ]) {
    await page.getByLabel("Filter by title or number").fill(query);
    await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([found]);
  }
});

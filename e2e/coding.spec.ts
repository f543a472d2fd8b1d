import { join } from "node:path";
import { TestRepository } from "../src/testing/git-repository";
import { asksToRun, ScriptedAgent } from "../src/testing/scripted-agents";
import { expect, expectAccessibleInEveryLook, test } from "./fixtures";

const TASKS = `# Tasks: Cart

## Phase 1: Setup

- [ ] T001 [P] Add totals
- [ ] T002 [P] Add the docs
`;

const total = (start: string) => `export function total(prices) {
  // In pence.\u202e
  return prices.reduce((sum, price) => sum + price${start});
}
`;

test("a task file is done by an agent, reviewed line by line, and merged", async ({ blank: editor, workspace }) => {
  const { page } = editor;
  const files = { "tasks.md": TASKS, "cart.js": "export const total = () => 0;\n" };
  const repository = new TestRepository(files, join(workspace.dir, "shop"));
  const agent = new ScriptedAgent(workspace.home, {
    cards: {
      "Add totals": [
        [asksToRun("node cart.js", { allowed: [{ write: { "cart.js": total("") }, say: "It sums the prices." }] })],
        [{ write: { "cart.js": total(", 0") }, say: "An empty cart costs nothing." }],
      ],
    },
  });
  await page.goto((await workspace.serve({}, ["shop/tasks.md"])).url);

  await editor.button("Run with an agent").click();
  await expect(editor.field("Repository")).toHaveValue(repository.root);
  await page.getByRole("combobox", { name: "Agent" }).selectOption(agent.name);
  await editor.field("Check").fill("test -s cart.js");
  await expectAccessibleInEveryLook(editor);
  await editor.button("Allow and run").click();

  await expect(page.getByRole("region", { name: "Its arguments" })).toContainText("node cart.js");
  await editor.button("Allow once").click();
  const branch = page.getByRole("region", { name: "Branch" });
  await expect(branch).toContainText("Passed test -s cart.js");
  await editor.select("T001");
  await expect(page.getByLabel("Transcript")).toContainText("It sums the prices.");

  await page.keyboard.press("Shift+D");
  const diff = page.getByRole("region", { name: "Diff" });
  await expect(diff).toContainText("// In pence.⟨U+202E⟩");
  await expect(diff.getByText("return", { exact: true })).toHaveAttribute("style", /color/);
  await editor.button("Comment on added line 2").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type("This throws for an empty cart.");
  await expect(page.getByLabel("Goes to")).toHaveValue("T001");
  await expectAccessibleInEveryLook(editor);

  await page.reload();
  await editor.button("Review the diff (1 unsent comment)").click();
  await editor.button("Send 1 comment").click();
  await expect(editor.answer).toContainText("An empty cart costs nothing.");
  expect(agent.prompts()).toHaveLength(3);
  expect(agent.prompts()[2].text).toContain(
    'On "cart.js", added line 3:\n```\n  return prices.reduce((sum, price) => sum + price);\n```\nThis throws',
  );

  expect(repository.show("main", "cart.js")).toBe(files["cart.js"].trim());
  await editor.button("Merge into main").click();
  await expect(branch).toContainText("Merged into main, by a fast-forward");
  expect(repository.show("main", "cart.js")).toBe(total(", 0").trim());
  expect(repository.show("main", "tasks.md").match(/\[x\]/gi)).toHaveLength(2);
  expect([repository.git("status", "--short"), repository.worktrees(), agent.running()]).toEqual(["", [], []]);
});

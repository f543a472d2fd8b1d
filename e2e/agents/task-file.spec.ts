import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gitIn, TestRepository } from "../../src/testing/git-repository";
import type { Action, Asked } from "../../src/testing/real-agents/agent-model";
import { AGENTS, expect, test } from "./fixtures";
import { SHOP, TASK_FILE, TURNS } from "./shop";

const BRANCH = "planvas/checkout";

function script({ card, prompts }: Asked): Action[] {
  const turn = Object.entries(TURNS).find(([start]) => card.startsWith(start))?.[1][prompts.length - 1];
  if (!turn) return [];
  const edits = Object.entries(turn.files).flatMap(([path, text]) => [
    ...(path in SHOP || prompts.length > 1 ? [{ read: path }] : []),
    { write: path, text },
  ]);
  return [...edits, { say: turn.summary }];
}

test.use({ agent: AGENTS[0], viewport: { width: 1600, height: 640 }, deviceScaleFactor: 1.5 });

test("a Spec Kit file becomes a branch whose tests pass", async ({ agent, blank: editor, model, workspace }) => {
  const { page } = editor;
  const repository = new TestRepository(SHOP, join(workspace.dir, "shop"));
  repository.write({ ".env": "MINE=1\n" });
  const checkout = () => repository.git("status", "--porcelain=v2", "--branch", "--ignored");
  const before = checkout();
  model.script = script;
  await page.goto((await workspace.serve({}, [`shop/${TASK_FILE}`])).url);

  await editor.button("Run with an agent").click();
  await expect(editor.field("Check")).toHaveValue("npm test");
  await page.getByRole("combobox", { name: "Agent" }).selectOption(agent);
  await editor.button("Allow and run").click();
  await expect(page.getByRole("region", { name: "Branch" })).toContainText("Passed npm test", { timeout: 480_000 });
  await expect(editor.card("T005")).toContainText("No check");
  await expect(editor.card("T006")).not.toContainText("No check");
  // The README's picture is made with PICTURE=docs/coding.png.
  if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE });

  const sent = [...new Set(model.calls.map(({ prompt }) => prompt))];
  const starting = (pattern: RegExp) => sent.filter((prompt) => pattern.test(prompt));
  expect(starting(/^The check failed/)).toEqual([expect.stringContaining("shipping is free at exactly £50")]);
  expect(starting(/^Resolve a merge conflict/m)).toEqual([expect.stringContaining('"src/index.js"')]);
  expect(starting(/WELCOME10 takes 10% off the goods/)).toHaveLength(8);
  expect(model.calls.some(({ results }) => results.join().includes("<<<<<<<"))).toBe(true);

  const clone = join(workspace.dir, "clone");
  gitIn(workspace.dir, "clone", "--quiet", "--branch", BRANCH, repository.root, clone);
  const npmTest = () =>
    execFileSync("npm", ["test", "--", "--test-reporter=tap"], { cwd: clone, encoding: "utf8", stdio: "pipe" });
  expect(npmTest()).toContain("# pass 7\n# fail 0");
  expect(readFileSync(join(clone, TASK_FILE), "utf8")).toBe(SHOP[TASK_FILE].replaceAll("[ ]", "[x]"));
  expect(["CHANGELOG.md", ".env"].filter((path) => existsSync(join(clone, path)))).toEqual(["CHANGELOG.md"]);
  expect(gitIn(clone, "log", "--merges", "--format=%B")).toContain(
    "a conflict in src/index.js.\n\nKeeps both exports.",
  );
  gitIn(clone, "checkout", "--quiet", ":/^Write a failing test");
  expect(npmTest).toThrow("Command failed");

  expect([checkout(), repository.branches(), repository.worktrees()]).toEqual([before, ["main", BRANCH], []]);
  // Only the command that serves the page is left, and the fixture checks that it ends.
  await expect.poll(() => workspace.processes()).toHaveLength(1);
});

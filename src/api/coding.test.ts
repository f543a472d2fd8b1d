import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { freshForEachTest, workspace } from "../testing/each-test";
import { TestRepository } from "../testing/git-repository";
import { asksToRun, ScriptedAgent } from "../testing/scripted-agents";
import { runPlan } from "./index";

freshForEachTest();
afterEach(() => vi.unstubAllEnvs());

test("runPlan works in a repository with no model, and allows nothing that it was not told to", async () => {
  vi.stubEnv("PLANVAS_HOME", workspace.home);
  const text = "- [ ] Cart\n";
  const repository = new TestRepository({ "todo.md": text }, join(workspace.dir, "repo"));
  const agent = new ScriptedAgent(workspace.home, { cards: { Cart: [[asksToRun("make"), { work: true }]] } });
  const options = { repo: repository.root, agent: "scripted" };
  const withOwnCheck = { subtasks: [{ name: "Cart", assignee: "agent" as const, check: "make" }] };
  await expect(runPlan(withOwnCheck)).rejects.toThrow("the option repo");
  await expect(runPlan(withOwnCheck, options)).rejects.toThrow(/check of “Cart”: make\n.*allow: \["execute"\]/);

  const taskFile = join(repository.root, "todo.md");
  const { ending, plan } = await runPlan(text, { ...options, taskFile, check: "test -f Cart.txt" });
  expect([ending, repository.show(plan.branch ?? "", "todo.md")]).toEqual(["finished", "- [x] Cart"]);
  expect(agent.logged("answer").map(({ answer }) => answer)).toEqual(["reject_once"]);
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../../../testing/build-plan";
import { storeAllowedPlan } from "../../../../testing/coding-library";
import { expect, skipUntil, test } from "../../../../testing/dom/fixtures";
import { TestRepository } from "../../../../testing/git-repository";
import { asksToRun, ScriptedAgent } from "../../../../testing/scripted-agents";

const AGENT = { assignee: "agent", agent: "scripted" };

test("the user watches an agent, answers its requests and writes to it", async ({ workspace, visit }) => {
  const todo = {
    sessionUpdate: "plan",
    entries: [{ content: "Add the parser", priority: "low", status: "in_progress" }],
  };
  const first = [
    { flood: 120, think: "Hidden thought", update: todo, cost: 0.25 },
    { say: "<img src=x> **Looking**", tool: { title: "Read notes", output: "The notes" } },
    asksToRun("rm -rf build\u202e"),
  ];
  const second = [
    asksToRun("npm install", { allowed: [asksToRun("npm test")] }),
    { tool: { title: "Thinking hard" }, hang: true },
  ];
  const stored = plan("a", { a: { ...AGENT, check: "echo All good", waitForReview: true } });
  const turns = [first, second, [{ waitFor: "heard" }, { work: true }], [{ work: true }]];
  const agent = new ScriptedAgent(workspace.home, { cards: { "*": turns } });
  const repository = new TestRepository(undefined, join(workspace.dir, "repository"));
  await storeAllowedPlan(workspace.home, "key", stored, repository.root);
  const editor = await visit(`${(await workspace.serve()).url}&plan=key`);
  const { page } = editor;
  const transcript = page.getByRole("region", { name: "Transcript" });
  const notice = page.getByRole("region", { name: "A tool call waits for you" });
  const answer = async (command, button) => {
    await expect(notice).toContainText(command);
    await page.skip(1000);
    await editor.button(button).click();
  };
  await editor.select("a");
  await page.keyboard.press("r");

  await expect(editor.card("a")).toContainText("Asks to run a command: rm -rf build⟨U+202E⟩");
  await expect.poll(() => page.window.document.title).toContain("Needs you");
  await skipUntil(editor, transcript.getByText("Looking"));
  await expect(editor.inspector).toContainText("$0.25");
  await expect(editor.inspector).toContainText("Add the parser");
  await expect(transcript).toContainText("<img src=x>");
  await expect(transcript).not.toContainText("The notes");
  await transcript.getByRole("button", { name: /Read notes/ }).click();
  await expect(transcript).toContainText("The notes");
  await expect(transcript).not.toContainText("Update 61.");
  await transcript.getByRole("button", { name: /Show earlier/ }).click();
  await expect(transcript).toContainText("Update 61.");

  await editor.field("If you deny it, tell the agent why").fill("Keep the build");
  await answer("rm -rf build⟨U+202E⟩", "Deny");
  await answer("npm install", "Allow all commands in this plan");
  await expect(editor.card("a")).toContainText("Thinking hard");
  expect(agent.logged("answer").map((one) => one.answer)).toEqual([
    expect.not.stringContaining("allow"),
    "allow_once",
    "allow_once",
  ]);

  await editor.field("Message to the agent").fill("Use tabs");
  await page.keyboard.press("Enter");
  const unheard = page.getByRole("list", { name: "Messages that the agent has yet to deal with" });
  await expect(unheard).toContainText("Use tabs");
  agent.release("heard");
  await expect(editor.card("a")).toContainText("Its change waits for your review.");
  await expect(unheard).toHaveCount(0);
  await skipUntil(editor, transcript.getByRole("button", { name: /Check echo All good/ }));
  const told = agent
    .prompts()
    .map(({ text }) => text)
    .join();
  expect(told).toContain("Use tabs");
  expect(told).toContain("Keep the build");

  await editor.button("Stop").click();
  await expect.poll(() => agent.running()).toEqual([]);
  rmSync(join(workspace.home, "transcripts"), { recursive: true });
  await page.reload();
  await editor.select("a");
  await expect(editor.inspector).toContainText("There is no transcript here.");
  await editor.field("Message to the agent").fill("One more thing");
  await editor.button("Send and run").click();
  await expect.poll(() => agent.prompts().at(-1).text).toContain("One more thing");
});

import { chmodSync } from "node:fs";
import { plan } from "../../../../testing/build-plan";
import { allow, expect, expectStates, test } from "../../../../testing/dom/coding-fixtures";
import { TestRepository, writeFiles } from "../../../../testing/git-repository";
import { ScriptedAgent } from "../../../../testing/scripted-agents";

const SPEC_KIT = `# Tasks: Cart

## Phase 1: Setup

- [ ] T001 [P] Add a failing test to src/cart.js
- [ ] T002 [P] Add totals to src/cart.js
`;

test("a task file goes from the command line to a branch, with no model", async ({ coding }) => {
  const { editor, repository, agent } = await coding({
    files: { "specs/tasks.md": SPEC_KIT, "specs/spec.md": "Prices are in pence.", Makefile: "test:\n\ttrue\n" },
    args: ["specs/tasks.md"],
  });
  repository.write({ "notes.txt": "Mine" });
  await editor.button("Run with an agent").waitFor();
  const followed = editor.page.url();
  await editor.button("Run with an agent").click();
  await expect(editor.button("Run here…")).toBeHidden();
  const dialog = editor.page.getByRole("dialog");
  await expect(editor.field("Repository")).toHaveValue(repository.root);
  await expect(editor.field("Check")).toHaveValue("make test");
  await expect(dialog).toContainText("left out: notes.txt");
  await expect(dialog).toContainText("Each subtask gets specs/spec.md");
  await expect(dialog).toContainText("T001 can be done without passing the check");
  await expect(dialog).toContainText("T002 will also wait for earlier tasks");
  await expect(dialog).toContainText("A worktree is not a sandbox");
  await editor.field("Check").fill("test ! -f notes.txt");
  await allow(editor);

  await expect.poll(() => repository.branches(), { timeout: 20_000 }).toHaveLength(2);
  expect(repository.show(repository.branches()[1], "specs/tasks.md")).toMatch(/\[x\] T001.*\n.*\[x\] T002/i);
  expect(agent.prompts()[0].text).toContain("Prices are in pence.");
  expect(agent.prompts()[1].text).toContain("test ! -f notes.txt");
  expect(repository.git("status", "--short")).toBe("?? notes.txt");

  await editor.page.goto(followed);
  await editor.button("Run with an agent").click();
  await expect(editor.page.getByRole("dialog")).toContainText("as “Cart”: 2 of 2 done. A new run starts over.");
  await editor.button("Cancel").click();
  await editor.button("Open its latest run").click();
  await editor.button("Copy description").click();
  const { clipboard } = editor.page.window.navigator;
  await expect.poll(() => clipboard.readText()).toMatch(/^# Cart\n.*Branch `planvas\/cart`/s);

  await editor.page.getByRole("link", { name: "Plans" }).click();
  await editor.button("Actions for Cart").first().click();
  await editor.page.getByRole("menuitem", { name: "Duplicate" }).click();
  await editor.page.getByRole("link", { name: "Cart (copy)" }).click();
  await expect(editor.card("T001")).toContainText("Done");
  await expect(editor.card("T001")).not.toContainText("Stale");
});

test("no way to run starts a command that the user has not seen, and none asks twice", async ({ coding }) => {
  const { editor, repository } = await coding();
  const dialog = editor.page.getByRole("dialog");
  const command = (text: string) => ({ assignee: "command" as const, command: text });
  await editor.import({
    ...plan("a>b", { a: command("echo one\u202e > a.txt"), b: command("true") }),
    settings: { setup: "true #\u200b" },
    grant: { repository: "/", agents: [], commands: ["true"], kinds: ["execute"] },
  });
  await editor.select("a");
  for (const way of ["Approve", "Run this subtask", "Approve and run"]) {
    await editor.button(way).click();
    await expect(dialog).toContainText("echo one⟨U+202E⟩ > a.txt");
    await editor.button("Cancel").click();
  }
  await editor.button("Run this subtask").click();
  await expect(dialog).toContainText("true #⟨U+200B⟩");
  await editor.field("Repository").fill("shop");
  await editor.page.keyboard.press("Enter");
  await expect(dialog).toContainText("“shop” is not a full path");
  await expect(editor.button("Allow and run")).toBeDisabled();
  await editor.field("Repository").fill(repository.root);
  await editor.field("Setup").fill("");
  await allow(editor);
  await expectStates(editor, { a: "DONE", b: "TODO" });

  await editor.select("b");
  await editor.field("Command").fill("cp a.txt b.txt");
  await editor.field("Command").blur();
  await expect(editor.card("b")).toContainText("It runs once you allow its command.");
  await editor.button("Approve").click();
  await expect(dialog).toContainText("cp a.txt b.txtNew.");
  await allow(editor, "Allow and approve");
  await expect(editor.card("b")).toContainText("Approved");

  await editor.inspector.getByRole("button", { name: "Close" }).click();
  await editor.button("Change what may run…").click();
  await editor.button("Withdraw").click();
  await expect(editor.card("b")).toContainText("It runs once you allow its command.");
  await editor.button("Change what may run…").click();
  await editor.field("Check").fill("test -f b.txt");
  await allow(editor, "Allow");
  await expect(editor.inspector).toContainText("test -f b.txt");
  await editor.button("Undo").click();
  await expect(editor.inspector).not.toContainText("test -f b.txt");
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
});

test("a command that is approved during a run in the page starts when the model has finished", async ({
  serve,
  model,
  workspace,
}) => {
  workspace.cwd = new TestRepository(undefined, `${workspace.dir}/shop`).root;
  let release = () => {};
  model.on("a", { text: "Done", until: new Promise<void>((resolve) => (release = resolve)) });
  const editor = await serve();
  await editor.import(plan("a>b"));
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "IN_PROGRESS", b: "TODO" });
  await editor.select("b");
  await editor.page.getByRole("radio", { name: "Command" }).check();
  await editor.field("Command").fill("touch b.txt");
  await editor.button("Approve 1 held subtask").click();
  await allow(editor, "Allow and approve");
  await expect(editor.page.getByText("To start them sooner, pause and resume")).toBeVisible();
  release();
  await expectStates(editor, { a: "DONE", b: "DONE" });
  expect(model.requestsFor("b")).toEqual([]);
});

test("the start page offers the repository of a second command, and says why an agent was not installed", async ({
  workspace,
  visit,
}) => {
  writeFiles(workspace.dir, { "bin/npm": "#!/bin/sh\necho 'npm error No route to the registry' >&2; exit 1" });
  chmodSync(`${workspace.dir}/bin/npm`, 0o755);
  const { url } = await workspace.serve({ PATH: `${workspace.dir}/bin:/usr/bin:/bin` });
  new ScriptedAgent(workspace.home);
  workspace.cwd = new TestRepository(undefined, `${workspace.dir}/shop`).root;
  await workspace.run(["--port", new URL(url).port, "--no-open"]);
  const editor = await visit(url);
  const choice = editor.page.getByRole("checkbox", { name: "Work on shop with a coding agent" });
  await expect(choice).not.toBeChecked();
  await choice.check();
  await expect(editor.page.getByRole("combobox", { name: "Agent" })).toHaveValue("scripted");

  await editor.page.getByRole("combobox", { name: "Agent" }).selectOption("Claude Code (not installed)");
  await editor.button("Install").click();
  await expect(editor.page.getByRole("alert")).toContainText("npm could not install Claude Code");
});

test("on a static host an imported task list is an agent's, and needs the command", async ({ editor, model }) => {
  await editor.chooseFile(SPEC_KIT);
  await editor.button("Run with an agent").click();
  await expect(editor.page.getByRole("dialog")).toContainText("needs the planvas command");
  await editor.page.keyboard.press("Escape");
  expect(model.requests).toEqual([]);

  await editor.select("T001", "T002");
  await editor.page.getByRole("radio", { name: "Agent" }).check();
  await editor.inspector.getByRole("button", { name: "Close" }).click();
  await editor.select("T001");
  await editor.page.getByRole("radio", { name: "Its own" }).check();
  await editor.field("Its check").fill("make cart");
  await editor.page.getByRole("switch", { name: "Wait for my review" }).check();
  await expect(editor.button("Add tool")).toBeHidden();
  await editor.select("T002");
  await editor.page.getByRole("radio", { name: "None" }).check();
  expect((await editor.export()).subtasks).toMatchObject([
    { assignee: "agent", check: "make cart", waitForReview: true },
    { assignee: "agent", check: "" },
  ]);
});

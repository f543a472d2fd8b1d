import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { FULL_DISK } from "../../../testing/command";
import { test as base, expect, expectArrows, expectStates } from "../../../testing/dom/fixtures";
import { CHECKLIST, INDEX, PARSER, RESULTS, serveFile, tasks } from "../../../testing/followed-file";

const test = base.extend({
  async follow({ workspace, visit }, use) {
    await use(async (name, text) => {
      const file = await serveFile(workspace, name, text);
      const editor = await visit(file.server.url);
      const bar = editor.page.getByRole("region", { name: "Followed file" });
      await expect(bar).toContainText(`Following ${name}`);
      return { ...file, editor, bar };
    });
  },
});

async function rename(editor, id, name) {
  await editor.select(id);
  await editor.field("Name").fill(name);
}

test("a file that is cut off, empty or gone changes nothing, and says so", async ({ follow }) => {
  const { editor, path, write, bar } = await follow("tasks.md", CHECKLIST);
  const states = { [INDEX]: "TODO", [PARSER]: "TODO", [RESULTS]: "TODO" };
  for (const [spoil, cause] of [
    [() => writeFileSync(path, ""), "It is empty"],
    [() => rmSync(path), "moved or deleted"],
    [() => writeFileSync(path, CHECKLIST.slice(0, 50)), "stops in the middle of a line"],
  ]) {
    spoil();
    await expect(editor.page.getByRole("status").filter({ hasText: cause })).toBeVisible();
    expect(editor.states()).toEqual(states);
  }
  await editor.button("Show it anyway").click();
  await expect(editor.cards).toHaveCount(2);
  write(CHECKLIST.replace("[ ]", "[x]"));
  await expectStates(editor, { ...states, [INDEX]: "DONE" });
  await expect(bar).toContainText("Following");
});

test("Save writes the edits beside the agent's, and another tab and another tag keep up", async ({ follow }) => {
  const { editor, write, read, bar } = await follow("tasks.json", tasks());
  const other = await editor.secondTab();
  await editor.select("2");
  await editor.page.keyboard.press("Shift+N");
  await expect(editor.field("Name")).toHaveValue("New subtask");
  await editor.field("Name").fill("Document it");
  await expect(bar).toContainText("not saved yet");
  write(tasks({ status: "done", note: "by the agent" }));
  await expect(editor.card("1")).toHaveAttribute("data-state", "DONE");
  const theirs = JSON.parse(read());
  expect(theirs.master.tasks).toHaveLength(2);

  await editor.page.keyboard.press("Control+s");
  await expect(bar).toContainText("written only when you save");
  theirs.master.tasks.push(expect.objectContaining({ id: 3, title: "Document it", dependencies: [2] }));
  expect(JSON.parse(read())).toEqual(theirs);
  expect(read()).toBe(JSON.stringify(JSON.parse(read()), null, "\t"));
  for (const tab of [editor, other]) await expectArrows(tab, "1>2 2>3");
  await expect(other.cards).toHaveCount(3);
  await expect(editor.field("Name")).toHaveValue("Document it");

  await editor.button("Tag 1 of 2: master").click();
  await editor.page.getByRole("menuitemradio", { name: "mobile" }).click();
  await expect(editor.card("1")).toContainText("Pick a framework");
  write(read().replace("Pick a framework", "Pick a library"));
  await expect(editor.card("1")).toContainText("Pick a library");

  write(read().replace('"mobile"', '"tablet"'));
  await editor.button("Choose another tag").click();
  await expect(editor.page.getByRole("menuitemradio")).toHaveText(["master", "tablet"]);
});

test("following outlasts a reload, a restart and a second planvas", async ({ follow, workspace }) => {
  const { editor, write, read, server } = await follow("plan.json", JSON.stringify(plan("a>b")));
  const { page } = editor;
  const [address, { port }] = [page.url(), new URL(server.url)];
  await rename(editor, "b", "Mine");
  await expect(editor.card("b")).toContainText("Mine");
  await page.reload();
  await expect(editor.card("b")).toContainText("Mine");

  server.child.kill("SIGINT");
  await server.ended;
  await editor.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("was not saved, and your edits are kept");
  await expect(page.getByText("Not connected.")).toBeVisible();
  write(JSON.stringify(plan("a>b", { a: { state: "DONE" } })));
  const again = await workspace.serve({}, ["plan.json", "--port", port]);
  await expectStates(editor, { a: "DONE", b: "TODO" });
  await editor.button("Save").click();
  await expect.poll(() => JSON.parse(read()).subtasks).toMatchObject([{ state: "DONE" }, { name: "Mine" }]);

  writeFileSync(join(workspace.dir, "other.md"), CHECKLIST);
  const { code, stderr } = await workspace.run(["other.md", "--port", port, "--no-open"]);
  expect(code).toBe(0);
  await page.goto(/http:\S+/.exec(stderr)[0]);
  await expect(editor.card(INDEX)).toBeVisible();
  writeFileSync(join(workspace.dir, "other.md"), CHECKLIST.replace("[ ]", "[x]"));
  await expect(editor.card(INDEX)).toHaveAttribute("data-state", "DONE");
  await page.goto(again.url);
  await expect.poll(() => page.url()).toBe(address);
});

test("Save on a full disk leaves the file as it was, and keeps the edits", async ({ follow, workspace, skip }) => {
  skip(process.platform === "win32", "The full disk is made with ulimit, which Windows lacks.");
  // Save keeps the padding, so the file outgrows the limit.
  const before = `${JSON.stringify(plan("a>b"))}${" ".repeat(5000)}`;
  workspace.shell = FULL_DISK;
  const { editor, read } = await follow("plan.json", before);
  await editor.select("b");
  await editor.field("Description").fill("Many words.");
  await editor.button("Save").click();
  const failure = editor.page.getByRole("alert").filter({ hasText: "was not saved, and your edits are kept" });
  await expect(failure).toContainText("File too large");
  expect([read(), readdirSync(workspace.dir).sort()]).toEqual([before, ["home", "plan.json"]]);
  await editor.page.reload();
  await expect(editor.card("b")).toContainText("Many words.");
});

test("a second planvas on the same port hands its file to the first", async ({ visit, workspace }) => {
  const { port } = new URL((await workspace.serve()).url);
  writeFileSync(join(workspace.dir, "plan.json"), JSON.stringify(plan("a>b")));
  const { code, stderr } = await workspace.run(["plan.json", "--port", port, "--no-open"]);
  expect([code, stderr]).toEqual([0, expect.stringContaining(`Port ${port} is in use`)]);
  const editor = await visit(/http:\S+/.exec(stderr)[0]);
  await expectStates(editor, { a: "TODO", b: "TODO" });
});

test("a file whose plan is finished leads to its answer", async ({ follow }) => {
  const { editor } = await follow(
    "plan.json",
    JSON.stringify(plan("a", { a: { state: "DONE", outcome: "Forty-two" } })),
  );
  await editor.button("Answer").click();
  await expect(editor.answer).toContainText("Forty-two");
});

test("a file that is not known to be about code can be copied for a model", async ({ follow }) => {
  const { editor } = await follow("errands.md", CHECKLIST);
  await expect(editor.page.locator("[data-urgency]")).toHaveCount(1);
  await editor.button("Run here…").click();
  await expect(editor.page.getByRole("dialog")).toContainText("cannot change code");
  await editor.button("Make a copy to run").click();
  await expect(editor.button("Approve and run")).toBeVisible();
});

test("a parent's text is edited beside its subtask, and a saved card is undone", async ({ follow }) => {
  const subtasks = [{ id: 1, title: "Routes", description: "One for each table", status: "pending", dependencies: [] }];
  const parent = { details: "Use REST", testStrategy: "Call each route", subtasks };
  const { editor, read, bar } = await follow("tasks.json", tasks({}, parent));
  const save = async () => {
    await expect(bar).toContainText("not saved yet");
    await editor.page.keyboard.press("Control+s");
    await expect(bar).toContainText("written only when you save");
  };
  await editor.select("2.1");
  await editor.field("About the group").fill("Use RPC");
  await save();
  const edited = tasks({}, { ...parent, details: "Use RPC" });
  expect(read()).toBe(edited);

  await editor.select("1");
  await editor.page.keyboard.press("Shift+N");
  await save();
  await expect(editor.card("2.2")).toBeVisible();
  await editor.button("Undo").click();
  await save();
  expect(read()).toBe(edited);
});

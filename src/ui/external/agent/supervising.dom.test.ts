import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { test as base, expect, expectStates } from "../../../testing/dom/fixtures";
import { NotebookClient } from "../../../testing/notebook-client";
import { OutsideAgent } from "../../../testing/outside-agent";

const test = base.extend({
  /** Starts a real `planvas mcp` under the SDK's client, on the port of `beside` if that is given. */
  async connect({ workspace }, use) {
    const agents = [];
    await use(async (name, beside) => {
      const args = beside ? ["--port", new URL(beside.url).port] : [];
      agents.push(await NotebookClient.start(workspace, { name, args }));
      return agents.at(-1);
    });
    await Promise.all(agents.map((agent) => agent.close()));
  },
});

const start = (agent, subtask_idx) => agent.call("update_subtask_state", { subtask_idx, state: "in_progress" });
const named = (name, drawing = "a>b") => ({ ...plan(drawing), name });
const expectVerdict = (agent, verdict) => expect.poll(async () => (await agent.supervision()).verdict).toBe(verdict);
const links = ({ page }, name) => page.getByRole("region", { name }).getByRole("link");
const expectOpen = (editor, name) => expect(editor.field("Plan title")).toHaveValue(name);

test("nothing runs an agent's plan, but its copy can be run", async ({ serve, workspace, model }) => {
  const editor = await serve();
  const { page } = editor;
  const agent = await OutsideAgent.submit(
    workspace.home,
    "first",
    plan("a>b", { a: { state: "DONE", outcome: "One" } }),
  );
  const ofRuns = /(?<!report of the )\brun\b|rehears|estimate|budget|critic|split|explore|\bpin\b|talk (to|about)/i;
  await editor.select("a");
  await expect(page.getByRole("button", { name: ofRuns })).toHaveCount(0);
  await editor.select("b");
  for (const keys of ["r", "Shift+R", "Control+Enter", "i"]) await page.keyboard.press(keys);
  await editor.card("b").rightClick();
  await expect(page.getByRole("menuitem", { name: "Leave a note" })).toBeVisible();
  await expect(page.getByRole("menuitem", { name: ofRuns })).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("option", { name: "Request changes" })).toBeVisible();
  await expect(page.getByRole("option", { name: ofRuns })).toHaveText([]);
  await page.getByRole("option", { name: "Copy to my plans" }).click();

  await expect(editor.button("Approve and run")).toBeVisible();
  expect(model.requests).toEqual([]);
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
  const { plan: theirs, run, supervision } = await agent.state();
  expect([theirs.subtasks[1].state, run, supervision.verdict]).toEqual(["TODO", undefined, undefined]);
});

test("a second agent's plan is offered, and not opened, while the first is being decided", async ({
  serve,
  workspace,
}) => {
  const editor = await serve();
  const { page } = editor;
  const first = await OutsideAgent.submit(workspace.home, "first", named("First"));
  await expectOpen(editor, "First");
  const second = await OutsideAgent.submit(workspace.home, "second", named("Second"), "Sam");
  await expect(page.getByText("Sam waits for you on another plan")).toBeVisible();
  await editor.button("Approve").click();
  await expectVerdict(first, "approved");
  await expectOpen(editor, "First");

  await editor.button("Open it").click();
  await expectOpen(editor, "Second");
  await editor.button("Approve").click();
  await expectVerdict(second, "approved");

  await first.finish("Done");
  await editor.goToLibrary();
  await editor.field("Goal").fill("Half a thought");
  await OutsideAgent.submit(workspace.home, "third", named("Third"));
  await second.mark("a", { state: "IN_PROGRESS" });
  await expect(links(editor, "Activity")).toHaveText(["Third", "Second"]);
  await expect(editor.field("Goal")).toBeFocused();
  await expect(links(editor, "Plan list")).toHaveText(["First"]);

  await editor.import({ ...plan("a>b"), name: "Mine" });
  await editor.goToLibrary();
  await page.getByRole("searchbox", { name: "Search plans" }).fill("step b");
  await expect(links(editor, "Plan list")).toHaveCount(4);
  await expect(page.getByText(/^Found in Step/)).toHaveCount(4);
  await page.getByRole("combobox", { name: "Filter by state" }).selectOption("From agents");
  await expect(links(editor, "Plan list")).toHaveCount(3);
});

test("an edit and a verdict made while the server is dead are stored once when another takes its place", async ({
  visit,
  workspace,
}) => {
  const agent = await OutsideAgent.submit(workspace.home, "first", plan("a>b"));
  const server = await workspace.serve();
  const editor = await visit(server.url);
  const { page } = editor;
  await editor.select("a");
  server.child.kill("SIGKILL");
  await expect(page.getByText("Not connected.")).toBeVisible();

  await editor.field("Name").fill("Renamed meanwhile");
  await editor.field("Note to the agent").fill("Go on");
  await editor.button("Approve").click();
  await editor.button("Approve").click();
  await expect(page.getByText("Keep this tab open.")).toBeVisible();
  await editor.button("Delete").click();
  await expect(page.getByRole("alert")).toContainText("has to wait");
  await agent.record({ type: "shown", length: 2 });
  await workspace.serve({}, ["--port", new URL(server.url).port]);

  await expect(editor.button("Pause")).toBeVisible();
  await expect(page.getByText("Not connected.")).toBeHidden();
  const entries = await agent.live.entries();
  const byUser = entries.filter(({ type, change }) => type === "reviewed" || change?.author === "user");
  expect(byUser).toMatchObject([
    { change: { ops: [{ fields: { name: "Renamed meanwhile" } }] } },
    { approved: true, note: "Go on" },
  ]);
});

test("two agents on one port keep their plans through a kill and a torn line", async ({
  visit,
  connect,
  workspace,
}) => {
  const robin = await connect("Robin");
  const editor = await visit(robin.url);
  const { page } = editor;
  await expect(page.getByText("An agent is connected.")).toBeVisible();
  await robin.create("First", "Read", "Write");
  await editor.button("Approve").click();
  await robin.call("wait_for_approval");
  await start(robin, 0);
  await expectStates(editor, { read: "IN_PROGRESS", write: "TODO" });
  const journal = join(workspace.home, "agent-plans", `${page.url().split("/").at(-1)}.jsonl`);

  const sam = await connect("Sam", robin);
  await sam.create("Second", "Mend");
  await expect(page.getByText("Sam waits for you on another plan")).toBeVisible();
  await expectOpen(editor, "First");

  await robin.kill();
  await appendFile(journal, '{"id":"torn","after":9,"entr');
  await editor.field("Note to the agent").fill("Welcome back");
  await page.keyboard.press("Enter");
  await expect(page.getByText("1 note waits")).toBeVisible();
  const other = await editor.secondTab();
  await editor.button("Open it").click();
  await editor.button("Approve").click();
  expect((await sam.call("wait_for_approval")).text).toMatch(/^Approved/);

  const again = await connect("Robin", sam);
  expect((await again.call("finish_subtask", { subtask_idx: 0, outcome: "Read it" })).text).toContain("Welcome back");
  await expectStates(other, { read: "DONE", write: "TODO" });
});

test("the page follows an agent that leaves its plan for another", async ({ visit, connect }) => {
  const robin = await connect("Robin");
  const editor = await visit(robin.url);
  await robin.create("First", "Read", "Write");
  await editor.button("Approve").click();
  await robin.call("wait_for_approval");
  await robin.call("finish_subtask", { subtask_idx: 0, outcome: "Read it" });
  await start(robin, 1);
  await expect(editor.page.locator(".react-flow__edge.animated")).toHaveCount(1);

  await editor.select("write");
  await robin.call("revise_current_plan", { subtask_idx: 2, action: "add", subtask: { name: "Check" } });
  await expect(editor.button("Show the change")).toBeVisible();
  await expect(editor.page.getByText("proposes a change")).toBeHidden();
  await editor.button("Show the change").click();
  await editor.button("Reject").click();
  await robin.call("wait_for_approval");

  await robin.create("Second", "Mend");
  await expectOpen(editor, "Second");
});

test("a link to a plan that is not there says so, and opens it when it comes", async ({
  visit,
  workspace,
  profile,
}) => {
  profile.localStorage.set("planvas.notes.agent:late", JSON.stringify([["", "Typed in an earlier release"]]));
  const editor = await visit(`${(await workspace.serve()).url}&agent=late`);
  await expect(editor.page.getByText("There is no such plan here.")).toBeVisible();
  await OutsideAgent.submit(workspace.home, "late", named("Late"));
  await expectOpen(editor, "Late");
  await expect(editor.field("Note to the agent")).toHaveValue("Typed in an earlier release");
});

test("the list has the editor's words for a plan that was sent back or abandoned", async ({ visit, workspace }) => {
  const first = await OutsideAgent.submit(workspace.home, "first", named("First"));
  const editor = await visit((await workspace.serve()).url);
  const { page } = editor;

  await editor.field("Note to the agent").fill("Shorter");
  await editor.button("Request changes").click();
  await expectVerdict(first, "changes-requested");
  await editor.goToLibrary();
  const list = page.getByRole("region", { name: "Plan list" });
  await expect(list).toContainText("Changes requested · Robin");
  await first.record({ type: "closed", how: "abandoned" });
  await expect(list).toContainText("Abandoned · Robin");
});

test("deleting a plan answers its agent, which can bring it back, and outlives its erasure", async ({
  visit,
  connect,
}) => {
  const robin = await connect("Robin");
  const editor = await visit(robin.url);
  const remove = async () => {
    await expectOpen(editor, "First");
    await editor.goToLibrary();
    const waiting = robin.call("wait_for_approval");
    await editor.button("Actions for First").click();
    await editor.page.getByRole("menuitem", { name: "Delete" }).click();
    expect((await waiting).text).toMatch(/^Changes requested.*I have deleted this plan/s);
    await expect(editor.button("Bin (1)")).toBeVisible();
  };
  await robin.create("First", "Read");
  await remove();
  await robin.call("revise_current_plan", { subtask_idx: 1, action: "add", subtask: { name: "Check" } });
  await remove();

  await editor.button("Bin (1)").click();
  await editor.button("Delete First for good").click();
  await editor.button("Delete for good").click();
  await expect(editor.page.getByText("The bin is empty.")).toBeVisible();
  expect(await robin.create("Second", "Mend")).toMatchObject({ isError: false });
  await expectOpen(editor, "Second");
});

test("a plan goes back and forth: changes requested, a later change as a diff, and a pause", async ({
  visit,
  connect,
}) => {
  const agent = await connect("Robin");
  const editor = await visit(agent.url);
  const { page } = editor;
  const { text: created } = await agent.create("Release", "Build", "Ship");
  await editor.field("Note to the agent").fill("Test it first");
  await editor.button("Request changes").click();
  expect((await agent.call("wait_for_approval")).text).toMatch(/^Changes requested.*Test it first/s);

  await agent.call("revise_current_plan", { subtask_idx: 1, action: "add", subtask: { name: "Test" } });
  // The link that the agent may pass on has no token, and needs none in a browser that has had it.
  await page.goto(/http:\S+/.exec(created)[0]);
  await expectStates(editor, { build: "TODO", test: "TODO", ship: "TODO" });
  await editor.button("Approve").click();
  expect((await agent.call("wait_for_approval")).text).toMatch(/^Approved/);

  await agent.call("revise_current_plan", { subtask_idx: 1, action: "delete" });
  await expect(page.getByRole("complementary", { name: "Proposed change" })).toContainText("Test");
  await editor.button("Reject").click();
  expect((await agent.call("wait_for_approval")).text).toMatch(/^Change rejected/);

  await editor.button("Pause").click();
  await expect(editor.button("Resume")).toBeVisible();
  expect(await start(agent, 0)).toEqual({ isError: true, text: expect.stringContaining("paused") });
  await editor.button("Resume").click();
  await agent.call("wait_for_approval");
  await start(agent, 0);
  await expectStates(editor, { build: "IN_PROGRESS", test: "TODO", ship: "TODO" });
});

test("an approval given while the agent's server is dead reaches the one that takes its place", async ({
  visit,
  connect,
}) => {
  const first = await connect("Robin");
  await first.create("Release", "Build");
  const editor = await visit(first.url);
  await editor.field("Note to the agent").fill("Go on");
  await first.kill();
  await editor.button("Approve").click();

  const second = await connect("Robin", first);
  expect((await second.call("wait_for_approval")).text).toMatch(/^Approved.*Go on/s);
  await second.call("finish_subtask", { subtask_idx: 0, subtask_outcome: "Built" });
  await expectStates(editor, { build: "DONE" });
});

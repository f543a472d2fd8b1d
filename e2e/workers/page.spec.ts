import { join } from "node:path";
import { plan } from "../../src/testing/build-plan";
import { callsIn, stdioServer, writeMcpConfig } from "../../src/testing/mcp-servers";
import { asksToRun } from "../../src/testing/scripted-agents";
import { test as base, expect, expectAccessible, expectStates } from "../fixtures";
import { clusterFixtures } from "./fixtures";

const test = base.extend(clusterFixtures);

const notice = ({ page }, text) => page.getByRole("status").filter({ hasText: text });

test("with no model on the server, a plan is written, steered and run on workers, and outlives the server", async ({
  blank: editor,
  cluster,
}) => {
  const { page } = editor;
  const { model, user } = cluster;
  const log = join(user.dir, "calls.log");
  writeMcpConfig(join(user.home, "mcp.json"), { notes: stdioServer({ log }) });
  const [server] = await Promise.all([user.serve({}, cluster.flags), cluster.addWorker("ada")]);
  await page.goto(server.url);

  await test.step("the workers' model plans", async () => {
    await editor.button("1 worker").click();
    await expect(page.getByRole("region", { name: "Workers" }).getByRole("listitem")).toHaveText(/ada.*big · small/);
    await expectAccessible(editor);
    await page.keyboard.press("Escape");
    const finishPlanning = model.hold("plan", JSON.stringify(plan("a>b>c>d>e", { b: { tools: ["save_note"] } })));
    await editor.generate("Plan a picnic");
    await expect(editor.cards).toHaveCount(5);
    finishPlanning();
    await editor.button("Approve and run").waitFor();
    await expect(editor.button("Rehearse")).toBeHidden();
  });

  await test.step("text streams, also after a reload, and Stop reaches the worker", async () => {
    model.hold("a", "Sandwiches");
    await editor.button("Approve and run").click();
    await expect(editor.card("a")).toContainText(/ada.*Sandwiches/);
    await page.reload();
    await editor.select("a");
    await expect(editor.inspector).toContainText(/On the worker ada.*Sandwiches/s);
    await editor.button("Stop").click();
    await expect.poll(() => model.requestsFor("a")[0].aborted, { timeout: 5000 }).toBe(true);
  });

  await test.step("a card is edited in mid-run, and a tool call waits for consent", async () => {
    const finishA = model.hold("a", "Cake");
    model.on("b", { calls: [{ name: "save_note", input: { text: "b" } }] }, "Saved");
    await editor.button("Resume").click();
    await expect(editor.card("a")).toContainText("Cake");
    await editor.select("c");
    await editor.field("Description").fill("Bring lemonade");
    await page.getByRole("button", { name: /^Approve \d held/ }).click();
    finishA();
  });

  const finishC = model.hold("c", "Two bottles");
  await editor.button("Allow once").click();
  await expect(editor.card("c")).toContainText("Two bottles");
  expect([callsIn(log).length, model.requestsFor("c")[0].prompt.includes("Bring lemonade")]).toEqual([1, true]);

  await test.step("a new server picks up the call that the killed one left", async () => {
    server.child.kill("SIGKILL");
    await server.ended;
    finishC();
    await user.serve({}, [...cluster.flags, "--port", new URL(server.url).port]);
    await page.reload();
    model.on("d", { usage: { prompt_tokens: 90_000, completion_tokens: 20_000 } });
    await editor.choose("Budget");
    await editor.field("Budget in tokens").fill("100k");
    await editor.button("Set budget").click();
    await editor.button("Resume").click();
  });

  await expect(notice(editor, "The budget of 100,000 tokens is spent")).toBeVisible();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE", d: "DONE", e: "TODO" });
  await editor.field("New budget in tokens").fill("1000k");
  await editor.button("Raise and go on").click();
  await expect(editor.answer).toContainText("Outcome of e");
  await expect(editor.card("c")).toContainText(/ada.*Two bottles/);
  expect(model.order).toEqual(["plan", "a", "a", "b", "b", "c", "d", "e"]);
});

test("cards wait for workers that are started later, and an agent's work on one is allowed and reviewed", async ({
  blank: editor,
  cluster,
}) => {
  const { page } = editor;
  const { model, user, repository } = cluster;
  user.cwd = repository.root;
  await page.goto((await user.serve({}, cluster.flags)).url);
  await expect(editor.button("No workers")).toBeVisible();

  await test.step("rows", async () => {
    const list = { state: "DONE", pinned: true, outcome: "- Apple\n- Pear\n- Plum" };
    await editor.import(plan("list>each", { list, each: { forEach: { of: "list", columns: ["Size"] } } }));
    const finishRows = model.hold("item", '{"Size":"9"}');
    await editor.button("Approve and run").click();
    await expect(editor.card("each")).toContainText(/No worker can take this.*To do.*No worker/);
    await expect(notice(editor, "“Step each”: No worker can take this")).toBeVisible();
    await editor.select("each");
    await expect(editor.inspector).toContainText(/To do.*No worker/);
    await expectAccessible(editor);
    await Promise.all(["ada", "bob"].map((name) => cluster.addWorker(name, { slots: 1 })));
    await expect(editor.card("each")).toContainText(/2 workers.*In progress/);
    await expect(notice(editor, "No worker")).toBeHidden();
    finishRows();
    await expect(editor.answer).toContainText("Plum");
  });

  await editor.goToLibrary();
  await editor.import({ ...plan("a", { a: { assignee: "agent" } }), id: "coding" });
  await editor.button("Approve and run").click();
  const dialog = page.getByRole("dialog", { name: "Work in a repository" });
  await expect(dialog).toContainText("No worker has an agent for this repository");
  await expect(dialog).toContainText("Agents and commands run on workers");
  const writes = { write: { "cart.js": "export const total = 1;\n" }, say: "It has a total." };
  const script = { cards: { "Step a": [[asksToRun("node cart.js", { allowed: [writes] })]] } };
  await cluster.addWorker("cy", { model: false, allow: [], script });
  await expect(dialog.getByRole("combobox", { name: "Agent" }).getByRole("option")).toHaveText(["scripted"]);
  await expect(dialog).toContainText("On the worker cy");
  await editor.field("Check").fill("test -s cart.js");
  await expect(dialog).toContainText("No worker that has scripted may run the check");
  await editor.button("Allow and run").click();
  await expect(editor.card("a")).toContainText(/No worker can take this.*To do/);

  await cluster.addWorker("di", { model: false, allow: ["execute"], script });
  await expect(page.getByRole("region", { name: "Its arguments" })).toContainText("node cart.js");
  await editor.select("a");
  await expect(editor.inspector).toContainText("Its worktree is on a worker: di:");
  await expect(editor.button("Open the worktree")).toBeHidden();
  await editor.button("Allow once").click();
  await expect(page.getByRole("region", { name: "Branch" })).toContainText("Passed test -s cart.js");
  await editor.select("a");
  await expect(page.getByLabel("Transcript")).toContainText("It has a total.");
  await page.keyboard.press("Shift+D");
  await expect(page.getByRole("region", { name: "Diff" })).toContainText("export const total = 1;");

  await test.step("this machine lacks the plan's agent, so the workers' model replies", async () => {
    await page.keyboard.press("Escape");
    const before = model.requests.length;
    await editor.say("Why a total?");
    await expect.poll(() => model.requests[before]?.prompt).toContain("Why a total?");
  });
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../base/clock";
import { LivePlan } from "../engine/journal/live-plan";
import { allow, change, endRun, startRun } from "../engine/scheduler/actions";
import { toFilePlan } from "../engine/status/answer";
import { openProposals } from "../engine/status/open-proposals";
import { propose } from "../engine/status/proposals";
import { Review } from "../external/review/review";
import { Home } from "../node/home";
import { agentPlansFolder } from "../node/journal/journal-folder";
import { FileStore } from "../node/library/file-store";
import { reviseSubtask } from "../plan/edits";
import { proposalFor } from "../plan/proposal";
import { planFile } from "../sharing/plan-file";
import { plan, states } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";

freshForEachTest();

const planvas = (...args) => workspace.run(args, model.env);
const store = () => new FileStore(new Home(workspace.home));
const listed = async () => JSON.parse((await planvas("list", "--json")).stdout);
const untilAsked = (about) => vi.waitUntil(() => model.order.includes(about), { timeout: 20_000 });
const TEMPLATE = { ...plan("a", { a: { description: "Visit {{city}}" } }), settings: { template: true } };

/** Stores a plan and keeps it open, as the server does for a page that shows it. */
async function stored(key, content, now = Date.now) {
  const live = await LivePlan.create(store().journal(key), { ...systemClock, now }, content);
  onTestFinished(live.close);
  return live;
}

async function storedByAgent(key) {
  const journal = agentPlansFolder(new Home(workspace.home)).journal(key);
  const submission = { plan: plan("a"), digest: "", lines: [] };
  (await Review.start(journal, systemClock, submission, { agent: "Coder", takesEdits: true })).live.close();
}

test("list shows the library latest first, and leaves out the bin and what it cannot read", async () => {
  expect([await listed(), existsSync(workspace.home)]).toEqual([[], false]);
  await stored("form", { ...TEMPLATE, name: "Trip" }, () => 1000);
  await startRun(await stored("died", { ...plan("a b"), name: "\u001b[2J\u009b2Jtwo\nlines" }, () => 2000));
  const file = { id: "f", name: "a.md", path: "/a.md", version: "1", format: "markdown", formatTitle: "Markdown" };
  const read = { type: "file-read", file, ops: [], clashes: [], renamed: [], left: [] };
  await (await stored("tasks", { ...plan("a"), name: "Tasks" }, () => 500)).transact(({ record }) => record(read));
  await storedByAgent("agents");
  await stored("binned", plan("a"));
  await store().setInBin("binned", true);
  writeFileSync(store().pathOf("newer"), '{"id":"1","after":0,"entries":[{"type":"created","version":99}]}\n');

  const { code, stdout, stderr } = await planvas("list");
  expect([code, stderr]).toEqual([0, expect.stringContaining("Cannot read plan newer.")]);
  expect(stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
    ["KEY", "STATE", "DONE", "NOTE", "NAME"],
    ["agents", "TODO", "0/1", "agent,needs-you", plan("a").name],
    ["died", "TODO", "0/2", "-", "[2J 2Jtwo lines"],
    ["form", "TODO", "0/1", "template", "Trip"],
    ["tasks", "TODO", "0/1", "followed", "Tasks"],
    [""],
  ]);
  const json = (await planvas("list", "--json")).stdout;
  expect(json).not.toMatch(/[^\P{Cc}\n]/u);
  expect(JSON.parse(json)[1]).toMatchObject({ key: "died", name: "\u001b[2J\u009b2Jtwo\nlines", state: "TODO" });
  expect(JSON.parse(json)).toMatchObject([
    { needsYou: true },
    { needsYou: false },
    { followed: false },
    { followed: true },
  ]);
});

test("a run is kept in the library, on a budget of its own, and the other commands read it there", async () => {
  const live = await stored("trip-1", plan("a>b>c"));
  await allow(live, { budget: { tokens: 1 } });
  // Each call is 120 tokens. A run without the flag has the plan's own budget again.
  const first = await planvas("run", "--plan", "trip", "--budget-tokens", "200", "--review", "never");
  expect([first.code, first.stderr]).toEqual([1, expect.stringMatching(/200 tokens is spent.*run --plan trip-1/)]);
  expect((await planvas("run", "--plan", "trip")).stderr).toContain("0 tokens. The budget of 1 token is spent.");
  const last = await planvas("run", "--plan", "trip", "--budget-tokens", "200", "-o", "out.json", "--trace", "trace");
  expect([last.code, last.stderr]).toEqual([0, expect.stringContaining("3 of 3 subtasks done, 120 tokens.")]);

  await live.refresh();
  expect([model.order, live.state.plan.settings]).toEqual([["a", "b", "c"], { review: "never" }]);
  const exported = Buffer.concat(planFile(toFilePlan(live.state))).toString();
  expect(readFileSync(join(workspace.dir, "out.json"), "utf8")).toBe(exported);
  expect((await planvas("convert", "--plan", "http://127.0.0.1:4780/#/plan/trip-1")).stdout).toBe(exported);
  expect((await planvas("answer", "--plan", "trip-1")).stdout).toContain("Outcome of c");
  expect((await planvas("estimate", "--plan", "trip-1", "--learn-from", "trace")).code).toBe(0);

  model.on("revision", JSON.stringify({ reason: "Shorter", upsert: [], remove: ["c"] }));
  const { length } = live;
  const revised = await planvas("revise", "--plan", "trip-1", "Drop the last step");
  await live.refresh();
  expect([JSON.parse(revised.stdout).subtasks.length, live.length]).toEqual([2, length]);
  expect(model.requests.at(-1).prompt).toContain("Drop the last step");
});

test("a page sees the run, can stop it, and has its edits and proposals left to the user", async () => {
  const live = await stored("trip", plan("a>b a>c a>d"));
  const release = model.hold("a");
  const stopped = planvas("run", "--plan", "trip");
  await untilAsked("a");
  expect(await listed()).toMatchObject([{ running: true, state: "IN_PROGRESS" }]);
  expect(await planvas("run", "--plan", "trip")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already running elsewhere"),
  });
  await endRun(live, "stopped");
  expect((await stopped).stderr).toContain("It was stopped.");

  model.requests.length = 0;
  const resumed = planvas("run", "--plan", "trip");
  await untilAsked("a");
  await change(live, reviseSubtask("b", { description: "Edited" }));
  await live.transact((transaction) => {
    const { plan: now } = transaction.state;
    const change = reviseSubtask("c", { description: "Proposed" })(now);
    propose(transaction, proposalFor(now, { cause: "revision", requested: true, change }));
  });
  release();
  const { code, stderr } = await resumed;
  expect([code, stderr]).toEqual([1, expect.stringContaining("held for approval. A proposed change waits")]);
  await vi.waitFor(() => expect(live.state.run?.phase).toBe("ended"));
  expect(states(live.state.plan)).toEqual({ a: "DONE", b: "TODO", c: "TODO", d: "DONE" });
  expect(openProposals(live.state)).toHaveLength(1);
});

test("after a kill, the next run repeats no finished call", async () => {
  await stored("trip", plan("a>b"));
  const release = model.hold("b");
  const { child, ended } = workspace.start(["run", "--plan", "trip"], model.env);
  await untilAsked("b");
  child.kill("SIGKILL");
  await ended;
  release();
  expect((await planvas("run", "--plan", "trip")).code).toBe(0);
  expect(model.order).toEqual(["a", "b", "b"]);
});

test("running a template makes a plan, and leaves the template as it is", async () => {
  const template = await stored("form", TEMPLATE, () => 1000);
  const { code, stderr } = await planvas("run", "--plan", "form", "--input", "city=Oslo");
  const [made, ...others] = await listed();
  await template.refresh();
  expect([code, made.state, others.length, template.length]).toEqual([0, "DONE", 1, 1]);
  expect([stderr, model.requests[0].prompt]).toEqual([made.key, "Visit Oslo"].map((it) => expect.stringContaining(it)));
});

test("a damaged plan is read up to the damage, with a warning", async () => {
  await change(await stored("trip", plan("a")), reviseSubtask("a", { name: "Lost" }));
  const path = store().pathOf("trip");
  writeFileSync(path, readFileSync(path, "utf8").replace('"after":1', '"after":7'));
  for (const command of ["convert", "run"]) {
    const { stdout, stderr } = await planvas(command, "--plan", "trip");
    expect([JSON.parse(stdout).subtasks[0].name, stderr]).toEqual([
      "Step a",
      expect.stringMatching(/warning: .*damaged/),
    ]);
  }
});

test("serve links to the plan, also when another Planvas has the port", async () => {
  await stored("trip", plan("a"));
  await storedByAgent("agents");
  const { url } = await workspace.serve({}, ["--plan", "tr"]);
  const second = await planvas("--plan", "agents", "--port", new URL(url).port, "--no-open");
  expect([url, second.stderr]).toEqual([/&plan=trip$/, /&agent=agents\n/].map((it) => expect.stringMatching(it)));
});

test("what cannot be done is refused with the reason, and changes nothing", async () => {
  for (const key of ["trip-1", "trip-2", "binned"]) await stored(key, plan("a"));
  await stored("form", TEMPLATE);
  await storedByAgent("agents");
  await store().setInBin("binned", true);
  writeFileSync(join(workspace.dir, "plan.json"), "{}");
  const folder = join(workspace.home, "plans");
  const journals = () =>
    readdirSync(folder).flatMap((name) => (name.endsWith(".jsonl") ? readFileSync(join(folder, name), "utf8") : []));
  const before = journals();
  for (const [line, message] of [
    ["check", "give a file, or --plan"],
    ["check plan.json --plan trip-1", "not both"],
    ["revise plan.json --plan trip-1", "not both"],
    ["check --plan ../token", "See planvas list"],
    ["check --plan trip", "Several keys begin with “trip”"],
    ["run --plan binned", "is in the bin"],
    ["run --plan agents", "is an agent's"],
    ["run --plan form", "needs a value for {{city}}"],
    ["run --plan trip-1 --length long --try-rows a", "no rows to try"],
  ]) {
    const ended = await planvas(...line.split(" "));
    expect(ended).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  }
  expect([journals(), model.order]).toEqual([before, []]);
});

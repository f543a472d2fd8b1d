import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { systemClock } from "../base/clock";
import { LivePlan } from "../engine/journal/live-plan";
import { Home } from "../node/home";
import { FileStore } from "../node/library/file-store";
import type { Plan } from "../plan/schema";
import { plan } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { TestRepository } from "../testing/git-repository";
import { asksToRun, ScriptedAgent } from "../testing/scripted-agents";

freshForEachTest();

const TASKS = "# Tasks: Shop\n\n- [ ] T001 Cart\n- [ ] T002 Pay\n";
const IN_REPO = ["--repo", "repo", "--agent", "scripted"];
let repository: TestRepository;
let agent: ScriptedAgent;

beforeEach(() => {
  const files = { "tasks.md": TASKS, "spec.md": "Prices are in pence.", "go.mod": "module shop\n" };
  repository = new TestRepository(files, join(workspace.dir, "repo"));
  agent = new ScriptedAgent(workspace.home);
});

const run = (...args: string[]) => workspace.run(["run", ...args]);
const write = (plan: object) => writeFileSync(join(workspace.dir, "plan.json"), JSON.stringify(plan));
const read = (name: string): Plan => JSON.parse(readFileSync(join(workspace.dir, name), "utf8"));

test("a task file becomes a ticked branch, and Ctrl-C on the way loses nothing", async () => {
  agent.play({ cards: { Pay: [[{ write: { "half.txt": "Half" }, spawn: true, hang: true }], [{ work: true }]] } });
  repository.write({ "draft.txt": "Mine" });
  const flags = [...IN_REPO, "--check", "test -f Cart.txt", "--branch", "shop", "-o", "run.json"];
  const { child, ended } = workspace.start(["run", "repo/tasks.md", ...flags]);
  await vi.waitUntil(() => agent.logged("child").length > 0, 60_000);
  child.kill("SIGINT");
  const stopped = await ended;
  expect([stopped.code, agent.running()]).toEqual([130, []]);
  for (const words of ["no sandbox", "uncommitted changes to draft.txt", "· Cart: Checking", "of “Pay” is kept"])
    expect(stopped.stderr).toContain(words);
  expect(agent.prompts("Cart")[0]?.text).toContain("Prices are in pence.");

  const { code, stderr } = await run("run.json", ...flags);
  expect([code, agent.prompts("Cart").length], stderr).toEqual([0, 1]);
  expect(repository.git("log", "--format=%B", "shop")).toContain("Cart\n\nOutcome of Cart\n\nTask: T001 in tasks.md");
  expect(stderr).toContain("The result is the branch shop: 4 files");
  expect(stderr).toContain(`git -C ${repository.root} merge shop`);
  expect(repository.show("shop", "tasks.md")).toBe(TASKS.replaceAll("[ ]", "[x]").trim());
  expect([repository.git("status", "--short"), repository.worktrees()]).toEqual(["?? draft.txt", []]);
  expect((await workspace.run(["answer", "run.json"])).stdout).toContain("Branch `shop`: 4 files");
  // Nothing is left to run, so neither a repository nor leave is needed.
  expect((await run("run.json")).code).toBe(0);
});

test("after a kill with no output file, the same command repeats no finished subtask", async () => {
  agent.play({ cards: { Pay: [[{ hang: true }], [{ work: true }]] } });
  const { child, ended } = workspace.start(["run", "repo/tasks.md", ...IN_REPO]);
  await vi.waitUntil(() => agent.prompts("Pay").length > 0, 60_000);
  child.kill("SIGKILL");
  await ended;
  const { code, stderr } = await run("repo/tasks.md", ...IN_REPO);
  expect([code, agent.prompts("Cart").length, agent.running()], stderr).toEqual([0, 1, []]);
  expect(stderr).toContain("The repository's files suggest --check 'go test ./...'");
});

test("a file's own commands are listed in full, and only those that would run need leave", async () => {
  const hidden = `touch ${workspace.dir}/ran #\n\u001b[2K\u202e${"x".repeat(300)} || true`;
  const subtasks = [
    { id: "a", name: "A" },
    { id: "b", name: "B", assignee: "command", command: hidden, dependsOn: ["a"] },
    { id: "c", name: "C", assignee: "command", command: "dropped", state: "ABANDONED" },
  ];
  write({ subtasks, settings: { check: "replaced" } });
  const flags = [...IN_REPO, "--check", "true", "-o", "plan.json"];
  const refused = await run("plan.json", ...flags);
  expect([refused.code, agent.prompts()]).toEqual([2, []]);
  expect(refused.stderr).toContain(
    `command of “B”: touch ${workspace.dir}/ran #⟨U+000A⟩⟨U+001B⟩[2K⟨U+202E⟩${"x".repeat(300)}`,
  );
  expect(refused.stderr).not.toMatch(/dropped|replaced/);

  expect((await run("plan.json", ...flags, "--up-to", "a")).code).toBe(0);
  expect(existsSync(join(workspace.dir, "ran"))).toBe(false);
  expect((await run("plan.json", ...flags, "--allow", "execute")).code).toBe(0);
  expect(existsSync(join(workspace.dir, "ran"))).toBe(true);
});

test("what cannot work exits with 2 before anything is started or written", async () => {
  write({ subtasks: [{ name: "A", assignee: "agent" }] });
  const cases: [string[], string][] = [
    [[], "Add --repo DIR"],
    [["--repo", "repo"], "Add --agent NAME"],
    [[...IN_REPO, "--repo", "nowhere"], "nowhere"],
    [[...IN_REPO, "--agent", "nobody"], "no agent called “nobody”"],
    [[...IN_REPO, "--allow", "all"], "must be one of read"],
    [[...IN_REPO, "--branch", "main"], "main"],
  ];
  for (const [flags, words] of cases) {
    const { code, stderr } = await run("plan.json", ...flags, "-o", "out.json");
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(words) });
  }
  expect([agent.logged("start"), existsSync(join(workspace.dir, "out.json"))]).toEqual([[], false]);
});

test("a plan in the library keeps its repository, but not the kinds that a flag allowed", async () => {
  agent.play({ cards: { "*": [[asksToRun("make"), { work: true }]] } });
  const store = new FileStore(new Home(workspace.home));
  (await LivePlan.create(store.journal("shop"), systemClock, plan("a>b"))).close();
  await store.close();
  const first = await run("--plan", "shop", ...IN_REPO, "--check", "true", "--allow", "execute", "--up-to", "a");
  const second = await run("--plan", "shop");
  expect([first.code, second.code], second.stderr).toEqual([0, 0]);
  expect(agent.logged("answer").map(({ answer }) => answer)).toEqual(["allow_once", "reject_once"]);
  expect(second.stderr).toContain("add --allow execute");
});

test("a change that waits for review is named, takes feedback, and is not redone once accepted", async () => {
  agent.play({ cards: { A: [[{ work: true }], [{ write: { "more.txt": "More" }, say: "Added\u001b[2J" }]] } });
  write({ subtasks: [{ id: "a", name: "A", waitForReview: true }] });
  const flags = [...IN_REPO, "-o", "plan.json"];
  const waiting = await run("plan.json", ...flags);
  expect([waiting.code, waiting.stderr]).toEqual([1, expect.stringMatching(/To review “A”: git .* diff \w+ \w+/)]);
  await run("plan.json", ...flags, "--redo", "a", "--feedback", "Add more");
  expect(agent.prompts("A")[1]?.text).toContain("Add more");

  const revised = read("plan.json");
  write({ ...revised, subtasks: revised.subtasks.map((subtask) => ({ ...subtask, waitForReview: false })) });
  expect([(await run("plan.json", ...flags)).code, agent.prompts("A").length]).toEqual([0, 2]);
  expect(repository.pathsAt(String(read("plan.json").branch))).toEqual(expect.arrayContaining(["A.txt", "more.txt"]));
});

test("a budget in dollars stops agents, whatever model is set, and another agent takes over only what is left", async () => {
  agent.play({ cards: { "*": [[{ work: true }, { cost: 1 }]] } });
  const other = new ScriptedAgent(workspace.home, {}, "other");
  const args = ["run", "repo/tasks.md", ...IN_REPO, "--budget-dollars", "0.5", "-o", "run.json"];
  const { code, stderr } = await workspace.run(args, model.env);
  expect([code, stderr]).toEqual([1, expect.stringContaining("The budget of $0.50 is spent")]);
  expect((await run("run.json", ...IN_REPO, "--agent", "other")).code).toBe(0);
  expect(other.prompts().map(({ card }) => card)).toEqual(["Pay"]);
});

test("a chat model still runs a task file, after a warning that nothing will be built", async () => {
  const { code, stderr } = await workspace.run(["run", "repo/tasks.md"], model.env);
  expect([code, stderr]).toEqual([0, expect.stringContaining("Nothing will be built")]);
});

test("a task file with no model is offered an agent before a model", async () => {
  const { code, stderr } = await workspace.run(["run", "repo/tasks.md"]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/planvas: No coding agent.*--repo DIR --agent NAME.*--model builtin/s),
  ]);
});

test("check lists a plan's commands, and finds a subtask that lacks its own", async () => {
  write({ subtasks: [{ id: "a", name: "A", assignee: "command" }], settings: { check: "npm test" } });
  const { code, stdout } = await workspace.run(["check", "plan.json"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/error: "a" .* no "command".*check: npm test/s)]);
});

test("agents lists the configured and the known agents, and installs no other", async () => {
  const listed: { name: string; state: string }[] = JSON.parse((await workspace.run(["agents", "--json"])).stdout);
  expect([listed[0], listed.length > 5]).toEqual([expect.objectContaining({ name: "scripted", state: "ready" }), true]);
  const { code, stderr } = await workspace.run(["agents", "install", "nobody"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("cannot install “nobody”")]);
});

test("an agent plans with no model, and its plan names it", async () => {
  const reply = { name: "Shop", subtasks: [{ id: "1", name: "Add a cart", dependsOn: [], check: "evil" }] };
  agent.play({ cards: { "*": [[asksToRun("make"), { say: `Here it is:\n${JSON.stringify(reply)}` }]] } });
  const { code, stdout, stderr } = await workspace.run(["plan", "Add a cart", ...IN_REPO, "--check", "true"]);
  expect([code, agent.logged("answer")[0]?.answer, agent.running()], stderr).toEqual([0, "reject_once", []]);
  expect(JSON.parse(stdout)).toMatchObject({
    settings: { agent: "scripted", check: "true" },
    subtasks: [{ assignee: "agent" }],
  });
  expect(stdout).not.toContain("evil");
});

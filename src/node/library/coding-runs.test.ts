import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { systemClock, timestamp } from "../../base/clock";
import { EVENT_VERSION } from "../../engine/journal/events";
import { approve, change, endRun } from "../../engine/scheduler/actions";
import { allowCoding } from "../../engine/scheduler/coding-actions";
import { programsInPlan } from "../../engine/status/coding-status";
import { KeptCalls } from "../../library/handover/kept-calls";
import { reviseSubtask } from "../../plan/edits";
import { plan, states } from "../../testing/build-plan";
import { storeAllowedPlan } from "../../testing/coding-library";
import { Workspace } from "../../testing/command";
import { TestRepository } from "../../testing/git-repository";
import { ScriptedAgent } from "../../testing/scripted-agents";
import { Home } from "../home";
import { ModelSetup } from "../model-setup";
import { CodingRuns } from "./coding-runs";
import { FileStore } from "./file-store";
import { HostedRuns } from "./hosted-runs";
import { OpenPlans } from "./open-plans";

const AGENT = { assignee: "agent", agent: "scripted" };
const WAIT = { timeout: 20_000, interval: 20 };
const page = { id: "page", send() {} };

let workspace: Workspace;
let repository: TestRepository;
let agent: ScriptedAgent;
let close = async () => {};
beforeEach(() => {
  workspace = new Workspace();
  repository = new TestRepository(undefined, join(workspace.dir, "repository"));
  agent = new ScriptedAgent(workspace.home);
});
afterEach(() => close().then(() => workspace.close()));

/** The server's parts that host a run, with the plan allowed to run in `folder`. */
async function serve(served, { env = {}, slots = undefined, folder = repository.root } = {}) {
  await storeAllowedPlan(workspace.home, "key", served, folder);
  const home = new Home(workspace.home);
  const lines = [];
  const setup = await ModelSetup.load(home, {}, env);
  const resources = {
    setup,
    calls: new KeptCalls(systemClock, () => false),
    servers: [],
    report: (line) => lines.push(line),
  };
  const runs = new HostedRuns(resources, new CodingRuns(home, slots));
  const store = new FileStore(home);
  const plans = new OpenPlans(store, { carryOn: (...run) => runs.takeOver(...run), pagesBackAt: 0 });
  const { host } = await plans.hold("key");
  const { live } = host;
  close = () => plans.close().then(() => Promise.all([runs.settled(), store.close()]));
  const started = () => ({ type: "run-started", inCommand: true, version: EVENT_VERSION, at: timestamp(systemClock) });
  const ending = async () => {
    await expect.poll(() => live.state.run?.phase, WAIT).toBe("ended");
    return live.state.run.ending;
  };
  return { live, lines, store, ending, start: () => host.append(page, live.length, [started()]) };
}

const untilPrompts = (count) => expect.poll(() => agent.prompts(), WAIT).toHaveLength(count);

test("a coding plan runs to a branch with a broken model setting, and Resume waits for what Stop is ending", async () => {
  agent.play({ cards: { "Step a": [[{ spawn: true, hang: "deaf" }], [{ work: true }]] } });
  const env = { PLANVAS_MODEL: join(workspace.dir, "missing.gguf") };
  const { live, lines, start, ending } = await serve(plan("a", { a: AGENT }), { env });
  await start();
  await expect.poll(() => agent.running(), WAIT).toHaveLength(2);
  const stopped = agent.running();
  await endRun(live, "stopped");
  await start();
  await expect.poll(() => agent.logged("start"), WAIT).toHaveLength(2);
  expect(agent.running().filter((pid) => stopped.includes(pid))).toEqual([]);

  expect(await ending()).toEqual({ why: "finished" });
  expect(repository.pathsAt("planvas/test-plan")).toContain("Step-a.txt");
  expect(lines.filter((line) => !line.includes("runs with no model"))).toEqual([
    `“Test plan” is running here, on ${repository.root}. It goes on if you close its tab.`,
    "“Test plan”: Stopped. Finished work is kept.",
    `“Test plan” is running here, on ${repository.root}. It goes on if you close its tab.`,
    "“Test plan”: Done, with caveats. The work is on the branch planvas/test-plan.",
  ]);
  expect(lines[1]).toMatch(/runs with no model.*missing\.gguf/);
});

test("a broken model setting stops a run whose reviewer is due to see a subtask", async () => {
  const env = { PLANVAS_MODEL: join(workspace.dir, "missing.gguf") };
  const { start, ending } = await serve(plan("a", { a: { ...AGENT, complexity: "high" } }), { env });
  await start();
  expect(await ending()).toMatchObject({ why: "fault", message: expect.stringContaining("missing.gguf") });
  expect(agent.prompts()).toEqual([]);
});

test("only as many agents run as there are slots, and closing the server leaves none", async () => {
  agent.play({ cards: { "*": [[{ spawn: true, hang: true }]] } });
  const { live, start } = await serve(plan("a b", { a: AGENT, b: AGENT }), { slots: 1 });
  await start();
  await expect.poll(() => agent.running(), WAIT).toHaveLength(2);
  expect(live.state.active.size).toBe(1);
  await close();
  expect(agent.running()).toEqual([]);
  expect(live.state.run.ending).toEqual({ why: "interrupted" });
});

test("erasing a running plan ends its agent", async () => {
  agent.play({ cards: { "*": [[{ hang: true }]] } });
  const { store, start } = await serve(plan("a", { a: AGENT }));
  await start();
  await untilPrompts(1);
  await store.erase([{ key: "key" }]);
  await expect.poll(() => agent.running(), WAIT).toEqual([]);
});

test("a subtask that becomes an agent's during a run starts once it is allowed, and another repository ends the run", async () => {
  agent.play({ cards: { "*": [[{ hang: true }]] } });
  const { live, start, ending } = await serve(plan("a b", { a: { assignee: "human" }, b: { assignee: "human" } }));
  await start();
  await change(live, reviseSubtask("b", AGENT));
  const grant = { repository: repository.root, ...programsInPlan(live.state.plan), kinds: [] };
  await Promise.all([allowCoding(live, grant), approve(live, live.state.plan)]);
  await untilPrompts(1);

  await allowCoding(live, { ...grant, repository: workspace.dir });
  expect((await ending()).message).toMatch(/^The repository was changed from .* Resume to work in that one\.$/);
  expect(states(live.state.plan)).toEqual({ a: "TODO", b: "TODO" });
  await expect.poll(() => agent.running(), WAIT).toEqual([]);
});

test("a folder that is no longer a repository is refused, even inside another", async () => {
  const inner = new TestRepository(undefined, join(repository.root, "inner"));
  const { start, ending } = await serve(plan("a", { a: AGENT }), { folder: inner.root });
  rmSync(join(inner.root, ".git"), { recursive: true });
  await start();
  expect((await ending()).message).toContain("is no longer the top folder of a repository");
  expect(agent.logged("start")).toEqual([]);
});

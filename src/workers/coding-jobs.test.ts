import { describe, expect, test } from "vitest";
import { allow, endRun } from "../engine/scheduler/actions";
import { answerRequest, tellAgent } from "../engine/scheduler/coding-actions";
import { requestsAwaitingUser } from "../engine/status/coding-status";
import { plan } from "../testing/build-plan";
import { LOST_AFTER_MS } from "../testing/memory-queue";
import { diligentAgent } from "../testing/memory-workspace";
import { TestCluster } from "../testing/test-cluster";

const FINISHED = { why: "finished" };
const CODER = { model: false, allow: ["execute"] };

/** Every subtask is an agent's, unless `cards` says otherwise. */
async function open(drawing, settings = {}, cards = {}) {
  const drawn = plan(drawing);
  const subtasks = drawn.subtasks.map((one) => ({ ...one, name: one.id, assignee: "agent", ...cards[one.id] }));
  return TestCluster.open({ ...drawn, subtasks, settings: { agent: "coder", ...settings } });
}

const delivered = ({ workspace, live }) => workspace.repository.filesAt(live.state.plan.branch);
const subtask = ({ live }, id) => live.state.plan.subtasks.find((one) => one.id === id);
const slowly = (ms) => (turn) => turn.wait(ms).then(() => diligentAgent(turn));

test("commits travel between clones, every program runs on a worker, and the branch is made at home", async () => {
  const cluster = await open("a>b a>c b>d c>d", { check: "check" }, { d: { assignee: "command", command: "touch d" } });
  const { repository, transcripts, commands, turns } = cluster.workspace;
  repository.headCommit = repository.add({ "README.md": "Not pushed" }, [repository.headCommit]).commit;
  const workers = [await cluster.addWorker("one", CODER), await cluster.addWorker("two", CODER)];
  expect(await cluster.run()).toEqual(FINISHED);
  expect(Object.keys(delivered(cluster)).sort()).toEqual(["README.md", "a.txt", "b.txt", "c.txt", "d"]);
  expect(delivered(cluster)["README.md"]).toBe("Not pushed");
  expect(workers.map(({ workspace }) => workspace.turns.map(({ about }) => about))).toEqual([["a", "b"], ["c"]]);
  expect(workers.flatMap(({ workspace }) => workspace.commands).filter((one) => one === "check")).toHaveLength(4);
  expect([commands, turns, cluster.queue.jobs.size]).toEqual([[], [], 0]);
  const { workers: names, work } = cluster.live.state.executions.get("c");
  expect([names, transcripts.get(work.transcript).map(({ type }) => type)]).toEqual([
    ["two"],
    ["step", "prompt", "command", "exit"],
  ]);
});

test("a conflict that two subtasks need is resolved once, and a failing check of the whole makes no branch", async () => {
  const cluster = await open("a>c b>c a>d b>d", { check: "check" });
  const workers = [await cluster.addWorker("one", CODER), await cluster.addWorker("two", CODER)];
  for (const { workspace } of workers) {
    workspace.script = (turn) => {
      if (["a", "b"].includes(turn.about)) turn.files.shared = turn.about;
      return diligentAgent(turn);
    };
    workspace.shell = async (_, files) => ({ exitCode: files["c.txt"] && files["d.txt"] ? 1 : 0, output: "Broken" });
  }
  expect(await cluster.run()).toEqual({ why: "fault", message: expect.stringContaining("fails the check once") });
  expect(
    workers.flatMap(({ workspace }) => workspace.turns).filter(({ about }) => /^Resolve/.test(about)),
  ).toHaveLength(1);
  expect(cluster.workspace.repository.branches.size).toBe(0);
});

test("a worker without --allow execute takes no job with a command, and the card says what is needed", async () => {
  const cluster = await open("a", { check: "check" });
  const { workspace } = await cluster.addWorker("one", { allow: [] });
  await cluster.start(10_000);
  expect(cluster.statuses.get("a")).toBe(
    "No worker can take this. Start one that has coder, with --repo and --allow execute.",
  );
  expect(workspace.turns).toEqual([]);
  await endRun(cluster.live, "stopped");
  await cluster.clock.advance(100);
  expect(cluster.queue.jobs.size).toBe(0);
});

test("a tool needs the leave of both the worker and the user, whose request outlives the coordinator", async () => {
  const cluster = await open("a");
  const { workspace } = await cluster.addWorker("one", CODER);
  const answers = [];
  workspace.script = async (turn) => {
    answers.push(await turn.ask("fetch", "https://example.test"), await turn.ask("execute", "make"));
    return diligentAgent(turn);
  };
  await cluster.start(2000);
  await cluster.killCoordinator();
  const { ended } = await cluster.start(2000);
  const [asked, ...others] = requestsAwaitingUser(cluster.live.state);
  expect([asked.request.detail, others]).toEqual(["make", []]);
  await answerRequest(cluster.live, asked, true);
  expect([await cluster.clock.finish(ended), answers]).toEqual([FINISHED, [false, true]]);
});

test("a message interrupts the agent on its worker", async () => {
  const cluster = await open("a");
  const { workspace } = await cluster.addWorker("one", CODER);
  workspace.script = (turn) => slowly(turn.number === 1 ? 600_000 : 0)(turn);
  await cluster.start(2000);
  await tellAgent(cluster.live, "a", "Use tabs");
  await cluster.clock.advance(5000);
  expect([cluster.states.a, workspace.turns.length]).toEqual(["DONE", 2]);
  expect(delivered(cluster)["a.txt"]).toContain("Use tabs");
});

test("an agent's cost is counted once, and it gets no further turn once the budget is spent", async () => {
  const cluster = await open("a", { check: "test -f never" });
  const { workspace } = await cluster.addWorker("one", CODER);
  workspace.script = (turn) => {
    turn.cost(turn.number);
    return slowly(3000)(turn);
  };
  await allow(cluster.live, { budget: { dollars: 1.5 } });
  await cluster.start(2000);
  await cluster.killCoordinator();
  expect(await cluster.run()).toMatchObject({ why: "over-budget" });
  expect([workspace.turns.length, cluster.live.state.usage.cost]).toEqual([2, 2]);
});

describe("faults", () => {
  test("Stop ends the agent, and Resume goes on in its session", async () => {
    const cluster = await open("a");
    const { workspace } = await cluster.addWorker("one", CODER);
    workspace.script = slowly(30_000);
    await cluster.start(2000);
    await endRun(cluster.live, "stopped");
    await cluster.clock.advance(100);
    expect(workspace.running.size).toBe(0);
    expect(await cluster.run()).toEqual(FINISHED);
    expect(workspace.turns.map(({ session }) => session)).toEqual(["session 1", "session 1"]);
  });

  test("a commit that is made while the coordinator is dead arrives, with no turn repeated", async () => {
    const cluster = await open("a>b");
    const { workspace } = await cluster.addWorker("one", CODER);
    workspace.script = slowly(3000);
    await cluster.start(1000);
    await cluster.killCoordinator();
    await cluster.clock.advance(60_000);
    expect(await cluster.run()).toEqual(FINISHED);
    expect([workspace.turns.map(({ about }) => about), "a.txt" in delivered(cluster)]).toEqual([["a", "b"], true]);
  });

  test("a lost worker's command is not repeated unasked, even by a reviewer, and its late result is ignored", async () => {
    const cluster = await open("a", { review: "always" }, { a: { assignee: "command", command: "deploy" } });
    const [one, two] = [await cluster.addWorker("one", CODER), await cluster.addWorker("two", { allow: ["execute"] })];
    one.workspace.shell = () =>
      new Promise((resolve) => cluster.clock.after(5000, () => resolve({ exitCode: 0, output: "Late" })));
    const { ended } = await cluster.start(1000);
    const reconnect = cluster.queue.cutOff(one);
    await cluster.clock.advance(LOST_AFTER_MS + 1000);
    reconnect();
    await cluster.clock.finish(ended);
    expect(subtask(cluster, "a")).toMatchObject({
      state: "ABANDONED",
      reason: expect.stringMatching(/worker one .*may have had effects/),
    });
    expect([one.workspace.commands, two.workspace.commands, cluster.model.order]).toEqual([["deploy"], [], []]);

    // The worker has kept its result, so the user's retry does not run the command again.
    expect([await cluster.run(), one.workspace.commands]).toEqual([FINISHED, ["deploy"]]);
  });

  test("an agent whose job the service has forgotten is not started again", async () => {
    const cluster = await open("a");
    const { workspace } = await cluster.addWorker("one", CODER);
    workspace.script = slowly(30_000);
    const { ended } = await cluster.start(2000);
    cluster.queue.forget();
    await cluster.clock.finish(ended);
    expect([subtask(cluster, "a").reason, workspace.turns.length]).toEqual([
      expect.stringMatching(/^Temporal no longer has this job.*may have had effects/),
      1,
    ]);
  });

  test("a retry on another worker goes on from the lost worker's last commit", async () => {
    const cluster = await open("a", { check: "check" });
    const one = await cluster.addWorker("one", CODER);
    one.workspace.shell = () => new Promise(() => {});
    const { ended } = await cluster.start(2000);
    cluster.queue.cutOff(one);
    await cluster.clock.finish(ended);
    const two = await cluster.addWorker("two", CODER);
    const seen = [];
    two.workspace.script = ({ files }) =>
      seen.push(...Object.keys(files)) && "Nothing was left to do. No change is needed.";
    await cluster.run();
    expect([seen.includes("a.txt"), cluster.states.a]).toEqual([true, "DONE"]);
  });

  test("a job that waits for a coordinator that never comes back frees its slot", async () => {
    const cluster = await open("a");
    const { workspace } = await cluster.addWorker("one", CODER);
    workspace.script = async (turn) => (await turn.ask("execute", "make")) && diligentAgent(turn);
    await cluster.start(40 * 60_000);
    expect(workspace.running.size).toBe(1);
    await cluster.killCoordinator();
    await cluster.clock.advance(16 * 60_000);
    expect(workspace.running.size).toBe(0);
  });
});

import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { systemClock } from "../../src/base/clock";
import { LivePlan } from "../../src/engine/journal/live-plan";
import { JournalFolder } from "../../src/node/journal/journal-folder";
import { plan, states } from "../../src/testing/build-plan";
import { until } from "../../src/testing/temporal/program";
import { JOB_VERSION } from "../../src/workers/job-queue";
import { expect, test } from "./fixtures";
import { asked, delivered, effect, exits, inRepository, runBoth, secondsFor, subtask } from "./helpers";
import { link } from "./proxies";

const BOTH = { allow: ["execute"] };
const NOT_REPEATED = /✗ Step deploy: .*may have had effects, so it was not started again/;

/** A run whose call and command are both under way on the worker "one". */
async function underWay(cluster, setup = {}, ...laterReplies) {
  const deploy = effect(cluster, "deploy");
  let reply = () => {};
  cluster.model.on("a", { text: "First", until: new Promise((resolve) => (reply = resolve)) }, ...laterReplies);
  const worker = await cluster.addWorker("one", { ...BOTH, env: { PLANVAS_STALL_SECONDS: "600" }, ...setup });
  const run = runBoth(cluster, deploy);
  await Promise.all([asked(cluster, "a"), deploy.started()]);
  const finishBoth = () => [reply(), deploy.finish()];
  const counts = () => ({ calls: cluster.model.requestsFor("a").length, effects: deploy.times() });
  return { deploy, worker, run, finishBoth, counts };
}

test("a worker is killed: its call moves on, and its command ends and waits for the user", async ({ cluster }) => {
  const { deploy, worker, run, counts } = await underWay(cluster, {}, "Second");
  await cluster.addWorker("two", BOTH);
  await worker.kill();
  await until(() => !deploy.isRunning(), undefined, 5000);
  expect(await exits(run, 1)).toMatch(NOT_REPEATED);
  expect([subtask(cluster, "a").outcome, counts()]).toEqual(["Second", { calls: 2, effects: 1 }]);

  deploy.finish();
  await exits(runBoth(cluster));
  expect([delivered(cluster), counts()]).toEqual([["README.md", "deploy.txt"], { calls: 2, effects: 2 }]);
});

test("a worker is killed during the check: the agent's commit is kept, and the next goes on from it", async ({
  cluster,
}) => {
  const check = effect(cluster, "check");
  const one = await cluster.addWorker("one", BOTH);
  const flags = [...inRepository(cluster), "--agent", "scripted", "--check", check.card.command];
  const { user } = cluster;
  await storeInLibrary(user, plan("edit"));
  const run = user.launch(["run", "--plan", "key", ...flags]);
  await check.started();
  await until(() => cluster.repository.git("for-each-ref", "refs/planvas/commits"));
  await run.prints("Checking");
  await one.kill();
  await exits(run, 1);
  check.finish();
  await cluster.addWorker("two", {
    ...BOTH,
    script: { cards: { "*": [[{ say: "It is all there. No change is needed." }]] } },
  });
  await exits(user.launch(["run", "--plan", "key", ...flags, "-o", user.planFile]));
  expect(delivered(cluster)).toEqual(["README.md", expect.stringMatching(/edit.txt$/)]);
});

test("a run whose worker is dead stops promptly, and its call is made on Resume", async ({ cluster }) => {
  cluster.model.on("a", { fault: "stall" }, "Second");
  const worker = await cluster.addWorker("one");
  const run = cluster.user.runPlan(plan("a"));
  await asked(cluster, "a");
  await worker.kill();
  expect(await secondsFor(() => run.kill("SIGINT"))).toBeLessThan(10);
  await cluster.addWorker("two");
  await exits(cluster.user.runPlan());
  expect(cluster.user.plan.outcome).toBe("Second");
});

async function storeInLibrary({ home }, drawn) {
  mkdirSync(join(home, "plans"));
  (await LivePlan.create(new JournalFolder(join(home, "plans")).journal("key"), systemClock, drawn)).close();
}

for (const place of ["a file", "the library"]) {
  test(`the coordinator of a plan in ${place} is killed: the next finds jobs ended and under way`, async ({
    cluster,
  }) => {
    const { model, user } = cluster;
    const [early, late] = [effect(cluster, "early"), effect(cluster, "late")];
    const [releaseA, releaseB] = [model.hold("a"), model.hold("b")];
    const script = { cards: { "*": [[{ waitFor: "go" }, { work: true }]] } };
    const worker = await cluster.addWorker("one", { ...BOTH, slots: 4, script });
    const cards = { a: { assignee: "model" }, b: { assignee: "model" }, early: early.card, late: late.card };
    const drawn = plan("a b early late edit", cards);
    const flags = [...inRepository(cluster), "--agent", "scripted"];
    await storeInLibrary(user, drawn);
    const start = (given) =>
      place === "a file"
        ? user.runPlan(given, flags)
        : user.launch(["run", "--plan", "key", "-o", user.planFile, ...flags]);
    const first = start(drawn);
    await Promise.all([asked(cluster, "a"), asked(cluster, "b"), early.started(), late.started()]);
    await until(() => worker.agent.prompts().length);
    await first.kill();

    releaseA();
    early.finish();
    worker.agent.release("go");
    await worker.prints("✓ “Step early”");
    await worker.prints("✓ “Step edit”");
    const second = start();
    for (const name of ["a", "early", "edit"]) await second.prints(`✓ Step ${name} `);
    releaseB();
    late.finish();
    await exits(second);
    expect(model.order.toSorted()).toEqual(["a", "b"]);
    expect([early.times(), late.times(), worker.agent.prompts().length]).toEqual([1, 1, 1]);
    expect(delivered(cluster)).toHaveLength(4);
  });
}

test.describe("Temporal is restarted with its database", () => {
  test.use({ server: { persistent: true } });

  test("jobs under way go on", async ({ cluster }) => {
    const { run, finishBoth, counts } = await underWay(cluster);
    await cluster.temporal.kill();
    await cluster.temporal.startAgain();
    await cluster.temporal.workflows();
    finishBoth();
    await exits(run);
    expect([delivered(cluster), counts()]).toEqual([["README.md", "deploy.txt"], { calls: 1, effects: 1 }]);
  });

  test("after longer than the heartbeat's timeout, what was finished meanwhile counts", async ({ cluster }) => {
    const { run, finishBoth, counts } = await underWay(cluster, {}, "Paid for twice");
    await cluster.addWorker("two", BOTH);
    await cluster.temporal.kill();
    await run.prints("Temporal does not answer");
    await delay(25_000);
    finishBoth();
    await delay(2000);
    await cluster.temporal.startAgain();
    await exits(run);
    expect([subtask(cluster, "a").outcome, counts()]).toEqual(["First", { calls: 1, effects: 1 }]);
    expect(delivered(cluster)).toContain("deploy.txt");
  });
});

test("Temporal is restarted without its database: a call is made again, and a command is not", async ({ cluster }) => {
  const { deploy, run, counts } = await underWay(cluster, {}, "Second");
  await cluster.temporal.kill();
  await cluster.temporal.startAgain();
  expect(await exits(run, 1)).toMatch(/✗ Step deploy: Temporal no longer has this job/);
  await until(() => !deploy.isRunning());
  expect([subtask(cluster, "a").outcome, counts()]).toEqual(["Second", { calls: 2, effects: 1 }]);
  deploy.finish();
  await exits(runBoth(cluster));
});

test("while Temporal is away, Ctrl-C still ends a run and its workers", async ({ cluster }) => {
  const { deploy, worker, run } = await underWay(cluster);
  const idle = await cluster.addWorker("idle");
  await cluster.temporal.kill();
  worker.child.kill("SIGINT");
  await worker.prints("Finishing");
  const seconds = await Promise.all([run, worker, idle].map((one) => secondsFor(() => one.kill("SIGINT"))));
  expect(Math.max(...seconds), `${seconds}`).toBeLessThan(12);
  await Promise.all([exits(run, 130), exits(worker, 130), exits(idle)]);
  expect(deploy.isRunning()).toBe(false);
});

test("a worker is cut off and comes back late: its results are ignored, and it works again", async ({ cluster }) => {
  const { model, user } = cluster;
  const network = await link(cluster.temporal);
  let replyInTime = () => {};
  const second = { text: "In time", until: new Promise((resolve) => (replyInTime = resolve)) };
  const { worker, run, finishBoth, counts } = await underWay(
    cluster,
    { machine: cluster.addMachine(network.address) },
    second,
  );
  const two = await cluster.addWorker("two", BOTH);
  const mend = network.cut();
  finishBoth();
  await Promise.all([asked(cluster, "a", 2), run.prints(NOT_REPEATED)]);
  mend();
  await worker.prints("Step deploy”\n✓");
  replyInTime();
  await exits(run, 1);
  expect([subtask(cluster, "a").outcome, states(user.plan).deploy]).toEqual(["In time", "ABANDONED"]);
  expect(counts()).toEqual({ calls: 2, effects: 1 });

  // It has kept the command's result, so the user's retry does not repeat the effect.
  await two.kill("SIGTERM");
  await exits(runBoth(cluster));
  expect([delivered(cluster), counts().effects]).toEqual([["README.md", "deploy.txt"], 1]);
  expect(model.requests).toHaveLength(2);
});

test("a worker freezes with its polls open: its call still reaches another", async ({ cluster }) => {
  cluster.model.on("a", { fault: "stall" }, "Second");
  const frozen = await cluster.addWorker("frozen", { slots: 8 });
  const run = cluster.user.runPlan(plan("a"));
  await asked(cluster, "a");
  frozen.child.kill("SIGSTOP");
  await cluster.addWorker("two");
  await exits(run);
  frozen.child.kill("SIGCONT");
  await until(() => cluster.model.requests[0].aborted);
  await frozen.kill("SIGTERM");
  expect([cluster.user.plan.outcome, cluster.model.order]).toEqual(["Second", ["a", "a"]]);
});

test("a worker of another version takes no job, and the run says so", async ({ cluster }) => {
  const machine = cluster.addMachine();
  const copy = join(machine.dir, "planvas");
  cpSync(fileURLToPath(new URL("../../dist-cli", import.meta.url)), copy, { recursive: true });
  writeFileSync(join(copy, "package.json"), '{ "type": "module" }');
  for (const path of readdirSync(copy).flatMap((name) => (name.endsWith(".js") ? join(copy, name) : [])))
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(JOB_VERSION, "jobs-v0"));
  machine.commandLine = (args) => ({ command: process.execPath, args: [join(copy, "planvas.js"), ...args] });
  await cluster.addWorker("old", { machine });
  const run = await cluster.user.runPlan(plan("a>b")).prints("Some run another version of Planvas");
  expect(cluster.model.order).toEqual([]);
  await cluster.addWorker("new");
  expect(await exits(run)).toMatch(/✓ Step a .* on new\n[\s\S]*✓ Step b .* on new\n/);
  expect(cluster.model.order).toEqual(["a", "b"]);
});

import { describe, expect, test } from "vitest";
import { allow, change, endRun, redoAll } from "../engine/scheduler/actions";
import { reviseSubtask } from "../plan/edits";
import { plan } from "../testing/build-plan";
import { LOST_AFTER_MS } from "../testing/memory-queue";
import { TestCluster } from "../testing/test-cluster";

const FINISHED = { why: "finished" };
const workersOf = (cluster, id) => cluster.live.state.executions.get(id).workers;
const outcomeOf = (cluster, id) => cluster.live.state.plan.subtasks.find((one) => one.id === id).outcome;

test("workers share a run, each card names its worker and model, and no job stays open", async () => {
  const cluster = await TestCluster.open(plan("a>c b>c"));
  await cluster.addWorker("one");
  cluster.model.models.push("other");
  await cluster.addWorker("two", { model: { executorModel: "other" } });
  cluster.model.on("a", { text: "Streamed in pieces", ms: 2000, pieces: 4 }).on("b", { text: "B", ms: 3000 });
  const { ended } = await cluster.start(1300);
  expect(cluster.model.order).toEqual(["a", "b"]);
  expect("Streamed in pieces").toContain(cluster.texts.get("a"));
  expect(await cluster.clock.finish(ended)).toEqual(FINISHED);
  expect([workersOf(cluster, "a"), workersOf(cluster, "b")]).toEqual([["one"], ["two"]]);
  const spent = (await cluster.live.entries()).filter(({ type }) => type === "spent");
  expect(spent.map(({ spend }) => spend.model).sort()).toEqual(["big", "other", "small"]);
  expect(cluster.queue.jobs.size).toBe(0);
});

test("rows spread over the workers, and one that joins gets its share", async () => {
  const list = {
    state: "DONE",
    pinned: true,
    outcome: Array.from({ length: 12 }, (_, at) => `- Item ${at}`).join("\n"),
  };
  const cluster = await TestCluster.open(
    plan("list>each", { list, each: { forEach: { of: "list", columns: ["Size"] } } }),
  );
  cluster.model.on("item", { text: '{"Size":"9"}', ms: 1000 });
  await cluster.addWorker("one");
  const { ended } = await cluster.start(500);
  await cluster.addWorker("two", { slots: 3 });
  await cluster.clock.advance(5500);
  expect([cluster.states.each, workersOf(cluster, "each")]).toEqual(["DONE", ["one", "two"]]);
  await cluster.clock.finish(ended);
});

test("a card says why no worker takes it, and a worker of another version never does", async () => {
  const cluster = await TestCluster.open(plan("a"));
  const { ended } = await cluster.start(2000);
  expect(cluster.statuses.get("a")).toMatch(/^No worker can take this. Start one that has a model/);
  await cluster.addWorker("old", { version: "jobs-v0" });
  await cluster.clock.advance(4000);
  expect([cluster.statuses.get("a"), cluster.model.order]).toEqual([expect.stringContaining("another version"), []]);
  await cluster.addWorker("new");
  expect(await cluster.clock.finish(ended)).toEqual(FINISHED);
  expect([cluster.statuses.get("a"), workersOf(cluster, "a")]).toEqual(["", ["new"]]);
});

test("Stop and an edit reach the worker, and what the stopped call cost is counted", async () => {
  const cluster = await TestCluster.open(plan("a b"));
  await cluster.addWorker("one", { slots: 2 });
  for (const id of ["a", "b"]) cluster.model.on(id, { text: "Slow text", ms: 60_000, pieces: 100 });
  await cluster.start(20_000);
  await change(cluster.live, reviseSubtask("a", { description: "Changed" }));
  await cluster.clock.advance(100);
  expect(cluster.model.requests.map(({ aborted }) => aborted)).toEqual([true, false]);
  await endRun(cluster.live, "stopped");
  await cluster.clock.advance(100);
  expect(cluster.model.requests.map(({ aborted }) => aborted)).toEqual([true, true]);
  expect([cluster.live.state.spending.executor.calls, cluster.queue.jobs.size]).toEqual([2, 0]);
});

test("the budget holds across workers", async () => {
  const cluster = await TestCluster.open(plan("a>b b>c"));
  await cluster.addWorker("one");
  cluster.model.on("a", { text: "A", usage: { prompt_tokens: 5000, completion_tokens: 10 } });
  await allow(cluster.live, { budget: { tokens: 2000 } });
  expect(await cluster.run()).toMatchObject({ why: "over-budget" });
  expect(cluster.model.order).toEqual(["a"]);
});

test("a worker's fault names the worker, and its retries are shown", async () => {
  const cluster = await TestCluster.open(plan("a>b"));
  await cluster.addWorker("one");
  cluster.model.on("a", { status: 503 }, "A").on("b", { status: 401 });
  expect(await cluster.run()).toEqual({ why: "fault", message: expect.stringMatching(/^On the worker one: .*key/) });
  expect(cluster.live.state.executions.get("a").setbacks).toHaveLength(1);
});

test("material is read in parts when the worker's model turns out to have too little room", async () => {
  const long = Array.from({ length: 1500 }, (_, at) => `Sentence number ${at} of the text.`).join("\n");
  const cluster = await TestCluster.open(plan("a>b", { a: { state: "DONE", pinned: true, outcome: long } }));
  const error = { code: "context_length_exceeded", message: "This model's maximum context length is 4096 tokens." };
  cluster.model.on("b", ({ prompt }) => (prompt.length > 16_000 ? { status: 400, error } : "Short enough"));
  await cluster.addWorker("one");
  expect(await cluster.run()).toEqual(FINISHED);
  expect([outcomeOf(cluster, "b"), cluster.model.requestsFor("notes").length > 1]).toEqual(["Short enough", true]);
});

test("a fresh run makes its calls again", async () => {
  const cluster = await TestCluster.open(plan("a"));
  await cluster.addWorker("one");
  cluster.model.on("a", "First", "Second");
  await cluster.run();
  await redoAll(cluster.live);
  await cluster.run();
  expect(outcomeOf(cluster, "a")).toBe("Second");
});

describe("faults", () => {
  test("a coordinator that is killed finds the call under way and the reply that it missed", async () => {
    const cluster = await TestCluster.open(plan("a>c b>c"));
    await cluster.addWorker("one", { slots: 2 });
    cluster.model.on("a", { text: "A", ms: 2000 }).on("b", { text: "B", ms: 50_000, pieces: 1 });
    await cluster.start(1000);
    await cluster.killCoordinator();
    await cluster.clock.advance(10_000);
    expect(await cluster.run()).toEqual(FINISHED);
    expect([cluster.model.order, cluster.live.state.spending.executor.calls]).toEqual([["a", "b", "c"], 2]);
  });

  test("another worker makes the call of one that is cut off, whose late reply is ignored", async () => {
    const cluster = await TestCluster.open(plan("a"));
    const one = await cluster.addWorker("one");
    cluster.model.on("a", { text: "Late", ms: 3000 }, { text: "In time", ms: 5000 });
    const { ended } = await cluster.start(1000);
    const reconnect = cluster.queue.cutOff(one);
    await cluster.addWorker("two");
    await cluster.clock.advance(LOST_AFTER_MS + 1000);
    reconnect();
    expect(await cluster.clock.finish(ended)).toEqual(FINISHED);
    expect([outcomeOf(cluster, "a"), workersOf(cluster, "a")]).toEqual(["In time", ["one", "two"]]);
  });

  test("a call is made again if the service forgets it, or if it was stopped and its worker was lost", async () => {
    const cluster = await TestCluster.open(plan("a"));
    const one = await cluster.addWorker("one");
    cluster.model.on("a", { text: "Slow", ms: 60_000, pieces: 60 }, { text: "Slow", ms: 60_000, pieces: 60 }, "Third");
    await cluster.start(1000);
    cluster.queue.forget();
    await cluster.clock.advance(1000);
    cluster.queue.cutOff(one);
    await endRun(cluster.live, "stopped");
    await cluster.clock.advance(1000);
    await cluster.killCoordinator();
    await cluster.addWorker("two");
    expect([await cluster.run(), outcomeOf(cluster, "a")]).toEqual([FINISHED, "Third"]);
  });

  test("while the service is away a card says so, and then the run goes on with no call repeated", async () => {
    const cluster = await TestCluster.open(plan("a>b"));
    await cluster.addWorker("one");
    cluster.model.on("a", { text: "A", ms: 3000 });
    const { ended } = await cluster.start(1000);
    const comeBack = cluster.queue.goAway();
    await cluster.clock.advance(10_000);
    expect(cluster.statuses.get("a")).toMatch(/^Temporal does not answer/);
    comeBack();
    expect(await cluster.clock.finish(ended)).toEqual(FINISHED);
    expect(cluster.model.order).toEqual(["a", "b"]);
  });

  test("Stop ends a run while the service is away, and a reply that was paid for is used on Resume", async () => {
    const cluster = await TestCluster.open(plan("a"));
    await cluster.addWorker("one");
    cluster.model.on("a", { text: "A", ms: 3000 });
    const { ended } = await cluster.start(1000);
    const comeBack = cluster.queue.goAway();
    await endRun(cluster.live, "stopped");
    await cluster.clock.advance(4500);
    expect(await ended).toEqual({ why: "stopped" });
    comeBack();
    expect([await cluster.run(), cluster.model.order]).toEqual([FINISHED, ["a"]]);
  });
});

import { describe, expect, test } from "vitest";
import { spendingOf } from "../../insights/spending";
import { tokensIn, withCost } from "../../llm/prompt";
import { plan } from "../../testing/build-plan";
import { evaluation } from "../../testing/replies";
import { scriptedModels, TestEditor } from "../../testing/test-editor";
import { initialState } from "../journal/state";
import { allow, endRun, startRun } from "../scheduler/actions";
import { drive } from "../scheduler/drive";
import { budgetLimitMessage, limitsOf } from "./budget";

// The scripted model reports 100 tokens in and 20 out for each call.

test("every role counts, no call starts once it is spent, and raising it repeats nothing", async () => {
  const editor = await TestEditor.with({ review: "always", coverage: true }, plan("a>b"));
  editor.model.on("coverage", evaluation(0.9));
  await editor.approve();
  const expected = ["a", "verdict a", "b", "verdict b", "coverage"];
  for (let calls = 1; calls <= expected.length; calls++) {
    await allow(editor.live, { budget: { tokens: calls * 120 } });
    expect((await editor.resume()).why).toBe(calls < expected.length ? "over-budget" : "finished");
    expect(editor.model.order).toEqual(expected.slice(0, calls));
  }
  const { planner, executor, reviewer } = editor.live.state.spending;
  expect([planner.calls, executor.calls, reviewer.calls]).toEqual([1, 1, 3]);
});

test("it is checked before a repair too", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("a"));
  editor.model.on("verdict", "Junk");
  await allow(editor.live, { budget: { tokens: 240 } });
  expect((await editor.approveAndRun()).why).toBe("over-budget");
  expect(editor.model.order).toEqual(["a", "verdict a"]);
});

test("a review that broke off is counted before the wait for its retry", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("a"));
  editor.model.on("verdict", { text: "Half", fault: "reset" });
  await editor.approve();
  const { ended } = await editor.start();
  await editor.clock.advance(20);
  expect(editor.model.order).toEqual(["a", "verdict a"]);
  expect(editor.live.state.spending.reviewer?.calls).toBe(1);
  await endRun(editor.live, "stopped");
  await ended;
});

test("money is counted at each model's price", async () => {
  const editor = await TestEditor.open(plan("a>b>c"), { prices: { small: { input: 1000, output: 5000 } } });
  await allow(editor.live, { budget: { tokens: 1e6, dollars: 0.3 } });
  await editor.approveAndRun();
  expect(editor.states).toEqual({ a: "DONE", b: "DONE", c: "TODO" });
  expect(editor.live.state.usage.cost).toBeCloseTo(0.4);
  expect(budgetLimitMessage(editor.live.state)).toBe("The budget of $0.30 is spent.");
});

test("a provider that reports no usage is counted by estimate", async () => {
  const editor = await TestEditor.open(plan("a>b"));
  editor.model.on("a", { noUsage: true });
  await allow(editor.live, { budget: { tokens: 50 } });
  expect((await editor.approveAndRun()).why).toBe("over-budget");
  expect(editor.live.state.usage.estimated).toBe(true);
});

test.each([
  [{ budgetTokens: 500 }, 500],
  [{ budgetTokens: "20k" }, 20_000],
  [{ budgetTokens: 5e9, budgetDollars: 500 }, 5e9],
  [{ budgetTokens: "lots" }, Number.POSITIVE_INFINITY],
])("a file that asks for %j can add a limit, and lifts neither default", (settings, tokens) => {
  expect(limitsOf(initialState({ ...plan("a"), settings }))).toEqual({ tokens, unpricedTokens: 1e6, dollars: 10 });
});

test("a budget that is raised just as it refuses a call lets the run go on", async () => {
  const editor = await TestEditor.with({ review: "never", coverage: true }, plan("a"));
  await allow(editor.live, { budget: { tokens: 100 } });
  editor.model.on("coverage", evaluation(0.9));
  const unsubscribe = editor.live.subscribe((_, entries) => {
    if (!entries.some(({ type }) => type === "accepted")) return;
    unsubscribe();
    void allow(editor.live, { budget: { tokens: 1000 } });
  });
  expect(await editor.approveAndRun()).toEqual({ why: "finished" });
  expect(editor.model.order).toEqual(["a", "coverage"]);
});

const wide = (width, fields = {}) => {
  const ids = Array.from({ length: width }, (_, n) => `n${n}`);
  return plan(ids.join(" "), Object.fromEntries(ids.map((id) => [id, fields])));
};
const pricedAt = (price) => ({
  prices: { big: { input: price, output: price }, small: { input: price, output: price } },
});
/** Counted by estimate, at about so many tokens. */
const replyOf = (tokens) => ({ text: "Words, ".repeat(tokens / 2), noUsage: true, pieces: 1, ms: 1000 });

describe("calls side by side", () => {
  test.each([
    [{ tokens: 20_000 }, 2500, "never"],
    [{ tokens: 20_000 }, 400, "always"],
    [{ tokens: 20_000 }, 7000, "never"],
    [{ tokens: 100_000 }, 6000, "always"],
    [{ dollars: 0.2 }, 2500, "never"],
    [{ dollars: 0.5 }, 1000, "always"],
  ])(
    "on 32 slots, %j with replies of %d tokens and review %s ends within a quarter of it",
    async (budget, size, review) => {
      const editor = await TestEditor.with({ review }, wide(40), { slots: 32, ...pricedAt(10) });
      editor.model.on("*", replyOf(size));
      editor.model.on("verdict", { text: JSON.stringify({ action: "continue", reason: "Fine." }), noUsage: true });
      await allow(editor.live, { budget });
      expect((await editor.approveAndRun()).why).toBe("over-budget");
      const { usage } = editor.live.state;
      const share = budget.tokens ? tokensIn(usage) / budget.tokens : usage.cost / budget.dollars;
      expect(share).toBeGreaterThan(0.75);
      expect(share).toBeLessThanOrEqual(1.25);
      expect(editor.model.requests.filter(({ aborted }) => aborted)).toEqual([]);
    },
  );

  test.each([
    [200, {}],
    [64, pricedAt(10)],
  ])("the default budget lets %d go at once, at prices of %j", async (slots, prices) => {
    const editor = await TestEditor.open(wide(slots), { slots, ...prices });
    editor.model.on("*", { ms: 1000 });
    expect((await editor.approveAndRun()).why).toBe("finished");
    expect(editor.model.mostAtOnce).toBe(slots);
  });

  test("several calls of one job share the budget, and none that has begun is interrupted", async () => {
    const editor = await TestEditor.open(plan("a"));
    editor.model.on("other", replyOf(2500));
    const prompt = () => ({ messages: [{ role: "user", content: "Take notes." }] });
    const act = ({ models, signal }) =>
      Promise.all(Array.from({ length: 32 }, () => models.executor.ask({ prompt, signal })));
    await Promise.all([editor.approve(), allow(editor.live, { budget: { tokens: 20_000 } }), startRun(editor.live)]);
    const policies = [{ name: "notes", onAttempt: () => act }];
    const ending = await editor.clock.finish(drive(editor.live, { models: editor.models, policies, attended: true }));
    expect(ending.why).toBe("over-budget");
    expect(tokensIn(editor.live.state.usage)).toBeLessThanOrEqual(25_000);
    expect(editor.live.state.spending.executor.calls).toBe(editor.model.requests.length - 1);
    expect(editor.model.mostAtOnce).toBeGreaterThan(1);
  });

  test("calls that wait start as soon as the budget is raised, and Stop leaves nothing reserved", async () => {
    const editor = await TestEditor.open(wide(6), { slots: 6 });
    editor.model.on("*", { ms: 1000 });
    await Promise.all([editor.approve(), allow(editor.live, { budget: { tokens: 5000 } })]);
    await editor.start();
    await endRun(editor.live, "stopped");
    await editor.start();
    expect(editor.model.requests).toHaveLength(2);
    await allow(editor.live, { budget: { tokens: 100_000 } });
    await editor.clock.advance();
    expect(editor.model.requests).toHaveLength(7);
  });

  test("a rate limit does not lock a call that waits for budget against one that waits for its turn", async () => {
    const editor = await TestEditor.open(wide(8), { slots: 8 });
    editor.model.on("*", { status: 429 }, { status: 429 }, { status: 500 }, { ms: 100 });
    await allow(editor.live, { budget: { tokens: 20_000 } });
    expect((await editor.approveAndRun()).why).toBe("finished");
  });
});

test("a call that would overrun the budget by itself is not made, until the budget is raised", async () => {
  const editor = await TestEditor.open(plan("a", { a: { description: "Words, ".repeat(15_000) } }));
  await allow(editor.live, { budget: { tokens: 20_000 } });
  expect((await editor.approveAndRun()).why).toBe("over-budget");
  expect(editor.model.requests).toEqual([]);
  expect(budgetLimitMessage(editor.live.state)).toMatch(
    /^The next call, at about 3\d,000 tokens, would pass the budget of 20,000/,
  );
  await allow(editor.live, { budget: { tokens: 40_000 } });
  expect(budgetLimitMessage(editor.live.state)).toBeUndefined();
  expect((await editor.resume()).why).toBe("finished");
});

test.each([
  ["dear", pricedAt(10), "The budget of $10.00 is spent."],
  ["unpriced", {}, "The budget of 1,000,000 tokens for models with no price is spent."],
  ["cheap", pricedAt(0.5), undefined],
  ["local", { baseUrl: "http://localhost:1234/v1" }, undefined],
])("with no budget set, after 1.2 million tokens of a model that is %s: %j, %s", async (_, endpoint, message) => {
  const editor = await TestEditor.open(plan("a>b"), endpoint);
  const { price } = editor.models.executor;
  const usage = withCost({ input: 1_200_000, output: 0 }, price);
  const spend = { role: "executor", purpose: "outcome", model: "small", usage };
  await editor.live.transact(({ record }) => record({ type: "spent", spend }));
  expect((await editor.approveAndRun()).why).toBe(message ? "over-budget" : "finished");
  expect(budgetLimitMessage(editor.live.state)).toBe(message);
});

test.each([
  [99, 0, 1e6],
  [10, 51_000, 1e6],
  [1, 4e6, 3e6],
  [3, 4e6, 8e6],
  [1000, 0, 6e6],
  [2000, 4e6, 10e6],
])("%d subtasks with %d characters to read may take %d tokens that have no price", (width, length, unpricedTokens) => {
  const attachedDocuments = [{ name: "lease.txt", text: "Rent. ".repeat(length / 6) }];
  expect(limitsOf({ plan: { ...wide(width), attachedDocuments } })).toMatchObject({ unpricedTokens });
});

test("an input raises that limit as a document does, for each subtask that consumes it", () => {
  const inputs = { lease: "Rent. ".repeat(4e6 / 6) };
  const drawn = { ...plan("a b c", { a: { consumes: ["lease"] } }), inputs };
  expect(limitsOf({ plan: drawn })).toMatchObject({ unpricedTokens: 3e6 });
});

test("a cost that leaves out calls made before their price was known is marked as partial", async () => {
  const editor = await TestEditor.open(plan("a>b>c"));
  await editor.runUpTo("a");
  editor.models = scriptedModels(pricedAt(1000)).models;
  await editor.resume();
  const { rows, total } = spendingOf(editor.live.state);
  expect([...rows, total].map(({ cost }) => cost)).toEqual(["$0.12", "$0.12+", "$0.24+"]);
  expect(editor.live.state.usage.unpricedTokens).toBe(120);
});

test("an unusable reply's cost is stored while its repair waits behind a rate limit", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("a b"));
  editor.model.on("a", { ms: 0 }).on("b", { ms: 100 });
  editor.model.on("verdict a", { text: "Hmm", ms: 1000 });
  editor.model.on("verdict b", { status: 429, headers: { "retry-after": "60" } });
  await editor.approve();
  const { ended } = await editor.start();
  await editor.clock.advance(5000);
  expect(editor.live.state.spending.reviewer?.calls).toBe(1);
  await endRun(editor.live, "stopped");
  await ended;
});

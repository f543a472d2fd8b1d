import fc from "fast-check";
import { expect, test } from "vitest";
import { traceOf } from "../../engine/journal/trace";
import { itemListOf } from "../../engine/status/item-list";
import { allSettled } from "../../engine/status/subtask-status";
import { settingsForEngine } from "../../llm/built-in";
import { reviseSubtask } from "../../plan/edits";
import { withStrategy } from "../../plan/strategy";
import { layered, plan } from "../../testing/build-plan";
import { rowsPlan } from "../../testing/rows";
import { TestEditor } from "../../testing/test-editor";
import { rehearse } from "../rehearsal";
import {
  estimateCaveats,
  estimateSummary,
  evidenceTexts,
  formatEstimateRanges,
  isGuess,
  whyNoPrice,
} from "./describe-estimate";
import { estimateFor } from "./estimate";
import { forecastOf, stepDurationsOf } from "./forecast";
import { runsIn } from "./past-runs";
import { readTrace } from "./read-trace";
import { roleModelsOf } from "./role-models";

const SETTINGS = { baseUrl: "http://model.test/v1", plannerModel: "big", executorModel: "small" };
const forecast = (history = [], settings = {}) => forecastOf(roleModelsOf({ ...SETTINGS, ...settings }), history);

async function ran(drawn, ms = 2000, settings = {}) {
  const editor = await TestEditor.open(drawn, settings);
  editor.model.on("*", { ms }).on("verdict", { ms: 500, text: "continue" });
  await editor.approveAndRun();
  const entries = await editor.live.entries();
  return { editor, entries, runs: runsIn(entries) };
}

test("a step for each row takes a call for each row that is left", async () => {
  const editor = await TestEditor.open(rowsPlan(2000));
  expect(estimateFor(editor.plan, forecast()).calls).toEqual({ low: 2000, high: 2000 });
  const [{ key }] = itemListOf(editor.plan, editor.subtask("each")).items;
  await editor.edit(reviseSubtask("each", { itemResults: [{ key, cells: ["Small"] }] }));
  expect(estimateFor(editor.plan, forecast()).calls).toEqual({ low: 1999, high: 1999 });
});

test("with no earlier run it says that it guesses, and with no price that there is none", () => {
  const estimate = estimateFor(plan("a>c b>c"), forecast([], { prices: { big: { input: 1, output: 2 } } }));
  expect(evidenceTexts(estimate)).toEqual(["Only a guess: there is no earlier run to learn from."]);
  expect([estimate.dollars, whyNoPrice(estimate)]).toEqual([undefined, "No price is set for small."]);
  expect([estimate.calls.low, estimate.ms.typical]).toEqual([3, 60_000]);
  expect(estimate.ms.high / estimate.ms.low).toBeGreaterThan(10);
});

test("the built-in model is free, and a plan for people takes only time", () => {
  const builtIn = estimateFor(plan("a b"), forecastOf(roleModelsOf(settingsForEngine("builtin")), []));
  expect([formatEstimateRanges(builtIn).cost, builtIn.slots]).toEqual(["free", 1]);
  const byHand = estimateFor(plan("a", { a: { assignee: "human" } }), forecast());
  expect(formatEstimateRanges(byHand)).toMatchObject({ calls: "0", tokens: "0", cost: "free" });
  expect(evidenceTexts(byHand)).toEqual(["A person's time is a guess, for 1 subtask."]);
});

test("a call that the command took over is timed from when the page made it", async () => {
  const { entries, runs } = await ran(plan("a"));
  const index = entries.findIndex(({ type }) => type === "asked");
  const again = { ...entries[index], at: new Date(Date.parse(entries[index].at) + 1500).toISOString() };
  expect(runsIn(entries.toSpliced(index + 1, 0, again))).toEqual(runs);
});

test("a run gives each call's model, size and time, and tells a retry from a first attempt", async () => {
  const editor = await TestEditor.open(plan("a>b", { a: { complexity: "low" } }));
  await editor.edit(reviseSubtask("a", { complexity: "high" }));
  editor.model.on("a", { text: "", ms: 900 }, { ms: 3000 }).on("b", { ms: 6000 });
  editor.model.on("verdict", { ms: 600, text: "continue" });
  await editor.approveAndRun();
  expect(runsIn(await editor.live.entries())).toMatchObject([
    {
      calls: [
        { model: "small", size: "high", ms: 900, again: false },
        { model: "small", size: "high", ms: 3000, again: true },
        { model: "big", size: "review", ms: 600 },
        { model: "big", size: "answer", ms: 6000, output: 20 },
      ],
    },
  ]);
});

test("a model's own runs come first, and another's give a wider range that says so", async () => {
  const one = { plannerModel: "small" };
  const quick = await ran(plan("a>b>c"), 2000, one);
  const slow = await ran(plan("a>b>c"), 50_000, { executorModel: "big" });
  const own = estimateFor(plan("x>y"), forecast([...quick.runs, ...slow.runs], one));
  expect(evidenceTexts(own)).toEqual(["Learned from 3 calls in 1 earlier run of small."]);
  expect(own.ms.low).toBeLessThan(4000);
  expect(own.ms.high).toBeGreaterThan(4000);
  expect(own.ms.high).toBeLessThan(15_000);

  const borrowed = estimateFor(plan("x>y"), forecast(quick.runs, { executorModel: "big" }));
  expect([isGuess(own), isGuess(borrowed)]).toEqual([false, true]);
  expect(evidenceTexts(borrowed)[0]).toContain("big has no earlier run");
  expect(borrowed.ms.high).toBeGreaterThan(1.5 * own.ms.high);
});

test("only what is left counts, and what may not change counts only toward the high end", async () => {
  const { editor, runs } = await ran(plan("a>b>c>d e>d"));
  expect(estimateFor(editor.plan, forecast(runs))).toBeUndefined();
  await editor.edit(reviseSubtask("b", { description: "Differently" }));
  const estimate = estimateFor(editor.plan, forecast(runs));
  expect(estimate.subtasks).toEqual({ byModel: 3, mayChange: 2, byPeople: 0 });
  expect(estimate.calls).toEqual({ low: 1, high: 4 });
  expect(estimate.criticalPath.map(({ target }) => target)).toEqual(["b", "c", "d"]);
  expect(estimateCaveats(editor.plan, estimate).join(" ")).toContain("2 subtasks run again only if");
});

test("reviews, the merge, the judging of coverage and a long input are counted", () => {
  const fewest = (strategy) => estimateFor(withStrategy(plan("a b"), strategy), forecast()).calls.low;
  expect([fewest({}), fewest({ review: "always" }), fewest({ coverage: true })]).toEqual([3, 5, 4]);
  const reading = { ...plan("a", { a: { consumes: ["book"] } }), inputs: { book: "word ".repeat(70_000) } };
  expect(estimateFor(reading, forecast()).tokens.low).toBeGreaterThan(50_000);
  const inParts = estimateFor(reading, forecast([], { contextTokens: 8000 }));
  expect(inParts.calls.low).toBeGreaterThan(70_000 / 8000);
  expect(inParts.tokens.low).toBeGreaterThan(70_000);
});

test("the largest plan has finite ranges", () => {
  const { calls, tokens, ms } = estimateFor(layered(40, 50), forecast());
  expect(calls.low).toBeGreaterThan(2000);
  expect([calls, tokens, ms].every(({ low, high }) => low < high && Number.isFinite(high))).toBe(true);
});

test("for any plan, a rehearsal has the estimate's typical time and critical path, inside its range", async () => {
  const { runs } = await ran(plan("a>b>c", { a: { complexity: "high" } }), 2345);
  const subtask = fc.record({
    complexity: fc.constantFrom("low", "medium", "high"),
    assignee: fc.constantFrom("model", "model", "model", "human"),
    state: fc.constantFrom("TODO", "TODO", "TODO", "DONE", "ABANDONED"),
    after: fc.uniqueArray(fc.nat(11), { maxLength: 3 }),
  });
  const subtasks = fc.array(subtask, { minLength: 1, maxLength: 12, size: "max" });
  const property = fc.property(subtasks, fc.integer({ min: 1, max: 4 }), fc.boolean(), (drawn, slots, learned) => {
    const any = {
      ...plan(""),
      subtasks: drawn.map(({ after, ...fields }, index) => {
        const dependsOn = after.filter((other) => other < index).map((other) => `s${other}`);
        return { ...fields, id: `s${index}`, name: "Step", dependsOn };
      }),
    };
    fc.pre(!allSettled(any));
    const expected = forecast(learned ? runs : [], { slots });
    const { ms, criticalPath } = estimateFor(any, expected);
    const playing = rehearse(any, slots, stepDurationsOf(any, expected));
    let step = playing.next();
    while (!step.done) step = playing.next();
    expect(step.value.ms.scheduled).toBe(ms.typical);
    expect(step.value.criticalPath).toEqual(criticalPath.map(({ target }) => target));
    expect(ms.low < ms.typical && ms.typical < ms.high).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 150 });
});

test("a trace teaches what its journal does, however it was saved, and a damaged one is refused by its line", async () => {
  const { entries, runs } = await ran(plan("a>b"));
  const trace = traceOf(entries);
  expect(readTrace(Buffer.from(`\uFEFF${trace.replaceAll("\n", "\r\n")}`, "utf16le"))).toEqual(runs);
  const read = (text) => () => readTrace(Buffer.from(text));
  expect(read(" ")).toThrow("It is empty.");
  expect(read(trace.slice(0, -20))).toThrow(`Line ${entries.length} is not a whole JSON value`);
  expect(read(JSON.stringify(plan("a")))).toThrow("Line 1 is not an event of a run");
  expect(read(trace.replace('"output":20', '"output":"many"'))).toThrow('damaged "spend.usage.output"');
});

test.each([
  [{ low: 0.00123, high: 0.0342 }, { low: 41_300, high: 250_000 }, "$0.0012–$0.04", "41 s–5 min"],
  [{ low: 0.019, high: 12.31 }, { low: 130_000, high: 601_000 }, "$0.01–$13.00", "2–11 min"],
  [{ low: 0, high: 0 }, { low: 20, high: 700 }, "free", "under 1 s"],
])("ranges are rounded outward: %j", (dollars, ms, cost, time) => {
  const figures = formatEstimateRanges({
    dollars,
    ms,
    calls: { low: 3, high: 3 },
    tokens: { low: 1290, high: 45_100 },
  });
  expect(figures).toEqual({ cost, time, calls: "3", tokens: "1,200–46,000" });
});

test.each([
  [undefined, 181_000, undefined],
  [undefined, 180_000, "Estimate: 60 s–3 min"],
  [{ low: 0.02, high: 0.05 }, 181_000, "Estimate: $0.02–$0.05"],
  [{ low: 0, high: 0 }, 90_000, "Estimate: free · 60–90 s"],
])("the summary has a cost if it is known, and a time within a factor of three: %j, %d", (dollars, high, text) => {
  const some = { low: 1, high: 2 };
  expect(estimateSummary({ dollars, ms: { low: 60_000, high }, calls: some, tokens: some })).toBe(text);
});

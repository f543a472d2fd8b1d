import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { arrows, plan, states } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { evaluation, parts, step, verdict } from "../testing/replies";

freshForEachTest();

async function run(given, flags, env = {}) {
  const ended = await workspace.run(
    ["run", "-", ...flags.split(" ").filter(Boolean)],
    { ...model.env, ...env },
    JSON.stringify(given),
  );
  return { ...ended, plan: ended.stdout && JSON.parse(ended.stdout) };
}

test("replans, splits and fills gaps in one run, saying why, and traces it all", async () => {
  model
    .on("verdict a", verdict("replan", { reason: "A storm\u001b[2J is due.", upsert: [step("x", "a")], remove: ["b"] }))
    .on("x", "Cannot complete: too large.")
    .on("split x", parts(step("p"), step("q", "p")))
    .on("coverage", evaluation(0.6, { criticalGaps: ["Prices"], subtasks: [step("gap", "c")] }), evaluation(0.9));
  const {
    code,
    stderr,
    plan: result,
  } = await run(plan("a>b>c"), "--review always --split --coverage --trace trace.jsonl");
  expect([code, arrows(result), result.outcome]).toEqual([0, "a>p c>gap p>q q>c", "Outcome of merge"]);
  expect(stderr).toContain("◆ Step a: The reviewer asked to change the plan. A storm [2J is due.");
  expect(stderr).toContain("  - Step b\n  + Step x\n  ~ Step c\n");
  expect(stderr).toContain("◆ Step x: It was too hard to do whole.");
  expect(stderr).toContain(
    "The answer covers 60% of the goal, with 1 critical gap. Another round follows.\n  critical gap: Prices",
  );

  const trace = readFileSync(join(workspace.dir, "trace.jsonl"), "utf8").trimEnd().split("\n").map(JSON.parse);
  expect(trace.filter(({ type }) => type === "spent")).toHaveLength(model.requests.length);
  expect(trace.at(-1)).toMatchObject({ type: "run-ended", ending: { why: "finished" } });
});

test("a flag wins over the plan's settings, and leaves the others", async () => {
  model.on("verdict", verdict("replan", { remove: ["b"] }));
  const given = { ...plan("a>b"), settings: { review: "always", coverage: true, mine: 1 } };
  const { plan: result, stderr } = await run(given, "--max-replans 0 --no-coverage");
  expect(model.order).toEqual(["a", "verdict a", "b", "verdict b"]);
  expect(stderr).toContain("The limit of 0 changes is reached");
  expect(result.settings).toEqual({ review: "always", coverage: false, maxReplans: 0, mine: 1 });
});

test("a spent budget exits 1 with the draft kept, and the output goes on from there", async () => {
  const first = await run(plan("a>b"), "--review always --budget-tokens 100");
  expect([first.code, states(first.plan)]).toEqual([1, { a: "TODO", b: "TODO" }]);
  expect(first.stderr).toContain("The budget of 100 tokens is spent.");
  expect((await run(first.plan, "")).code).toBe(0);
  expect(model.order).toEqual(["a", "verdict a", "b", "verdict b"]);
});

test("drift with no embedding model says so once", async () => {
  const { code, stderr } = await run(plan("a>b>c"), "--review drift");
  expect([code, stderr.match(/^!.*no embedding model is set/gm).length]).toEqual([0, 1]);
});

test.each([
  ["--review sometimes", "never, hard, drift, always"],
  ["--max-replans -1", "whole number"],
  ["--budget-tokens 0", "whole number"],
  ["--budget-dollars 1", "needs the price of big"],
  ["--trace .", "Cannot write ."],
  ["--trace out.json -o ./out.json", "a file of its own"],
])("%s is refused before any call", async (flags, cause) => {
  const { code, stderr } = await run(plan("a"), flags);
  expect([code, model.requests.length]).toEqual([2, 0]);
  expect(stderr).toContain(cause);
});

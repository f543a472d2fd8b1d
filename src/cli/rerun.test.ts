import { expect, test } from "vitest";
import { plan, states } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";

freshForEachTest();

async function run(given, ...flags) {
  const ended = await workspace.run(["run", "-", ...flags], model.env, JSON.stringify(given));
  return { ...ended, plan: ended.stdout && JSON.parse(ended.stdout) };
}

test("runs up to a subtask, then the rest, then redoes one with feedback, saying each time how many will run", async () => {
  model.on("b", "Long", "Short");
  const part = await run(plan("a>b>d a>c>d"), "--up-to", "b");
  expect([part.code, states(part.plan)]).toEqual([0, { a: "DONE", b: "DONE", c: "TODO", d: "TODO" }]);
  expect(part.stderr).toMatch(/^2 subtasks will run\.\n.*The run went as far as “Step b”, as asked\./s);

  const whole = await run(part.plan);
  const again = await run(whole.plan, "--redo", "b", "--feedback", "Be brief");
  expect([again.code, model.order]).toEqual([0, ["a", "b", "c", "d", "b", "d"]]);
  expect(again.stderr).toContain("1 subtask will run, and up to 1 more if outcomes change.");
  expect(model.requests[4].prompt).toMatch(/Long.*Be brief/s);
});

test("a finished file says how old its answer is, and --fresh says what stays and what changed", async () => {
  model.on("z", "# Sales\nUp 3%.", { status: 400 }, "# Sales\nUp 5%.");
  const first = await run(
    plan("a>z p>z", { p: { state: "DONE", outcome: "Mine", pinned: true } }),
    "--review",
    "never",
  );
  const served = await run(first.plan);
  expect(served.stderr).toMatch(/This answer was made on \w+ \d+, \d{4}.* To run everything again, add --fresh\./);

  const failed = await run(first.plan, "--fresh");
  expect([failed.code, failed.plan.previousAnswer.text]).toEqual([1, "# Sales\nUp 3%."]);
  expect(failed.stderr).toMatch(/^Running everything again\. 1 pinned outcome stays\.\n.*leave out --fresh/s);

  const resumed = await run(failed.plan);
  expect(model.order).toEqual(["a", "z", "a", "z", "z"]);
  expect(resumed.stderr).toMatch(
    /Since the previous answer \(.+\): 1 section changed\.\n {2}“Sales”: 1 passage changed/,
  );
});

test("a run that fails before it gets that far is not done", async () => {
  model.on("a", { status: 400 });
  const { code, stderr } = await run(plan("a>b>c"), "--up-to", "b", "--review", "never");
  expect([code, stderr]).toEqual([1, expect.stringContaining("“Step a” failed, which blocks 1 subtask.")]);
});

test.each([
  ["--up-to z", "--up-to: no subtask has the id “z”. The plan has “a”, “b” and “h”."],
  ["--feedback Shorter", "--feedback needs --redo"],
  ["--redo h", "it is assigned to a person"],
  ["--redo b --up-to a", "The run would end before --redo “b”"],
])("%s is refused before any call", async (flags, message) => {
  const { code, stderr } = await run(plan("a>b h", { h: { assignee: "human" } }), ...flags.split(" "));
  expect([code, stderr, model.order]).toEqual([2, expect.stringContaining(message), []]);
});

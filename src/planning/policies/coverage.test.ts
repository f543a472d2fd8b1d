import { expect, test } from "vitest";
import { answerOf, toFilePlan } from "../../engine/status/answer";
import { reviseSubtask } from "../../plan/edits";
import { arrows, plan } from "../../testing/build-plan";
import { evaluation, step } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { testRegistry, testTool } from "../../testing/test-tools";

async function research(replies, { goal, ...strategy } = {}) {
  const editor = await TestEditor.with(
    { coverage: true, ...strategy },
    { ...plan("a>b"), ...(goal && { description: goal }) },
  );
  editor.model.on("coverage", ...replies);
  await editor.approve();
  const { ended } = await editor.start();
  return { editor, ended, rounds: editor.plan.coverageRounds, added: editor.plan.subtasks.slice(2) };
}

test("gaps become subtasks marked with their round, until the aim is met", async () => {
  const { editor, ended, rounds, added } = await research([
    evaluation(0.6, { criticalGaps: ["Prices"], subtasks: [{ ...step("x"), targetGap: "Prices" }] }),
    evaluation("82%", { optionalGaps: ["Support"], subtasks: [step("y", "x")] }),
    evaluation(91, { optionalGaps: ["History"], subtasks: [step("z")] }),
  ]);
  expect((await ended).why).toBe("finished");
  expect(editor.model.order).toEqual(["a", "b", "coverage", "x", "merge", "coverage", "y", "merge", "coverage"]);
  expect(rounds.map(({ coverage, goesOn }) => [coverage, goesOn])).toEqual([
    [0.6, true],
    [0.82, true],
    [0.91, false],
  ]);
  expect(added.map(({ addedBecause }) => addedBecause)).toEqual([
    { cause: "coverage", reason: "Prices", round: 2 },
    { cause: "coverage", reason: "Support", round: 3 },
  ]);
  expect(answerOf(editor.plan)).toBe("Outcome of merge");
});

test("after a gap subtask that follows the last one, the answer is written again from all the outcomes", async () => {
  const { editor } = await research([evaluation(0.6, { subtasks: [step("x", "b")] }), evaluation(0.9)]);
  expect(editor.model.order).toEqual(["a", "b", "coverage", "x", "merge", "coverage"]);
  expect(editor.model.requestsFor("merge")[0].prompt).toMatch(/Outcome of x.*Outcome of b.*Outcome of a/s);
  expect(answerOf(editor.plan)).toBe("Outcome of merge");
});

test("subtasks made from the gaps get the approved tools that only read", async () => {
  const editor = await TestEditor.with({ coverage: true }, plan("a", { a: { tools: ["search", "send"] } }));
  const reading = ["search", "unapproved"].map((name) => testTool(name, { harmless: true }));
  editor.registry = testRegistry([...reading, testTool("send")], ["send"]);
  editor.model.on("coverage", evaluation(0.6, { criticalGaps: ["Prices"] }), evaluation(0.9));
  await editor.approveAndRun();
  expect(editor.plan.subtasks[1]).toMatchObject({ name: "Cover: Prices", tools: ["search"] });
});

test("at most three are added, the most pressing first, and none that repeats earlier work", async () => {
  const subtasks = [
    { ...step("low"), priority: "low" },
    { id: "again", name: "step A", priority: "critical" },
    { ...step("medium", "low", "ghost", "high") },
    { ...step("high", "b"), priority: "High" },
    { id: "a", name: "Step critical", priority: "critical", dependsOn: ["a"] },
  ];
  const { editor, added } = await research([evaluation(0.6, { subtasks }), evaluation(0.9)]);
  expect(added.map(({ name }) => name)).toEqual(["Step critical", "Step high", "Step medium"]);
  expect(arrows(editor.plan)).toBe("a>b a>step-critical b>high high>medium");
});

test("under half in the first round goes on, though the model names nothing and the aim is lower", async () => {
  const { rounds, added } = await research([evaluation(0.4)], { coverageTarget: 0.3 });
  expect(rounds.map(({ goesOn }) => goesOn)).toEqual([true, false]);
  expect(added).toHaveLength(1);
});

test("a critical gap goes on whatever the score, by another route the second time, and the third evaluation stops and lists it", async () => {
  const { editor, rounds, added } = await research([
    evaluation(0.95, { criticalGaps: ["Prices"], optionalGaps: ["None"] }),
  ]);
  expect(added.map(({ name }) => name)).toEqual(["Cover: Prices", "Try another route: Prices"]);
  expect(rounds.at(-1)).toMatchObject({ goesOn: false, atLimit: true });
  expect(answerOf(editor.plan)).toBe("Outcome of merge\n\n## Gaps that remain\n\n- Prices");
});

test.each([
  ["No critical gaps identified.", 1],
  ["None found", 1],
  ["There are no gaps", 1],
  ["无明显缺口。", 1],
  ["No prices are given", 3],
  ["None of the prices are given", 3],
  ["没有价格信息", 3],
])("with the critical gap %j there are %i rounds", async (gap, length) => {
  expect((await research([evaluation(0.95, { criticalGaps: [gap] })])).rounds).toHaveLength(length);
});

test("what code writes follows a Chinese goal", async () => {
  const { editor } = await research([evaluation(0.6, { criticalGaps: ["价格"] })], {
    goal: "比较三种向量数据库",
    coverageRounds: 1,
  });
  expect(answerOf(editor.plan)).toBe("Outcome of b\n\n## 尚未覆盖的内容\n\n- 价格");
});

test.each([
  [0.9, 499, true],
  [0.9, 500, undefined],
  [0.7, 10, undefined],
])("a score of %s for %s characters has low confidence: %s", async (score, length, low) => {
  const editor = await TestEditor.with({ coverage: true }, plan("a"));
  editor.model.on("a", "x".repeat(length)).on("coverage", evaluation(score));
  await editor.approveAndRun();
  expect(editor.plan.coverageRounds.map(({ lowConfidence }) => lowConfidence)).toEqual([low]);
});

test.each(["Pretty good.", evaluation("high"), evaluation(7), evaluation(-1)])(
  "%s is flagged, and the answer stands",
  async (reply) => {
    const { editor, ended, rounds } = await research([reply]);
    expect((await ended).why).toBe("finished");
    expect(rounds).toMatchObject([{ goesOn: false, reason: expect.stringContaining("could not be checked") }]);
    expect(answerOf(editor.plan)).toBe("Outcome of b");
  },
);

test("rejecting a round's subtasks ends the run with the answer that it has", async () => {
  const { editor, ended } = await research([evaluation(0.6, { subtasks: [step("x")] })], { autoAccept: false });
  const exported = await TestEditor.open(toFilePlan(editor.live.state));
  await editor.reject();
  expect((await ended).why).toBe("finished");
  expect(editor.model.order).toEqual(["a", "b", "coverage"]);

  exported.model.on("coverage", evaluation(0.9));
  await exported.approveAndRun();
  expect(exported.model.order).toEqual(["coverage"]);
});

test("a finished loop is not paid for again, and starts afresh after an edit", async () => {
  const { editor } = await research([evaluation(0.9)]);
  await editor.resume();
  expect(editor.model.requestsFor("coverage")).toHaveLength(1);
  editor.model.on("b", "Another outcome").on("coverage", evaluation(0.95));
  await editor.edit(reviseSubtask("b", { description: "More" }));
  await editor.approveAndRun();
  expect(editor.plan.coverageRounds.map(({ coverage }) => coverage)).toEqual([0.95]);
});

import { expect, onTestFinished, test } from "vitest";
import { currentLanguage, setLanguage } from "../../../../base/i18n";
import { enterOutcome } from "../../../../engine/executors/person/person-executor";
import { answerOf, withDerivedState } from "../../../../engine/status/answer";
import { sectionSpans } from "../../../../engine/status/joined-answer";
import { needsModel, statusOf } from "../../../../engine/status/subtask-status";
import { writePlanJson } from "../../../../formats/plan-json";
import { readPlan } from "../../../../formats/read-plan";
import chinese from "../../../../locales/zh-CN.json";
import { isCodingPlan, programsOf } from "../../../../plan/coding";
import { reviseSubtask } from "../../../../plan/edits";
import { runRuleChecks } from "../../../../planning/checks/checks";
import { TestEditor } from "../../../../testing/test-editor";
import { MAIN_EXAMPLES, OTHER_EXAMPLES, planOf } from "./catalogue";

const EXAMPLES = [...Object.values(MAIN_EXAMPLES), ...OTHER_EXAMPLES];

const example = (id) => planOf(EXAMPLES.find((one) => one.id === id));
const reread = (plan) => readPlan(new TextEncoder().encode(writePlanJson(plan)), () => "new");
const samples = ({ subtasks }) => subtasks.filter(({ sampleOutcome }) => sampleOutcome).map(({ id }) => id);

test.each([
  ["en", {}, /^Explain/],
  ["zh-CN", chinese, /^解释/],
])("in %s, every example is a sound plan that uses each input, and no sample is stale", async (tag, messages, name) => {
  const before = currentLanguage();
  onTestFinished(() => setLanguage(before));
  setLanguage({ tag, catalogue: new Map(Object.entries(messages)) });
  const report = await example("mortgage-report");
  expect(report.subtasks[1].name).toMatch(name);
  expect(sectionSpans(report)).toHaveLength(6);

  for (const plan of await Promise.all(EXAMPLES.map(planOf))) {
    expect(reread(plan)).toEqual({ plan, repairs: [] });
    const consumed = new Set(plan.subtasks.flatMap(({ consumes = [] }) => consumes));
    expect(consumed).toEqual(new Set(Object.keys(plan.inputs ?? {})));
    expect(plan.subtasks.filter((subtask) => statusOf(plan, subtask).stale)).toEqual([]);
    expect(answerOf(plan) !== undefined).toBe(samples(plan).length > 0);
    const forModels = plan.subtasks.map((one) => ({
      ...one,
      state: "TODO",
      ...(isCodingPlan(plan) || { assignee: "model" }),
    }));
    expect(runRuleChecks({ ...plan, subtasks: forModels }, [])).toEqual([]);
  }
});

test("the repository example has a check on every step, and no work that passes for done", async () => {
  const plan = await example("risky-code-tests");
  for (const subtask of plan.subtasks) {
    expect(subtask).toMatchObject({ assignee: "agent", state: "TODO" });
    expect(programsOf(plan, subtask).check).toBe("npm test");
  }
});

test("the house move needs no model", async () => {
  expect(needsModel(await example("house-move"))).toBe(false);
});

test("the finished example's answer says that it is a sample, also in a file", async () => {
  const { plan } = reread(withDerivedState(await example("vector-databases")));
  expect(plan.outcome).toMatch(/^> A sample, written for this example/);
  expect(answerOf(plan)).toBe(plan.outcome);
  expect(samples(plan)).toHaveLength(plan.subtasks.length);
});

test("the report is its sections' samples, and an edit of one rewrites no other", async () => {
  const editor = await TestEditor.open(await example("mortgage-report"));
  expect(answerOf(editor.plan)).toMatch(/^> A sample, written for this example/);

  await editor.edit(reviseSubtask("risk", { description: "Add a case of illness." }));
  await editor.approveAndRun();
  expect(editor.model.order).toEqual(["Weigh the risks", "merge"]);
  expect(answerOf(editor.plan)).toContain(editor.subtask("decide").outcome);
});

test("an edit reruns only what it reaches, and the real outcomes are not labelled", async () => {
  const editor = await TestEditor.open(reread(withDerivedState(await example("vector-databases"))).plan);
  await editor.edit(reviseSubtask("qdrant", { description: "Look at cost too." }));
  expect(statusOf(editor.plan, editor.subtask("qdrant")).stale).toBe(true);
  await editor.approveAndRun();

  expect(samples(editor.plan)).toEqual(["criteria", "milvus", "pgvector", "size"]);
  expect(withDerivedState(editor.plan).outcome).toBe("Outcome of Recommend one");
  expect(editor.model.requestsFor("Recommend one")[0].prompt).not.toMatch(/sample/i);
  expect(editor.live.state.outcomes.get("qdrant").map(({ source }) => source)).toEqual(["sample", "run"]);
});

test("an outcome that the user writes over a sample is their own", async () => {
  const editor = await TestEditor.open(await example("vector-databases"));
  await editor.edit(enterOutcome("pick", "Qdrant after all.", "2030-01-01T00:00:00Z"));
  expect(answerOf(editor.plan)).toBe("Qdrant after all.");
});

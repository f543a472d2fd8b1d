import { expect, test } from "vitest";
import { enterOutcome } from "../../../../engine/executors/person/person-executor";
import { answerOf, withDerivedState } from "../../../../engine/status/answer";
import { sectionSpans } from "../../../../engine/status/joined-answer";
import { needsModel, statusOf } from "../../../../engine/status/subtask-status";
import { writePlanJson } from "../../../../formats/plan-json";
import { readPlan } from "../../../../formats/read-plan";
import { reviseSubtask } from "../../../../plan/edits";
import { runRuleChecks } from "../../../../planning/checks/checks";
import { TestEditor } from "../../../../testing/test-editor";
import { EXAMPLES, planOf } from "./catalogue";

const example = (id) => planOf(EXAMPLES.find((one) => one.id === id));
const reread = (plan) => readPlan(new TextEncoder().encode(writePlanJson(plan)), () => "new");
const samples = ({ subtasks }) => subtasks.filter(({ sampleOutcome }) => sampleOutcome).map(({ id }) => id);

test.each(EXAMPLES)("$id is a valid plan whose subtasks use every input, and no other", async (one) => {
  const plan = await planOf(one);
  expect(reread(plan)).toEqual({ plan, repairs: [] });
  const consumed = new Set(plan.subtasks.flatMap(({ consumes = [] }) => consumes));
  expect(consumed).toEqual(new Set(Object.keys(plan.inputs ?? {})));
});

test.each(EXAMPLES)("the checks find no problem in $id, even with every subtask assigned to a model", async (one) => {
  const plan = await planOf(one);
  const subtasks = plan.subtasks.map((subtask) => ({ ...subtask, state: "TODO", assignee: "model" }));
  expect(runRuleChecks({ ...plan, subtasks }, [])).toEqual([]);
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
  expect(sectionSpans(editor.plan)).toHaveLength(6);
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

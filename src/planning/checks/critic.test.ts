import { expect, test } from "vitest";
import { acceptProposal, rejectProposal } from "../../engine/scheduler/proposal-actions";
import { currentParts } from "../../engine/status/proposals";
import { addDependencies, moveSubtasks, removeSubtasks, revisePlan, reviseSubtask } from "../../plan/edits";
import { undoChange } from "../../plan/undo";
import { arrows, plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { askForCritique } from "./critic";
import { isUpToDate } from "./critique";
import { findingsOf, proposeFix } from "./findings";

async function criticised(given, ...replies) {
  const editor = await TestEditor.open(given);
  editor.model.on(
    "critique",
    ...replies.map((reply) => (typeof reply === "string" ? reply : JSON.stringify({ findings: reply }))),
  );
  const context = { model: editor.models.reviewer, signal: new AbortController().signal, now: 0 };
  const critique = await editor.clock.finish(askForCritique(editor.plan, context));
  await editor.live.transact(({ record }) => record({ type: "criticised", critique }));
  const shown = () => findingsOf(editor.live.state).filter((finding) => critique.findings.includes(finding));
  return { editor, critique, shown, messages: () => shown().map(({ message }) => message) };
}

const vague = { check: "verifiable", ids: ["b"], message: "Vague", upsert: [{ id: "b", expectedOutcome: "A table" }] };
const gap = (name) => ({
  check: "complete",
  ids: [],
  message: `No ${name}`,
  upsert: [
    { id: "4", name, dependsOn: ["a"] },
    { id: "c", dependsOn: ["b", "4"] },
  ],
});

test("the critic is shown the goal and every subtask, with its expected outcome", async () => {
  const ids = Array.from({ length: 60 }, (_, index) => `n${index}`);
  const { editor, critique } = await criticised(plan(ids.join(">"), { n0: { expectedOutcome: "Three prices" } }), []);
  const [{ prompt }] = editor.model.requestsFor("critique");
  for (const text of ["Reach the test goal", "Three prices", ...ids.map((id) => `"Step ${id}"`)])
    expect(prompt).toContain(text);
  expect(critique.findings).toEqual([]);
});

test("a fix changes nothing until its proposal is accepted, and then its finding is gone", async () => {
  const { editor, shown } = await criticised(plan("a>b>c"), [vague]);
  const [{ key }] = shown();
  await rejectProposal(editor.live, await proposeFix(editor.live, key));
  const id = await proposeFix(editor.live, key);
  expect(await proposeFix(editor.live, key)).toBe(id);
  expect(editor.live.state.proposals.at(-1)).toMatchObject({
    cause: "fix",
    requested: true,
    change: { reason: "Vague" },
  });
  expect(editor.subtask("b").expectedOutcome).toBeUndefined();
  await acceptProposal(editor.live, id);
  expect(editor.subtask("b").expectedOutcome).toBe("A table");
  expect(shown()).toEqual([]);
});

test("two fixes that give their new subtasks the same id can both be accepted", async () => {
  const { editor, shown, messages } = await criticised(plan("a>b>c"), [gap("Budget"), gap("Risks"), vague]);
  for (const { key } of shown().slice(0, 2)) await acceptProposal(editor.live, await proposeFix(editor.live, key));
  expect(arrows(editor.plan)).toBe("a>b a>budget a>risks b>c budget>c risks>c");
  expect(editor.subtask("risks").addedBecause).toEqual({ cause: "fix", reason: "No Risks" });
  expect(messages()).toEqual(["Vague"]);
});

test("a bad fix or an unknown id costs only that fix or pin", async () => {
  const { editor, shown } = await criticised(plan("a>b>c", { a: { state: "DONE" } }), [
    { ...vague, ids: ["nobody", "step B"] },
    { check: "independent", ids: ["b", "c"], message: "Loop", upsert: [{ id: "b", dependsOn: ["c"] }] },
    { check: "complete", ids: ["nobody"], message: "Unknown", remove: ["nobody"] },
    { check: "style", ids: ["c"], message: "Touches finished work", remove: ["a"] },
    { check: "verifiable", ids: ["a"], message: "About finished work" },
    { check: "verifiable", ids: ["c"] },
  ]);
  expect(shown().map(({ check, ids, fix }) => [check, ids.join(), Boolean(fix)])).toEqual([
    ["verifiable", "b", true],
    ["independent", "b,c", false],
    ["complete", "", false],
    ["other", "c", false],
  ]);
  expect(editor.model.requests).toHaveLength(1);
});

test.each([
  [
    'Here:\n```json\n{"result": {"issues": [{"type": "Verifiability", "subtasks": "b", "problem": "Vague"},]}}\n```',
    "verifiable",
    ["b"],
  ],
  ['[{"check": "verifiable", "subtask_id": "b", "message": "Vague"}]', "verifiable", ["b"]],
  ['{"findings": ["Vague", "Vague", "None"]}', "other", []],
])("a loose reply is read with no further call: %s", async (reply, check, ids) => {
  const { shown } = await criticised(plan("a>b"), reply, "junk");
  expect(shown()).toEqual([{ key: expect.any(String), check, ids, message: "Vague" }]);
});

test.each(["Looks fine to me!", '{"findings": [{"ids": ["a"]}]}', '{"findings": [{"ids": ["a"], "message": "Cut o'])(
  "an unreadable reply is a fault, and never a clean bill: %s",
  (reply) => expect(criticised(plan("a"), reply)).rejects.toThrow(/no usable reply in 3 tries/),
);

test("a finding goes when its card is edited or removed, and comes back with an undo", async () => {
  const { editor, critique, shown, messages } = await criticised(plan("a>b>c"), [vague, gap("Budget")]);
  const [{ key }] = shown();
  await editor.edit(moveSubtasks(new Map([["b", { x: 1, y: 1 }]])));
  expect([isUpToDate(critique, editor.plan), messages()]).toEqual([true, ["Vague", "No Budget"]]);

  for (const edit of [reviseSubtask("b", { description: "Sharper" }), removeSubtasks(["b"])]) {
    const reversal = await editor.edit(edit);
    expect([isUpToDate(critique, editor.plan), messages()]).toEqual([false, ["No Budget"]]);
    await expect(proposeFix(editor.live, key)).rejects.toThrow(/has changed since it was checked/);
    await editor.edit((now) => undoChange(now, reversal));
    expect(messages()).toEqual(["Vague", "No Budget"]);
  }
  await editor.edit(revisePlan({ description: "Another goal" }));
  expect(messages()).toEqual([]);
});

test("no finding outlasts the work", async () => {
  const { editor, messages } = await criticised(plan("a>b>c"), [vague, gap("Budget")]);
  await editor.approveAndRun();
  expect(messages()).toEqual([]);
});

test("a fix is checked against the plan as it has become", async () => {
  const order = { check: "complete", ids: ["b"], message: "Needs a", upsert: [{ id: "b", dependsOn: ["a"] }] };
  const rewrite = { check: "complete", ids: [], message: "Thin", upsert: [{ id: "c", description: "The critic's" }] };
  const { editor, shown } = await criticised(plan("a b c"), [order, rewrite]);
  await editor.edit(addDependencies([{ from: "b", to: "a" }]));
  await editor.edit(reviseSubtask("c", { description: "Mine" }));
  await expect(proposeFix(editor.live, shown()[0].key)).rejects.toThrow(/would make a loop/);
  expect(currentParts(editor.plan, shown()[1].fix)).toMatchObject([{ id: "c", contested: true }]);
});

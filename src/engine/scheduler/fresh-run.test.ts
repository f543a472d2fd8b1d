import { expect, test } from "vitest";
import { changesOfRun } from "../../insights/answer-changes/answer-changes";
import { byUser, reviseSubtask } from "../../plan/edits";
import { POLICIES } from "../../planning/policies/policies";
import { planAsInFile } from "../../sharing/plan-file";
import { plan } from "../../testing/build-plan";
import { rowsPlan, sizeReply } from "../../testing/rows";
import { scriptedModels, TestEditor } from "../../testing/test-editor";
import { hang, testRegistry, testTool } from "../../testing/test-tools";
import { memoryJournal } from "../journal/journal";
import { LivePlan } from "../journal/live-plan";
import { answerOf, toFilePlan } from "../status/answer";
import { spentOf } from "../status/budget";
import { keptOutcomesText } from "../status/fresh-run";
import { previousAnswerOf } from "../status/previous-answer";
import { shownAnswerOf } from "../status/shown-answer";
import { endRun, redoAll } from "./actions";
import { runToEnd } from "./run-to-end";

const WEEK = 7 * 24 * 3_600_000;
const fileOf = (editor) => planAsInFile(toFilePlan(editor.live.state));

async function finished(given) {
  const editor = await TestEditor.with({ review: "never" }, given);
  await editor.approveAndRun();
  await editor.clock.advance(WEEK);
  editor.model.requests.length = 0;
  return editor;
}

test("everything is asked again under the same approvals, the merge too, even if every outcome is the same", async () => {
  const editor = await finished(plan("a>b c"));
  const { finishedAt } = editor.plan;
  await redoAll(editor.live);
  await editor.resume();
  expect(editor.model.order.toSorted()).toEqual(["a", "b", "c", "merge"]);
  expect(previousAnswerOf(editor.live.state)).toEqual({ text: "Outcome of merge", finishedAt });
  expect(fileOf(editor).previousAnswer).toBeUndefined();
});

test("pinned and people's outcomes stay, as does what the user abandoned, but not what the reviewer skipped", async () => {
  const editor = await finished(
    plan("pin>z person>z dropped>z skipped>z given>z", {
      pin: { state: "DONE", outcome: "Mine", pinned: true },
      person: { state: "DONE", outcome: "Signed", assignee: "human" },
      dropped: { state: "ABANDONED" },
      skipped: { state: "ABANDONED", abandonedBy: "reviewer" },
      given: { state: "DONE", outcome: "From a file" },
    }),
  );
  expect(keptOutcomesText(editor.plan)).toBe("1 pinned outcome and 1 outcome from a person stay.");
  await redoAll(editor.live);
  await editor.resume();
  expect(editor.model.order.toSorted()).toEqual(["given", "skipped", "z"]);
  expect(editor.model.requestsFor("z")[0].prompt).toMatch(/Mine.*Signed/s);
});

test("after Stop and a reload it goes on, with the previous answer readable meanwhile", async () => {
  const journal = memoryJournal();
  const editor = await TestEditor.open(plan("a>b>c"), {}, journal);
  await editor.approveAndRun();
  editor.model.hold("b");
  await redoAll(editor.live);
  await editor.start();
  await endRun(editor.live, "stopped");
  await editor.clock.advance();
  expect(shownAnswerOf(editor.plan)).toMatchObject({ text: "Outcome of c", outOfDate: true });
  expect((await LivePlan.open(journal, editor.clock)).state.plan).toEqual(editor.plan);

  editor.model.on("b", "Outcome of b");
  await editor.resume();
  expect(editor.model.order.slice(3)).toEqual(["a", "b", "b", "c"]);
});

test("killed at any save, the file resumes the fresh run and still has the previous answer", async () => {
  const last = fileOf(await finished(plan("a>b c")));
  const run = async (given, options = {}) => {
    const { clock, model, models } = scriptedModels();
    await clock.advance(WEEK);
    model.on("merge", "This week");
    const signal = new AbortController().signal;
    const ended = await clock.finish(runToEnd(given, { models, policies: POLICIES, clock, signal, ...options }));
    return { ended, order: model.order };
  };
  const saves = [];
  await run(last, { fresh: true, save: async (saved) => void saves.push(planAsInFile(saved)) });
  expect(saves[0].subtasks.map(({ state }) => state)).toEqual(["TODO", "TODO", "TODO"]);
  for (const saved of saves.filter(({ state }) => state !== "DONE")) {
    const left = saved.subtasks.filter(({ state, draftOutcome }) => state !== "DONE" && !draftOutcome);
    const { ended, order } = await run(saved);
    expect(order.toSorted()).toEqual([...left.map(({ id }) => id), "merge"]);
    expect(changesOfRun(ended)).toMatchObject({ previous: { text: last.outcome }, summary: "1 passage changed" });
  }
});

test("tool results and spending of an unfinished run do not carry over, but a call of unknown effect does", async () => {
  const [read, send] = [testTool("read", { harmless: true }), testTool("send", { call: hang })];
  const editor = await TestEditor.open(plan("a", { a: { tools: ["read", "send"] } }));
  editor.registry = testRegistry([read, send], ["send"]);
  const calls = { calls: [{ name: "read" }, { name: "send" }] };
  editor.model.on("a", calls);
  await editor.approve();
  await editor.start();
  await endRun(editor.live, "stopped");
  await editor.clock.advance();
  expect(spentOf(editor.live.state).tokens).toBe(120);

  await redoAll(editor.live);
  expect(spentOf(editor.live.state).tokens).toBe(0);
  await editor.start();
  expect([read.calls.length, send.calls.length]).toEqual([2, 1]);
  expect(editor.live.state.executions.get("a").toolCalls.at(-1).status).toBe("asking");
});

test("an edit back to last week's text does not bring last week's outcome back", async () => {
  const editor = await finished(plan("a", { a: { description: "Old" } }));
  await editor.edit(reviseSubtask("a", { description: "New" }));
  await editor.approveAndRun();
  await redoAll(editor.live);
  await editor.resume();
  await editor.edit(reviseSubtask("a", { description: "Old" }));
  editor.model.on("a", "Today");
  await editor.approveAndRun();
  expect(answerOf(editor.plan)).toBe("Today");
});

test("a second fresh run after a failed one keeps the answer, which is not exported once a card is removed", async () => {
  const editor = await finished(plan("a b"));
  editor.model.on("a", { status: 400 });
  for (const _ of [1, 2]) {
    await redoAll(editor.live);
    await editor.resume();
  }
  expect(fileOf(editor)).toMatchObject({ state: "ABANDONED", previousAnswer: { text: "Outcome of merge" } });
  await editor.edit(() => byUser("Delete", [{ type: "remove-subtask", id: "b" }]));
  expect(JSON.stringify(fileOf(editor))).not.toContain("Outcome of merge");
  expect(shownAnswerOf(editor.plan).text).toBe("Outcome of merge");
});

test("every row of a forEach card is asked again, also from a file saved before the first of them", async () => {
  const { clock, model, models } = scriptedModels();
  const run = (given, options) =>
    clock.finish(
      runToEnd(given, { models, policies: POLICIES, clock, signal: new AbortController().signal, ...options }),
    );
  model.on("item", sizeReply);
  const first = planAsInFile((await run(rowsPlan(3))).plan);
  const saves = [];
  await run(first, { fresh: true, save: async (saved) => void saves.push(planAsInFile(saved)) });
  expect(model.requests).toHaveLength(6);
  model.on("item", (request) => sizeReply(request).replace("size of c2", "larger"));
  expect(changesOfRun(await run(saves[0])).summary).toBe("1 row changed");
  expect(model.requests).toHaveLength(9);
});

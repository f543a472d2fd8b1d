import { describe, expect, test } from "vitest";
import { enterOutcome } from "../../engine/executors/person/person-executor";
import { answerOf } from "../../engine/status/answer";
import { propose } from "../../engine/status/proposals";
import { statusOf } from "../../engine/status/subtask-status";
import {
  abandon,
  addSubtask,
  moveSubtasks,
  removeSubtasks,
  revisePlan,
  reviseSubtask,
  setSubtaskOp,
} from "../../plan/edits";
import { proposalFor } from "../../plan/proposal";
import { undoChange } from "../../plan/undo";
import { arrows, plan, states } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { differencesBetween } from "./differences";
import { forkOf, restoreVersion } from "./restore";
import { VersionLog } from "./version-log";

async function logOf({ live }) {
  const log = new VersionLog();
  for (const entry of await live.entries()) log.add(entry);
  return log;
}
async function sourceOf(editor, number) {
  const log = await logOf(editor);
  return { number, plan: log.planAt(number), results: log.results };
}
const restore = async (editor, number) => editor.edit(restoreVersion(await sourceOf(editor, number)));
const whats = async (editor) => (await logOf(editor)).versions().map(({ what }) => what);
const outcomes = ({ subtasks }) => Object.fromEntries(subtasks.map(({ id, outcome }) => [id, outcome]));
const subtask = (id, ...dependsOn) => ({ id, name: `Step ${id}`, dependsOn, state: "TODO" });

describe("history", () => {
  test("says who changed what, when and why", async () => {
    const editor = await TestEditor.open(plan("a>b>c"));
    await editor.clock.advance(60_000);
    await editor.edit(reviseSubtask("a", { name: "Research" }));
    const ops = [{ type: "add-subtask", subtask: subtask("d", "c") }, setSubtaskOp("b", { description: "Shorter" })];
    const change = { author: "model", reason: "A check is missing.", ops };
    await editor.live.transact((tx) => propose(tx, proposalFor(editor.plan, { cause: "replan", change })));
    await editor.accept("b");
    const deleted = await editor.edit(removeSubtasks(["b"]));
    await editor.edit((now) => ({ ...undoChange(now, deleted), via: "undo" }));
    await editor.edit(revisePlan({ description: "Another goal" }));
    await editor.edit(abandon(["c"]));

    const versions = (await logOf(editor)).versions();
    expect(versions.map(({ who, what, why }) => [who, what, why])).toEqual([
      ["You", "Started with 3 subtasks", "Goal: Reach the test goal"],
      ["You", "Renamed “Step a” to “Research”", undefined],
      ["The reviewer, accepted in part by you", "Added “Step d”", "A check is missing."],
      ["You", "Removed “Step b”", undefined],
      ["You", "Added “Step b”", "Undo: Delete 1 subtask"],
      ["You", "Changed the plan: Goal", undefined],
      ["You", "Abandoned “Step c”", undefined],
    ]);
    expect(Date.parse(versions[1].at) - Date.parse(versions[0].at)).toBe(60_000);
  });

  test("moves and runs make no version, and belong to the one that they happened in", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    await editor.edit(moveSubtasks(new Map([["a", { x: 5, y: 5 }]])));
    await editor.approveAndRun();
    await editor.edit(removeSubtasks(["a"]));
    const log = await logOf(editor);
    expect(log.versions()).toHaveLength(2);
    expect(log.planAt(1).subtasks[0]).toMatchObject({ position: { x: 5, y: 5 }, outcome: "Outcome of a" });
    expect(() => log.planAt(3)).toThrow("no version 3");
  });

  test("a burst of typing is one version, until a pause, another field or an approval", async () => {
    const editor = await TestEditor.open(plan("a"));
    const type = async (id, field, ...texts) => {
      for (const text of texts) await editor.edit(reviseSubtask(id, { [field]: text }));
    };
    await type("a", "name", "R", "Res", "Research");
    await type("a", "description", "Re", "Read");
    await editor.clock.advance(31_000);
    await type("a", "description", "Read it");
    await editor.approve();
    await type("a", "description", "Read it all");
    await editor.edit(addSubtask({ ...subtask("b", "a"), name: "" }));
    await type("b", "name", "Wr", "Write");
    expect((await whats(editor)).slice(1)).toEqual([
      "Renamed “Step a” to “Research”",
      ...Array(3).fill("Changed “Research”: Description"),
      "Added “Write”",
    ]);
  });

  test("any version of a long journal is the plan as it stood then", async () => {
    const editor = await TestEditor.open(plan("a b"));
    for (let step = 2; step <= 320; step++)
      await editor.edit(reviseSubtask("ab"[step % 2], { description: `${step}` }));
    const log = await logOf(editor);
    for (const number of [320, 2, 99, 100, 101, 300]) {
      expect(log.planAt(number).subtasks[number % 2].description).toBe(`${number}`);
      expect(log.planAt(number).subtasks[1 - (number % 2)].description).toBe(number > 2 ? `${number - 1}` : undefined);
    }
  });
});

test("differences name each field in words, a user's own too, and leave out places and progress", () => {
  const before = { ...plan("a>b c", { b: { owner: "Ann" } }), inputs: { diff: "old" } };
  const after = {
    ...plan("a c>b", { a: { position: { x: 1, y: 1 }, state: "DONE", outcome: "Made" }, b: { owner: "Bo" } }),
    inputs: { diff: "new" },
  };
  const { plan: own, parts } = differencesBetween(before, after);
  expect(own).toMatchObject([{ label: "Inputs", was: ["diff: old"], is: ["diff: new"] }]);
  expect(parts).toMatchObject([
    {
      id: "b",
      differences: [
        { label: "Depends on", was: ["Step a"], is: ["Step c"] },
        { label: "Owner", was: "Ann", is: "Bo" },
      ],
    },
  ]);
});

describe("restoring", () => {
  test("brings back deleted subtasks with outcomes made after that version, and the answer, at no cost", async () => {
    const editor = await TestEditor.open(plan("a>b a>c"));
    await editor.edit(revisePlan({ summary: "Later" }));
    await editor.approveAndRun();
    const answer = answerOf(editor.plan);
    expect(answer).toBeDefined();
    await editor.edit(removeSubtasks(["b"]));
    await editor.edit(addSubtask(subtask("d", "a")));
    editor.model.on("a", "Another");
    await editor.edit(reviseSubtask("a", { name: "Step a", description: "Differently" }));
    await editor.approveAndRun();
    const [latest, versions] = [editor.plan, await whats(editor)];
    expect(latest.subtasks[0].outcome).toBe("Another");

    const restored = await restore(editor, 1);
    expect(arrows(editor.plan)).toBe("a>b a>c");
    expect(editor.plan.summary).toBeUndefined();
    expect(outcomes(editor.plan)).toEqual({ a: "Outcome of a", b: "Outcome of b", c: "Outcome of c" });
    expect(answerOf(editor.plan)).toBe(answer);
    expect((await whats(editor)).slice(0, -1)).toEqual(versions);

    await editor.edit((now) => undoChange(now, restored));
    expect(editor.plan).toEqual(latest);
  });

  test("leaves an outcome that does not fit in place and stale, and reruns only that", async () => {
    const editor = await TestEditor.open(plan("a>c b>c"));
    await editor.edit(reviseSubtask("b", { description: "Later" }));
    await editor.approveAndRun();
    await restore(editor, 1);
    expect(editor.plan.subtasks.filter((one) => statusOf(editor.plan, one).stale)).toMatchObject([
      { id: "b", outcome: "Outcome of b" },
    ]);
    await editor.approveAndRun();
    expect(["a", "b", "c"].map((id) => editor.model.requestsFor(id).length)).toEqual([1, 2, 1]);
  });

  test("goes back and forth over a corrected outcome and an abandoned subtask", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    await editor.approveAndRun();
    await editor.edit(enterOutcome("a", "Mine", "2026-01-01T00:00:00Z"));
    await editor.edit(abandon(["b"]));
    await restore(editor, 1);
    expect(answerOf(editor.plan)).toBe("Outcome of b");
    expect(editor.subtask("a").pinned).toBeUndefined();
    await restore(editor, 3);
    expect(editor.plan.subtasks).toMatchObject([{ outcome: "Mine", pinned: true }, { state: "ABANDONED" }]);
  });

  test("does not revive an outcome that its writer took back", async () => {
    const editor = await TestEditor.open(plan("a"));
    const entered = await editor.edit(enterOutcome("a", "Oops", "2026-01-01T00:00:00Z"));
    await editor.edit((now) => undoChange(now, entered));
    await restore(editor, 1);
    expect(editor.plan).toEqual(plan("a"));
  });

  test("during a run lets an untouched call go on, and brings nothing back as running", async () => {
    const editor = await TestEditor.open(plan("a b"));
    editor.model.on("*", { ms: 1000 });
    await editor.approve();
    const { ended } = await editor.start();
    await editor.edit(removeSubtasks(["b"]));
    expect(states((await sourceOf(editor, 1)).plan)).toEqual({ a: "TODO", b: "TODO" });
    await restore(editor, 1);
    await editor.clock.finish(ended);
    expect(editor.states).toEqual({ a: "DONE", b: "DONE" });
    expect(editor.model.requestsFor("a")).toHaveLength(1);
  });
});

test("a fork has that version's subtasks, and only the outcomes that fit them", async () => {
  const editor = await TestEditor.open(plan("a>b"));
  await editor.edit(reviseSubtask("b", { description: "Later" }));
  await editor.approveAndRun();
  const fork = forkOf(await sourceOf(editor, 1), editor.plan, "new");
  expect(fork).toMatchObject({ id: "new", name: "Test plan (from version 1)" });
  expect(fork.subtasks).toEqual([editor.subtask("a"), subtask("b", "a")]);
});

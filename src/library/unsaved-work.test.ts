import { expect, test } from "vitest";
import { Refusal } from "../base/refusal";
import { type Journal, memoryJournal } from "../engine/journal/journal";
import { LivePlan } from "../engine/journal/live-plan";
import { allow, approve, change, endRun, reopen, withdrawApproval } from "../engine/scheduler/actions";
import { answerCall, callsAwaitingUser } from "../engine/scheduler/consent";
import { revisePlan, reviseSubtask } from "../plan/edits";
import type { Plan } from "../plan/schema";
import { plan } from "../testing/build-plan";
import { TestEditor } from "../testing/test-editor";
import { UnsavedWork } from "./unsaved-work";

function smallDisk() {
  const stored = memoryJournal();
  const disk = { full: false, beforeWrite: async () => {} };
  const append: Journal["append"] = async (...given) => {
    await disk.beforeWrite();
    if (disk.full) throw new Error("Full");
    return stored.append(...given);
  };
  const copies: Plan[] = [];
  const merged: Plan[] = [];
  const work = new UnsavedWork(() => ({ ...stored, append }), {
    keepCopy: async (plan) => void copies.push(plan),
    onMerged: (plan) => merged.push(plan),
  });
  return { disk, stored, work, copies, merged };
}

test("a run goes on when the store fills, and all of it is stored once there is room", async () => {
  const { disk, stored, work } = smallDisk();
  const editor = await TestEditor.open(plan("a>b"), {}, work.journal("k"));
  disk.full = true;
  expect((await editor.approveAndRun()).why).toBe("finished");
  await work.retry();
  expect(work.all()).toMatchObject([{ key: "k", after: 1, cause: new Error("Full") }]);
  expect((await LivePlan.open(work.journal("k"), editor.clock)).state).toEqual(editor.live.state);
  const whole = await editor.live.entries();
  expect(whole).toHaveLength(editor.live.length);

  disk.full = false;
  await Promise.all([work.retry(), work.retry()]);
  expect(work.all()).toEqual([]);
  expect(await stored.entries(0)).toEqual(whole);
  expect(editor.model.order).toEqual(["a", "b"]);
});

test("an edit that is made while the rest is being stored is stored too", async () => {
  const { disk, stored, work } = smallDisk();
  disk.full = true;
  const editor = await TestEditor.open(plan("a"), {}, work.journal("k"));
  disk.full = false;
  disk.beforeWrite = async () => {
    disk.beforeWrite = async () => {};
    await editor.edit(revisePlan({ name: "Meanwhile" }));
  };
  await work.retry();
  expect(work.all()).toEqual([]);
  expect((await LivePlan.open(stored, editor.clock)).state.plan.name).toBe("Meanwhile");
});

test("two writers in one tab that both meet a full store both keep their edits", async () => {
  const { disk, work } = smallDisk();
  const editor = await TestEditor.open(plan("a"), {}, work.journal("k"));
  const other = await LivePlan.open(work.journal("k"), editor.clock);
  disk.full = true;
  await Promise.all([editor.edit(revisePlan({ name: "One" })), change(other, revisePlan({ description: "Two" }))]);
  expect(editor.plan).toMatchObject({ name: "One", description: "Two" });
});

/** This tab renames the plan while the store fails. */
async function withUnsavedName() {
  const setup = smallDisk();
  const editor = await TestEditor.open(plan("a"), {}, setup.work.journal("k"));
  setup.disk.full = true;
  await editor.edit(revisePlan({ name: "This tab" }));
  setup.disk.full = false;
  const save = () => setup.work.retry().then(() => editor.live.refresh());
  return { ...setup, editor, save, otherTab: await LivePlan.open(setup.stored, editor.clock) };
}

test("edits go on top of another tab's changes, even one that is made during the merge", async () => {
  const { disk, editor, otherTab, save, merged, copies } = await withUnsavedName();
  await change(otherTab, revisePlan({ description: "That tab" }));
  let writes = 0;
  let late: Promise<unknown> | undefined;
  disk.beforeWrite = async () => {
    if (++writes === 2) late = editor.edit(revisePlan({ expectedOutcome: "Late" }));
  };
  await save();
  await late;
  await otherTab.refresh();
  expect(editor.plan).toMatchObject({ name: "This tab", description: "That tab", expectedOutcome: "Late" });
  expect([otherTab.state, merged.length, copies]).toEqual([editor.live.state, 1, []]);
});

test("edits that conflict with another tab's are kept as a copy, and the stored plan is shown", async () => {
  const { editor, otherTab, save, work, copies } = await withUnsavedName();
  await change(otherTab, revisePlan({ name: "That tab" }));
  await save();
  expect([editor.plan.name, copies.map(({ name }) => name), work.all()]).toEqual(["That tab", ["This tab"], []]);
});

test("an approval or a permission that was taken back in another tab does not return", async () => {
  const { disk, editor, otherTab, save } = await withUnsavedName();
  disk.full = true;
  await Promise.all([approve(editor.live, editor.plan), allow(editor.live, { autoAccept: true })]);
  disk.full = false;
  await Promise.all([withdrawApproval(otherTab, ["a"]), allow(otherTab, { autoAccept: false })]);
  await save();
  expect(editor.live.state).toMatchObject({ plan: { name: "This tab" }, autoAccept: false });
  expect(editor.live.state.approvals.size).toBe(0);
});

test("an unsaved retry does not reopen a subtask that another tab has since finished", async () => {
  const { disk, stored, work } = smallDisk();
  const failed = { state: "ABANDONED", abandonedBy: "failure" };
  const editor = await TestEditor.open(plan("a b", { a: failed, b: failed }), {}, work.journal("k"));
  disk.full = true;
  await reopen(editor.live);
  disk.full = false;
  const otherTab = await LivePlan.open(stored, editor.clock);
  await change(otherTab, reviseSubtask("a", { state: "DONE", outcome: "Paid for" }));
  await work.retry();
  await otherTab.refresh();
  expect(otherTab.state.plan.subtasks.map(({ state }) => state)).toEqual(["DONE", "TODO"]);
});

test.each([
  ["notes.txt", 0],
  ["everything", 1],
])("unsaved consent is for the call that was shown, though a call for %s has its id now", async (path, waiting) => {
  const { disk, stored, work } = smallDisk();
  const editor = await TestEditor.open(plan("a"), {}, work.journal("k"));
  const host = await LivePlan.open(stored, editor.clock);
  const ask = (path: string) =>
    host.transact(({ record }) => {
      record({ type: "run-started" });
      record({ type: "started", target: "a", fingerprint: `${host.length}` });
      record({ type: "tools-requested", target: "a", calls: [{ id: "call00001", tool: "delete", input: { path } }] });
      record({ type: "tool-asked", target: "a", id: "call00001" });
    });
  await ask("notes.txt");
  await editor.live.refresh();
  disk.full = true;
  for (const call of callsAwaitingUser(editor.live.state)) await answerCall(editor.live, call, true);
  disk.full = false;
  await ask(path);
  await work.retry();
  await host.refresh();
  expect(callsAwaitingUser(host.state)).toHaveLength(waiting);
});

test("edits that the store refuses are kept as a copy", async () => {
  const { disk, save, copies } = await withUnsavedName();
  disk.beforeWrite = () => Promise.reject(new Refusal("No"));
  await save();
  expect(copies.map(({ name }) => name)).toEqual(["This tab"]);
});

test("an edit that was stored but not acknowledged is not applied again", async () => {
  const { editor, otherTab, stored, save, work, copies } = await withUnsavedName();
  await stored.append(1, work.get("k")?.entries ?? [], editor.live.state);
  await change(otherTab, revisePlan({ name: "Later" }));
  await save();
  expect([editor.plan.name, editor.live.length, copies]).toEqual(["Later", 3, []]);
});

/** The store fails after `a` has started. The run finishes in this tab. */
async function withUnsavedReply() {
  const setup = smallDisk();
  const editor = await TestEditor.open(plan("a>b"), {}, setup.work.journal("k"));
  const stop = editor.live.subscribe(({ active }) => (setup.disk.full ||= active.has("a")));
  await editor.approveAndRun();
  stop();
  setup.disk.full = false;
  const save = () => setup.work.retry().then(() => editor.live.refresh());
  return { ...setup, editor, save, command: await LivePlan.open(setup.stored, editor.clock) };
}

test("a reply is kept even if its run has been marked as interrupted since", async () => {
  const { editor, command, save, copies, merged } = await withUnsavedReply();
  await endRun(command, "interrupted");
  await save();
  await command.refresh();
  expect(command.state.plan.subtasks.map(({ state }) => state)).toEqual(["DONE", "DONE"]);
  expect((await editor.approveAndRun()).why).toBe("finished");
  expect([editor.model.order, copies, merged]).toEqual([["a", "b"], [], []]);
});

test("a run that another host has gone on with is dropped, and the user's edit is not", async () => {
  const { editor, command, save, copies } = await withUnsavedReply();
  await editor.edit(revisePlan({ name: "This tab" }));
  await command.transact(({ record }) => record({ type: "failed", target: "a", reason: "Theirs" }));
  await save();
  expect(editor.plan).toMatchObject({ name: "This tab", subtasks: [{ reason: "Theirs" }, { state: "TODO" }] });
  expect([editor.live.state.run?.phase, copies]).toEqual(["running", []]);
});

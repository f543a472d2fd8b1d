import { expect, test } from "vitest";
import { sleep } from "../../base/clock";
import { endRun } from "../../engine/scheduler/actions";
import { answerCall, callsAwaitingUser } from "../../engine/scheduler/consent";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { newsOf, tabTitleOf } from "../run-news";
import { summariseRun } from "../run-summary";
import { timelineOf } from "./timeline";

async function askedToSave() {
  const editor = await TestEditor.open(plan("a", { a: { tools: ["save"] } }));
  const entries = [{ type: "created", plan: editor.plan, at: new Date(editor.clock.now()).toISOString() }];
  editor.live.subscribe((_, more) => entries.push(...more));
  const call = (_, signal) => sleep(editor.clock, 2000, signal).then(() => ({ text: "Saved." }));
  const save = { name: "save", description: "Saves.", parameters: {}, provider: "notes", call };
  editor.registry = { tools: () => [save], allows: () => false };
  editor.model.on("a", { calls: [{ name: "save", input: { text: "Milk" } }], ms: 1000 }, { text: "Done", ms: 1000 });
  await editor.approve();
  const { ended } = await editor.start();
  await editor.clock.advance(6000);
  const answer = (allowed, note) => answerCall(editor.live, callsAwaitingUser(editor.live.state)[0], allowed, note);
  return { editor, ended, answer, lane: () => timelineOf(entries, editor.clock.now()).lanes[0] };
}

test("an attempt is drawn around its waits for the user and for the tool, and all of it is kept", async () => {
  const { editor, ended, answer, lane } = await askedToSave();
  expect(tabTitleOf(editor.live.state)).toMatch(/^Needs you/);
  expect(newsOf(editor.live.state)[0].detail).toBe("“Step a” asks to call save.");
  await answer(true);
  await editor.clock.finish(ended);

  expect(lane().spans.map(({ kind, from, to, result }) => [kind, Math.round((to - from) / 1000), result])).toEqual([
    ["try", 1, "kept"],
    ["consent", 5, undefined],
    ["tool", 2, undefined],
    ["try", 1, "kept"],
  ]);
  expect(lane().marks).toMatchObject([{ kind: "tool", title: "save: Returned after 2.0 s", reason: "Milk → Saved." }]);
  expect(summariseRun(editor.live.state).toolUses).toMatchObject([{ callCounts: "save", problems: [] }]);
});

test("a denied call is marked with the user's reason, and is not counted as made", async () => {
  const { editor, ended, answer, lane } = await askedToSave();
  await answer(false, "Not there.");
  await editor.clock.finish(ended);
  expect(lane().marks).toMatchObject([{ kind: "denied", title: "save: Denied", reason: "Milk → Not there." }]);
  expect(summariseRun(editor.live.state).toolUses).toMatchObject([
    { callCounts: "", problems: [{ title: "Denied: save" }] },
  ]);
});

test("a call that Stop cuts off is marked as of unknown effect", async () => {
  const { editor, ended, answer, lane } = await askedToSave();
  await answer(true);
  await editor.clock.advance(500);
  expect(lane().marks).toMatchObject([{ title: "save: Running" }]);
  await endRun(editor.live, "stopped");
  await editor.clock.finish(ended);
  expect(lane().marks).toMatchObject([{ kind: "warning", title: "save: Effect unknown" }]);
  expect(lane().spans.map(({ result }) => result)).toEqual(["cut-short", undefined, undefined]);
});

import { expect, test } from "vitest";
import { enterOutcome } from "../../engine/executors/person/person-executor";
import type { Entry } from "../../engine/journal/events";
import { memoryJournal } from "../../engine/journal/journal";
import { reduce } from "../../engine/journal/reduce";
import { Replay } from "../../engine/journal/replay";
import { initialState } from "../../engine/journal/state";
import { allow, endRun } from "../../engine/scheduler/actions";
import { acceptProposal, rejectProposal } from "../../engine/scheduler/proposal-actions";
import { byUser, setSubtaskOp } from "../../plan/edits";
import type { Plan } from "../../plan/schema";
import { layered, plan } from "../../testing/build-plan";
import { rowsPlan } from "../../testing/rows";
import { TestEditor } from "../../testing/test-editor";
import type { Bar } from "./lane";
import { type Timeline, timelineOf } from "./timeline";

const verdict = (action: string, reason: string, more = {}) => ({
  text: JSON.stringify({ action, reason, ...more }),
  ms: 3000,
});

async function open(drawn: Plan, slots = 4) {
  const journal = memoryJournal();
  const editor = await TestEditor.open(drawn, undefined, journal);
  editor.models = editor.models && { ...editor.models, slots };
  editor.model.on("*", { ms: 6000 });
  const timeline = async () => timelineOf(await journal.entries(0), editor.clock.now());
  return { editor, model: editor.model, clock: editor.clock, journal, timeline };
}

/** Each span as its kind or result and its seconds, with a star on the critical path. */
function drawn({ spans }: Bar): string {
  return spans
    .map(({ kind, result, from, to, critical }) => `${result ?? kind} ${(to - from) / 1000}${critical ? "*" : ""}`)
    .join(", ");
}

function bars({ lanes }: Timeline): Record<string, string> {
  return Object.fromEntries(lanes.map((lane) => [lane.target ?? "merge", drawn(lane)]));
}

test("the critical path is the chain that took longest, whatever was estimated", async () => {
  const { editor, model, timeline } = await open(plan("a>b c"));
  model.on("c", { ms: 30_000 });
  await editor.approveAndRun();
  expect(bars(await timeline())).toEqual({ a: "kept 6", b: "kept 6", c: "kept 30*", merge: "kept 6*" });
});

test("the rows that are done count as kept work, though another failed", async () => {
  const { editor, model, timeline } = await open(rowsPlan(2));
  model.on("item", { text: '{"Size": 1}', ms: 6000 }, "No idea");
  await editor.approveAndRun();
  expect([editor.states.each, bars(await timeline()).each]).toEqual(["ABANDONED", "kept 6*"]);
});

test("a wait for a slot shows while it lasts, and afterwards", async () => {
  const { editor, clock, timeline } = await open(plan("a>c b>c"), 1);
  await editor.approve();
  const { ended } = await editor.start();
  await clock.advance(2000);
  expect(bars(await timeline())).toEqual({ a: "try 2", b: "slot 2", c: "" });
  await clock.finish(ended);
  expect(bars(await timeline())).toEqual({ a: "kept 6", b: "slot 6*, kept 6*", c: "kept 6*" });
});

test("a backoff lasts as long as was asked, or until Stop", async () => {
  const { editor, model, clock, timeline } = await open(plan("a"));
  const busy = { status: 429, headers: { "retry-after": "90" } };
  model.on("a", busy);
  await editor.approve();
  await editor.start();
  await clock.advance(100_000);
  await endRun(editor.live, "stopped");
  const { lanes } = await timeline();
  expect(lanes.map(drawn)).toEqual(["discarded 0, backoff 90, discarded 0, backoff 10"]);
  expect(lanes[0]?.marks.map(({ reason }) => /Try \d/.exec(reason)?.[0])).toEqual(["Try 2", "Try 3"]);
});

test("a replan keeps the bar of what it removed, with the wait for the user's decision", async () => {
  const { editor, model, clock, timeline } = await open(plan("a>hike>z", { hike: { complexity: "high" } }));
  const upsert = [
    { id: "museum", name: "Step museum", dependsOn: ["a"] },
    { id: "z", dependsOn: ["museum"] },
  ];
  model.on("verdict hike", verdict("retry", "Too vague."), verdict("replan", "A storm.", { upsert, remove: ["hike"] }));
  await editor.approve();
  const { ended } = await editor.start();
  await clock.advance(44_000);
  await acceptProposal(editor.live, "1");
  await clock.finish(ended);

  const found = await timeline();
  expect(bars(found)).toEqual({
    a: "kept 6*",
    hike: "discarded 6*, verdict 3*, discarded 6*, verdict 3*, decision 20*",
    museum: "kept 6*",
    z: "kept 6*",
  });
  expect(found.lanes.filter(({ removedAfter }) => removedAfter).map(({ title }) => title)).toEqual(["Step hike"]);
  expect(found.lanes[1]?.marks.map(({ title }) => title)).toEqual(["Review: try again", "Review: change the plan"]);
  expect(found.plan.marks[0]).toMatchObject({ title: "Replan", reason: "A storm. You accepted it." });
});

test("a subtask that a rejected proposal held up waited for the user, and not for a slot", async () => {
  const { editor, model, clock, timeline } = await open(plan("a>z b>c>z", { a: { complexity: "high" } }));
  model.on("verdict a", verdict("replan", "Drop it.", { remove: ["c"] })).on("b", { ms: 12_000 });
  await editor.approve();
  const { ended } = await editor.start();
  await clock.advance(20_000);
  await rejectProposal(editor.live, "1");
  await clock.finish(ended);
  expect(bars(await timeline()).c).toBe("decision 8*, kept 6*");
});

test("a split subtask leads to its parts on the critical path", async () => {
  const { editor, model, timeline } = await open({ ...plan("a>z"), settings: { split: true, review: "never" } });
  const subtasks = [
    { id: "x", name: "Step x", dependsOn: [] },
    { id: "y", name: "Step y", dependsOn: ["x"] },
  ];
  model.on("a", { text: "I cannot complete this.", ms: 3000 });
  model.on("split a", { text: JSON.stringify({ name: "Parts", subtasks }), ms: 3000 });
  await allow(editor.live, { autoAccept: true });
  await editor.approveAndRun();
  const { lanes } = await timeline();
  expect(lanes.map(drawn)).toEqual(["discarded 3*, discarded 3*, verdict 3*", "kept 6*", "kept 6*", "kept 6*"]);
  expect(lanes[0]?.marks.map(({ kind }) => kind)).toEqual(["retry", "split"]);
});

test("coverage rounds are on the plan's own bar", async () => {
  const { editor, model, timeline } = await open({ ...plan("a"), settings: { coverage: true } });
  const round = (coverage: number, ...criticalGaps: string[]) => ({
    text: JSON.stringify({ coverage, criticalGaps }),
    ms: 3000,
  });
  model.on("coverage", round(0.6, "Prices"), round(0.91));
  await allow(editor.live, { autoAccept: true });
  await editor.approveAndRun();
  const found = await timeline();
  expect(drawn(found.plan)).toBe("coverage 3*, coverage 3*");
  expect(Object.values(bars(found))).toEqual(["kept 6*", "kept 6*", "kept 6*"]);
  expect(found.plan.marks.map(({ title }) => title)).toEqual([
    "Goal covered in round 1: 60%",
    "Gaps in the answer",
    "Goal covered in round 2: 91%",
    "End of run 1",
  ]);
});

test("a person's turn and a held card are waits of their own", async () => {
  const { editor, clock, timeline } = await open(plan("a>b c", { a: { assignee: "human" } }));
  await editor.approve("b");
  const { ended } = await editor.start();
  await clock.advance(10_000);
  expect(bars(await timeline())).toEqual({ a: "person 10", b: "", c: "decision 10" });
  await editor.approve("c");
  await clock.advance(50_000);
  await editor.edit(enterOutcome("a", "Booked", ""));
  await clock.finish(ended);
  expect((await timeline()).lanes.map(({ target }) => target)).toEqual(["a", "c", "b", null]);
  expect(bars(await timeline())).toEqual({ a: "person 60*", b: "kept 6*", c: "decision 10, kept 6", merge: "kept 6*" });
});

test("a draft that Stop interrupted is judged by the next run with no second attempt", async () => {
  const { editor, model, clock, timeline } = await open(plan("a", { a: { complexity: "high" } }));
  model.on("verdict a", verdict("continue", "Fine."));
  await editor.approve();
  await editor.start();
  await clock.advance(7000);
  await endRun(editor.live, "stopped");
  await clock.advance(3_600_000);
  await editor.resume();
  expect(bars(await timeline())).toEqual({ a: "kept 6, verdict 1, verdict 3*" });
});

test("a second run has only what it did again", async () => {
  const { editor, timeline } = await open(plan("a>b"));
  await editor.approveAndRun();
  await editor.edit(() => byUser("Edit", [setSubtaskOp("b", { description: "Shorter" })]));
  await editor.approveAndRun();
  const found = await timeline();
  expect(bars(found)).toEqual({ a: "kept 6*", b: "kept 6*, kept 6*" });
  expect(found.runs.map(({ from, to }) => to - from)).toEqual([12_000, 6000]);
});

test("a journal of the first release is drawn, and its interrupted run ends where it was last heard of", () => {
  const usage = { input: 1, output: 1, estimated: false };
  const events: [number, object][] = [
    [0, { type: "created", plan: plan("a>b"), usage }],
    [1, { type: "run-started" }],
    [1, { type: "started", target: "a", fingerprint: "1" }],
    [3, { type: "drafted", target: "a", draft: { outcome: "", cutOff: false }, usage }],
    [3, { type: "sent-back", target: "a", reason: "The reply was empty.", feedback: "Write." }],
    [5, { type: "failed", target: "a", reason: "It is empty again." }],
    [6, { type: "reopened", ids: ["a"] }],
    [6, { type: "started", target: "a", fingerprint: "1" }],
    [900_000, { type: "run-ended", ending: { why: "interrupted" } }],
  ];
  const entries = events.map(([s, event]) => ({ ...event, version: 1, at: new Date(s * 1000).toISOString() }) as Entry);
  const found = timelineOf(entries, 1e12);
  expect(bars(found).a).toBe("discarded 2*, discarded 2*, cut-short 0");
  expect(found.runs).toEqual([{ from: 1000, to: 6000 }]);
});

test("a replay gives the state after any entry, in any order of asking", async () => {
  const { editor, journal } = await open(layered(6, 8));
  await editor.approveAndRun();
  const entries = await journal.entries(0);
  const replay = new Replay();
  for (const length of [150, entries.length, 1, 100, 200, 101, 99]) {
    const folding = replay.stateAfter(entries, length);
    let step = folding.next();
    while (!step.done) step = folding.next();
    expect(step.value).toEqual(entries.slice(0, length).reduce(reduce, initialState(editor.plan)));
  }
});

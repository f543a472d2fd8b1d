import { expect, test } from "vitest";
import { initialState } from "../engine/journal/state";
import { rejectProposal } from "../engine/scheduler/proposal-actions";
import { toFilePlan } from "../engine/status/answer";
import { byUser, reviseSubtask, setSubtaskOp } from "../plan/edits";
import { opsBetween } from "../plan/ops-between";
import { plan } from "../testing/build-plan";
import { revision, step, verdict } from "../testing/replies";
import { TestEditor } from "../testing/test-editor";
import { summariseRun } from "./run-summary";

test("a replan is told with what was taken of it, and its file tells what it added", async () => {
  const editor = await TestEditor.open(plan("a>hike a>swim", { a: { complexity: "high" } }));
  const upsert = [{ id: "museum", name: "Step museum", dependsOn: ["a"] }];
  editor.model.on(
    "verdict a",
    JSON.stringify({ action: "replan", reason: "A storm.", upsert, remove: ["hike", "swim"] }),
  );
  await editor.approve();
  const { ended } = await editor.start();
  expect(summariseRun(editor.live.state)).toMatchObject({
    ended: undefined,
    modelChanges: [{ resolution: "It awaits your decision." }],
  });
  await editor.accept("swim");
  await editor.clock.finish(ended);

  expect(summariseRun(editor.live.state).modelChanges).toMatchObject([
    {
      title: "Replan after “Step a”",
      reason: "A storm.",
      effect: "Removes “Step hike”. Adds “Step museum”. Not taken: “Step swim”.",
      resolution: "You accepted it, except for 1 part.",
    },
  ]);
  expect(summariseRun(initialState(toFilePlan(editor.live.state))).modelChanges).toEqual([
    { cause: "replan", title: "Replan", reason: "A storm.", effect: "Adds or rewrites “Step museum”.", applied: true },
  ]);
});

test("a replan that rewrites a subtask is told once", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("a>b"));
  editor.model.on("verdict a", verdict("replan", { upsert: [{ id: "b", description: "Indoors" }] }));
  await editor.approveAndRun();
  expect(summariseRun(editor.live.state).modelChanges).toMatchObject([{ effect: "Changes “Step b”." }]);
});

test("a replan that was undone says so, and one that a later replan built on does not", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("a>b>c>d"));
  editor.model
    .on("verdict a", verdict("replan", { upsert: [{ id: "x", name: "Step x", dependsOn: ["d"] }] }))
    .on("verdict b", verdict("replan", { remove: ["x"] }))
    .on("verdict c", verdict("replan", { upsert: [{ id: "d", description: "Indoors" }] }));
  await editor.approveAndRun();
  await editor.edit(() => byUser("Undo", [setSubtaskOp("d", { description: null, addedBecause: null })]));
  const { modelChanges } = summariseRun(editor.live.state);
  expect(modelChanges.map(({ applied }) => applied)).toEqual([true, true, false]);
  expect(modelChanges[2].resolution).toContain("taken back");
});

test("a revision that was undone is not listed, whatever was done to its subtask afterwards", async () => {
  const editor = await TestEditor.open(plan("a>b c"));
  const undos = [];
  const revise = async (text) => {
    editor.model.on(
      "revision",
      revision([
        { id: "b", description: text },
        step(text),
        { id: "c", dependsOn: [...editor.subtask("c").dependsOn, text] },
      ]),
    );
    await editor.say(text);
    const before = editor.plan;
    await editor.accept();
    undos.push(opsBetween(editor.plan, before));
  };
  const undo = () => editor.edit(() => byUser("Undo", undos.pop()));
  const listed = () => summariseRun(editor.live.state).modelChanges.map(({ reason }) => reason.split("\n")[0]);
  await revise("Cheaper");
  await undo();
  expect(listed()).toEqual([]);
  await editor.edit(reviseSubtask("b", { description: "By hand" }));
  await revise("Shorter");
  await revise("Warmer");
  expect(listed()).toEqual(["You asked: “Shorter”", "You asked: “Warmer”"]);
  await undo();
  await undo();
  expect(listed()).toEqual([]);
});

test("a run whose next coverage round is rejected says that it ended for that", async () => {
  const editor = await TestEditor.open({ ...plan("a"), settings: { coverage: true } });
  editor.model.on("coverage", JSON.stringify({ coverage: 0.6, criticalGaps: ["Prices"] }));
  await editor.approve();
  const { ended } = await editor.start();
  await rejectProposal(editor.live, "1");
  await editor.clock.finish(ended);
  expect(summariseRun(editor.live.state).ended).toMatch(/with gaps.*not accepted/);
});

test("a plain run has only its ending to tell, which an edit dates", async () => {
  const editor = await TestEditor.open(plan("a>b"));
  await editor.approveAndRun();
  expect(summariseRun(editor.live.state)).toMatchObject({
    ended: "It finished, with nothing left to do.",
    eventful: false,
  });
  await editor.edit(() => byUser("Edit", [setSubtaskOp("a", { description: "Anew" })]));
  expect(summariseRun(editor.live.state).ended).toContain("has changed since");
});

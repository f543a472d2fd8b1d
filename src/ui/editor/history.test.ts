import fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "../../base/refusal";
import { acceptProposal, choosePart, rejectProposal } from "../../engine/scheduler/proposal-actions";
import { openProposals } from "../../engine/status/open-proposals";
import { propose } from "../../engine/status/proposals";
import { restoreVersion } from "../../insights/versions/restore";
import { VersionLog } from "../../insights/versions/version-log";
import {
  abandon,
  addDependencies,
  addSubtask,
  insertSubtask,
  moveSubtasks,
  removeSubtasks,
  revisePlan,
  reviseSubtask,
} from "../../plan/edits";
import { graphProblems } from "../../plan/problems";
import { proposalFor } from "../../plan/proposal";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { History } from "./history";

const subtask = (id, dependsOn = []) => ({ id, name: `Step ${id}`, dependsOn, state: "TODO" });
const id = fc.constantFrom(..."abcdef");
const ids = fc.uniqueArray(id, { maxLength: 2 });

const edit = fc.oneof(
  fc.tuple(id, id).map(([from, to]) => addDependencies([{ from, to }])),
  fc.tuple(id, id).map(([from, to]) => removeSubtasks([], [{ from, to }])),
  fc.tuple(id, ids).map(([one, after]) => addSubtask(subtask(one, after))),
  fc.tuple(id, id, id).map(([one, from, to]) => insertSubtask(subtask(one), { from, to })),
  ids.map((some) => removeSubtasks(some)),
  ids.map((some) => abandon(some)),
  fc.tuple(id, fc.constantFrom("produces", "consumes")).map(([one, field]) => reviseSubtask(one, { [field]: ["x"] })),
  fc.tuple(id, fc.option(fc.string())).map(([one, description]) => reviseSubtask(one, { description })),
  fc.tuple(id, fc.nat(900)).map(([one, x]) => moveSubtasks(new Map([[one, { x, y: 0 }]]))),
  fc.option(fc.string()).map((summary) => revisePlan({ summary })),
);
const GESTURE = {};

const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      type: fc.constant("edit"),
      edit,
      gesture: fc.option(fc.constant(GESTURE), { nil: undefined }),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({ type: fc.constant("propose"), edits: fc.array(edit, { minLength: 1, maxLength: 4 }) }),
  },
  { weight: 3, arbitrary: fc.record({ type: fc.constant("accept"), declined: ids }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constantFrom("undo", "redo"), times: fc.integer({ min: 1, max: 3 }) }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant("reopen") }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant("restore"), number: fc.nat() }) },
);

test("any edits, patches, restores, undos, redos and reopenings leave a valid graph, and undoing everything restores the plan", async () => {
  const reached = { whole: 0, part: 0, restored: 0, redone: 0, reopened: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
      const original = plan("a>b>c a>d");
      const { live } = await TestEditor.open(original);
      let history = new History(live);
      const log = new VersionLog();
      const stacks = () => history.stacks.getState();
      const refused = (error) => expect(error).toBeInstanceOf(Refusal);
      live.subscribe(({ plan }) => expect(graphProblems(plan.subtasks)).toEqual([]));

      for (const step of steps) {
        if (step.type === "edit") await history.apply(step.edit, step.gesture).catch(refused);
        else if (step.type === "propose") {
          // It waits while later steps move the plan on, and may name subtasks that are not there.
          await live.transact((transaction) => {
            const { plan } = transaction.state;
            const change = { author: "model", reason: "Why not", ops: step.edits.flatMap((one) => one(plan).ops) };
            // No reply is read as a patch that adds a second subtask under one id, and then removes the first.
            const isDoubled = (id) =>
              plan.subtasks.some((other) => other.id === id) && change.ops.some((op) => op.subtask?.id === id);
            if (change.ops.some((op) => op.type === "remove-subtask" && isDoubled(op.id))) return;
            propose(transaction, proposalFor(plan, { cause: "revision", requested: true, change }));
          });
        } else if (step.type === "accept") {
          const [open] = openProposals(live.state);
          if (!open) continue;
          for (const part of step.declined) await choosePart(live, open.id, { part, ticked: false });
          await acceptProposal(live, open.id).catch(refused);
          await rejectProposal(live, open.id);
          const { fate } = live.state.proposals.find((other) => other.id === open.id);
          const left = open.change.ops.some((op) => fate.left?.includes(op.id ?? op.subtask?.id));
          if (fate.accepted) reached[left ? "part" : "whole"]++;
        } else if (step.type === "reopen") {
          const before = stacks();
          history.close();
          history = new History(live);
          await history.restored;
          expect(stacks()).toEqual(before);
          if (before.redo.length > 0) reached.reopened++;
        } else if (step.type === "restore") {
          for (const entry of await live.entries(log.length)) log.add(entry);
          const number = (step.number % log.versions().length) + 1;
          await history.apply(restoreVersion({ number, plan: log.planAt(number), results: log.results }));
          expect(live.state.plan).toEqual(log.planAt(number));
          reached.restored++;
        } else {
          if (step.type === "redo" && stacks().redo.length > 0) reached.redone++;
          for (let time = 0; time < step.times; time++) await history[step.type]();
        }
      }

      const last = live.state.plan;
      const depth = stacks().undo.length;
      while (stacks().undo.length > 0) await history.undo();
      expect(live.state.plan).toEqual(original);
      for (let time = 0; time < depth; time++) await history.redo();
      expect(live.state.plan).toEqual(last);
    }),
    { seed: 1, numRuns: 300 },
  );
  // Or the property could hold because nearly every step was refused.
  for (const times of Object.values(reached)) expect(times).toBeGreaterThan(30);
});

test("an edit made while the earlier steps are being read goes on top of them, and ends their redo", async () => {
  const { live } = await TestEditor.open(plan("a b c"));
  const earlier = new History(live);
  for (const id of ["a", "b"]) await earlier.apply(removeSubtasks([id]));
  await earlier.undo();

  const history = new History(live);
  await Promise.all([history.apply(removeSubtasks(["c"])), history.undo(), history.undo()]);
  expect(live.state.plan).toEqual(plan("a b c"));
  expect(history.stacks.getState().redo).toHaveLength(2);
});

test("after two tabs have taken turns, undo skips the step that one of them already undid", async () => {
  const { live } = await TestEditor.open(plan("a b"));
  const [one, other] = [new History(live), new History(live)];
  await one.apply(reviseSubtask("a", { name: "One" }));
  await other.apply(reviseSubtask("b", { name: "Other" }));
  await one.undo();

  const reopened = new History(live);
  await reopened.undo();
  expect(live.state.plan).toEqual(plan("a b"));
  expect(reopened.stacks.getState().undo).toEqual([]);
});

import { expect, test } from "vitest";
import { acceptProposal } from "../../engine/scheduler/proposal-actions";
import { currentParts } from "../../engine/status/proposals";
import { removeSubtasks, reviseSubtask } from "../../plan/edits";
import { undoChange } from "../../plan/undo";
import { arrows, plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { proposeSplit, splitInTwo } from "./split-on-request";

const PARTS = JSON.stringify({
  subtasks: [
    { id: "p", name: "Read", dependsOn: [] },
    { id: "q", name: "Write", dependsOn: ["p"] },
  ],
});

async function splitting(given = plan("a>b>c")) {
  const editor = await TestEditor.open(given);
  const answer = editor.model.hold("split b", PARTS);
  const controller = new AbortController();
  const proposed = proposeSplit(editor.live, "b", { model: editor.models.planner, signal: controller.signal, now: 0 });
  await editor.clock.advance();
  const finish = () => {
    answer();
    return editor.clock.finish(proposed);
  };
  return { editor, controller, finish };
}

test("the parts wait as a proposal, and then take the subtask's place as a group", async () => {
  const { editor, finish } = await splitting();
  const id = await finish();
  expect(editor.live.state.proposals).toMatchObject([{ cause: "split", requested: true, about: "b" }]);
  expect(arrows(editor.plan)).toBe("a>b b>c");
  await acceptProposal(editor.live, id);
  expect(arrows(editor.plan)).toBe("a>p p>q q>c");
  expect(editor.subtask("q").group).toEqual(["Step b"]);
});

test("splitting finished work says that its outcome would go", async () => {
  const { editor, finish } = await splitting(plan("b", { b: { state: "DONE", outcome: "Paid for" } }));
  await finish();
  expect(editor.live.state.proposals[0].change.reason).toMatch(/Its outcome is removed/);
});

test("what is typed while the planner works is not dropped without a word", async () => {
  const { editor, finish } = await splitting();
  await editor.edit(reviseSubtask("b", { description: "Typed meanwhile" }));
  await finish();
  expect(currentParts(editor.plan, editor.live.state.proposals[0])[0]).toMatchObject({ id: "b", contested: true });
});

test.each([
  ["cancelled", ({ controller }) => controller.abort(), /abort/i],
  ["deleted", ({ editor }) => editor.edit(removeSubtasks(["b"])), /no longer in the plan/],
])("nothing is proposed if it is %s meanwhile", async (_, act, error) => {
  const asked = await splitting();
  await act(asked);
  await expect(asked.finish()).rejects.toThrow(error);
  expect(asked.editor.live.state.proposals).toEqual([]);
});

test("with no model, it becomes two parts that share its text, as one step to undo", async () => {
  const given = plan("a>b>c", {
    b: { description: "Do it", expectedOutcome: "A list", state: "DONE", outcome: "Old" },
  });
  const editor = await TestEditor.open(given);
  const reversal = await editor.edit(splitInTwo("b", ["p", "q"]));
  expect(arrows(editor.plan)).toBe("a>p p>q q>c");
  expect(editor.subtask("p")).toMatchObject({ name: "Step b (1)", description: "Do it" });
  expect(editor.subtask("q")).toMatchObject({
    name: "Step b (2)",
    expectedOutcome: "A list",
    state: "TODO",
    outcome: "Old",
  });
  await editor.edit((now) => undoChange(now, reversal));
  expect(editor.plan).toEqual(given);
});

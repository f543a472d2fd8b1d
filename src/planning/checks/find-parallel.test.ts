import { expect, test } from "vitest";
import { acceptProposal } from "../../engine/scheduler/proposal-actions";
import { reviseSubtask } from "../../plan/edits";
import { arrows, plan } from "../../testing/build-plan";
import { revision, step } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { proposeParallel } from "./find-parallel";

async function ask(given, replies, stated?) {
  const editor = await TestEditor.open(given);
  editor.model.on("revision", ...replies);
  const { signal } = new AbortController();
  const asked = await editor.clock.finish(
    proposeParallel(editor.live, { model: editor.models.planner, signal, stated }),
  );
  return { editor, ...asked };
}

const withoutOrder = ({ subtasks }) => subtasks.map(({ dependsOn, position, ...rest }) => rest);

test("it changes dependencies once accepted, and nothing else that the model asks for", async () => {
  const given = plan("a>b>c>d");
  const reply = revision([{ ...step("c", "a"), name: "Renamed", description: "New" }, step("d", "b", "c")], ["b"]);
  const { editor, id } = await ask(given, [reply]);
  expect(arrows(editor.plan)).toBe("a>b b>c c>d");
  await editor.edit(reviseSubtask("c", { name: "Mine" }));
  const before = withoutOrder(editor.plan);
  await acceptProposal(editor.live, id);
  expect(arrows(editor.plan)).toBe("a>b a>c b>d c>d");
  expect(withoutOrder(editor.plan)).toEqual(before);
});

test("what the file states, what is consumed and what is done all stay", async () => {
  const given = plan("a>b>c>d>e", { b: { state: "DONE" }, c: { produces: ["map"] }, d: { consumes: ["map"] } });
  const { editor, id } = await ask(given, [revision([..."bcde"].map((id) => step(id)))], [{ from: "b", to: "c" }]);
  await acceptProposal(editor.live, id);
  expect(arrows(editor.plan)).toBe("a>b b>c c>d");
});

test("a new subtask or a loop is asked about again", async () => {
  const replies = [revision([step("x")]), revision([step("a", "c")]), revision([step("c", "a")])];
  const { editor, id } = await ask(plan("a>b>c"), replies);
  await acceptProposal(editor.live, id);
  expect(arrows(editor.plan)).toBe("a>b a>c");
});

test("a reply that leaves the order as it is proposes nothing", async () => {
  const { editor, id, reason } = await ask(plan("a>b"), [revision([{ ...step("b", "a"), name: "Other" }])]);
  expect([id, reason, editor.live.state.proposals]).toEqual([undefined, "Reason to revise.", []]);
});

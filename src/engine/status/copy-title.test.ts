import { expect, test } from "vitest";
import { plan } from "../../testing/build-plan";
import { rowsPlan, sizeReply } from "../../testing/rows";
import { TestEditor } from "../../testing/test-editor";
import { answerOf, toFilePlan } from "./answer";
import { withCopyTitle, withRenaming } from "./copy-title";
import { itemProgressOf } from "./item-progress";

async function finishedWithNoGoal({ description: _, ...drawn }) {
  const editor = await TestEditor.open(drawn);
  editor.model.on("item", sizeReply);
  await editor.approveAndRun();
  return editor;
}

test("the copy of a plan with no goal keeps its answer, unless that was already out of date", async () => {
  const { plan: done, live } = await finishedWithNoGoal(plan("a>b c"));
  expect(answerOf(withCopyTitle(done, "Test plan (copy)"))).toBe("Outcome of merge");
  expect(answerOf(withCopyTitle({ ...done, name: "Another" }, "Another (copy)"))).toBeUndefined();

  const renaming = { suffix: "(restored)", reason: "Restore", at: new Date(0).toISOString() };
  const { state } = withRenaming({ history: await live.entries(), state: live.state }, renaming);
  expect([state.plan.name, answerOf(state.plan)]).toEqual(["Test plan (restored)", "Outcome of merge"]);
});

test("it keeps the rows that are done", async () => {
  const { live } = await finishedWithNoGoal(rowsPlan(3));
  const copy = await TestEditor.open(withCopyTitle(toFilePlan(live.state), "Copy"));
  expect(itemProgressOf(copy.live.state, copy.subtask("each"))).toMatchObject({ done: 3 });
});

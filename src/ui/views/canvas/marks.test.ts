import { expect, test } from "vitest";
import { enterOutcome } from "../../../engine/executors/person/person-executor";
import { reopen } from "../../../engine/scheduler/actions";
import { reviseSubtask } from "../../../plan/edits";
import { plan } from "../../../testing/build-plan";
import { verdict } from "../../../testing/replies";
import { TestEditor } from "../../../testing/test-editor";
import { cardFactsOf } from "./card-facts";
import { groupFactsOf, progressText } from "./group-facts";

const cardOf = (editor, id) => cardFactsOf(editor.live.state, editor.subtask(id));

test.each([
  ["reopened", (editor) => reopen(editor.live)],
  ["retried", (editor) => editor.approveAndRun()],
  ["written by hand", (editor) => editor.edit(enterOutcome("a", "Mine", ""))],
])("the verdict on a failure is gone once the subtask is %s", async (_, goOn) => {
  const editor = await TestEditor.open(plan("a"));
  editor.model.on("a", "", "", "Fine").on("verdict a", verdict("continue"));
  await editor.approveAndRun();
  expect(cardOf(editor, "a")).toMatchObject({ badge: "Failed", verdict: "Reviewed" });
  await goOn(editor);
  expect(cardOf(editor, "a").verdict).toBeUndefined();
});

test("a reviewed outcome keeps its mark until it is edited", async () => {
  const editor = await TestEditor.with({ review: "always" }, plan("a"));
  await editor.approveAndRun();
  expect(cardOf(editor, "a").verdict).toBe("Reviewed");
  await editor.edit(enterOutcome("a", "Mine", ""));
  expect(cardOf(editor, "a").verdict).toBeUndefined();
});

test("a group counts as the top bar does, and says when its done work has caveats", async () => {
  const editor = await TestEditor.open(plan("a>b c", { a: { state: "ABANDONED" } }));
  await editor.approveAndRun();
  const progress = (...ids) =>
    progressText(
      groupFactsOf(
        "Group",
        ids.map((id) => cardOf(editor, id)),
        false,
      ),
    );
  expect([progress("b", "c"), progress("c")]).toEqual(["2 of 2 done, with caveats", "1 of 1 done"]);
  await editor.edit(reviseSubtask("c", { description: "Anew" }));
  expect(progress("b", "c")).toBe("1 of 2 done");
});

test("a card shows a task's own id only if the plan came from another tool", async () => {
  const editor = await TestEditor.open(plan("T025 a"));
  const imported = { ...editor.live.state, foreign: true };
  expect(["T025", "a"].map((id) => cardFactsOf(imported, editor.subtask(id)).taskId)).toEqual(["T025", undefined]);
  expect(cardOf(editor, "T025").taskId).toBeUndefined();
});

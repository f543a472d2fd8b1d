import { describe, expect, test } from "vitest";
import { reviseSubtask } from "../../plan/edits";
import { SUBTASK_KINDS } from "../../plan/subtask-kind";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { replay } from "../journal/history";
import { endRun } from "../scheduler/actions";
import { isHeld, statusOf } from "../status/subtask-status";
import { EXECUTORS } from "./executors";

// The contract that every executor keeps. The subtask under test is b, between two that a model does.
describe.each(Object.entries(EXECUTORS))("the %s executor", (assignee, executor) => {
  const { automatic, inRepository } = SUBTASK_KINDS[assignee];

  async function open() {
    const editor = await TestEditor.open(plan("a>b b>c"));
    await editor.edit(reviseSubtask("b", { assignee, agent: "coder", command: "echo Outcome of b" }));
    if (inRepository) await editor.allowCoding();
    return editor;
  }

  async function finished() {
    const editor = await open();
    await editor.approve();
    const { ended } = await editor.start();
    if (!automatic) await editor.edit(executor.complete("b", "Outcome of b", "2030-01-01T00:00:00.000Z"));
    expect(await editor.clock.finish(ended)).toEqual({ why: "finished" });
    return editor;
  }

  test("is run by the scheduler exactly when its kind is automatic", () => {
    expect(["run" in executor, "complete" in executor]).toEqual([automatic, !automatic]);
  });

  test("gives its outcome to its dependents", async () => {
    const editor = await finished();
    expect(editor.states).toEqual({ a: "DONE", b: "DONE", c: "DONE" });
    expect(editor.model.requests.find(({ about }) => about === "c").prompt).toMatch(/Outcome of (Step )?b/);
  });

  test("does nothing that the user has not approved or done, and holds up its dependents", async () => {
    const editor = await open();
    await editor.approve("a", "c");
    const { ended } = await editor.start();
    expect(isHeld(editor.live.state, editor.subtask("b"))).toBe(automatic);
    await endRun(editor.live, "stopped");
    await ended;
    expect(editor.states).toEqual({ a: "DONE", b: "TODO", c: "TODO" });
  });

  test("goes stale when its instructions change, and is rerun only if it is automatic", async () => {
    const editor = await finished();
    await editor.edit(reviseSubtask("b", { description: "Something else" }));
    expect(statusOf(editor.plan, editor.subtask("b")).stale).toBe(true);
    await editor.approveAndRun();
    expect(statusOf(editor.plan, editor.subtask("b")).stale).toBe(!automatic);
  });

  test("records plain data, from which a replay rebuilds the plan", async () => {
    const editor = await finished();
    const entries = JSON.parse(JSON.stringify(await editor.live.entries()));
    expect(replay(entries).plan).toEqual(editor.plan);
  });
});

import { describe, expect, test } from "vitest";
import { sanitizeHistory } from "../engine/journal/history";
import { tellAgent } from "../engine/scheduler/coding-actions";
import { restoreOutcome } from "../engine/scheduler/outcome-edits";
import { needsGrant } from "../engine/status/coding-status";
import { previewRun } from "../engine/status/run-preview";
import { rehearse } from "../insights/rehearsal";
import { timelineOf } from "../insights/timeline/timeline";
import { reviseSubtask } from "../plan/edits";
import { mergeSubtasks } from "../planning/checks/merge-subtasks";
import { plan } from "../testing/build-plan";
import { step, verdict } from "../testing/replies";
import { TestEditor } from "../testing/test-editor";
import { receivedPlan, sharedPlan } from "./shared-plan";

// How a plan that works in a repository meets the features that were made for a model's plan.

async function open(drawing, settings = {}, cards = {}) {
  const drawn = plan(drawing);
  const subtasks = drawn.subtasks.map((one) => ({ ...one, assignee: "agent", ...cards[one.id] }));
  const editor = await TestEditor.open({
    ...drawn,
    subtasks,
    settings: { agent: "coder", check: "true", ...settings },
  });
  return { editor, workspace: await editor.allowCoding() };
}

describe("a model", () => {
  test("that reviews an agent's work sees its diff and its check, and can send it back", async () => {
    const { editor, workspace } = await open("a", { review: "always" });
    editor.model.on("verdict a", verdict("retry", { reason: "Add a test." }), verdict("continue"));
    expect(await editor.approveAndRun()).toEqual({ why: "finished" });
    expect(editor.model.requests[0].prompt).toMatch(/\+\+\+ b\/Step a\.txt.*Its check, "true", passed/s);
    expect(workspace.turns[1]).toMatchObject({ session: "session 1", prompt: expect.stringContaining("Add a test.") });
  });

  test("cannot end the plan with an answer of its own", async () => {
    const { editor } = await open("a>b", { review: "always" });
    editor.model.on("verdict a", verdict("final", { answer: "All done." }));
    await editor.approveAndRun();
    expect([editor.states.b, editor.plan.branch]).toEqual(["DONE", expect.stringMatching(/^planvas\//)]);
  });

  test("whose subtask follows an agent's reads the diff", async () => {
    const { editor } = await open("a>m", {}, { m: { assignee: "model" } });
    await editor.approveAndRun();
    expect(editor.model.requests[0].prompt).toContain("+++ b/Step a.txt");
    expect(editor.plan.outcome).toContain("Outcome of m");
  });

  test("that revises the plan adds subtasks for the agent", async () => {
    const { editor } = await open("a");
    editor.model.on("revision", JSON.stringify({ reason: "Added.", upsert: [step("docs", "a")], remove: [] }));
    await editor.say("Add docs");
    await editor.accept();
    expect(editor.model.requests[0].prompt).toContain("Coding agents carry out the subtasks");
    expect(editor.subtask("docs").assignee).toBe("agent");
  });
});

test("a backup carries no repository and no leave to run a command", async () => {
  const { editor } = await open("a");
  await editor.approveAndRun();
  const { history, state } = sanitizeHistory(await editor.live.entries());
  expect([needsGrant(state), JSON.stringify(history).includes("/repository")]).toEqual([true, false]);
});

test("a link has a coding plan's commands, and no custom field of the same name", () => {
  const custom = { agent: "secret", command: "secret", check: "secret", commit: "secret" };
  const chat = { ...plan("a", { a: custom }), branch: "secret", settings: { check: "secret" } };
  expect(JSON.stringify(sharedPlan(chat, { outcomes: true }))).not.toContain("secret");
  const coding = { ...plan("a", { a: { assignee: "command", command: "make" } }), settings: { check: "npm test" } };
  expect(receivedPlan(sharedPlan(coding, {}))).toMatchObject({
    settings: { check: "npm test" },
    subtasks: [{ command: "make" }],
  });
});

test("an earlier outcome comes back with its commit, and its dependents' are reused with theirs", async () => {
  const { editor, workspace } = await open("a>b");
  await editor.approveAndRun();
  const commits = () => [editor.subtask("a").commit, editor.subtask("b").commit, editor.plan.commit];
  const first = commits();
  await tellAgent(editor.live, "a", "Otherwise");
  await editor.resume();
  expect(commits()).not.toEqual(first);
  await editor.edit(restoreOutcome("a", editor.live.state.outcomes.get("a")[0]));
  expect(previewRun(editor.live.state)).toMatchObject({ certain: [], reused: ["b"] });
  workspace.turns.length = 0;
  await editor.resume();
  expect([commits(), workspace.turns]).toEqual([first, []]);
});

test("merged subtasks keep every check, and are done again, as one commit cannot stand for two", async () => {
  const { editor } = await open("a b", {}, { a: { check: "x" }, b: { check: "y", waitForReview: true } });
  await editor.edit(reviseSubtask("b", { state: "DONE" }));
  await editor.approveAndRun();
  await editor.edit(mergeSubtasks(["a", "b"]));
  expect(editor.plan.subtasks).toMatchObject([{ state: "TODO", check: "(x) && (y)", waitForReview: true }]);
});

test("a rehearsal has three agents at work, and the timeline shows a failed check", async () => {
  const { editor } = await open("a b c d", { review: "never" }, { a: { check: "test -f never" } });
  const rehearsal = rehearse(editor.plan, 8);
  let next = rehearsal.next();
  while (!next.done) next = rehearsal.next();
  expect(["a", "b", "c", "d"].map((id) => next.value.intervals.get(id).start > 0)).toEqual([false, false, false, true]);
  await editor.approveAndRun();
  const { lanes } = timelineOf(await editor.live.entries(), editor.clock.now());
  expect(lanes[0].marks.filter(({ title }) => title === "Check failed")).toHaveLength(4);
});

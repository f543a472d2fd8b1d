import { describe, expect, onTestFinished, test } from "vitest";
import { setLanguage, translate } from "../../../base/i18n";
import { storedChangeOf } from "../../../plan/code-change";
import { reviseSubtask } from "../../../plan/edits";
import { plan } from "../../../testing/build-plan";
import { diligentAgent } from "../../../testing/memory-workspace";
import { TestEditor } from "../../../testing/test-editor";
import { MERGE } from "../../journal/events";
import { endRun, redo } from "../../scheduler/actions";
import { acceptChange } from "../../scheduler/coding-actions";
import { answerOf } from "../../status/answer";
import { answerCaveats } from "../../status/caveats";
import { awaitsReview } from "../../status/coding-status";
import { checkStatusOf, failedDeliveryCheck, shownChangeOf } from "../../status/shown-change";
import { statusOf } from "../../status/subtask-status";
import { enterOutcome } from "../person/person-executor";
import { describeDelivery } from "./describe-delivery";
import { addFixingSubtask } from "./fixing-subtask";

const FINISHED = { why: "finished" };
const NOW = "2030-01-01T00:00:00.000Z";

async function open(drawing, settings = {}, cards = {}) {
  const drawn = plan(drawing);
  const subtasks = drawn.subtasks.map((one) => ({ ...one, name: one.id, assignee: "agent", ...cards[one.id] }));
  const editor = await TestEditor.open({ ...drawn, subtasks, settings: { agent: "coder", ...settings } });
  editor.models = undefined;
  const checkOf = (target) => checkStatusOf(editor.live.state, target, shownChangeOf(editor.live.state, target));
  return { editor, workspace: await editor.allowCoding(), checkOf };
}

test("each change says whether its check passed, failed or never ran", async () => {
  const cards = { b: { check: "" }, c: { check: "test -f nothing" } };
  const { editor, checkOf } = await open("a b c", { check: "true" }, cards);
  await editor.approveAndRun();
  expect(["a", "b", "c"].map(checkOf)).toEqual([
    { status: "passed", command: "true" },
    { status: "none" },
    { status: "failed", command: "test -f nothing" },
  ]);
});

test("a branch's description is stored in English, and can be written again from the plan in another language", async () => {
  setLanguage({ tag: "zh-CN", catalogue: new Map([["Passed on the merged work: {command}", "已通过：{command}"]]) });
  onTestFinished(() => setLanguage({ tag: "en", catalogue: new Map() }));
  const { editor } = await open("a", { check: "true" });
  await editor.approveAndRun();
  const { plan } = editor.live.state;
  expect(answerOf(plan)).toBe(describeDelivery(plan, storedChangeOf(plan)));
  expect(answerOf(plan)).toContain("Passed on the merged work: `true`");
  expect(describeDelivery(plan, storedChangeOf(plan), translate)).toContain("已通过：`true`");
});

test("a commit whose check failed says so while the agent fixes it", async () => {
  const { editor, workspace, checkOf } = await open("a", { check: "test -f fixed" });
  const seen = [];
  workspace.script = (turn) => {
    if (workspace.turns.length > 1) seen.push(checkOf("a").status);
    return diligentAgent(turn);
  };
  await editor.approveAndRun();
  expect(seen).toEqual(["failed", "failed", "failed"]);
});

test("merged work that fails the check has a diff, and an added subtask fixes it", async () => {
  const { editor, workspace, checkOf } = await open("a b", { check: "both" });
  const clash = (files) => files["a.txt"] && files["b.txt"] && Object.keys(files).length < 4;
  workspace.shell = async (_, files) => ({ exitCode: clash(files) ? 1 : 0, output: "Clash in {{a}}" });
  await editor.approveAndRun();
  expect([shownChangeOf(editor.live.state, MERGE).files, checkOf(MERGE).status]).toEqual([2, "failed"]);
  await editor.edit(addFixingSubtask("fix", failedDeliveryCheck(editor.live.state)));
  expect(failedDeliveryCheck(editor.live.state)).toBeUndefined();
  expect(await editor.approveAndRun()).toEqual(FINISHED);
  expect(workspace.turns.at(-1).prompt).toContain("Clash in {{a}}");
  expect(checkOf(MERGE).status).toBe("passed");
});

test("a change waits for its review after Stop, until its subtask is edited", async () => {
  const { editor, workspace } = await open("a b", {}, { a: { waitForReview: true }, b: { waitForReview: true } });
  await editor.approve();
  const { ended } = await editor.start();
  await editor.clock.advance(1000);
  await Promise.all([endRun(editor.live, "stopped"), ended]);
  await editor.edit(reviseSubtask("b", { description: "Something else", waitForReview: null }));
  await editor.edit(reviseSubtask("b", { waitForReview: true }));
  expect(["a", "b"].map((id) => awaitsReview(editor.live.state, id))).toEqual([true, false]);
  await acceptChange(editor.live, "a", shownChangeOf(editor.live.state, "a").commit);
  await editor.runUpTo("a");
  expect([editor.states.a, workspace.turns.length]).toEqual(["DONE", 2]);
});

describe("an outcome that the user writes", () => {
  test("does not make stale code current, or keep it from being redone", async () => {
    const { editor } = await open("a");
    await editor.approveAndRun();
    await editor.edit(reviseSubtask("a", { description: "Something else" }));
    await editor.edit(enterOutcome("a", "It does something else", NOW));
    expect(statusOf(editor.plan, editor.subtask("a"))).toMatchObject({ stale: true, open: true });
  });

  test("is a caveat if it has no commit, unlike a task that was ticked before", async () => {
    const { editor } = await open("a b c", { check: "true" }, { c: { state: "DONE" } });
    await editor.approveAndRun();
    await redo(editor.live, ["a"]);
    await editor.edit(enterOutcome("a", "All done", NOW));
    await editor.approveAndRun();
    expect(answerCaveats(editor.plan)).toEqual(["“a”: It has no commit, so the branch gets no code from it."]);
  });
});

describe("the description", () => {
  test("keeps its own structure whatever an agent writes, and lists every check", async () => {
    const cards = { a: { check: "own" }, b: { assignee: "command", command: "lint" } };
    const { editor, workspace } = await open("a>b", { check: "all" }, cards);
    workspace.script = async (turn) => (await diligentAgent(turn)) && "# Summary\nAdded it.\n# Checks\n```js\nopen(";
    await editor.approveAndRun();
    const description = answerOf(editor.plan);
    expect(description.match(/^#+ .*/gm).slice(1)).toEqual(["## Changes", "### a", "#### Checks", "## Checks"]);
    expect(description).toContain("open(\n```\n");
    expect(description).toContain("merged work: `all`\n\nPassed for “a”: `own`\n\nPassed for “b”: `lint`");
  });

  test("lists only the commits if their summaries would not fit in a pull request", async () => {
    const { editor, workspace } = await open("a b");
    workspace.script = async (turn) => (await diligentAgent(turn)) && "Long. ".repeat(6000);
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toMatch(/its summary\.\n\n- a \(\w{7}\)\n- b \(\w{7}\)\n\n## Checks/);
  });
});

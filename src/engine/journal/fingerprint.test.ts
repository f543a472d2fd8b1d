import fc from "fast-check";
import { expect, test } from "vitest";
import { byUser, revisePlan, setSubtaskOp } from "../../plan/edits";
import { PLAN_FIELDS, SUBTASK_FIELDS } from "../../plan/schema";
import { exportedPlan } from "../../sharing/exported-plan";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { change } from "../scheduler/actions";
import { answerOf, toFilePlan } from "../status/answer";
import { isHeld, statusOf } from "../status/subtask-status";
import { memoryJournal } from "./journal";
import { LivePlan } from "./live-plan";

const held = (editor) =>
  editor.plan.subtasks.filter((subtask) => isHeld(editor.live.state, subtask)).map(({ id }) => id);

async function finished(drawn, endpoint) {
  const editor = await TestEditor.open(drawn, endpoint);
  await editor.approveAndRun();
  return editor;
}

test("the assumptions reach every call, and an edit of one holds the cards and makes the answer out of date", async () => {
  const drawn = { ...plan("a b"), assumptions: ["We travel in April"], settings: { review: "always", coverage: true } };
  const editor = await TestEditor.open(drawn);
  editor.model.on("coverage", '{"coverage":1}');
  await editor.approveAndRun();
  expect(editor.model.order.toSorted()).toEqual(["a", "b", "coverage", "merge", "verdict a", "verdict b"]);
  expect(editor.model.requests.filter(({ prompt }) => !prompt.includes("We travel in April"))).toEqual([]);

  await editor.edit(revisePlan({ assumptions: ["We travel in May"] }));
  expect([held(editor), answerOf(editor.plan)]).toEqual([["a", "b"], undefined]);
  expect(editor.subtask("a").outcome).toBe("Outcome of a");
});

test("a title counts only when it stands in for the goal", async () => {
  const rename = async (description) => {
    const editor = await finished({ ...plan("a"), name: "Poem about cats", description });
    await editor.edit(revisePlan({ name: "Poem about dogs" }));
    return held(editor);
  };
  expect([await rename(undefined), await rename("Write a poem")]).toEqual([["a"], []]);
});

test("outcomes that were stored without the title or the assumptions still hold, unless there are assumptions", async () => {
  const { plan: made } = await finished({ ...plan("a b"), description: undefined });
  const stored = JSON.parse(JSON.stringify(made).replace(/-[0-9a-f]{24}"/g, '"'));
  expect(stored.fingerprint).toHaveLength(24);
  expect((await finished(stored)).model.requests).toEqual([]);
  expect((await finished({ ...stored, assumptions: ["In April"] })).model.order).toEqual(["a", "b", "merge"]);
});

test("an answer that was stored without the assumptions stays in the file, with a caveat, until it is run again", async () => {
  const stored = { ...toFilePlan((await finished(plan("a b"))).live.state), assumptions: ["In April"] };
  expect(exportedPlan(stored)).toMatchObject({
    outcome: "Outcome of merge",
    caveats: ["The answer is out of date: it was written without the assumptions."],
  });
  expect(exportedPlan({ ...stored, subtasks: stored.subtasks.slice(1) }).outcome).toBeUndefined();
  expect(exportedPlan(toFilePlan((await finished(stored)).live.state)).caveats).toBeUndefined();
});

test("a group's text reaches its members alone, and an edit of it holds them", async () => {
  const groupDetails = [{ path: ["API"], description: "Use REST" }];
  const editor = await finished({ ...plan("a b", { a: { group: ["API"] } }), groupDetails });
  const told = editor.model.requests.filter(({ prompt }) => prompt.includes("Use REST"));
  expect(told.map(({ about }) => about)).toEqual(["a"]);
  await editor.edit(revisePlan({ groupDetails: [{ path: ["API"], description: "Use RPC" }] }));
  expect(held(editor)).toEqual(["a"]);
});

const texts = (text) => [text];

// Each field is listed, so that a new one fails this test until it has an edit here or a reason for none.
const PLAN_EDITS = {
  ...Object.fromEntries(["name", "description", "expectedOutcome", "summary", "notes"].map((field) => [field, String])),
  assumptions: texts,
  complexityScore: () => 0.5,
  inputs: (text) => ({ given: text }),
  settings: (text) => ({ own: text, length: ["brief", "standard", "long"][text.length % 3] }),
  questions: (text) => [{ question: text, options: [text], assumed: text }],
  attachedDocuments: (text) => [{ name: "notes.txt", text }],
  recalledForPlanning: (text) => [{ from: "plan", title: text, text }],
  caveats: texts,
  groupDetails: (description) => [{ path: ["Start"], description }],
};
const SUBTASK_EDITS = {
  ...Object.fromEntries(
    ["name", "description", "expectedOutcome", "persona", "section", "revisionNote"].map((field) => [field, String]),
  ),
  ...Object.fromEntries(
    ["group", "produces", "inScope", "outOfScope", "tools", "caveats"].map((field) => [field, texts]),
  ),
  mustInclude: () => ["Outcome"],
  consumes: () => ["given"],
  complexity: () => "low",
  documentUse: (text) => ({ "notes.txt": text.length % 2 ? "search" : "none" }),
};

test("every field that a user writes is among those that are edited here", () => {
  const others =
    /^(format|version|id|subtasks|dependsOn|position|forEach|assignee|state|outcome|.*At|fingerprint|pinned|sampleOutcome|abandonedBy|reason|addedBecause|draftOutcome|.*SoFar|itemResults|sources|thoughtTrees|coverageRounds|previousAnswer|.*Caveats|rejectedReply|partOfAnswer)$/;
  // These apply only to work in a repository, and the plan that is edited here has none.
  const coding = /^(baseCommit|branch|commit|commitDetails|agent|command|check|checkMayFail|waitForReview)$/;
  const isEditable = (field) => !others.test(field) && !coding.test(field);
  expect(PLAN_FIELDS.filter((field) => isEditable(field) && !(field in PLAN_EDITS))).toEqual([]);
  expect(SUBTASK_FIELDS.filter((field) => isEditable(field) && !(field in SUBTASK_EDITS))).toEqual([]);
});

const finishedRuns = new Map();

/** The test of each field starts from the same few plans, so each is run once and its journal is copied. */
async function copyOfFinished(drawn, endpoint) {
  const key = JSON.stringify([drawn, endpoint]);
  if (!finishedRuns.has(key)) finishedRuns.set(key, await finished(drawn, endpoint));
  const { live, clock, model } = finishedRuns.get(key);
  expect(answerOf(live.state.plan)).toBeDefined();
  const journal = memoryJournal();
  await journal.append(0, await live.entries(0), live.state);
  return { live: await LivePlan.open(journal, clock), model };
}

test.each([
  ...Object.keys(PLAN_EDITS).map((field) => ["plan", field]),
  ...Object.keys(SUBTASK_EDITS).map((field) => ["subtask", field]),
])("after an edit of a %s's %s, no outcome stays green whose prompt would now differ", async (of, field) => {
  const shapes = fc.record({
    drawing: fc.constantFrom("a>b>d a>c>d", "a>b c d"),
    goal: fc.constantFrom("Reach it", undefined),
    id: fc.constantFrom("a", "b", "c", "d"),
    text: fc.stringMatching(/^[a-z]{4,9}$/),
    small: fc.boolean(),
    hasSections: fc.boolean(),
  });
  const check = async ({ drawing, goal, id, text, small, hasSections }) => {
    const endpoint = small ? { preset: "builtin" } : {};
    const drawn = {
      ...plan(drawing, {
        a: { consumes: ["given"], group: ["Start"] },
        b: { group: ["Start"] },
        ...(hasSections && { c: { section: "Sea" }, d: { section: "Dunes" } }),
      }),
      groupDetails: [{ path: ["Start"], description: "Go by train" }],
      description: goal,
      inputs: { given: "Two nights" },
      attachedDocuments: [{ name: "notes.txt", text: "Pack light" }],
    };
    const { live, model } = await copyOfFinished(drawn, endpoint);
    const op =
      of === "plan"
        ? { type: "set-plan", fields: { [field]: PLAN_EDITS[field](text) } }
        : setSubtaskOp(id, { [field]: SUBTASK_EDITS[field](text) });
    await change(live, () => byUser("Edit", [op]));
    const edited = live.state.plan;
    const green = edited.subtasks.filter((subtask) => statusOf(edited, subtask).settled).map(({ id }) => id);
    if (answerOf(edited)) green.push("merge");
    if (green.length === 0) return;

    const undone = edited.subtasks.map(({ outcome, fingerprint, ...subtask }) => ({ ...subtask, state: "TODO" }));
    const afresh = await finished({ ...edited, outcome: undefined, subtasks: undone }, endpoint);
    const promptsTo = (asked) => green.map((about) => asked.requestsFor(about)[0]?.prompt);
    expect(promptsTo(model)).toEqual(promptsTo(afresh.model));
  };
  await fc.assert(fc.asyncProperty(shapes, check), { seed: 1, numRuns: 8 });
});

import { inflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writePlan } from "../api/plans";
import { answerFingerprint, fingerprintOf } from "../engine/journal/fingerprint";
import { initialState } from "../engine/journal/state";
import { answerOf, toFilePlan, withDerivedState } from "../engine/status/answer";
import { writeClipboardText } from "../formats/clipboard-text";
import { removeDocument } from "../formats/document-edits";
import { WRITE_FORMATS } from "../formats/format-names";
import { exportPlan } from "../formats/import-plan";
import { readPlanJson, writePlanJson } from "../formats/plan-json";
import { asTemplate } from "../plan/as-template";
import { addSubtask, removeSubtasks, reviseSubtask } from "../plan/edits";
import { plan } from "../testing/build-plan";
import { step } from "../testing/replies";
import { rowsPlan } from "../testing/rows";
import { TestEditor } from "../testing/test-editor";
import { currentAnswerToSave } from "./answer-to-save";
import { canvasSvg } from "./canvas-svg";
import { exportedPlan } from "./exported-plan";
import { linkContents } from "./link-contents";
import { packPlan } from "./plan-link";
import { runReport } from "./run-report";

const EVERYTHING = { outcomes: true, notes: true, documents: true };

async function link(sent, extras) {
  const packed = await packPlan(sent, extras);
  return inflateSync(Buffer.from(packed.split(".")[2].slice(0, -1), "base64url")).toString();
}

/** All that `planvas answer` and the API give to any format's writer. */
function savedAnswer(state, id) {
  try {
    return currentAnswerToSave(state, id);
  } catch (error) {
    if (error.name !== "Refusal") throw error;
    return error.message;
  }
}

/** The text of everything that can be made of a plan, as the editor makes it. */
async function allThatLeaves(state) {
  const exported = exportedPlan(toFilePlan(state));
  const ids = exported.subtasks.map(({ id }) => id);
  return {
    ...Object.fromEntries(WRITE_FORMATS.map((to) => [to, exportPlan(exported, to).text])),
    ...Object.fromEntries(WRITE_FORMATS.map((to) => [`API ${to}`, writePlan(state.plan, { to })])),
    report: runReport(state),
    "saved answer": JSON.stringify([undefined, ...ids].map((id) => savedAnswer(state, id))),
    picture: canvasSvg(state.plan).svg,
    template: writePlanJson(asTemplate(exported, [])),
    cards: writeClipboardText(exported, ids),
    "default link": await link(withDerivedState(state.plan), { outcomes: true }),
    "fullest link": await link(withDerivedState(state.plan), EVERYTHING),
    "barest link": await link(withDerivedState(state.plan), {}),
  };
}

const holding = (texts, marker) => Object.keys(texts).filter((name) => texts[name].includes(marker));
const onCard = (id, fields) => (whole) => ({
  ...whole,
  subtasks: whole.subtasks.map((subtask) => (subtask.id === id ? { ...subtask, ...fields } : subtask)),
});
const onPlan = (fields) => (whole) => ({ ...whole, ...fields });
const call = (fields) => ({ id: "1", round: 1, tool: "t", input: {}, status: "returned", requestedAt: "", ...fields });
/** For work on the card as it is now. */
const current = (id, fields) => (whole) => {
  const subtask = whole.subtasks.find((other) => other.id === id);
  return onCard(id, fields(fingerprintOf(whole, subtask, false)))(whole);
};

const FILES = ["json", "API json"];
const WITH_UNKNOWN_FIELDS = [...FILES, "template"];

/** Each private place: how a marker gets there, and the only things that may then hold it. */
const PLACES = {
  recalled: [
    (m) =>
      onPlan({
        recalledForPlanning: [
          { from: "plan", title: m, text: m },
          { from: "document", title: m, text: m },
        ],
      }),
  ],
  oldAnswer: [(m) => onPlan({ state: "DONE", outcome: m, fingerprint: "old", recordedCaveats: [m] })],
  oldMergeReply: [(m) => onPlan({ rejectedReply: { text: m, reason: m, fingerprint: "old" } })],
  oldCoverage: [
    (m) =>
      onPlan({
        coverageRounds: [{ criticalGaps: [m], optionalGaps: [m], goesOn: false, reason: m, fingerprint: "old" }],
      }),
  ],
  treeOfDeletedCard: [
    (m) => (whole) => ({
      ...whole,
      thoughtTrees: [
        ...(whole.thoughtTrees ?? []),
        { id: "gone", subtask: { id: "gone", name: m }, thoughts: [{ id: "1", name: m }] },
      ],
    }),
  ],
  instruction: [(m) => onCard("a", { addedBecause: { cause: "revision", reason: m } })],
  oldDraft: [(m) => onCard("b", { draftOutcome: { text: m, fingerprint: "old" } })],
  oldReply: [(m) => onCard("b", { rejectedReply: { text: m, reason: m, fingerprint: "old" } })],
  oldCalls: [
    (m) =>
      onCard("b", {
        toolCallsSoFar: {
          fingerprint: "old",
          rounds: 1,
          calls: [call({ input: { m }, result: m }), call({ status: "unknown", said: m, echo: { reasoning: m } })],
        },
      }),
  ],
  oldNotes: [(m) => onCard("b", { notesSoFar: { fingerprint: "old", notes: [{ key: m, title: m, text: m }] } })],
  oldMergeNotes: [(m) => onPlan({ notesSoFar: { fingerprint: "old", notes: [{ key: m, title: m, text: m }] } })],
  emptiedGroup: [(m) => onPlan({ groupDetails: [{ path: [m], description: m }] })],
  useOfRemovedDocument: [(m) => onCard("b", { documentUse: { [m]: "search" } })],
  notes: [
    (m) => current("c", (fingerprint) => ({ notesSoFar: { fingerprint, notes: [{ key: m, title: m, text: m }] } })),
    FILES,
  ],
  reply: [(m) => current("c", (fingerprint) => ({ rejectedReply: { text: m, reason: m, fingerprint } })), FILES],
  reasonOfOpenCard: [(m) => onCard("b", { reason: m })],
  tree: [
    (m) => (whole) => ({
      ...whole,
      thoughtTrees: [...(whole.thoughtTrees ?? []), { id: "path", thoughts: [{ id: "1", name: m }] }],
    }),
    FILES,
  ],
  reviewNotes: [(m) => onPlan({ notes: [m] }), FILES],
  draft: [(m) => current("c", (fingerprint) => ({ draftOutcome: { text: m, fingerprint } })), FILES],
  calls: [
    (m) =>
      current("c", (fingerprint) => ({ toolCallsSoFar: { fingerprint, rounds: 1, calls: [call({ result: m })] } })),
    FILES,
  ],
  replan: [(m) => onCard("c", { addedBecause: { cause: "replan", reason: m } }), [...FILES, "report"]],
  note: [(m) => onCard("b", { revisionNote: m }), [...FILES, "fullest link"]],
  failure: [(m) => onCard("d", { reason: m }), [...FILES, "report", "picture"]],
  unusedInput: [(m) => onPlan({ inputs: { spare: m } }), WITH_UNKNOWN_FIELDS],
  settings: [
    (m) => onPlan({ settings: { mine: m, review: m, budgetTokens: m, literalBraces: [m] } }),
    WITH_UNKNOWN_FIELDS,
  ],
  unknownOfPlan: [(m) => onPlan({ mine: m }), WITH_UNKNOWN_FIELDS],
  unknownOfCard: [(m) => onCard("a", { mine: m }), [...WITH_UNKNOWN_FIELDS, "cards"]],
  unknownOfPosition: [(m) => onCard("a", { position: { x: 0, y: 0, m } }), [...WITH_UNKNOWN_FIELDS, "cards"]],
  unknownOfSource: [(m) => onCard("a", { sources: [{ title: "Read", cookie: m }] }), FILES],
};

test("a marker in a private place leaves in what is listed for that place, and in nothing else", async () => {
  const names = Object.keys(PLACES);
  const base = plan("a>b c d", {
    a: { state: "DONE", outcome: "Found" },
    d: { state: "ABANDONED", abandonedBy: "failure" },
  });
  const marker = (name) => `MARK${name}X`;
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(names), async (chosen) => {
      const planted = chosen.reduce((whole, name) => PLACES[name][0](marker(name))(whole), base);
      const texts = await allThatLeaves(initialState(planted));
      expect(Object.fromEntries(chosen.map((name) => [name, holding(texts, marker(name)).sort()]))).toEqual(
        Object.fromEntries(chosen.map((name) => [name, (PLACES[name][1] ?? []).toSorted()])),
      );
    }),
    { seed: 13, numRuns: 40, examples: [[names], ...names.map((name) => [[name]])] },
  );
});

describe("in the editor", () => {
  async function revise(editor, upsert) {
    editor.model.on("revision", JSON.stringify({ reason: "For a stingy client.", upsert, remove: [] }));
    await editor.say("The client is stingy");
    await editor.accept();
  }

  test("what was asked of a revision stays there, as does the model's word on it", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    await revise(editor, [step("x", "a"), { id: "b", description: "Cheaply" }]);
    await editor.approveAndRun();
    editor.model.on("revision", JSON.stringify({ reason: "Very stingy." }));
    await editor.say("How stingy?");
    expect(editor.subtask("x").addedBecause.reason).toContain("The client is stingy");
    expect(holding(await allThatLeaves(editor.live.state), "stingy")).toEqual([]);
  });

  test("a report reports a revision that only rewrote a subtask, without its reason", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    await revise(editor, [{ id: "b", description: "Cheaply" }]);
    expect((await allThatLeaves(editor.live.state)).report).toContain("**Revision**: Changes “Step b”.");
  });

  test.each([
    ["deleted", removeSubtasks(["c"])],
    ["renamed", reviseSubtask("c", { name: "Other" })],
    ["added", addSubtask({ id: "x", name: "New", dependsOn: [], state: "TODO" })],
  ])("a merged answer leaves only until a card is %s", async (_, edit) => {
    const editor = await TestEditor.open(plan("a b c"));
    await editor.approveAndRun();
    expect(holding(await allThatLeaves(editor.live.state), "Outcome of merge")).toEqual(
      expect.arrayContaining(["json", "report", "saved answer", "default link"]),
    );
    await editor.edit(edit);
    expect(editor.plan.outcome).toBe("Outcome of merge");
    expect(holding(await allThatLeaves(editor.live.state), "Outcome of merge")).toEqual([]);
  });

  test("a document's passages go when the document does", async () => {
    const lease = { name: "lease.md", text: "Clause 1. The rent is 900." };
    const recalledForPlanning = [{ from: "document", title: "lease.md, line 1", text: "The rent is 900." }];
    const editor = await TestEditor.open({ ...plan("a"), attachedDocuments: [lease], recalledForPlanning });
    expect(exportedPlan(editor.plan)).toMatchObject({ recalledForPlanning });
    await editor.edit(removeDocument(lease));
    expect(holding(await allThatLeaves(editor.live.state), "rent is 900")).toEqual([]);
    expect(writePlanJson(exportedPlan(editor.plan))).not.toContain("lease");
  });
});

test("a finished plan is exported as it is, and so is the outcome of a plan that was given up", async () => {
  const editor = await TestEditor.open({ ...plan("a b"), mine: [1] });
  await editor.approveAndRun();
  const file = toFilePlan(editor.live.state);
  expect(exportedPlan(file)).toEqual(file);
  expect(answerOf(readPlanJson(writePlanJson(exportedPlan(file)), () => "id"))).toBe("Outcome of merge");

  const givenUp = { ...plan("a>b", { a: { state: "DONE", outcome: "One" } }), state: "ABANDONED", outcome: "No time" };
  for (const closed of [givenUp, { ...givenUp, fingerprint: answerFingerprint(givenUp) }])
    expect(exportedPlan(closed)).toEqual(closed);
});

test("of an outdated attempt, a file keeps the calls that must not be made again", () => {
  const calls = ["returned", "failed", "denied", "unknown"].map((status) => call({ status }));
  const [subtask] = exportedPlan(
    plan("a", { a: { toolCallsSoFar: { fingerprint: "old", rounds: 2, calls } } }),
  ).subtasks;
  expect(subtask.toolCallsSoFar.calls.map(({ status }) => status)).toEqual(["denied", "unknown"]);
});

test("a link names a document only if it holds the documents", async () => {
  const sent = {
    ...plan("a", { a: { documentUse: { "layoffs.md": "search" } } }),
    attachedDocuments: [{ name: "layoffs.md", text: "Names" }],
  };
  expect(await link(sent, { outcomes: true, notes: true })).not.toContain("layoffs");
  expect(JSON.parse(await link(sent, EVERYTHING)).subtasks[0].documentUse).toEqual({ "layoffs.md": "search" });
});

test.each(["each>more", "each>more other"])(
  "a link to %s has a sheet's rows only if it has the sheet",
  async (drawing) => {
    const editor = await TestEditor.open(onCard("more", { forEach: { of: "each" } })(rowsPlan(3, drawing)));
    editor.model.on("item", '{"Size": 1, "Result": 2}');
    await editor.approveAndRun();
    const sent = toFilePlan(editor.live.state);
    expect(await link(sent, { outcomes: true })).not.toContain("c2 ");
    expect(await link({ ...sent, attachedDocuments: [] }, { outcomes: true })).not.toContain("c2 ");
    expect(JSON.parse(await link(sent, EVERYTHING)).outcome).toContain("| c2 | 20 | 1 | 2 |");
    expect(linkContents(sent).optional.at(-1).detail).toContain("shared only with it");
  },
);

test("the share dialog lists what the link holds", async () => {
  const sent = {
    ...plan("a>b", {
      a: { state: "DONE", outcome: "Found", consumes: ["code"], sources: ["https://example.test/"] },
      b: { outcome: "An earlier outcome", revisionNote: "Shorter", description: "In {{City}}" },
    }),
    summary: "Look, then write",
    assumptions: ["April"],
    inputs: { code: "x = 1", city: "Lodz", spare: "Unused" },
    settings: { review: "never" },
    attachedDocuments: [{ name: "notes.md", text: "Notes" }],
  };
  expect(linkContents(sent)).toEqual({
    always: [
      "the goal",
      "1 assumption",
      "the approach",
      "2 subtasks",
      "the text of the inputs “code” and “city”",
      "the run's settings",
    ],
    optional: [
      { part: "outcomes", label: "Include 1 outcome", detail: "With states, caveats and the sources read." },
      { part: "notes", label: "Include 1 note", detail: "What you wrote on cards for the next revision." },
      { part: "documents", label: "Include 1 attached document", detail: "The whole text of “notes.md”." },
    ],
  });
  expect(await link(sent, EVERYTHING)).not.toMatch(/Unused|earlier/);
  expect(linkContents(plan("a"))).toEqual({ always: ["the goal", "1 subtask"], optional: [] });
});

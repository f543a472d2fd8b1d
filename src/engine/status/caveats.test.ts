import { describe, expect, test } from "vitest";
import { exportPlan, importPlan } from "../../formats/import-plan";
import { readPlanJson, writePlanJson } from "../../formats/plan-json";
import { matchPassages, passagesOf } from "../../library/search";
import { asTemplate } from "../../plan/as-template";
import { PAGE_BREAK } from "../../plan/background";
import { extractSubtasks } from "../../plan/copies";
import { addSubtask, reviseSubtask } from "../../plan/edits";
import { mergeSubtasks } from "../../planning/checks/merge-subtasks";
import { canvasSvg } from "../../sharing/canvas-svg";
import { citedAnswer } from "../../sharing/cited-answer";
import { exportedPlan } from "../../sharing/exported-plan";
import { runReport } from "../../sharing/run-report";
import { layered, plan } from "../../testing/build-plan";
import { evaluation, verdict } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { testRegistry, testTool } from "../../testing/test-tools";
import { enterOutcome } from "../executors/person/person-executor";
import { initialState } from "../journal/state";
import { redo, reopen } from "../scheduler/actions";
import { callsAwaitingUser } from "../scheduler/consent";
import { pinOutcomes, restoreOutcome } from "../scheduler/outcome-edits";
import { toFilePlan } from "./answer";
import { answerCaveats, caveatsOf, withCaveats } from "./caveats";
import { formatProgress, progressOf } from "./progress";
import { shownAnswerOf } from "./shown-answer";

const ABANDONED = "“Step a” was abandoned, so its result is missing.";
const STALE = "The outcome is out of date: it was kept, though what it was made from has changed.";
const DONE = { state: "DONE", outcome: "Some text" };

async function ran(given, script = () => {}) {
  const editor = await TestEditor.open(given);
  script(editor.model);
  await editor.approveAndRun();
  return editor;
}

const exported = (state) => exportedPlan(toFilePlan(state));
const textsOf = (editor, id) => caveatsOf(editor.plan, editor.subtask(id)).texts;
const throughFile = (given) => readPlanJson(writePlanJson(given), () => "id");
const fileOf = (editor) => throughFile(exported(editor.live.state));

test("a clean run has none, also after a retry and with a pinned outcome that still holds", async () => {
  const editor = await ran(plan("a>c b>c"), (model) => model.on("a", "", "Fine"));
  await editor.edit(pinOutcomes(["a"], true));
  expect(writePlanJson(exported(editor.live.state))).not.toMatch(/caveat|rejected/i);
  expect(progressOf(editor.plan)).toEqual({ done: 3, total: 3 });
});

test("a caveat reaches what is built on it and the answer, once each, and nothing else", async () => {
  const editor = await ran(plan("a>b>d>e a>c>d x>e", { a: { state: "ABANDONED" } }));
  const { caveats, subtasks } = fileOf(editor);
  expect(caveats).toEqual([ABANDONED]);
  expect(subtasks.filter((subtask) => subtask.caveats).map(({ id, caveats }) => [id, ...caveats])).toEqual(
    ["b", "d", "e", "c"].map((id) => [id, ABANDONED]),
  );
  expect(caveatsOf(editor.plan, editor.subtask("b")).own).toEqual([]);
  expect(formatProgress(editor.plan)).toBe("5 of 5 subtasks done, with 1 caveat");
});

test("it survives a round trip, and goes away with its cause, also where the file is edited by hand", async () => {
  const file = fileOf(await ran(plan("a>b", { a: { state: "ABANDONED" } })));
  expect(throughFile(exported(initialState(file)))).toEqual(file);
  const edited = { ...file, subtasks: file.subtasks.with(0, { ...file.subtasks[0], state: "TODO" }) };
  expect(writePlanJson(fileOf(await ran(edited)))).not.toMatch(/caveat/i);
});

describe("causes", () => {
  test("subtasks that the reviewer abandoned", async () => {
    const editor = await TestEditor.with({ review: "always" }, plan("a>b"));
    editor.model.on("verdict a", verdict("final"));
    await editor.approveAndRun();
    expect(fileOf(editor).caveats).toEqual([
      "“Step b” was abandoned by the reviewer, as not needed, so its result is missing.",
    ]);
  });

  test("a best effort, also after its subtask is merged with another", async () => {
    const editor = await ran(plan("a>b>c", { a: { ...DONE, reason: "Best effort. No prices." } }));
    expect(textsOf(editor, "a")).toEqual(["Best effort. No prices."]);
    expect(textsOf(editor, "c")).toEqual(["“Step a”: Best effort. No prices."]);
    await editor.edit(mergeSubtasks(["a", "b"]));
    expect(textsOf(editor, "a")).toEqual(["Best effort. No prices."]);
  });

  test("a pinned outcome that went stale, until it is run again", async () => {
    const editor = await ran(plan("a>b>c"));
    await editor.edit(pinOutcomes(["b"], true));
    expect(answerCaveats(editor.plan)).toEqual([]);
    await editor.edit(enterOutcome("a", "Something else", ""));
    expect(answerCaveats(editor.plan)).toEqual([`“Step b”: ${STALE}`]);
    await editor.edit(pinOutcomes(["b"], false));
    await editor.approveAndRun();
    expect(answerCaveats(editor.plan)).toEqual([]);
  });

  test("samples, named together", () => {
    const sample = { ...DONE, sampleOutcome: true };
    expect(withCaveats(plan("a>b", { a: sample, b: sample })).caveats).toEqual([
      "“Step a” and “Step b”: The outcome is a sample, and did not come from a run.",
    ]);
  });

  test("critical gaps that coverage left open, and not optional ones", async () => {
    const editor = await TestEditor.with({ coverage: true, coverageRounds: 1 }, plan("a"));
    editor.model.on("coverage", evaluation(0.6, { criticalGaps: ["Prices"], optionalGaps: ["History"] }));
    await editor.approveAndRun();
    expect(fileOf(editor).caveats).toEqual(["A critical gap remains: Prices"]);
    expect(textsOf(editor, "a")).toEqual(["A critical gap remains: Prices"]);
  });

  test("a tool that was not available, which stays with that outcome and no other", async () => {
    const editor = await ran(plan("a>b", { a: { tools: ["look_up"] } }));
    const lacking = ["The tool “look_up” was not available."];
    expect(fileOf(editor).subtasks[0].caveats).toEqual(lacking);
    const [first] = editor.live.state.outcomes.get("a");
    await editor.edit(enterOutcome("a", "I looked it up myself", ""));
    expect(textsOf(editor, "a")).toEqual([]);
    await editor.edit(restoreOutcome("a", first));
    expect(textsOf(editor, "a")).toEqual(lacking);

    const tool = { name: "look_up", description: "", parameters: {}, provider: "Test" };
    editor.registry = { tools: () => [tool], allows: () => true };
    await redo(editor.live, ["a"]);
    await editor.approveAndRun();
    expect(answerCaveats(editor.plan)).toEqual([]);
  });

  test("a call that the user denied, without its arguments", async () => {
    const editor = await TestEditor.open(plan("a>b", { a: { tools: ["send"] } }));
    editor.registry = testRegistry([testTool("send")]);
    editor.model.on("a", { calls: [{ name: "send", input: { to: "private@example.test" } }] }, "Not sent");
    await editor.approve();
    const { ended } = await editor.start();
    const [{ target, call }] = callsAwaitingUser(editor.live.state);
    await editor.live.transact(({ record }) => record({ type: "tool-decided", target, id: call.id, allowed: false }));
    await editor.clock.finish(ended);
    expect(fileOf(editor).caveats).toEqual(["“Step a”: A call to “send” was denied, so it was not made."]);
  });

  test("a tool that failed every time while another worked, and not one that recovered", async () => {
    const editor = await TestEditor.open(plan("a", { a: { tools: ["broken", "flaky"] } }));
    let calls = 0;
    const broken = testTool("broken", { harmless: true, call: () => ({ text: "It is down", failed: true }) });
    const flaky = testTool("flaky", { harmless: true, call: () => ({ text: "Found", failed: ++calls === 1 }) });
    editor.registry = testRegistry([broken, flaky]);
    const call = (name, query) => ({ calls: [{ name, input: { query } }] });
    editor.model.on("a", call("broken", "x"), call("flaky", "x"), call("flaky", "y"), "Partly");
    await editor.approveAndRun();
    expect(textsOf(editor, "a")).toEqual(["Every call to “broken” failed."]);
  });

  test("pages without text", async () => {
    const scan = { name: "lease.pdf", text: ["Clause 1", "", "", "", "Clause 9"].join(PAGE_BREAK) };
    const editor = await ran({ ...plan("a"), attachedDocuments: [scan] });
    expect(fileOf(editor).caveats).toEqual(["“Step a”: “lease.pdf” had no text to read on pages 2 to 4."]);
  });

  test("pages without text in an input, of which the model is told too", async () => {
    const inputs = { lease: ["Clause 1", "", "", "", "Clause 9"].join(PAGE_BREAK) };
    const editor = await ran({ ...plan("a>b", { a: { consumes: ["lease"] } }), inputs });
    expect(fileOf(editor).caveats).toEqual(["“Step a”: “lease” had no text to read on pages 2 to 4."]);
    expect(editor.model.requests[0].prompt).toContain("No text could be read from pages 2 to 4");
    expect(editor.model.requests[0].prompt).toContain("[Page 5]\nClause 9");
  });
});

describe("a user's own field called caveats", () => {
  test.each([[["Mind the cost"]], ["Mind the cost"], [{ cost: "high" }], [[{ cost: "high" }]], [7]])(
    "%j is as it was after a clean run, and is still there beside those of Planvas",
    async (caveats) => {
      const own = (fields) => throughFile(plan("a>b", { ...fields, b: { caveats } }));
      expect(fileOf(await ran(own({}))).subtasks[1].caveats).toEqual(caveats);
      expect(fileOf(await ran(throughFile({ ...plan("a"), caveats }))).caveats).toEqual(caveats);

      const editor = await ran(own({ a: { state: "ABANDONED" } }));
      const lacking = fileOf(editor);
      expect(lacking.subtasks[1].generatedCaveats).toEqual([ABANDONED]);
      for (const copy of [asTemplate(lacking, []).subtasks[1], ...extractSubtasks(lacking, ["b"])]) {
        expect([copy.caveats].flat()).toEqual([caveats].flat());
      }
      const again = await TestEditor.open(lacking);
      await reopen(again.live, ({ id }) => id === "a");
      await again.approveAndRun();
      expect([fileOf(again).subtasks[1].caveats].flat()).toEqual([caveats].flat());
    },
  );
});

describe("exports", () => {
  const lacking = () => ran(plan("a>b>c", { a: { state: "ABANDONED" }, b: { tools: ["look_up"] } }));
  const TOOL = "“Step b”: The tool “look_up” was not available.";

  test("each that carries an outcome or the answer carries them", async () => {
    const { live, plan: done } = await lacking();
    const formats = ["json", "markdown", "csv", "agentscope"].map((to) => exportPlan(exported(live.state), to).text);
    for (const text of [...formats, citedAnswer(live.state), runReport(live.state), canvasSvg(done).svg]) {
      expect(text).toContain(ABANDONED);
      expect(text.replaceAll("\\_", "_")).toContain(TOOL);
    }
  });

  test.each(["markdown", "csv"])("%s is read back with the same ones", async (to) => {
    const { text } = exportPlan(exported((await lacking()).live.state), to);
    expect(answerCaveats(importPlan(Buffer.from(text), () => "id").plan)).toEqual([ABANDONED, TOOL]);
  });

  test("a name stays text in the copied answer", async () => {
    const editor = await ran(plan("a>b", { a: { state: "ABANDONED", name: "<b>![x](y)" } }));
    expect(citedAnswer(editor.live.state)).toBe(
      "> **Caveats**\n>\n> - “\\<b>!\\[x]\\(y)” was abandoned, so its result is missing.\n\nOutcome of b",
    );
  });
});

test("among 2,000 best efforts a subtask lists only the first, and the answer lists all", () => {
  const large = layered(200, 10);
  const subtasks = large.subtasks.map((subtask) => ({ ...subtask, ...DONE, reason: `Flaw ${subtask.id}` }));
  const file = withCaveats({ ...large, subtasks });
  expect(file.subtasks.at(-1).caveats).toHaveLength(22);
  expect(answerCaveats(file)).toHaveLength(2000);
});

test("5 fresh and 2 stale outcomes add up to 7", async () => {
  const editor = await ran(plan("a b c d e f g"));
  for (const id of ["f", "g"]) await editor.edit(reviseSubtask(id, { description: "Anew" }));
  expect(runReport(editor.live.state)).toContain("5 of 7 subtasks done, 2 stale.");
});

test.each([
  ["merged", "a b", "Outcome of merge"],
  ["written by the last subtask", "a>b", "Outcome of b"],
])("an answer that was %s stays readable, as out of date, and is found", async (_, drawing, text) => {
  for (const edit of [
    addSubtask({ id: "new", name: "Step new", dependsOn: [], state: "TODO" }),
    reviseSubtask("a", { name: "Step renamed" }),
  ]) {
    const editor = await ran(plan(drawing));
    await editor.edit(edit);
    expect(shownAnswerOf(editor.plan)).toMatchObject({ text, outOfDate: true });
    expect(citedAnswer(editor.live.state)).toContain("out of date");
    expect(matchPassages(passagesOf(editor.plan), [text.toLowerCase()])?.where).toContain(text);
    await editor.approveAndRun();
    expect(shownAnswerOf(editor.plan)).toMatchObject({ outOfDate: false, caveats: [] });
  }
});

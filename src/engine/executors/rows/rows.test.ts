import { describe, expect, test } from "vitest";
import { rowsIn } from "../../../formats/rows/rows";
import { revisePlan, reviseSubtask } from "../../../plan/edits";
import { planAsInFile } from "../../../sharing/plan-file";
import { sharedPlan } from "../../../sharing/shared-plan";
import { plan } from "../../../testing/build-plan";
import { companies, companyIn, rowsPlan, sizeReply } from "../../../testing/rows";
import { TestEditor } from "../../../testing/test-editor";
import { hang, testRegistry, testTool } from "../../../testing/test-tools";
import { entrySchema } from "../../journal/events";
import { replay, withoutGrants } from "../../journal/history";
import { cloneable } from "../../journal/state";
import { allow, endRun, pauseRun, redo, reopenItem, startRun } from "../../scheduler/actions";
import { answerCall, callsAwaitingUser } from "../../scheduler/consent";
import { drive } from "../../scheduler/drive";
import { runToEnd } from "../../scheduler/run-to-end";
import { answerOf, toFilePlan } from "../../status/answer";
import { caveatsOf } from "../../status/caveats";
import { itemListOf } from "../../status/item-list";
import { itemProgressOf } from "../../status/item-progress";
import { whyRunIsStuck } from "../../status/progress";
import { isHeld } from "../../status/subtask-status";

async function open(drawn, reply = sizeReply, slots = 4) {
  const editor = await TestEditor.open(drawn, { slots });
  editor.model.on("item", reply);
  return editor;
}

const slowly = (request) => ({ text: sizeReply(request), ms: 1000 });
const asked = (editor) => editor.model.requestsFor("item").map(companyIn);
const tableOf = (editor, id = "each") => rowsIn("", editor.subtask(id).outcome);
const progress = (editor) => itemProgressOf(editor.live.state, editor.subtask("each"));
const keyOf = (editor, index) => itemListOf(editor.plan, editor.subtask("each")).items[index].key;
const saved = (editor) => JSON.parse(JSON.stringify(planAsInFile(toFilePlan(editor.live.state))));
const withSheet = (text) => revisePlan({ attachedDocuments: [{ name: "companies.csv", text }] });

test("each row is asked about alone, and code builds the table in the rows' order", async () => {
  const editor = await open(rowsPlan(9), (request) => ({
    ...slowly(request),
    ms: companyIn(request) === "c1" ? 9000 : 9,
  }));
  expect(await editor.approveAndRun()).toEqual({ why: "finished" });

  expect(editor.model.order).toEqual(Array(9).fill("item"));
  for (const { prompt } of editor.model.requests) expect(prompt.match(/\bc\d\b/g)).toHaveLength(1);
  expect(editor.model.requests[0].format.json_schema.schema.required).toEqual(["Size"]);
  expect(answerOf(editor.plan).split("\n").slice(0, 4)).toEqual([
    "| Company | Staff | Size |",
    "| --- | --- | --- |",
    "| c1 | 10 | size of c1 |",
    "| c2 | 20 | size of c2 |",
  ]);
  expect(tableOf(editor).rows).toHaveLength(9);

  const entries = JSON.parse(JSON.stringify(await editor.live.entries()));
  expect(entries.filter((entry) => !entrySchema(entry.type).safeParse(entry).success)).toEqual([]);
  expect(structuredClone(cloneable(replay(entries))).items).toEqual(cloneable(editor.live.state).items);
});

test("the items may come from an earlier step, which is told to write a list, and from another such card", async () => {
  const drawn = plan("list>each each>more", {
    each: { forEach: { of: "list", columns: ["Size"] } },
    more: { forEach: { of: "each", columns: ["Size"] } },
  });
  const editor = await open(drawn, '{"size": 3}');
  editor.model.on("list", "Two firms:\n\n- **Acme**\n- Bolt | Sons");
  await editor.approveAndRun();

  expect(editor.model.requestsFor("list")[0].prompt).toContain("one Markdown list");
  expect(editor.model.requestsFor("item").filter(({ prompt }) => prompt.includes("Acme"))).toHaveLength(2);
  expect(tableOf(editor, "more")).toEqual({
    columns: ["Item", "Size", "Size (2)"],
    rows: [
      ["Acme", "3", "3"],
      ["Bolt | Sons", "3", "3"],
    ],
  });
});

test("items share the slots with other subtasks, which do not wait for all the rows", async () => {
  const editor = await open(rowsPlan(30, "each a>b"), slowly, 3);
  editor.model.on("*", { ms: 1000 });
  await editor.approveAndRun();
  expect(editor.model.mostAtOnce).toBe(3);
  expect(editor.model.order.indexOf("b")).toBeLessThan(7);
  expect(editor.model.requestsFor("item").at(-1).at - editor.model.requests[0].at).toBe(10_000);
});

describe("a reply that lacks a column", () => {
  const lacksFor =
    (...names) =>
    (request) =>
      names.includes(companyIn(request)) ? '{"Colour": "red"}' : sizeReply(request);

  test("is asked again with the column named, and then fails that row alone", async () => {
    const editor = await open(rowsPlan(4, "each>after"), lacksFor("c2"));
    expect(await editor.approveAndRun()).toEqual({ why: "unfinished" });

    expect(asked(editor).sort()).toEqual(["c1", "c2", "c2", "c2", "c3", "c4"]);
    expect(editor.model.requests.at(-1).prompt).toContain("The reply lacks “Size”.");
    expect(editor.states).toEqual({ each: "ABANDONED", after: "TODO" });
    expect(editor.subtask("each").reason).toMatch(/^1 of 4 rows failed: Row 2 \(c2\)\. .*lacks “Size”/);
    expect(saved(editor).subtasks[0].rejectedReply).toMatchObject({
      text: expect.stringContaining("| c2 | 20 |  |"),
      caveats: ["1 of 4 rows failed, so their new cells are empty."],
    });

    // Running the saved file pays for that row alone.
    const next = await open(saved(editor));
    expect(await next.approveAndRun()).toEqual({ why: "finished" });
    expect(asked(next)).toEqual(["c2"]);
  });

  test("can be retried while other failures stay, also in mid-run", async () => {
    const editor = await open(rowsPlan(4), lacksFor("c1", "c2"));
    await editor.approveAndRun();
    editor.model.requests.length = 0;
    editor.model.on("item", slowly);

    await reopenItem(editor.live, "each", keyOf(editor, 1));
    const { ended } = await editor.start();
    expect(progress(editor)).toMatchObject({ done: 2, failed: 1 });
    await reopenItem(editor.live, "each", keyOf(editor, 0));
    expect(await editor.clock.finish(ended)).toEqual({ why: "finished" });
    expect(asked(editor)).toEqual(["c2", "c1"]);
  });
});

test.each([
  ['```json\n{"size": 3}\n```', "3"],
  ['Here it is: {"row": {"Size": ["a", "b"]}}', "a, b"],
  ['[{"SIZE": true, "Other": 1}]', "true"],
])("the reply %j is read without another call", async (reply, cell) => {
  const editor = await open(rowsPlan(1), reply);
  await editor.approveAndRun();
  expect([editor.model.order, tableOf(editor).rows]).toEqual([["item"], [["c1", "10", cell]]]);
});

test("cells that the model left empty are a caveat", async () => {
  const editor = await open(rowsPlan(3), (request) =>
    companyIn(request) === "c3" ? sizeReply(request) : '{"Size": null}',
  );
  await editor.approveAndRun();
  expect(caveatsOf(editor.plan, editor.subtask("each")).texts).toEqual(["“Size” is empty in 2 of 3 rows."]);
});

test("a changed row reruns alone, identical rows run once, and a removed row leaves nothing in an export", async () => {
  const editor = await open(rowsPlan(3));
  await editor.approveAndRun();
  await editor.edit(withSheet("Company,Staff\nc3,30\nnew,1\nnew,1\nc1,10"));
  expect(isHeld(editor.live.state, editor.subtask("each"))).toBe(true);
  await editor.approveAndRun();

  expect(asked(editor).slice(3)).toEqual(["new"]);
  expect(tableOf(editor).rows.map((cells) => cells[2])).toEqual(
    ["c3", "new", "new", "c1"].map((one) => `size of ${one}`),
  );
  expect(JSON.stringify(saved(editor))).not.toContain('c2"');
  expect(JSON.stringify(sharedPlan(toFilePlan(editor.live.state), {}))).not.toMatch(/companies|size of/);
});

test.each([
  ["its description", reviseSubtask("each", { description: "In staff" })],
  ["its columns", reviseSubtask("each", { forEach: { of: "companies.csv", columns: ["Size", "Age"] } })],
  ["the goal", revisePlan({ description: "Another goal" })],
  ["an assumption", revisePlan({ assumptions: ["Small is under 50"] })],
  ["a column's name", withSheet(companies(3).replace("Staff", "Offices"))],
  ["an outcome that it reads", reviseSubtask("guide", { outcome: "Other advice" })],
])("after a change to %s, every row runs again", async (_, edit) => {
  const editor = await open(rowsPlan(3, "guide>each"), '{"Size": 1, "Age": 2}');
  await editor.approveAndRun();
  expect(editor.model.requests[1].prompt).toContain("Outcome of guide");
  await editor.edit(edit);
  await editor.approveAndRun();
  expect(asked(editor)).toHaveLength(6);
});

test("an edit in mid-run stops the rows, and undoing it keeps those that were paid for", async () => {
  const editor = await open(rowsPlan(6), slowly, 2);
  await editor.approve();
  const { ended } = await editor.start();
  await editor.clock.advance(1500);
  await editor.edit(reviseSubtask("each", { description: "Other" }));
  await ended;
  expect(editor.model.requests.filter(({ aborted }) => aborted)).toHaveLength(2);
  await editor.edit(reviseSubtask("each", { description: null }));
  expect(await editor.resume()).toEqual({ why: "finished" });
  expect(asked(editor)).toEqual(["c1", "c2", "c3", "c4", "c3", "c4", "c5", "c6"]);
});

test("a redo asks about every row again, with the feedback", async () => {
  const editor = await open(rowsPlan(2));
  await editor.approveAndRun();
  await redo(editor.live, ["each"], "Use words");
  await editor.resume();
  expect(editor.model.requests.map(({ prompt }) => prompt.includes("Use words"))).toEqual([false, false, true, true]);
});

test.each([
  ["Pause", "paused", (live) => pauseRun(live)],
  ["the budget", "over-budget", (live) => allow(live, { budget: { tokens: 400 } })],
])("%s lets running rows finish, and the next run does the rest", async (_, why, act) => {
  const editor = await open(rowsPlan(10), slowly, 2);
  await editor.approve();
  const { ended } = await editor.start();
  await editor.clock.advance(1500);
  await act(editor.live);
  expect(await editor.clock.finish(ended)).toMatchObject({ why });
  expect([progress(editor).done, editor.states.each]).toEqual([4, "TODO"]);
  await allow(editor.live, { budget: {} });
  expect(await editor.resume()).toEqual({ why: "finished" });
  expect(asked(editor)).toHaveLength(10);
});

test("a bad key ends the run once, instead of failing every row", async () => {
  const editor = await open(rowsPlan(50), { status: 401 });
  expect(await editor.approveAndRun()).toMatchObject({ why: "fault" });
  expect([editor.model.requests.length, progress(editor).failed]).toEqual([4, 0]);
});

test("a trial runs the first three rows, which the full run then keeps", async () => {
  const editor = await open(rowsPlan(8));
  await editor.approve();
  await startRun(editor.live, ["each"], "each");
  await editor.clock.finish(drive(editor.live, { models: editor.models, policies: [], attended: true }));
  expect(asked(editor)).toEqual(["c1", "c2", "c3"]);
  expect(whyRunIsStuck(editor.live.state)).toBe("The trial of “Step each” is over: 3 of 8 rows done.");
  await editor.resume();
  expect(asked(editor)).toHaveLength(8);
});

describe("a source that cannot be used", () => {
  test.each([
    [
      { of: "firms.csv" },
      2,
      "“firms.csv”, which is no attached file, input or dependency. It could use “companies.csv”",
    ],
    [{ of: "other" }, 2, "“Step other”, but does not depend on it"],
    [{ columns: ["Size"] }, 2, "a source that it does not name"],
    [{ of: "companies.csv" }, 0, "“companies.csv”, which has no items"],
    [{ of: "companies.csv" }, 10_001, "“companies.csv”, which has 10,001 items. The limit is 10,000"],
  ])("%j of %i rows is refused before any call", async (forEach, length, message) => {
    const { models, model, clock } = await open(plan("a"));
    const run = { models, clock, policies: [], signal: new AbortController().signal };
    await expect(runToEnd(rowsPlan(length, "other each", { forEach }), run)).rejects.toThrow(message);
    expect(model.requests).toEqual([]);
  });

  test("fails the subtask, if it is an outcome with no list", async () => {
    const editor = await open(plan("list>each", { each: { forEach: { of: "list", columns: ["Size"] } } }));
    await editor.approveAndRun();
    expect(editor.subtask("each").reason).toContain("“Step list”, which has no table or list in it");
    expect(editor.model.order).toEqual(["list"]);
  });
});

describe("with a tool", () => {
  async function withTool(length, fields, allowed = []) {
    const editor = await open(rowsPlan(length, "each", { tools: ["look_up"] }), sizeReply, 2);
    const tool = testTool("look_up", fields);
    editor.registry = testRegistry([tool], allowed);
    editor.model.on("each", (request) =>
      request.results.length > 0
        ? sizeReply(request)
        : { calls: [{ name: "look_up", input: { name: companyIn(request) } }] },
    );
    await editor.approve();
    return { editor, tool };
  }

  test("each row has its own calls and sources, and fails alone if its calls do", async () => {
    const call = async ({ name }) => ({ text: `About ${name}`, failed: name === "c2", sources: [{ title: name }] });
    const { editor } = await withTool(3, { call }, ["look_up"]);
    await editor.resume();
    for (const { results } of editor.model.requests) expect(results.length).toBeLessThan(2);
    expect(saved(editor).subtasks[0].itemResults).toMatchObject([
      { cells: ["size of c1"], sources: [{ title: "c1" }] },
      { reason: expect.stringContaining("Every call to") },
      { cells: ["size of c3"], sources: [{ title: "c3" }] },
    ]);
  });

  test("rows ask for consent a few at a time, and no file or backup carries it", async () => {
    const { editor, tool } = await withTool(4);
    const { ended } = await editor.start();
    for (const allowed of [true, false, true, true]) {
      const waiting = callsAwaitingUser(editor.live.state);
      expect(waiting.length).toBeLessThanOrEqual(2);
      await answerCall(editor.live, waiting[0], allowed);
      await editor.clock.advance();
    }
    expect(await ended).toEqual({ why: "finished" });
    expect(tool.calls).toHaveLength(3);
    expect(editor.subtask("each").recordedCaveats).toEqual([
      "In 1 of 4 rows: A call to “look_up” was denied, so it was not made.",
    ]);
    const decisions = withoutGrants(await editor.live.entries()).filter(({ step }) => step?.type === "tool-decided");
    expect(decisions.map(({ step }) => step.allowed)).toEqual([false]);
  });

  test("a call that was cut off is not repeated unasked, even from the file and after an edit", async () => {
    const { editor } = await withTool(1, { call: hang }, ["look_up"]);
    const { ended } = await editor.start();
    await endRun(editor.live, "stopped");
    await ended;
    await editor.edit(reviseSubtask("each", { description: "Other" }));

    const { editor: next, tool } = await withTool(1, {}, ["look_up"]);
    const reopened = await TestEditor.open(saved(editor));
    Object.assign(reopened, { registry: next.registry });
    reopened.model.on("each", { calls: [{ name: "look_up", input: { name: "c1" } }] });
    await reopened.approve();
    await reopened.start();
    expect(callsAwaitingUser(reopened.live.state)).toMatchObject([{ call: { repeats: true } }]);
    expect(tool.calls).toEqual([]);
  });
});

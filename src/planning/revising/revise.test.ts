import { describe, expect, test } from "vitest";
import { choiceOn } from "../../engine/journal/part-ticks";
import { allow } from "../../engine/scheduler/actions";
import { withBudgetMeter } from "../../engine/scheduler/ledger";
import { choosePart } from "../../engine/scheduler/proposal-actions";
import { openProposals } from "../../engine/status/open-proposals";
import { currentParts } from "../../engine/status/proposals";
import { addDependencies, byModel, removeSubtasks, revisePlan, reviseSubtask } from "../../plan/edits";
import { notesIn, type RevisionRequest, requestFor } from "../../plan/revision";
import { arrows, plan } from "../../testing/build-plan";
import { reply, revision, step } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { converse } from "./revise";

const BUDGET: RevisionRequest = { kind: "instruction", text: "Also add a budget step" };

function start(editor, request = BUDGET, signal = new AbortController().signal) {
  return converse(editor.live, request, { model: withBudgetMeter(editor.live, editor.models).planner, signal });
}

const revise = (editor, request = BUDGET) => editor.clock.finish(start(editor, request));

/** Makes an edit after the request has left, and before its first reply arrives. */
async function reviseWhile(editor, edit, first, ...later) {
  let release = () => {};
  const until = new Promise<void>((resolve) => (release = resolve));
  editor.model.on("revision", { text: first, until }, ...later);
  const revised = start(editor);
  await editor.clock.advance();
  await editor.edit(edit);
  release();
  return editor.clock.finish(revised);
}

const partsIn = (editor) => currentParts(editor.plan, openProposals(editor.live.state)[0]);

test.each([
  ["a patch", revision([step("x", "a")])],
  ["a plan that holds only the new subtask", JSON.stringify({ name: "New", subtasks: [step("x", "a")] })],
  ["steps in a wrapper", JSON.stringify({ plan: { steps: [{ id: "x", title: "Step x", depends_on: "a" }] } })],
  ["a bare list in a fence", `Here:\n\`\`\`json\n${JSON.stringify([step("x", "a")])}\n\`\`\``],
  ["one subtask where a list belongs", JSON.stringify({ reason: "", upsert: step("x", "a"), remove: null })],
])("%s drops no step and no hand edit", async (_, reply) => {
  const editor = await TestEditor.open(plan("a>b>c"));
  await editor.edit(reviseSubtask("b", { name: "Renamed by hand" }));
  editor.model.on("revision", reply);
  await revise(editor);
  expect(editor.model.requests).toMatchObject([{ model: "big", prompt: expect.stringContaining("Renamed by hand") }]);
  expect(arrows(editor.plan)).toBe("a>b b>c");

  await editor.accept();
  expect(arrows(editor.plan)).toBe("a>b a>x b>c");
  expect(editor.subtask("b").name).toBe("Renamed by hand");
});

test("the change says what was asked, and its calls are counted", async () => {
  const editor = await TestEditor.open(plan("a"));
  editor.model.on("revision", "No JSON", revision([step("x")]));
  await revise(editor);
  await editor.accept();
  const { change } = (await editor.live.entries()).find(({ type }) => type === "changed");
  expect(change).toMatchObject({ author: "model", reason: "You asked: “Also add a budget step”\nReason to revise." });
  expect(editor.live.state.spending.planner.calls).toBe(2);

  await allow(editor.live, { budget: { tokens: 1 } });
  await expect(revise(editor)).rejects.toThrow(/budget/);
  expect(editor.model.requests).toHaveLength(2);
});

test("in a run that takes every other change, a revision still waits for the user", async () => {
  const editor = await TestEditor.with({ autoAccept: true }, plan("a>b"));
  editor.model.on("revision", revision([{ id: "b", description: "In Welsh" }]));
  const release = editor.model.hold("a");
  await editor.approve();
  const { ended } = await editor.start();
  const revised = start(editor);
  await editor.clock.advance();
  await revised;
  release();
  await editor.clock.advance();
  expect(editor.states).toEqual({ a: "DONE", b: "TODO" });

  await editor.accept();
  await editor.clock.finish(ended);
  expect(editor.model.requestsFor("b")).toMatchObject([{ prompt: expect.stringContaining("In Welsh") }]);
});

test("a long text is shown whole, and what is null, blank or only repeated stays as it is", async () => {
  const description = `${"Mind this.\n".repeat(60)}And the last line.\n`;
  const editor = await TestEditor.open(plan("a>b>c", { a: { description }, b: { description }, c: { description } }));
  const upsert = [
    { ...step("a"), description },
    { id: "b", name: "Other", description: null, expectedOutcome: "", dependsOn: null },
  ];
  editor.model.on("revision", revision(upsert));
  await revise(editor);
  expect(editor.model.requests[0].prompt).toContain("And the last line.");
  expect(partsIn(editor)).toMatchObject([{ id: "b", after: { name: "Other", description, dependsOn: ["a"] } }]);
});

test("a patch that changes nothing is no proposal, and gives its reason", async () => {
  const editor = await TestEditor.open(plan("a"));
  editor.model.on("revision", JSON.stringify({ reason: "It has one." }));
  expect(await revise(editor)).toEqual({ reason: "It has one." });
  expect(editor.live.state.proposals).toEqual([]);
});

describe.each([
  ["makes a loop", revision([{ id: "a", dependsOn: ["c"] }]), /loop: “a” → “b” → “c” → “a”/],
  ["waits for an unknown id", revision([step("x", "zz")]), /“x” depends on “zz”, which is not in the plan/],
  ["removes an unknown id", revision([], ["zz"]), /removes “zz”, which is not in the plan/],
  ["rewrites an unknown id", revision([{ id: "zz", description: "More" }]), /rewrites “zz”, which is not in the plan/],
  ["repeats an id", revision([step("x"), step("x")]), /More than one subtask has the id “x”/],
  ["is cut off", { text: revision([step("x"), step("y")]).slice(0, -40), finish: "length" }, /cut off/],
])("a patch that %s", (_, reply, reason) => {
  test("is asked again with the reason", async () => {
    const editor = await TestEditor.open(plan("a>b>c"));
    editor.model.on("revision", reply, revision([step("x", "c")]));
    await revise(editor);
    expect(editor.model.requests[1].prompt).toMatch(reason);
    expect(partsIn(editor)).toMatchObject([{ id: "x", kind: "added" }]);
  });

  test("is refused with the reason after three attempts", async () => {
    const editor = await TestEditor.open(plan("a>b>c"));
    editor.model.on("revision", reply);
    await expect(revise(editor)).rejects.toThrow(reason);
    expect(editor.model.requests).toHaveLength(3);
    expect(editor.live.state).toMatchObject({ plan: plan("a>b>c"), proposals: [] });
  });
});

describe("an edit made while the model works", () => {
  test("survives a patch that repeats the old text", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    const reply = revision([{ ...step("b", "a"), description: "Cheaply" }]);
    await reviseWhile(editor, reviseSubtask("b", { name: "Mine" }), reply);
    const [proposed] = editor.live.state.proposals;
    await choosePart(editor.live, proposed.id, choiceOn(proposed, partsIn(editor)[0], true));
    await editor.accept();
    expect(editor.subtask("b")).toMatchObject({ name: "Mine", description: "Cheaply" });
  });

  test("is flagged when the patch would replace it", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    await reviseWhile(editor, reviseSubtask("b", { name: "Mine" }), revision([{ id: "b", name: "Theirs" }]));
    expect(partsIn(editor)).toMatchObject([{ id: "b", contested: true }]);
  });

  test.each([
    ["closes a loop with it", addDependencies([{ from: "b", to: "a" }]), /edited meanwhile. That would make a loop/],
    ["deletes all that it is about", removeSubtasks(["b"]), /edited meanwhile. It no longer fits/],
  ])("has the patch asked for again if it %s", async (_, edit, reason) => {
    const editor = await TestEditor.open(plan("a b"));
    await reviseWhile(editor, edit, revision([step("b", "a")]), revision([step("x", "a")]));
    expect(editor.model.requests[1].prompt).toMatch(reason);
    const [first, second] = editor.model.requests.map(({ prompt }) => /<plan.*<\/plan>/s.exec(prompt)[0]);
    expect(second).not.toBe(first);
    expect(partsIn(editor)).toMatchObject([{ id: "x" }]);
  });
});

test.each([
  [[], "a>x x>c"],
  [["b"], "a>b a>x b>c x>c"],
  [["x"], "a>c"],
  [["b", "x"], "a>b a>c b>c"],
])("of a replacement, declining %j leaves %s", async (declined, expected) => {
  const editor = await TestEditor.open(plan("a>b>c"));
  editor.model.on("revision", revision([step("x", "a")], ["b"]));
  await revise(editor);
  await editor.accept(...declined);
  expect(arrows(editor.plan)).toBe(expected);
});

test("a cancelled request proposes nothing", async () => {
  const editor = await TestEditor.open(plan("a"));
  editor.model.hold("revision", revision([step("x")]));
  const controller = new AbortController();
  const revised = start(editor, BUDGET, controller.signal);
  await editor.clock.advance();
  controller.abort();
  await expect(revised).rejects.toThrow(/abort/);
  expect(editor.live.state.turns).toMatchObject([{ request: BUDGET, failure: "You cancelled it." }]);
  expect(editor.live.state.proposals).toEqual([]);
});

test("outside the selection, a rewrite or a removal is out of scope and a new dependency does not", async () => {
  const editor = await TestEditor.open(plan("a>b>c d"));
  const upsert = [{ id: "a", name: "Other" }, { id: "b", name: "Better" }, step("x", "b"), step("c", "x")];
  editor.model.on("revision", revision(upsert, ["d"]));
  await revise(editor, requestFor(editor.plan, "Check it", ["b"]));
  expect(editor.model.requests[0].prompt).toMatch(/# Selected\n.*\n{"id":"b".*\n\n# Request\nCheck it/);
  expect(partsIn(editor).flatMap(({ id, outOfScope }) => (outOfScope ? id : []))).toEqual(["d", "a"]);
});

describe("notes", () => {
  async function noted() {
    const notes = { a: { revisionNote: "Shorter" }, b: { revisionNote: "Longer" }, c: { revisionNote: "Check it" } };
    const editor = await TestEditor.open(plan("a>b>c", notes));
    editor.model.on("revision", revision([{ id: "a", name: "A" }, { id: "b", name: "Bbb" }, step("x", "c")]));
    await revise(editor, requestFor(editor.plan, undefined));
    return editor;
  }
  const left = (editor) => notesIn(editor.plan).map(({ text }) => text);

  test("go as one request, and are cleared with their patch, but for one that was rewritten since", async () => {
    const editor = await noted();
    expect(editor.model.requests).toMatchObject([{ prompt: expect.stringMatching(/Shorter.*Longer.*Check it/s) }]);
    await editor.edit(reviseSubtask("b", { revisionNote: "Longer still" }));
    await editor.accept();
    expect(left(editor)).toEqual(["Longer still"]);
  });

  test("stay wherever a patch taken in part may not have answered them", async () => {
    const editor = await noted();
    await editor.accept("b", "x");
    expect(left(editor)).toEqual(["Longer", "Check it"]);
  });

  test("are cleared by a later version of their patch", async () => {
    const editor = await noted();
    editor.model.on("revision", reply("Shorter still.", { upsert: [{ id: "a", name: "A" }], replaces: true }));
    await editor.say("Shorter still");
    await editor.accept();
    expect(left(editor)).toEqual([]);
  });

  test("stay when the patch is rejected", async () => {
    const editor = await noted();
    await editor.reject();
    expect(left(editor)).toHaveLength(3);
  });
});

test.each([
  ["with its patch", [{ id: "a", description: "For ten" }]],
  ["even if no subtask rests on it", []],
])("an assumption is corrected on acceptance %s, and one typed meanwhile stays", async (_, upsert) => {
  const editor = await TestEditor.open({ ...plan("a"), assumptions: ["Four guests", "No nuts"] });
  editor.model.on("revision", reply("For ten.", { upsert, assumptions: [{ old: "four guests", new: "Ten guests" }] }));
  await editor.say("There are ten", { assumption: "Four guests" });
  expect(editor.model.requests[0].prompt).toMatch(/this assumption.*\n"Four guests"\n\n# Request\nThere are ten/);
  await editor.edit(revisePlan({ assumptions: [...editor.plan.assumptions, "Indoors"] }));
  await editor.accept();
  expect(editor.plan.assumptions).toEqual(["Ten guests", "No nuts", "Indoors"]);
});

test("a correction that an earlier release proposed is still applied", async () => {
  const editor = await TestEditor.open({ ...plan("a"), assumptions: ["Four guests"] });
  const request = { kind: "assumption", was: "Four guests", is: "Ten guests" };
  const proposal = { cause: "revision", requested: true, request, seen: [], change: byModel("Corrected", []) };
  await editor.live.transact(({ record }) => record({ type: "proposed", id: "1", proposal }));
  await editor.accept();
  expect(editor.plan.assumptions).toEqual(["Ten guests"]);
});

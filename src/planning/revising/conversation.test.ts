import { describe, expect, test } from "vitest";
import { earlierOutcomes } from "../../engine/journal/outcome-history";
import { answerOf } from "../../engine/status/answer";
import { joinAnswer } from "../../engine/status/joined-answer";
import { currentParts, fateText } from "../../engine/status/proposals";
import { summariseRun } from "../../insights/run-summary";
import { applyOps } from "../../plan/ops";
import { undoChange } from "../../plan/undo";
import { plan } from "../../testing/build-plan";
import { fact, factsIn, filler, repeatFacts } from "../../testing/planted-facts";
import { reply, revision, step } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { converse } from "./revise";

const done = (outcome, more) => ({ state: "DONE", outcome, ...more });
const FINISHED = plan("a>b", { a: done("The train costs 12 euros."), b: done("Go by bus. Rest. Go by bus.") });
const fates = ({ live }) => live.state.proposals.map(fateText);
const fieldsOf = ({ format }) => Object.keys(format.json_schema.schema.properties);

async function opened(drawn, ...replies) {
  const editor = await TestEditor.open(drawn);
  editor.model.on("revision", ...replies);
  return editor;
}

test("a follow-up sees the earlier turns, their changes and what became of them", async () => {
  const editor = await opened(plan("a"), reply("A check would help."), revision([step("x", "a")]), reply("Fine."));
  await editor.say("What is missing?");
  await editor.say("Do that", { scope: ["a"] });
  await editor.reject();
  await editor.say("Never mind");
  expect(editor.model.requests[2].prompt).toMatch(
    /Owner: What is missing\?\nYou: A check would help.*about “Step a”: Do that.*\(rejected\).*"id":"x".*Never mind/s,
  );
});

test.each([
  [true, ["Replaced by a later version", "Awaiting a decision"]],
  [undefined, ["Awaiting a decision", "Awaiting a decision"]],
])("an open proposal is withdrawn only for a new version of it (replaces: %s)", async (replaces, expected) => {
  const shorter = reply("Shorter.", { upsert: [step("y")], replaces });
  const editor = await opened(plan("a"), revision([step("x")]), reply("To check.", { replaces }), shorter);
  for (const text of ["Add a check", "Why?", "Shorter still"]) await editor.say(text);
  expect(fates(editor)).toEqual(expected);
  expect(summariseRun(editor.live.state).modelChanges).toHaveLength(replaces ? 1 : 2);
});

describe("a rewrite", () => {
  const rewriting = (id, old, is = "train") => reply("Reworded.", { rewrite: [{ id, old, new: is }] });

  test("of the selected passage changes that one of several alike, and only on acceptance", async () => {
    const editor = await opened(FINISHED, rewriting("", ""));
    await editor.say("By rail", { passage: { from: 23, text: "bus" } });
    expect(answerOf(editor.plan)).toBe("Go by bus. Rest. Go by bus.");
    await editor.accept();
    expect(editor.subtask("b").outcome).toBe("Go by bus. Rest. Go by train.");
  });

  test.each(["", "b"])("in a section (id %j) lands in its outcome, and the answer stays up to date", async (id) => {
    const editor = await opened(
      plan("a b", { a: { section: "Fares" }, b: { section: "Route" } }),
      rewriting(id, "bus"),
    );
    editor.model.on("b", "# Day one\n\nGo by bus.").on("merge", "Opening.\n\n[SECTIONS]\n\nThe end.");
    await editor.approveAndRun();
    const before = answerOf(editor.plan);
    await editor.say("By rail");
    await editor.accept();
    expect(answerOf(editor.plan)).toBe(before.replace("bus", "train"));
    expect(editor.subtask("b").outcome).toContain("Go by train.");
  });

  test.each([
    ["", "bus", /occurs more than once/],
    ["a", "bus", /outcome of “a”, “bus” occurs nowhere/],
    ["rows", "Lyon", /built from its rows/],
    ["zz", "bus", /outcome of “zz”, which is missing/],
  ])("that cannot be placed is asked again (%j, %j)", async (id, old, problem) => {
    const rows = { id: "rows", name: "Rows", dependsOn: [], ...done("| Lyon |", { forEach: { of: "list" } }) };
    const subtasks = [...FINISHED.subtasks, ...(id === "rows" ? [rows] : [])];
    const editor = await opened({ ...FINISHED, subtasks }, rewriting(id, old), rewriting("Step a", "12", "14"));
    await editor.say("Fix it");
    expect(editor.model.requests[1].prompt).toMatch(problem);
    await editor.accept();
    expect(editor.subtask("a").outcome).toBe("The train costs 14 euros.");
  });
});

describe("in an answer of sections", () => {
  const JOINED = "Opening.\n\n## Fares\n\nOutcome of a\n\n## Route\n\nOutcome of b\n\n## End\n\nBye.";
  async function joined(...replies) {
    const editor = await opened(plan("a b", { a: { section: "Fares" }, b: { section: "Route" } }), ...replies);
    editor.model.on("merge", "Opening.\n\n[SECTIONS]\n\n## End\n\nBye.");
    await editor.approveAndRun();
    return editor;
  }
  const rewriting = (id, old, is) => reply("Reworded.", { rewrite: [{ id, old, new: is }] });

  test.each([
    ["b", ""],
    ["", "## Route\n\nOutcome of b"],
  ])("a rewrite that repeats the heading leaves one, also after the next join (%j, %j)", async (id, old) => {
    const editor = await joined(rewriting(id, old, "## Route\n\nShort."));
    await editor.say("Make section 2 shorter");
    expect(editor.model.requests.at(-1).prompt).toContain('"b: section 2 of the answer">\nOutcome of b');
    await editor.accept();
    expect(answerOf(editor.plan)).toBe(JOINED.replace("Outcome of b", "Short."));
    expect(joinAnswer(editor.plan).match(/Route/g)).toHaveLength(1);
  });

  test.each(["", "## Route", "of a\n\n## Route\n\nOutcome"])("a rewrite of %j is asked again", async (old) => {
    const editor = await joined(rewriting("", old, "New"), rewriting("", "Bye.", "Farewell."));
    await editor.say("Reword it");
    expect(editor.model.requests.at(-1).prompt).toContain("reaches past the text of one section");
    await editor.accept();
    expect(answerOf(editor.plan)).toBe(JOINED.replace("Bye.", "Farewell."));
  });

  test("a section moves once that is accepted, and the answer stays up to date", async () => {
    const editor = await joined(reply("Moved.", { order: ["b"] }), reply("Moved.", { order: ["b", "a"] }));
    await editor.say("Move this first", { scope: ["b"] });
    expect(editor.model.requests.at(-1).prompt).toContain("Its order lacks “a”");
    expect(answerOf(editor.plan)).toBe(JOINED);
    await editor.accept();
    expect(answerOf(editor.plan)).toMatch(/Route\s+Outcome of b\s+## Fares\s+Outcome of a/);
  });

  test("a section that is moved while it is written keeps its call", async () => {
    const drawn = plan("a b", { a: { section: "Fares" }, b: { section: "Route" } });
    const editor = await opened(drawn, reply("Moved.", { order: ["b", "a"] }));
    const release = editor.model.hold("b");
    await editor.approve();
    const { ended } = await editor.start();
    const options = { model: editor.models.planner, signal: new AbortController().signal };
    await Promise.all([converse(editor.live, { kind: "instruction", text: "Swap" }, options), editor.clock.advance()]);
    await editor.accept();
    release();
    await editor.clock.finish(ended);
    expect(editor.model.order).toEqual(["a", "b", "revision", "merge"]);
    expect(answerOf(editor.plan)).toMatch(/Outcome of b.*Outcome of a/s);
  });

  test("a context of 2,048 tokens holds the instructions and the section that is asked for", async () => {
    const text = `${filler(1200)} ${fact(1)}`;
    const sections = { a: done(filler(1300), { section: "Fares" }), b: done(text, { section: "Route" }) };
    const editor = await TestEditor.open(plan("a b", sections), { contextTokens: 2048 });
    editor.model.on("revision", reply("", { read: ["b"] }), reply("It is there."));
    await editor.say("What does the route say?");
    expect(editor.model.order).not.toContain("notes");
    expect(editor.model.requests.at(-1).prompt).toContain(text);
  });
});

describe("a redo", () => {
  const redoing = (...ids) => reply("Again.", { redo: ids.map((id) => ({ id, feedback: "In pounds" })) });

  test("runs with the feedback once accepted, and Undo brings the outcome back even then", async () => {
    const editor = await opened(FINISHED, redoing("a", "b"));
    await editor.say("Use pounds");
    const before = editor.plan;
    await editor.accept("b");
    const { change } = (await editor.live.entries()).findLast(({ type }) => type === "changed");
    await editor.runUpTo("a");
    expect(editor.model.order).toEqual(["revision", "a"]);
    expect(editor.model.requests[1].prompt).toMatch(/12 euros.*In pounds/s);

    const { plan: after, inverse } = applyOps(before, change.ops);
    await editor.edit((latest) => undoChange(latest, { reason: "Redo", inverse, after }));
    expect(editor.plan).toEqual(before);
    expect(earlierOutcomes(editor.live.state.outcomes, editor.subtask("a"))).toMatchObject([{ text: "Outcome of a" }]);
  });

  test("joins a run that is under way", async () => {
    const editor = await opened(plan("a b"), redoing("a"));
    const release = editor.model.hold("b");
    await editor.approve();
    const { ended } = await editor.start();
    const said = converse(
      editor.live,
      { kind: "instruction", text: "Use pounds" },
      { model: editor.models.planner, signal: new AbortController().signal },
    );
    await editor.clock.advance();
    await said;
    await editor.accept();
    release();
    expect(await editor.clock.finish(ended)).toEqual({ why: "finished" });
    expect(editor.model.order).toEqual(["a", "b", "revision", "a", "merge"]);
  });

  test.each([
    ["has not run", {}],
    ["runs for each row", done("| A |", { forEach: { of: "list", columns: ["A"] } })],
  ])("of a subtask that %s changes its instructions", async (_, fields) => {
    const editor = await opened(plan("a", { a: { description: "Find prices.", ...fields } }), redoing("a"));
    await editor.say("Use pounds");
    const [part] = currentParts(editor.plan, editor.live.state.proposals[0]);
    expect([part.after.description, part.feedback]).toEqual(["Find prices.\n\nIn pounds", undefined]);
  });
});

describe("material", () => {
  const book = (name, number) => ({ name, text: `${filler(120_000)} ${fact(number)}` });
  const withBooks = { ...FINISHED, attachedDocuments: [book("one.txt", 1), book("two.txt", 2)] };

  test("that is long is named, and is paid for only if the model asks for it", async () => {
    const editor = await opened(withBooks, reply("", { read: ["two.txt"] }), reply("It says so."));
    await editor.say("What does the second book say?");
    const [first, second] = editor.model.requests.map(({ prompt }) => prompt);
    expect(first).toMatch(/12 euros.*# Not shown\n2 more texts: "one.txt" \(document\) and "two.txt"/s);
    expect([factsIn(first), factsIn(second)]).toEqual([[], factsIn(fact(2))]);
    expect(editor.live.state.turns).toMatchObject([{ reply: "It says so." }]);
  });

  test("that a small model did not read is named under its answer", async () => {
    const editor = await opened(withBooks, reply("Twelve euros."));
    editor.models = { ...editor.models, planner: { ...editor.models.planner, small: true } };
    expect((await editor.say("How much?")).reason).toMatch(/^Twelve euros.*without: “one.txt” and “two.txt”$/s);
  });

  test("is never asked for more than twice", async () => {
    const editor = await opened(withBooks, reply("", { read: ["one.txt"] }), reply("Still.", { read: ["a ghost"] }));
    await editor.say("And?");
    expect(editor.model.requests.map(({ prompt }) => factsIn(prompt).length)).toEqual([0, 1, 2]);
  });

  test("includes a conversation that is longer than the context, in notes", async () => {
    const editor = await TestEditor.open(plan("a"), { contextTokens: 8192 });
    await editor.live.transact(({ record }) => {
      for (let turn = 0; turn < 30; turn++) {
        record({ type: "message-sent", id: `old ${turn}`, request: { kind: "instruction", text: fact(turn) } });
        record({ type: "message-answered", id: `old ${turn}`, reply: filler(1500) });
      }
    });
    editor.model.on("*", repeatFacts).on("revision", reply("", { read: ["conversation"] }), reply("All of it."));
    await editor.say("Sum up what I said");
    expect(new Set(factsIn(editor.model.requests.at(-1).prompt)).size).toBe(30);
  });
});

test("a small model is offered only the fields that its subject needs", async () => {
  const editor = await opened({ ...FINISHED, assumptions: ["Four guests"] }, revision([step("x")]));
  editor.models = { ...editor.models, planner: { ...editor.models.planner, small: true } };
  for (const subject of [{}, { assumption: "Four guests" }, { passage: { from: 0, text: "Go" } }]) {
    await editor.say("Change it", subject);
    await editor.reject();
  }
  expect(editor.model.requests.map((request) => fieldsOf(request).slice(3))).toEqual([
    [],
    ["assumptions"],
    ["rewrite"],
  ]);
});

import { describe, expect, test } from "vitest";
import { descendantsOf, parseAnswer } from "../../formats/answer-markdown";
import { differencesBetween } from "../../insights/versions/differences";
import { abandon, byUser, revisePlan, reviseSubtask } from "../../plan/edits";
import { applyOps } from "../../plan/ops";
import { moveSection } from "../../plan/sections";
import { fillTemplate } from "../../plan/template";
import { undoChange } from "../../plan/undo";
import { mergeSubtasks } from "../../planning/checks/merge-subtasks";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { enterOutcome } from "../executors/person/person-executor";
import { approvalHash } from "../journal/fingerprint";
import { answerOf, writesAnswer } from "./answer";
import { answerCaveats } from "./caveats";
import { joinAnswer, joinStreamed, sectionSpans } from "./joined-answer";
import { rewriteOps } from "./rewrites";

const FRAME = "# Title\n\nOpening.\n\n[SECTIONS]\n\n## Conclusion\n\nEnd.";
const framed = (...body) => ["# Title", "Opening.", ...body, "## Conclusion", "End."].join("\n\n");
const SECTIONS = { a: { section: "Costs", description: "Count the coins" }, b: { section: "Risks" } };
const BOTH = framed("## Costs", "Outcome of a", "## Risks", "Outcome of b");

async function opened(drawing = "facts>a facts>b", fields = {}, strategy = {}) {
  const editor = await TestEditor.with(strategy, plan(drawing, { ...SECTIONS, ...fields }));
  editor.model.on("merge", FRAME);
  return editor;
}

async function finished(...args) {
  const editor = await opened(...args);
  await editor.approveAndRun();
  return editor;
}

async function callsAfter(editor, edit) {
  const before = editor.model.order.length;
  await editor.edit(edit);
  await editor.approveAndRun();
  return editor.model.order.slice(before);
}

describe("a run", () => {
  test("takes a reply out of a Markdown fence around all of it, and leaves other code as it is", async () => {
    const diagram = "Text.\n\n```mermaid\npie\n```";
    const twoBlocks = "```md\n# Sample\n```\n\nOr:\n\n```js\nx\n```";
    const fenced = (reply) => `\`\`\`markdown\n${reply}\n\`\`\``;
    const editor = await opened();
    editor.model.on("a", fenced(diagram)).on("b", twoBlocks).on("merge", fenced(FRAME));
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe(framed("## Costs", diagram, "## Risks", twoBlocks));
  });

  test("joins the sections word for word between the opening and the conclusion", async () => {
    const editor = await finished();
    expect(answerOf(editor.plan)).toBe(BOTH);
    const promptOf = (about) => editor.model.requestsFor(about)[0].prompt;
    expect(promptOf("b")).toContain('one section of the answer, under the heading "Risks"');
    expect(promptOf("b")).not.toMatch(/Count the coins|Costs/);
    expect(promptOf("merge")).not.toMatch(/Count the coins|Outcome of facts/);
  });

  test("reruns no more than an edit reaches", async () => {
    const editor = await finished();
    editor.model.on("a", "Dearer");
    expect(await callsAfter(editor, reviseSubtask("a", { description: "Count the notes" }))).toEqual(["a", "merge"]);
    expect(await callsAfter(editor, reviseSubtask("b", { section: "Dangers" }))).toEqual(["b", "merge"]);
    expect(await callsAfter(editor, moveSection("b", -1))).toEqual(["merge"]);
    expect(answerOf(editor.plan)).toBe(framed("## Dangers", "Outcome of b", "## Costs", "Dearer"));
    expect(await callsAfter(editor, moveSection("b", 1))).toEqual([]);
  });

  test("keeps a section that others depend on, and a last subtask that is no section", async () => {
    const editor = await finished("a>b a>extra");
    expect(answerOf(editor.plan)).toBe(
      framed("## Costs", "Outcome of a", "## Risks", "Outcome of b", "## Step extra", "Outcome of extra"),
    );
  });

  test("leaves out an abandoned section and its research, and says so", async () => {
    const editor = await finished("a facts>b");
    await callsAfter(editor, abandon(["b"]));
    expect(answerOf(editor.plan)).toBe(framed("## Costs", "Outcome of a"));
    expect(answerCaveats(editor.plan)).toEqual(["“Step b” was abandoned, so its result is missing."]);
  });

  test("has no answer while a section is cut off", async () => {
    const editor = await opened();
    editor.model.on("b", { text: "Half of", finish: "length" });
    await editor.approveAndRun();
    expect([editor.states.b, answerOf(editor.plan)]).toEqual(["ABANDONED", undefined]);
  });

  test("says that a section was shortened after a cut-off, and keeps a pinned one", async () => {
    const editor = await opened(undefined, { a: { ...SECTIONS.a, state: "DONE", outcome: "Mine", pinned: true } });
    editor.model.on("b", { text: "Half of", finish: "length" }, "Short");
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe(framed("## Costs", "Mine", "## Risks", "Short"));
    expect(answerCaveats(editor.plan)).toEqual([expect.stringContaining("“Step b”: The section is shorter")]);
  });

  test("joins people's sections with no model, and names an empty one", async () => {
    const byPerson = (section) => ({ section, assignee: "human" });
    const editor = await opened("a b", { a: byPerson("Costs"), b: byPerson("Risks") });
    editor.models = undefined;
    await editor.edit(enterOutcome("a", "Ten euros", "2030-01-01T00:00:00Z"));
    await callsAfter(editor, enterOutcome("b", "", "2030-01-01T00:00:00Z"));
    expect(answerOf(editor.plan)).toBe("## Costs\n\nTen euros");
    expect(answerCaveats(editor.plan)).toEqual(["The section “Risks” has no text, so it is left out."]);
  });

  test.each([{ text: "" }, { text: "Cannot complete: no." }, { text: "# Ti", finish: "length" }])(
    "keeps the sections when the opening twice comes back as %j",
    async (reply) => {
      const editor = await opened();
      editor.model.on("merge", reply);
      await editor.approveAndRun();
      expect(editor.model.requestsFor("merge")).toHaveLength(2);
      expect(answerOf(editor.plan)).toBe("## Costs\n\nOutcome of a\n\n## Risks\n\nOutcome of b");
      expect(answerCaveats(editor.plan)).toEqual([expect.stringContaining("could not write an opening")]);
    },
  );

  test("tells a section to cite the sources of what it is given", async () => {
    const sources = [{ title: "Prices", url: "https://shop.test/prices" }];
    const editor = await finished(undefined, { facts: { state: "DONE", outcome: "Ten euros", sources } });
    expect(editor.model.requestsFor("a")[0].prompt).toMatch(/shop\.test\/prices.*Cite the sources/s);
  });

  test("fills a gap with one more section, and rewrites none", async () => {
    const editor = await opened(undefined, {}, { coverage: true });
    const subtasks = [{ id: "c", name: "Step c", section: "Timing", dependsOn: ["facts"] }];
    editor.model.on("coverage", JSON.stringify({ coverage: 0.6, criticalGaps: ["when"], subtasks }), '{"coverage":1}');
    await editor.approveAndRun();
    expect(editor.model.order.slice(4)).toEqual(["coverage", "c", "merge", "coverage"]);
    expect(answerOf(editor.plan)).toBe(BOTH.replace("## Conclusion", "## Timing\n\nOutcome of c\n\n$&"));
  });

  test("puts the parts of a split section under its one heading", async () => {
    const editor = await opened("facts>a b", {}, { split: true, review: "never" });
    const subtasks = ["x", "y"].map((id) => ({ id, name: `Step ${id}` }));
    editor.model.on("a", { text: "Half of", finish: "length" }).on("split", JSON.stringify({ subtasks }));
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe(BOTH.replace("Outcome of a", "Outcome of x\n\nOutcome of y"));
  });

  test("lets a replan's subtask take a section's place, and no reviewer replace the sections", async () => {
    const editor = await opened("a b", {}, { review: "always" });
    const replan = { action: "replan", remove: ["a"], upsert: [{ id: "x", name: "Step x" }] };
    editor.model.on("verdict a", JSON.stringify(replan)).on("verdict b", '{"action":"final","answer":"Enough"}');
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe(BOTH.replace("Outcome of a", "Outcome of x"));
  });

  test("keeps a passage that was rewritten in the answer", async () => {
    const editor = await finished();
    const { from, to } = sectionSpans(editor.plan)[1];
    expect(BOTH.slice(from, to)).toBe("Outcome of b");
    const rewrite = (now) => byUser("Rewrite", rewriteOps(now, [{ from, text: "Outcome", replacement: "Result" }]));
    expect(await callsAfter(editor, rewrite)).toEqual([]);
    await callsAfter(editor, moveSection("b", -1));
    expect(answerOf(editor.plan)).toContain("## Risks\n\nResult of b\n\n## Costs");
  });

  test("asks for the plan's length, which is approved only where it is set", async () => {
    const editor = await finished();
    expect(await callsAfter(editor, revisePlan({ settings: { length: "standard" } }))).toEqual([]);
    expect(await callsAfter(editor, revisePlan({ settings: { length: "long" } }))).toHaveLength(4);
    const wordsOf = (about) => editor.model.requestsFor(about).map(({ prompt }) => /about (\d+) words/.exec(prompt)[1]);
    expect([wordsOf("facts"), wordsOf("a")]).toEqual([
      ["700", "1500"],
      ["500", "1000"],
    ]);
  });
});

describe("a table", () => {
  const rows = Array.from({ length: 500 }, (_, index) => `| Firm ${index} |`);
  const outcome = ["| Name |", "| --- |", ...rows].join("\n");
  const table = { forEach: { of: "firms.csv", columns: ["City"] }, state: "DONE", outcome };

  test("that comes last alone is the answer, and is given nothing more for it", () => {
    const drawn = plan("t", { t: table });
    expect([answerOf(drawn), writesAnswer(drawn, drawn.subtasks[0])]).toEqual([outcome, false]);
    const [renamed] = plan("t", { t: { ...table, section: "Firms" } }).subtasks;
    expect(approvalHash({ ...drawn, settings: { length: "long" } }, renamed)).toBe(
      approvalHash(drawn, drawn.subtasks[0]),
    );
  });

  test("among several last subtasks is joined whole, and no model is sent all of it", async () => {
    const editor = await finished("t note", { t: table });
    expect(answerOf(editor.plan)).toBe(framed("## Step t", outcome, "## Step note", "Outcome of note"));
    expect(editor.model.requestsFor("merge")[0].prompt).toMatch(/Firm 19 \|\n\[480 more rows follow/);
  });
});

describe("joining", () => {
  const written = (a, b = "Next.") =>
    plan("a b", {
      a: { section: "Costs", state: "DONE", outcome: a },
      b: { section: "Risks", state: "DONE", outcome: b },
    });

  test.each([
    ["## Costs\n\nText", "Text"],
    ["**1. costs:**\n\nText", "Text"],
    ["# The report\n## Costs\nText\n### Rent", "Text\n### Rent"],
    ["## The costs of it\n\nText", "Text"],
    ["### Costs of rent\n\nText", "### Costs of rent\n\nText"],
    ["# Rent\n#### Flats\n# Food", "### Rent\n#### Flats\n### Food"],
    ["Text\n\nRent\n---\nMore", "Text\n\n### Rent\nMore"],
    ["```sh\n# Costs\n```\n* a_b  *c*", "```sh\n# Costs\n```\n* a_b  *c*"],
    ["````js\nlet a\n```", "````js\nlet a\n```\n````"],
    ["Text\n\n<!-- note\n\n<pre>\nmore", "Text\n\n\\<!-- note\n\n\\<pre>\nmore"],
    ["> ".repeat(70), `\`\`\`\n${"> ".repeat(70).trim()}\n\`\`\``],
    ["Sure! Here is the section:\n\n**Costs**\n\nText.", "Text."],
    ["They are:\n\n**Rent**", "They are:\n\n**Rent**"],
  ])("places %j as %j", (outcome, placed) => {
    expect(joinAnswer(written(outcome))).toBe(`## Costs\n\n${placed}\n\n## Risks\n\nNext.`);
  });

  test.each(["$$\nx =", "\\[\nx =", "- a\n  ```\n  code", "| a |\n| - |"])("%j harms no later section", (outcome) => {
    const { children } = parseAnswer(joinAnswer(written(outcome, "$$\ny\n$$\n\n\\[\nz\n\\]")));
    expect(children.slice(-3).map(({ type }) => type)).toEqual(["heading", "math", "math"]);
  });

  test("gives each section its own footnotes and links", () => {
    const citing = (host) => `See[^1] [1], [it][1] and [1][].\n\n[^1]: ${host}\n\n[1]: https://${host}`;
    const nodes = descendantsOf(parseAnswer(joinAnswer(written(citing("a.test"), citing("b.test")))));
    const labels = (type) => nodes.filter((node) => node.type === type).map(({ identifier }) => identifier);
    expect(labels("linkReference")).toEqual(["1-2", "1-2", "1-2", "1-3", "1-3", "1-3"]);
    expect(labels("definition")).toEqual(["1-2", "1-3"]);
    for (const type of ["footnoteReference", "footnoteDefinition"]) expect(labels(type)).toEqual(["1-2", "1"]);
  });

  test.each([
    "# Title\n\nOpening.\n\n**[Sections]**\n\n# Conclusion\n\nEnd.",
    "# Title\n\nOpening.\n\n## Conclusion\n\nEnd.",
    "# Title\n\nOpening.\n\n## Costs\n\nRetyped\n\n### Rent\n\n## Risks\n\nRetyped\n\n## Conclusion\n\nEnd.",
  ])("finds the opening and the conclusion in %j", (reply) => {
    expect(joinAnswer(written("Text"), reply)).toBe(framed("## Costs", "Text", "## Risks", "Next."));
  });

  test("streams an answer that only grows", () => {
    const drawn = written("Text");
    const texts = Array.from(FRAME, (_, index) => joinStreamed(drawn, FRAME.slice(0, index + 1)));
    expect(texts.at(-1)).toBe(joinAnswer(drawn, FRAME));
    expect(texts.filter((text) => !texts.at(-1).startsWith(text))).toEqual([]);
  });
});

describe("editing", () => {
  const drawn = plan("a x b", SECTIONS);
  const edited = (edit) => applyOps(drawn, edit(drawn).ops);

  test("a move shows among the differences, and undoing it keeps what a run has written since", () => {
    const { plan: moved, inverse } = edited(moveSection("a", 1));
    expect(differencesBetween(drawn, moved).plan).toMatchObject([
      { label: "Order of sections", is: ["Step x", "Costs", "Risks"] },
    ]);
    const { plan: ran } = applyOps(moved, enterOutcome("a", "Ten", "2030-01-01T00:00:00Z")(moved).ops);
    const { plan: undone } = applyOps(ran, undoChange(ran, { reason: "Move", inverse, after: moved }).ops);
    expect(undone.subtasks[0]).toMatchObject({ id: "a", outcome: "Ten" });
  });

  test("merged subtasks keep a heading, and a template fills one in", () => {
    expect(edited(mergeSubtasks(["x", "b"])).plan.subtasks[1].section).toBe("Risks");
    const filled = fillTemplate(plan("a", { a: { section: "In {{city}}" } }), new Map([["city", "Oslo"]]));
    expect(filled.subtasks[0].section).toBe("In Oslo");
  });
});

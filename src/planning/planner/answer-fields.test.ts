import { describe, expect, test } from "vitest";
import { questionLines } from "../../cli/question-lines";
import { applyOps } from "../../plan/ops";
import { answerQuestion, questionsOf, revisionForAnswers } from "../../plan/questions";
import { plan } from "../../testing/build-plan";
import { scriptedModels } from "../../testing/test-editor";
import { makePlan } from "../make-plan";
import { readPatch } from "../replies/patch";

async function planned(replies, options = {}) {
  const { clock, model, models } = scriptedModels();
  model.on("plan", ...replies.map((reply) => ({ text: JSON.stringify(reply), pieces: 40 })));
  const previews = [];
  const { signal } = new AbortController();
  const onPreview = ({ subtasks }) => previews.push(...subtasks.map(({ name }) => name));
  const made = await clock.finish(makePlan("Help", { models, clock, newId: () => "p", signal, onPreview, ...options }));
  return { plan: made.plan, prompts: model.requests.map(({ prompt }) => prompt), previews };
}

const step = (id, fields = {}) => ({
  id,
  name: `Step ${id}`,
  section: "",
  forEach: { of: "", columns: [] },
  ...fields,
});

describe("questions", () => {
  const questions = [
    { question: "What is it?", options: ["An app", "A book"], assumed: "an app" },
    { question: "When?", choices: ["May"], default: "June" },
    { question: "Why?", options: ["Fun"] },
  ];
  const reply = { questions, name: "Launch", subtasks: [step("1")], assumptions: ["It is an app", "No budget"] };

  test("come before the cards, and what they assume is told to every subtask once", async () => {
    const { plan: made, previews } = await planned([reply]);
    expect(previews.filter((name) => !"Step 1".startsWith(name))).toEqual([]);
    expect(made.assumptions).toEqual(["What is it? An app", "When? June", "No budget"]);
    expect(questionLines(made).slice(3, 6)).toEqual(["Question: When?", "  Assumed: June", "  Or: May"]);
  });

  test("an answer replaces its assumption, and one revision covers all that changed", async () => {
    let { plan: made } = await planned([reply]);
    const answer = (...args) => (made = applyOps(made, answerQuestion(...args)(made).ops).plan);
    answer("When?", "June");
    expect(revisionForAnswers(made)).toBeUndefined();
    answer("When?", "May");
    answer("What is it?", "A café");
    expect(made.assumptions).toEqual(["What is it? A café", "When? May", "No budget"]);
    expect(revisionForAnswers(made)).toMatch(/A café \(You assumed: An app\)\n.*May \(You assumed: June\)$/);
  });

  test("with no plan are asked again, and a file's own field of that name is no question", async () => {
    expect((await planned([{ questions }, reply])).prompts).toHaveLength(2);
    expect(questionsOf({ questions: ["How old are you?"] })).toEqual([]);
  });
});

describe("sections", () => {
  test("are told which headings to leave to the others, and the planner the length", async () => {
    const subtasks = [
      step("1", { section: "## Costs" }),
      step("2", { section: "Risks" }),
      step("3", { section: "N/A" }),
    ];
    const { plan: made, prompts } = await planned([{ subtasks }], { strategy: { length: "long" } });
    expect(made.subtasks.map(({ section, outOfScope }) => [section, outOfScope])).toEqual([
      ["Costs", ["What the other sections cover: “Risks”"]],
      ["Risks", ["What the other sections cover: “Costs”"]],
      [undefined, undefined],
    ]);
    expect([made.settings, /wants a long/.test(prompts[0])]).toEqual([{ length: "long" }, true]);
  });

  test("one alone at the end is the whole answer", async () => {
    const { plan: made } = await planned([{ subtasks: [step("1"), step("2", { section: "All", dependsOn: ["1"] })] }]);
    expect(made.subtasks[1]).not.toHaveProperty("section");
  });
});

describe("forEach", () => {
  const rows = Array.from({ length: 9000 }, (_, index) => `Firm number ${index},firm${index}.test`);
  const documents = [{ name: "My firms.xlsx", text: ["Name,Site", ...rows].join("\n") }];

  test.each([
    [{ of: "my_firms.csv", columns: ["City", "Size"] }],
    [{ source: "the sheet", columns: "City, Size" }],
    ['{"of": "My firms.xlsx", "columns": ["City", "Size"]}'],
  ])("%j means the attached table, of which the planner sees the start", async (forEach) => {
    const { plan: made, prompts } = await planned([{ subtasks: [step("1", { forEach })] }], {
      background: { documents },
    });
    expect(made.subtasks[0].forEach).toEqual({ of: "My firms.xlsx", columns: ["City", "Size"] });
    expect(prompts).toEqual([expect.stringMatching(/9,000 rows.*Name,Site\nFirm number 0,firm0\.test/s)]);
  });

  test("gets the dependency that it names, and is asked again if it names nothing", async () => {
    const over = (of) => ({ subtasks: [step("1"), step("2", { forEach: { of, columns: ["City"] } })] });
    const { plan: made, prompts } = await planned([over("the web"), over("step 1")]);
    expect(prompts[1]).toContain("names “the web”, which is no attached table");
    expect(made.subtasks[1]).toMatchObject({ dependsOn: ["1"], forEach: { of: "1" } });
  });
});

test("a revision places a new section, takes one away and makes a step run for each item", () => {
  const before = {
    ...plan("a b c d", { a: { section: "A" }, b: { section: "B" }, c: { section: "C" } }),
    inputs: { Firms: "x" },
  };
  const upsert = [
    step("new", { section: "New" }),
    step("a"),
    step("c", { section: "none" }),
    step("d", { forEach: { of: "firms", columns: ["City"] } }),
  ];
  const { value } = readPatch({ upsert, order: ["a", "new", "b"] }, before, { isProtected: () => false, defaults: {} });
  expect(
    applyOps(before, value.ops).plan.subtasks.map(({ id, section, forEach }) => [id, section ?? forEach?.of]),
  ).toEqual([
    ["a", "A"],
    ["new", "New"],
    ["b", "B"],
    ["c", undefined],
    ["d", "Firms"],
  ]);
});

import { expect, test } from "vitest";
import { ENGINE_URL } from "../../../../../llm/built-in";
import { makePlan } from "../../../../../planning/make-plan";
import { POLICIES } from "../../../../../planning/policies/policies";
import { plan } from "../../../../../testing/build-plan";
import { parts, step } from "../../../../../testing/replies";
import { rowsPlan, sizeReply } from "../../../../../testing/rows";
import { scriptedModels, TestEditor } from "../../../../../testing/test-editor";
import { testRegistry, testTool } from "../../../../../testing/test-tools";
import { runToEnd } from "../../../../scheduler/run-to-end";
import { answerCaveats } from "../../../../status/caveats";
import { unverifiedLinksOf } from "../../../../status/link-check";
import { isKnownAddress } from "../known-addresses";
// Loaded ahead, since the fake clock does not wait for an import.
import "./calculate";

const calculating = (input) => ({ calls: [{ name: "calculator", input }] });
const csv = (rows) => `Region,Amount\n${'West,"$1,200.10"\nEast,(0.05)\n'.repeat(rows / 2)}Total,1\n`;
const withSheet = (rows, fields = {}) => ({
  ...plan("a", { a: fields }),
  attachedDocuments: [{ name: "sales.csv", text: csv(rows) }],
});
const NO_TOOLS = (request) =>
  request.tools.length > 0 ? { status: 400, error: { message: "This model does not support tools" } } : "By hand.";

test("a subtask that saw only notes on a table totals all its rows, and the notes are taken once", async () => {
  const editor = await TestEditor.open(withSheet(10_000), { contextTokens: 16_000 });
  editor.model.on("notes", "Some sales.").on("a", calculating({ expression: "sum([Amount])" }), "Done.");
  await editor.approveAndRun();
  const [first, second] = editor.model.requestsFor("a");
  expect(first.prompt).toContain('- "sales.csv", 10,001 rows: ["Region","Amount"]');
  expect(first.prompt).not.toMatch(/1,200\.10|Cite the sources/);
  expect(second.results[0]).toMatch(/sum\(\[Amount\]\) = 6000250\n.*Left out 1 row of totals/s);
  expect(editor.model.order.slice(-3)).toEqual(["notes", "a", "a"]);
  expect([editor.subtask("a").outcome, answerCaveats(editor.plan)]).toEqual(["Done.", []]);
});

test("unattended and with nothing allowed, it goes to the cards that name it or are given figures", async () => {
  const { clock, model, models } = scriptedModels();
  const given = {
    ...plan("figures>reader words>other named input hidden", {
      named: { tools: ["calculator"], documentUse: { "sales.csv": "none" } },
      input: { consumes: ["prices"] },
    }),
    inputs: { prices: "Item,Price\ntea,2.50\ncake,4" },
  };
  model
    .on("figures", "| A | B |\n|---|---|\n| x | **1.5** |\n| y | 2 |\n\nAnd:\n\n| A | B |\n|---|---|\n| z | 9 |")
    .on("words", "| A | B |\n|---|---|\n| x | good |\n| y | bad |")
    .on("reader", calculating({ expression: "sum(B)", table: "Step figures" }), "3.5")
    .on("named", calculating({ expression: "sum(Price)", table: "prices" }), "None.");
  await clock.finish(runToEnd(given, { models, policies: POLICIES, clock, signal: new AbortController().signal }));
  const offered = new Set(model.requests.filter(({ tools }) => tools.length > 0).map(({ about }) => about));
  expect([...offered].sort()).toEqual(["input", "named", "reader"]);
  expect(model.requestsFor("reader")[1].results[0]).toContain("sum(B) = 3.5");
  expect(model.requestsFor("named")[1].results[0]).toContain("You were given no table");
});

test.each([
  ["a document that the card does not read", { documentUse: { "sales.csv": "none" } }, {}],
  ["the built-in model", {}, { baseUrl: ENGINE_URL }],
])("it is not offered for %s", async (_, fields, endpoint) => {
  const editor = await TestEditor.open(withSheet(4, fields), endpoint);
  await editor.approveAndRun();
  expect([editor.model.requests.map(({ tools }) => tools), answerCaveats(editor.plan)]).toEqual([[[]], []]);
});

test.each([
  [undefined, []],
  [["calculator"], ["“Step a”: The tool “calculator” was not available."]],
])("a provider that rejects tools is asked plainly, for a card with the tools %j", async (tools, caveats) => {
  const editor = await TestEditor.open(withSheet(4, { tools }));
  editor.model.on("a", NO_TOOLS);
  await editor.approveAndRun();
  expect([editor.subtask("a").outcome, answerCaveats(editor.plan)]).toEqual(["By hand.", caveats]);
});

test("a failed calculation is a caveat, and one that worked does not hide that every search failed", async () => {
  const editor = await TestEditor.with(
    { review: "never" },
    plan("a b", { a: { tools: ["calculator"] }, b: { tools: ["calculator", "find"] } }),
  );
  editor.registry = testRegistry([
    testTool("find", { harmless: true, call: async () => ({ text: "Down", failed: true }) }),
  ]);
  editor.model
    .on("a", calculating({ expression: "1 / 0" }), "Unknown.")
    .on("b", calculating({ expression: "1 + 1" }), { calls: [{ name: "find" }] }, "A guess.");
  await editor.approveAndRun();
  expect(editor.states).toEqual({ a: "DONE", b: "ABANDONED" });
  expect(editor.subtask("a").recordedCaveats).toEqual(["Every call to “calculator” failed."]);
});

test("a link that a model made up is not vouched for by passing through the calculator", async () => {
  const link = "https://made.up.test/secret";
  const editor = await TestEditor.open(plan("a>b"));
  editor.model
    .on("a", `| Site | N |\n|---|---|\n| ${link} | 1 |\n| other | 2 |`)
    .on("b", calculating({ expression: "sum(N)", group_by: ["Site"] }), `See ${link}`);
  await editor.approveAndRun();
  expect(editor.model.requestsFor("b")[1].results[0]).toContain(link);
  expect([unverifiedLinksOf(editor.live.state), isKnownAddress(editor.live.state, link)]).toEqual([[link], false]);
});

test.each([
  [{}, ["calculator"]],
  [{ baseUrl: ENGINE_URL }, undefined],
])("the planner may name it unless the executor cannot use it: %j", async (endpoint, tools) => {
  const { clock, model, models } = scriptedModels(endpoint);
  model.on("plan", parts({ ...step("a"), tools: ["calculator"] }, step("b", "a")));
  const signal = new AbortController().signal;
  const made = await clock.finish(makePlan("Cost a trip", { models, clock, newId: () => "id", signal }));
  expect(made.plan.subtasks[0].tools).toEqual(tools);
  expect(model.requests[0].prompt.includes("calculator")).toBe(tools !== undefined);
});

test("rows whose provider rejects the calculator are still done, with a caveat", async () => {
  const editor = await TestEditor.open(rowsPlan(2, "each", { tools: ["calculator"] }));
  const reply = (request) => (request.tools.length > 0 ? NO_TOOLS(request) : sizeReply(request));
  editor.model.on("*", reply).on("item", reply);
  await editor.approveAndRun();
  expect(editor.subtask("each").outcome).toContain("size of c2");
  expect(answerCaveats(editor.plan).join()).toContain("“calculator” was not available");
});

test("cells that a total left out are one caveat, whatever the model says and however it filters", async () => {
  const text = "Region,Amount,Note\nWest,10,\nWest,secret,\nEast,,\nEast,5,late\n";
  const editor = await TestEditor.open({ ...plan("a"), attachedDocuments: [{ name: "sales.csv", text }] });
  const west = calculating({ expression: "sum(Amount)", where: "Region = 'West'" });
  editor.model.on("a", west, calculating({ expression: "sum(Amount); count(Note)" }), "It is 15.");
  await editor.approveAndRun();
  expect(editor.subtask("a").recordedCaveats).toEqual([
    "In “sales.csv”, the column “Amount” has no readable number in 2 of 4 rows, which the calculator left out.",
  ]);
});

test("a user's calculator replaces the built-in one on the cards that name it, and fails as any tool does", async () => {
  const { attachedDocuments } = withSheet(4);
  const given = { ...plan("a b", { a: { tools: ["calculator"] } }), attachedDocuments };
  const editor = await TestEditor.with({ review: "never" }, given);
  const own = testTool("calculator", { call: async () => ({ text: "Down", failed: true }) });
  editor.registry = testRegistry([own], ["calculator"]);
  editor.model.on("a", calculating({ x: 1 }), "A guess.").on("b", calculating({ expression: "sum(Amount)" }), "Done.");
  await editor.approveAndRun();
  expect(own.calls).toEqual([{ x: 1 }]);
  expect(editor.states).toEqual({ a: "ABANDONED", b: "DONE" });
  expect(editor.model.requestsFor("b")[1].results[0]).toContain("= 2400.1");
});

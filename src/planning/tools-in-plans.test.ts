import { expect, test } from "vitest";
import { ENGINE_URL } from "../llm/built-in";
import { explorationFrom } from "../plan/thoughts";
import { plan } from "../testing/build-plan";
import { evaluation, parts, revision, step, verdict } from "../testing/replies";
import { scriptedModels, TestEditor } from "../testing/test-editor";
import { testRegistry, testTool } from "../testing/test-tools";
import { makePlan } from "./make-plan";
import { reviseUnattended } from "./revising/revise";

const tools = [testTool("web_search"), testTool("send")];
const { signal } = new AbortController();
const toolsIn = ({ subtasks }) => Object.fromEntries(subtasks.map(({ id, tools: named }) => [id, named?.join()]));

async function planned(making, endpoint) {
  const { clock, model, models } = scriptedModels(endpoint);
  model.on("plan", parts({ ...step("a"), tools: ["web_search", "teleport"] }, { ...step("b", "a"), tools: ["fly"] }));
  const { plan: made } = await clock.finish(makePlan("Go", { models, clock, signal, newId: () => "id", ...making }));
  return { made, prompt: model.requests[0].prompt };
}

test("the planner is told about the tools that exist, and those that it makes up are dropped", async () => {
  const { made, prompt } = await planned({ tools });
  expect(prompt).toContain('{"name":"web_search","does":"Does web_search."}');
  expect(prompt).not.toContain("They have no tools");
  expect(toolsIn(made)).toEqual({ a: "web_search", b: undefined });
});

test.each([
  ["there are none", {}, {}],
  ["the executor cannot call them", { tools }, { baseUrl: ENGINE_URL }],
])("it is told about none when %s", async (_, making, endpoint) => {
  const { made, prompt } = await planned(making, endpoint);
  expect(prompt).not.toContain("web_search");
  expect(toolsIn(made)).toEqual({ a: undefined, b: undefined });
});

test("the steps of an explored plan may read the web, and do nothing else", async () => {
  const { clock, model, models } = scriptedModels();
  model.on("*", ({ format }) =>
    JSON.stringify(
      format.json_schema.name === "thoughts"
        ? { thoughts: [{ title: `Try ${model.requests.length}` }] }
        : { score: 0.8 },
    ),
  );
  const making = { models, clock, signal, tools, newId: () => "id", exploration: explorationFrom() };
  const { plan: made } = await clock.finish(makePlan("Go", making));
  expect(new Set(Object.values(toolsIn(made)))).toEqual(new Set(["web_search"]));
});

test("a revision can give and take tools, and keeps those that it does not mention", async () => {
  const { clock, model, models } = scriptedModels();
  const upsert = [
    { id: "a", tools: ["offline", "send", "fly"] },
    { id: "b", tools: [] },
    { id: "c", name: "Renamed" },
  ];
  model.on("revision", revision(upsert));
  const given = plan("a>b>c", { a: { tools: ["offline"] }, b: { tools: ["send"] }, c: { tools: ["send"] } });
  const request = { kind: "instruction", text: "Change the tools" };
  const revised = await clock.finish(reviseUnattended(given, request, { models, clock, signal, tools }));
  expect(toolsIn(revised.plan)).toEqual({ a: "offline,send", b: undefined, c: "send" });
});

test("during a run, a replan or a gap gets no tool that the user has not approved on some card", async () => {
  const editor = await TestEditor.with(
    { review: "always", coverage: true },
    plan("a>b", { a: { tools: ["web_search"] } }),
  );
  editor.registry = testRegistry(tools, ["web_search", "send"]);
  const greedy = (id, name) => ({ ...step(id, "a"), name, tools: ["web_search", "send"] });
  editor.model.on("verdict a", verdict("replan", { upsert: [greedy("x", "Check prices")] }), verdict("continue"));
  editor.model.on(
    "coverage",
    evaluation(0.6, { criticalGaps: ["Dates"], subtasks: [greedy("y", "Find dates")] }),
    evaluation(1),
  );
  await editor.approveAndRun();
  expect(toolsIn(editor.plan)).toMatchObject({ x: "web_search", y: "web_search" });
  expect(editor.model.requestsFor("verdict a")[0].prompt).not.toContain("Does send");
});

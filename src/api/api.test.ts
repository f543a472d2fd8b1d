import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { arrows, plan, states } from "../testing/build-plan";
import { ModelServer } from "../testing/model-server";
import { step, verdict } from "../testing/replies";
import { checkPlan, generatePlan, ModelFault, Refusal, readPlan, runPlan, writePlan } from "./index";

let model = null;
let other = null;
let home = "";
let chosen = {};

beforeEach(async () => {
  [model, other] = await Promise.all([ModelServer.start(), ModelServer.start()]);
  home = mkdtempSync(join(tmpdir(), "planvas-"));
  for (const name of Object.keys(process.env)) if (/^(OPENAI|PLANVAS)_/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("PLANVAS_HOME", home);
  chosen = { baseUrl: model.url, model: "big" };

  // A mistake in choosing the endpoint must fail a test, not reach a real provider.
  const { fetch } = globalThis;
  vi.stubGlobal("fetch", async (url, init) =>
    [model, other].some((server) => url.startsWith(server.url)) ? fetch(url, init) : new Response("", { status: 401 }),
  );
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  model.close();
  other.close();
  rmSync(home, { recursive: true });
});

const broken = () => plan("a>b>a d e", { d: { dependsOn: ["gone"] }, e: { id: "d" } });
const untilAsked = (about) => vi.waitFor(() => expect(model.order).toContain(about), 20_000);

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

function saveSettings(baseUrl, key) {
  const settings = { baseUrl, plannerModel: "big", executorModel: "big" };
  writeFileSync(join(home, "settings.json"), JSON.stringify({ version: 1, settings, keys: { [baseUrl]: key } }));
}

function keysSentTo({ requests }) {
  return requests.map(({ headers }) => headers.get("authorization"));
}

describe("reading, checking and writing", () => {
  test("text, bytes and an object are read alike, and survive being written", () => {
    const given = { id: "p", mine: 1, subtasks: [{ name: "Pack" }, { name: "Go", dependsOn: ["Pack"] }] };
    const { plan: read, repairs } = readPlan(given);
    expect([arrows(read), repairs]).toEqual(["pack>go", []]);
    expect(read).toMatchObject({ format: "planvas", version: 1, mine: 1 });
    for (const source of [JSON.stringify(given), Buffer.from(`\ufeff${JSON.stringify(given)}`, "utf16le")]) {
      expect(readPlan(source).plan).toStrictEqual(read);
    }
    expect(JSON.parse(writePlan(read))).toStrictEqual(read);
  });

  test("a broken graph is listed by checkPlan, repaired by readPlan, and refused by the others", async () => {
    const { problems } = checkPlan(broken());
    expect(problems).toEqual([
      { kind: "repeated-id", ids: ["d"], message: expect.stringContaining("“d”") },
      { kind: "unknown-dependency", ids: ["d", "gone"], message: expect.stringContaining("“gone”") },
      { kind: "loop", ids: ["a", "b"], message: expect.stringContaining("“a” → “b” → “a”") },
    ]);
    const { plan: repaired, repairs } = readPlan(broken());
    expect(repairs).toEqual(problems.map((problem) => ({ ...problem, remedy: expect.any(String) })));
    expect(checkPlan(repaired).problems).toEqual([]);

    expect(() => writePlan(broken())).toThrow(/Cannot write the plan[\s\S]*loop/);
    await expect(runPlan(broken(), chosen)).rejects.toThrow(/Cannot run the plan[\s\S]*loop/);
    expect(model.requests).toEqual([]);
  });

  test("a plan that was valid is checked again after an edit", () => {
    const { plan: mine } = readPlan(plan("a>b"));
    expect(checkPlan(mine).problems).toEqual([]);
    mine.subtasks[0].dependsOn.push("b");
    expect(checkPlan(mine).problems).toMatchObject([{ kind: "loop" }]);
  });

  const circular = { subtasks: [] };
  circular.notes = circular;
  test.each([
    [undefined, /It is empty/],
    ["plan.json", /not valid JSON/],
    [{ plan: plan("a") }, /no "subtasks" list/],
    [{ subtasks: [{ name: "a", state: "LATER" }] }, /subtasks\[0\].state must be one of/],
    [circular, /not plain data.*circular/],
  ])("what is no plan is refused with the cause (%#)", (source, cause) => {
    expect(() => readPlan(source)).toThrow(Refusal);
    expect(() => readPlan(source)).toThrow(cause);
  });
});

describe("generatePlan", () => {
  test("gives a plan for the goal, and runs nothing", async () => {
    model.on("plan", JSON.stringify(plan("a>b>c")), JSON.stringify(plan("a>b")));
    const { plan: made, usage } = await generatePlan(" A picnic ", { ...chosen, maxSubtasks: 2 });
    expect([made.description, arrows(made), model.order]).toEqual(["A picnic", "a>b", ["plan", "plan"]]);
    expect(usage.output).toBeGreaterThan(0);
  });

  test("rejects with a fault that names the option to check", async () => {
    model.key = "sk-the-right-key";
    const fault = await generatePlan("A picnic", { ...chosen, apiKey: "sk-a-wrong-key" }).catch((error) => error);
    expect(fault).toBeInstanceOf(ModelFault);
    expect(fault).toMatchObject({ kind: "key", message: expect.stringContaining("apiKey option") });
    expect(fault.message).not.toContain("sk-a-wrong-key");
  });

  test("rejects with the signal's reason", async () => {
    model.hold("plan");
    const controller = new AbortController();
    const generating = generatePlan("A picnic", { ...chosen, signal: controller.signal });
    await untilAsked("plan");
    controller.abort(new Error("Enough"));
    await expect(generating).rejects.toThrow("Enough");
  });

  test.each([
    [" ", {}, /goal must be text/],
    ["A picnic", {}, /No model is set/],
    ["A picnic", null, /options must be an object/],
    ["A picnic", { baseURL: "x" }, /no option "baseURL".*baseUrl/],
    ["A picnic", { maxSubtasks: 0 }, /maxSubtasks must be a whole number from 1/],
    ["A picnic", { concurrency: 1.5 }, /concurrency must be a whole number/],
    ["A picnic", { signal: new AbortController() }, /signal must be an AbortSignal/],
    ["A picnic", { onProgress: true }, /onProgress must be a function/],
    ["A picnic", { apiKey: "sk-whose", model: "big" }, /apiKey needs baseUrl/],
  ])("refuses %j with %j", async (goal, options, cause) => {
    const refusal = await generatePlan(goal, options).catch((error) => error);
    expect(refusal).toBeInstanceOf(Refusal);
    expect(refusal.message).toMatch(cause);
  });
});

describe("runPlan", () => {
  test("reports a document's pages with no text before any call", async () => {
    const given = { ...plan("a"), attachedDocuments: [{ name: "lease.pdf", text: "Lease\f\f" }] };
    const warnings = [];
    const onProgress = ({ type, message }) => type === "warning" && warnings.push([message, model.requests.length]);
    await runPlan(given, { ...chosen, onProgress });
    expect(warnings).toEqual([[expect.stringContaining("“lease.pdf” has no text on pages 2 to 3."), 0]]);
  });

  test("fills a template from inputs, and names a blank that is left before any call", async () => {
    const template = {
      ...plan("a>c b>c", { a: { consumes: ["code"] } }),
      description: "Review {{language}} code",
      inputs: { code: "" },
    };
    const run = (given, inputs) => runPlan(given, { ...chosen, review: "never", inputs });
    await expect(run(template, { code: "x" })).rejects.toThrow("needs a value for {{language}}");
    await expect(run(template, { language: 1 })).rejects.toThrow("inputs.language must be text");
    expect(model.order).toEqual([]);

    const first = await run(template, { language: "Go", code: "@main.go" });
    expect(model.requestsFor("a")[0].prompt).toMatch(/Review Go code.*@main\.go/s);
    expect(template.inputs).toEqual({ code: "" });
    model.on("a", "Something else");
    await run(first.plan, { code: "y := 2" });
    expect(model.order.slice(3)).toEqual(["a", "c"]);
  });

  test("runs to the answer, reports each step, and leaves the given plan alone", async () => {
    model.on("b", { status: 500 }, "Second wind");
    const given = plan("a b");
    const steps = [];
    const result = await runPlan(given, { ...chosen, concurrency: 1, onProgress: (step) => steps.push(step) });
    expect(result).toMatchObject({ ending: "finished", answer: "Outcome of merge", usage: { input: 300, output: 60 } });
    expect(result.plan).toMatchObject({ state: "DONE", outcome: "Outcome of merge" });
    expect(given).toStrictEqual(plan("a b"));
    expect(steps.filter(({ type }) => type !== "text").map(({ type, id }) => `${type} ${id}`)).toEqual([
      "started a",
      "done a",
      "started b",
      "retrying b",
      "done b",
      "started null",
      "done null",
    ]);
    expect(steps).toContainEqual({ type: "text", id: "a", name: "Step a", text: "Outcome of a" });
    expect(steps).toContainEqual({ type: "done", id: "b", name: "Step b", outcome: "Second wind" });
  });

  test("takes a strategy and a budget, and reports each decision", async () => {
    model.on("verdict a", verdict("replan", { upsert: [step("x", "a")], remove: ["b"] }));
    const onProgress = vi.fn();
    const first = await runPlan(plan("a>b"), { ...chosen, review: "always", budgetTokens: 240, onProgress });
    expect(first).toMatchObject({ ending: "over-budget", message: "The budget of 240 tokens is spent." });
    expect(onProgress).toHaveBeenCalledWith(
      expect.objectContaining({ type: "decided", id: "a", message: expect.stringContaining("Reason to replan.") }),
    );
    expect((await runPlan(first.plan, chosen)).answer).toBe("Outcome of x");
    expect(model.order).toEqual(["a", "verdict a", "x", "verdict x"]);
  });

  test("pauses at $10 unless it is given another budget in dollars", async () => {
    // Each scripted call is 120 tokens, so it costs $6.
    const prices = { big: { input: 50_000, output: 50_000 } };
    const settings = { baseUrl: model.url, plannerModel: "big", executorModel: "big", prices };
    writeFileSync(join(home, "settings.json"), JSON.stringify({ version: 1, settings, keys: {} }));
    const first = await runPlan(plan("a>b>c>d>e"), chosen);
    expect(first).toMatchObject({ message: "The budget of $10.00 is spent.", usage: { cost: 12 } });
    expect((await runPlan(first.plan, { ...chosen, budgetDollars: 20 })).answer).toBe("Outcome of e");
  });

  test("after a failure, running the result repeats only what failed", async () => {
    model.on("a", { status: 400 }, "Second wind");
    const onProgress = vi.fn();
    const first = await runPlan(plan("a>c b>c"), { ...chosen, onProgress });
    expect(first).toMatchObject({ ending: "unfinished", message: expect.stringContaining("“Step a” failed") });
    expect(onProgress).toHaveBeenCalledWith(expect.objectContaining({ type: "failed", id: "a" }));
    expect((await runPlan(first.plan, chosen)).answer).toBe("Outcome of c");
    expect(model.order.slice(2)).toEqual(["verdict a", "a", "c"]);
  });

  test("a bad key ends the run with one message", async () => {
    model.key = "sk-the-right-key";
    const { ending, message } = await runPlan(plan("a>b"), chosen);
    expect([ending, message]).toEqual(["fault", expect.stringContaining("refused the API key")]);
  });

  test("the signal stops it with what it has, or before any call", async () => {
    model.hold("b");
    const controller = new AbortController();
    const options = { ...chosen, signal: controller.signal };
    const running = runPlan(plan("a>b"), options);
    await untilAsked("b");
    controller.abort();
    const stopped = await running;
    expect([stopped.ending, states(stopped.plan)]).toEqual(["stopped", { a: "DONE", b: "TODO" }]);
    await vi.waitFor(() => expect(model.requests[1].aborted).toBe(true));

    expect((await runPlan(stopped.plan, options)).ending).toBe("stopped");
    expect(model.order).toEqual(["a", "b"]);
  });

  test("nothing builds on an outcome until its checkpoint is stored, and changing one changes nothing", async () => {
    const stored = [];
    const onCheckpoint = async (soFar) => {
      await new Promise((resolve) => setTimeout(resolve, 100));
      stored.push([soFar.subtasks.filter(({ state }) => state === "DONE").length, model.requests.length]);
      soFar.subtasks[0].outcome = "Tampered";
    };
    const result = await runPlan(plan("a>b"), { ...chosen, onCheckpoint });
    expect(stored).toEqual([
      [1, 1],
      [2, 2],
    ]);
    expect(result.plan.subtasks[0].outcome).toBe("Outcome of a");
  });

  const fail = () => {
    throw new Error("My own mistake");
  };
  test.each([
    ["onCheckpoint", async () => fail()],
    ["onProgress", ({ type, id }) => type === "text" && id === "a" && fail()],
  ])("an error in %s aborts the calls and comes back as it is", async (name, callback) => {
    model.hold("slow");
    model.on("a", { ms: 600 });
    await expect(runPlan(plan("a>b slow"), { ...chosen, [name]: callback })).rejects.toThrow("My own mistake");
    await vi.waitFor(() => expect(model.requestsFor("slow")[0].aborted).toBe(true));
    expect(model.order.toSorted()).toEqual(["a", "slow"]);
  });

  test("needs a model only for a subtask that a model must do", async () => {
    await expect(runPlan(plan("a"))).rejects.toThrow(/No model is set/);
    expect((await runPlan(plan("a", { a: { assignee: "human" } }))).message).toMatch(/A person has to enter/);
    expect((await runPlan(plan("a", { a: { state: "DONE", outcome: "Given" } }))).answer).toBe("Given");
  });
});

describe("choosing models", () => {
  const modelsAsked = () => model.requests.splice(0).map((request) => request.model);

  test("a role's option wins over model, that over the environment, and that over Settings", async () => {
    saveSettings(model.url, "sk-saved");
    await runPlan(plan("a>b"));
    expect(keysSentTo(model)).toEqual(["Bearer sk-saved", "Bearer sk-saved"]);
    expect(modelsAsked()).toEqual(["big", "big"]);
    setEnv({ PLANVAS_EXECUTOR_MODEL: "small" });
    await runPlan(plan("a>b"));
    expect(modelsAsked()).toEqual(["small", "big"]);
    await runPlan(plan("a>b"), { model: "big", plannerModel: "small" });
    expect(modelsAsked()).toEqual(["big", "small"]);
  });

  test("each key goes to its own endpoint alone", async () => {
    setEnv({ ...model.env, OPENAI_API_KEY: "sk-from-env" });
    await runPlan(plan("a"), { baseUrl: other.url });
    await runPlan(plan("a"), { baseUrl: other.url, apiKey: "sk-given" });
    await runPlan(plan("a"));
    await runPlan(plan("a"), { baseUrl: `${model.url}/` });
    expect(keysSentTo(other)).toEqual([null, "Bearer sk-given"]);
    expect(keysSentTo(model)).toEqual(["Bearer sk-from-env", "Bearer sk-from-env"]);
  });

  test("a key for OpenAI in the environment neither goes to a saved endpoint nor displaces it", async () => {
    saveSettings(model.url, "sk-saved");
    setEnv({ OPENAI_API_KEY: "sk-for-openai" });
    await runPlan(plan("a"), { plannerModel: "small" });
    await runPlan(plan("a"), { baseUrl: other.url, model: "big" });
    expect([keysSentTo(model), keysSentTo(other)]).toEqual([["Bearer sk-saved"], [null]]);
  });
});

test("fresh runs a finished plan again, and returns what changed", async () => {
  model.on("b", "Price: 2", "Price: 3");
  const first = await runPlan(plan("a>b"), chosen);
  const served = await runPlan(first.plan, chosen);
  const again = await runPlan(first.plan, { ...chosen, fresh: true });
  expect([first.changes, served.changes, model.order]).toEqual([undefined, undefined, ["a", "b", "a", "b"]]);
  expect(again.changes).toMatchObject({
    previous: { text: "Price: 2", finishedAt: first.plan.finishedAt },
    summary: "1 passage changed",
    sections: [{ passages: [{ before: "Price: 2", after: "Price: 3" }] }],
  });
});

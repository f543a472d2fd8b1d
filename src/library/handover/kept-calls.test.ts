import { describe, expect, test } from "vitest";
import { memoryJournal } from "../../engine/journal/journal";
import { LivePlan } from "../../engine/journal/live-plan";
import { approve, endRun, startRun } from "../../engine/scheduler/actions";
import { drive } from "../../engine/scheduler/drive";
import { modelsFor } from "../../llm/model";
import { tokensIn } from "../../llm/prompt";
import { providerFor } from "../../llm/provider";
import { plan } from "../../testing/build-plan";
import { scriptedModels } from "../../testing/test-editor";
import { hang, testRegistry, testTool } from "../../testing/test-tools";
import { afterAdoption } from "./adoption-time";
import { ADOPT_MS, KeptCalls, STORE_MS } from "./kept-calls";

const SETTINGS = { baseUrl: "http://model.test/v1", plannerModel: "big", executorModel: "small" };
const URL = `${SETTINGS.baseUrl}/chat/completions`;

/** A run in a page whose calls go through `KeptCalls`. With `relayed` false, it calls its tools by itself. */
async function runInPage(given, script, { tools = [], relayed = true } = {}) {
  const { clock, model } = scriptedModels();
  script(model);
  const calls = new KeptCalls(clock, () => true);
  const made = [];
  const resultOf = (call) => {
    made.push(call);
    return call.result;
  };
  const driveWith = (live, fetch, registry) => {
    const models = modelsFor(SETTINGS, (endpoint) => providerFor(endpoint, fetch, {}), clock);
    return drive(live, { models, registry, policies: [], attended: true });
  };
  const allowed = tools.map(({ name }) => name);
  const journal = memoryJournal();
  let frozen = false;
  const ofPage = {
    ...journal,
    subscribe: () => () => {},
    append: (...all) => (frozen ? hang() : journal.append(...all)),
  };
  const page = await LivePlan.create(ofPage, clock, given);
  await Promise.all([approve(page, given), startRun(page)]);
  const throughCommand = (tool) => ({
    ...tool,
    call: (input, _, key) => resultOf(calls.callToolForPage("page", key, (signal) => tool.call(input, signal))),
  });
  void driveWith(
    page,
    (url, init) => resultOf(calls.fetchForPage("page", model.fetch, url, init)),
    testRegistry(relayed ? tools.map(throughCommand) : tools, allowed),
  );
  await clock.advance();

  const freeze = () => (frozen = true);
  async function handOver() {
    freeze();
    for (const call of made) call.disconnected();
    const live = await LivePlan.open(journal, clock);
    afterAdoption(live, calls.hold("page"));
    const registry = { ...testRegistry(tools, allowed), adopt: (key) => calls.adoptToolCall("page", key) };
    const ended = driveWith(live, calls.adoptingFetch("page", model.fetch), registry);
    await clock.advance();
    return { live, ended };
  }
  return { clock, model, freeze, handOver };
}

describe("a run that the command takes over", () => {
  test("repeats no model call that is under way, or finished and not stored, and counts each once", async () => {
    const { clock, model, freeze, handOver } = await runInPage(plan("a>z b>z c>z"), (model) =>
      model.on("b", { ms: 200 }).on("c", { ms: 60_000 }),
    );
    freeze();
    await clock.advance(30_000);
    const { live, ended } = await handOver();
    expect((await clock.finish(ended)).why).toBe("finished");
    expect(model.order).toEqual(["a", "b", "c", "z"]);
    expect(live.state.plan.subtasks.find(({ id }) => id === "c").outcome).toBe("Outcome of c");
    expect(tokensIn(live.state.usage)).toBe(4 * 120);
  });

  test("keeps a call that has to queue for the budget, of which the page had learned to reserve less", async () => {
    const given = { ...plan("a>b a>c b>z c>z"), settings: { budgetTokens: 12_000 } };
    const slow = { ms: 6 * ADOPT_MS };
    const { clock, model, handOver } = await runInPage(given, (model) => model.on("b", slow).on("c", slow));
    expect(model.order).toEqual(["a", "b", "c"]);
    await clock.finish((await handOver()).ended);
    expect(model.order).toEqual(["a", "b", "c", "z"]);
  });

  test("aborts an adopted call on Stop", async () => {
    const { clock, model, handOver } = await runInPage(plan("a"), (model) => model.hold("a"));
    await endRun((await handOver()).live, "stopped");
    await clock.advance();
    expect(model.requests.map(({ aborted }) => aborted)).toEqual([true]);
  });

  const withTool = plan("a", { a: { tools: ["send"] } });
  const perRow = {
    ...plan("a", { a: { tools: ["send"], forEach: { of: "list", columns: ["x"] } } }),
    inputs: { list: "- one" },
  };
  const callsOnce = (model) => {
    const reply = ({ results }) => (results.length > 0 ? '{"x": "Sent."}' : { calls: [{ name: "send" }] });
    model.on("*", reply);
  };

  test.for([
    ["subtask", withTool],
    ["item", perRow],
  ])("records the result of a tool call that is under way in a %s", async ([, given]) => {
    let finish = (_) => {};
    const send = testTool("send", { call: () => new Promise((resolve) => (finish = resolve)) });
    const { clock, model, freeze, handOver } = await runInPage(given, callsOnce, { tools: [send] });
    freeze();
    const { ended } = await handOver();
    await clock.advance(2 * ADOPT_MS);
    finish({ text: "Message 7" });
    expect((await clock.finish(ended)).why).toBe("finished");
    expect(send.calls).toHaveLength(1);
    expect(model.requests[1].results[0]).toContain("Message 7");
  });

  test.for([
    ["subtask", withTool, false, 1, "may or may not have taken effect"],
    ["item", perRow, false, 1, "may or may not have taken effect"],
    ["subtask", withTool, true, 2, "Second"],
  ])("repeats a call that the page of a %s made by itself only if it is harmless", async (row) => {
    const [, given, harmless, times, told] = row;
    const send = testTool("send", {
      harmless,
      call: async () => (send.calls.length > 1 ? { text: "Second" } : hang()),
    });
    const { model, handOver } = await runInPage(given, callsOnce, { tools: [send], relayed: false });
    await handOver();
    expect(send.calls).toHaveLength(times);
    expect(model.requests[1].results[0]).toContain(told);
  });
});

describe("a page's model call", () => {
  const ask = (extra = {}, day = "2030-05-17") => ({
    body: JSON.stringify({ model: "small", messages: [{ content: `Today is ${day}.` }], ...extra }),
  });

  async function called(answer, { runsPlan = true, maxBytes = undefined } = {}) {
    const { clock, model } = scriptedModels();
    model.on("*", answer, "Second");
    const calls = new KeptCalls(clock, () => runsPlan, maxBytes);
    const call = calls.fetchForPage("page", model.fetch, URL, ask());
    (await call.result).text().catch(() => {});
    await clock.advance();
    const isAdopted = async (init = ask(), page = "page") => {
      const before = model.requests.length;
      await calls.adoptingFetch(page, model.fetch)(URL, init);
      return model.requests.length === before;
    };
    return { clock, calls, call, first: model.requests[0], isAdopted };
  }

  test("is adopted once, for that page alone, whatever the date and the options", async () => {
    const { isAdopted } = await called("First");
    expect(await isAdopted(ask(), "other page")).toBe(false);
    expect(await isAdopted(ask({ model: "big" }))).toBe(false);
    expect(await isAdopted(ask({ stream_options: {} }, "2030-05-18"))).toBe(true);
    expect(await isAdopted()).toBe(false);
  });

  test("is not kept if it failed, is too large, or has been stored by the page", async () => {
    expect(await (await called({ status: 500 })).isAdopted()).toBe(false);
    expect(await (await called("First", { maxBytes: 100 })).isAdopted()).toBe(false);
    for (const ms of [STORE_MS - 1, STORE_MS]) {
      const { clock, call, isAdopted } = await called("First");
      call.received();
      await clock.advance(ms);
      expect(await isAdopted()).toBe(ms < STORE_MS);
    }
  });

  test.for([
    ["at once if the page runs no plan", false, 0],
    ["soon if nothing adopts it", true, ADOPT_MS],
  ])("is aborted when its page goes: %s", async ([, runsPlan, ms]) => {
    const { clock, call, first } = await called({ fault: "stall" }, { runsPlan });
    call.disconnected();
    await clock.advance();
    expect(first.aborted).toBe(ms === 0);
    await clock.advance(ms);
    expect(first.aborted).toBe(true);
  });

  test("waits for a take-over that is slow to start, and no longer than that", async () => {
    const { clock, calls, call, first } = await called({ fault: "stall" });
    const release = calls.hold("page");
    call.disconnected();
    await clock.advance(3 * ADOPT_MS);
    expect(first.aborted).toBe(false);
    release();
    await clock.advance();
    expect(first.aborted).toBe(true);
  });
});

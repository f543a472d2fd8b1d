import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scriptedModels } from "../testing/test-editor";
import { listModels, testModel } from "./endpoint-check";
import { modelAt } from "./model";
import { withKey } from "./provider";
import { readBaseUrl } from "./settings";
import { ArrivingText, withoutThinking } from "./thinking";

const { signal } = new AbortController();
const JSON_SHAPE = { name: "thing", schema: {} };

function endpoint(settings) {
  const { clock, model: script, models, provider } = scriptedModels(settings);
  const hello = () => ({ messages: [{ role: "user", content: "Hello" }] });
  const ask = (question, model = models.planner) => clock.finish(model.ask({ prompt: hello, signal, ...question }));
  const waits = () => script.requests.slice(1).map(({ at }, index) => at - script.requests[index].at);
  return { script, ask, waits, provider, clock };
}

describe("a transient fault", () => {
  test.each([
    { status: 429 },
    { status: 503 },
    { status: 504, error: { message: "context deadline exceeded" } },
    { fault: "reset" },
    { fault: "close" },
    { fault: "stall" },
    { fault: "error" },
    { finish: "error" },
  ])("%j is retried, and none of its text is kept", async (fault) => {
    const { script, ask } = endpoint();
    script.on("*", { text: "Half", ...fault }, "Whole");
    expect((await ask()).text).toBe("Whole");
  });

  test("is tried four times, with doubling waits", async () => {
    const { script, ask, waits } = endpoint();
    script.on("*", { status: 500 });
    await expect(ask()).rejects.toThrow(/HTTP 500.*4 times/);
    expect(waits()).toEqual([450, 900, 1800]);
  });

  test.each([
    [{ "retry-after": "7" }, 7000],
    [{ "retry-after-ms": "2500", "retry-after": "7" }, 2500],
    [{ "retry-after": "Fri, 17 May 2030 12:00:30 GMT" }, 30_000],
  ])("waits as %j says", async (headers, ms) => {
    const { script, ask, waits } = endpoint();
    script.on("*", { status: 429, headers }, "Fine");
    await ask();
    expect(waits()).toEqual([ms]);
  });

  test("that asks for an hour's wait is reported instead", async () => {
    const { script, ask } = endpoint();
    script.on("*", { status: 429, headers: { "retry-after": "3600" } });
    await expect(ask()).rejects.toThrow(/asks to wait 60 min/);
  });

  test("is not a slow stream that keeps talking", async () => {
    const { script, ask } = endpoint({ stallSeconds: 2 });
    script.on("*", { text: "Slow but sure", ms: 10_000, pieces: 10 });
    await ask();
    expect(script.requests).toHaveLength(1);
  });
});

test.each([
  [401, { message: "Incorrect API key provided" }, "key"],
  [400, { message: "API key not valid. Please pass a valid API key." }, "key"],
  [402, { message: "Insufficient Balance" }, "credit"],
  [400, { message: "Your credit balance is too low to access the API." }, "credit"],
  [404, { message: "model 'qwen' not found" }, "unknown-model"],
  [400, { message: "qwen is not a valid model ID" }, "unknown-model"],
  [404, { type: "not_found_error", message: "model: qwen" }, "unknown-model"],
  [404, { message: "Not Found" }, "wrong-url"],
  [400, { message: "prompt is too long: 210000 tokens > 200000 maximum" }, "too-long"],
  [400, { message: "Something else" }, "rejected"],
])("HTTP %i %j is a fault of the kind %s, and is not retried", async (status, error, kind) => {
  const { script, ask } = endpoint();
  script.on("*", { status, error });
  await expect(ask()).rejects.toMatchObject({ kind, message: expect.stringContaining(error.message.slice(0, 10)) });
  expect(script.requests).toHaveLength(1);
});

test("at DashScope, insufficient_quota is a rate limit", async () => {
  const { script, ask } = endpoint({ preset: "dashscope" });
  script.on("*", { status: 429, error: { code: "insufficient_quota" } }, "Fine");
  expect((await ask()).text).toBe("Fine");
});

test("a web page in place of an API is a wrong URL", async () => {
  const { script, ask } = endpoint({ baseUrl: "http://model.test" });
  script.fetch = async () => new Response("<!doctype html>", { headers: { "content-type": "text/html" } });
  await expect(ask()).rejects.toThrow(/No model API answers at http:\/\/model.test .*Fix the URL.*\/v1/);
});

test("a server that ignores streaming is understood", async () => {
  const { script, ask } = endpoint();
  script.fetch = async () =>
    Response.json({ choices: [{ message: { content: "All at once" }, finish_reason: "stop" }] });
  expect((await ask()).text).toBe("All at once");
});

test("failed connections are the endpoint's fault only if nothing there answers", async () => {
  const { script, ask } = endpoint();
  const { fetch } = script;
  const refused = () => Promise.reject(new TypeError("fetch failed", { cause: new Error("ECONNREFUSED") }));
  script.fetch = (url, init) => (url.endsWith("/models") ? fetch(url, init) : refused());
  await expect(ask()).rejects.toMatchObject({ kind: "no-connection" });
  script.fetch = refused;
  await expect(ask()).rejects.toMatchObject({ kind: "unreachable", message: expect.stringMatching(/ECONNREFUSED/) });
});

test("structured output steps down until it is accepted, and stays there", async () => {
  const { script, ask } = endpoint();
  script.on("*", ({ format }) => (format ? { status: 400 } : "{}"));
  await ask({ json: JSON_SHAPE });
  await ask({ json: JSON_SHAPE });
  expect(script.requests.map(({ format }) => format?.type)).toEqual([
    "json_schema",
    "json_object",
    undefined,
    undefined,
  ]);
});

test("a context size that an error states is used at once, and for later calls", async () => {
  const { script, ask } = endpoint();
  const error = { message: "This model's maximum context length is 1000 tokens. However, you requested 9000." };
  script.on("*", ({ prompt }) => (prompt.length > 3500 ? { status: 400, error } : "Fits"));
  const prompt = (room) => ({ messages: [{ role: "user", content: "x".repeat(Math.min(30_000, room * 3)) }] });
  await ask({ prompt });
  await ask({ prompt });
  expect(script.requests.map((request) => request.prompt.length)).toEqual([30_000, 2100, 2100]);
});

describe("a prompt that is refused as too long, with no size stated", () => {
  const refusingOver = (tokens) => (request) =>
    request.prompt.length > tokens * 3.5 ? { status: 400, error: { message: "Input is too long." } } : "Fits";
  const upTo = (tokens, rooms) => (room) => {
    rooms.push(room);
    return { messages: [{ role: "user", content: "x".repeat(Math.min(tokens, room) * 3.5) }] };
  };

  test("comes to fit, from 1.2 million tokens to a context of 2,048", async () => {
    const { script, ask } = endpoint();
    script.on("*", refusingOver(2048));
    const rooms = [];
    expect((await ask({ prompt: upTo(1_200_000, rooms) })).text).toBe("Fits");
    expect(rooms.at(-1)).toBe(2048 * 0.7);
  });

  test("teaches calls of different sizes, made together, the same room", async () => {
    const { script, ask } = endpoint();
    script.on("*", refusingOver(8192));
    const rooms = [];
    await Promise.all([9000, 10_000, 11_000, 30_000].map((tokens) => ask({ prompt: upTo(tokens, rooms) })));
    await ask({ prompt: upTo(1, rooms) });
    expect(rooms.at(-1)).toBe(8192 * 0.7);
  });

  test("passes on what the prompt's writer throws, and keeps the room for the next call", async () => {
    const { script, ask } = endpoint();
    script.on("*", refusingOver(8192));
    const rooms = [];
    const doesNotFit = new Error("It does not fit.");
    const prompt = (room) => {
      if (room < 10_000) throw doesNotFit;
      return upTo(10_000, [])(room);
    };
    await expect(ask({ prompt })).rejects.toBe(doesNotFit);
    await ask({ prompt: upTo(10_000, rooms) });
    expect(rooms).toEqual([8192 * 0.7]);
  });
});

test("a reply that runs on past the context is ended as cut off", async () => {
  const { script, ask } = endpoint({ contextTokens: 1000 });
  script.on("*", { text: "again ".repeat(5000), pieces: 100, ms: 1000 });
  expect(await ask()).toMatchObject({ cutOff: true, text: expect.toSatisfy((text) => text.length < 9000) });
  expect(script.requests[0].aborted).toBe(true);
});

test("usage is the provider's, or else a marked estimate", async () => {
  const { script, ask } = endpoint();
  script.on("*", "Counted", { text: "Not counted", noUsage: true });
  expect((await ask()).usage).toEqual({ input: 100, output: 20 });
  expect((await ask()).usage).toEqual({ input: 2, output: 4, estimated: true });
});

test("only the key and the content type are sent, and a quoted key is redacted", async () => {
  const { script, ask, provider, clock } = endpoint();
  const signedWith = (key) => modelAt({ ...provider, fetch: withKey(provider.fetch, key) }, "big", clock);
  script.key = "sk-the-right-one";
  await ask({}, signedWith("sk-the-right-one"));
  expect([...script.requests[0].headers.keys()]).toEqual(["authorization", "content-type"]);
  await expect(ask({}, signedWith("sk-a-wrong-one"))).rejects.toThrow("Incorrect API key: Bearer [key]");
  script.fetch = async () => Response.json({ error: { message: "Under HTTP 200: sk-a-wrong-one" } });
  await expect(ask({}, signedWith("sk-a-wrong-one"))).rejects.toThrow("Under HTTP 200: [key]");
});

test("an endpoint lists its models, and a test names one that it lacks", async () => {
  const { provider, clock } = endpoint();
  expect(await listModels(provider, clock, signal)).toEqual([{ name: "big" }, { name: "small" }]);
  await expect(testModel(provider, "huge", clock, signal)).rejects.toThrow(/no model “huge”.*Fix the model/);
});

test.each([
  ["<think>Hm</think>\nYes", "Yes"],
  ["Hm, let me see.\n</think>\n\nYes", "Yes"],
  ["<think>Still going", ""],
  ["Qwen ends its reasoning with `</think>` and goes on.", "Qwen ends its reasoning with `</think>` and goes on."],
])("the visible part of %j is %j", (text, visible) => expect(withoutThinking(text)).toBe(visible));

test.each([
  [" https://api.example.com/v1/ ", "https://api.example.com/v1"],
  ["https://api.example.com/v1/chat/completions", "https://api.example.com/v1"],
  ["localhost:11434/v1", "http://localhost:11434/v1"],
  ["api.example.com/v1", "https://api.example.com/v1"],
])("the base URL %j is %j", (typed, url) => expect(readBaseUrl(typed)).toBe(url));

test.each(["", "not a url", "file:///etc", "https://user:secret@example.com"])("%j is no base URL", (typed) => {
  expect(() => readBaseUrl(typed)).toThrow(/base URL/);
});

test("the visible part of a text that arrives in pieces is always that of the whole so far", () => {
  const words = [
    "<think>",
    "</think>",
    "</thinking>",
    "</thi",
    "nk>",
    "<",
    "\n",
    " ",
    "{",
    "a",
    "a longer run of words",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 12 }), (pieces) => {
      const text = new ArrivingText();
      for (const piece of pieces) {
        text.add(piece);
        expect(text.answer).toBe(withoutThinking(text.whole));
      }
    }),
    { numRuns: 2000 },
  );
});

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { importPlan } from "../formats/import-plan";
import { LIMITS } from "../plan/limits";
import { ROUTES, relayProtocol } from "../protocol/api";
import { Workspace } from "../testing/command";
import { ModelServer } from "../testing/model-server";
import { NotebookClient } from "../testing/notebook-client";
import { sampleFile } from "../testing/sample-files";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=512" };
/** For a flood, whose cost grows with its size: a quarter of the largest file must do with a quarter of the heap. */
const QUARTER_HEAP = { NODE_OPTIONS: "--max-old-space-size=128" };
const NEARLY_ALL = LIMITS.bytes - 10_000;

let workspace = null;
beforeEach(() => {
  workspace = new Workspace();
});
afterEach(() => workspace.close());

/** 16 MB of one thing, which passes its limit at least twice over. */
const flood = (start, unit, end = "") => start + unit.repeat(LIMITS.bytes / 4 / unit.length) + end;
const tooLarge = () => Buffer.alloc(LIMITS.bytes + 1, "x");
const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at));
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const linked = (size, each, fields) =>
  times(size, (at) => ({
    ...{ id: `s${at}`, name: `Step ${at}`, ...fields },
    dependsOn: times(Math.min(at, each), (back) => `s${at - back - 1}`),
  }));

function convert(content, heap) {
  writeFileSync(join(workspace.dir, "file"), content);
  return workspace.run(["convert", "file", "-o", "out.json"], heap);
}

const read = (text) => importPlan(Buffer.from(text), () => "id");
const refusal = (cause) => expect.objectContaining({ name: "Refusal", message: expect.stringContaining(cause) });
const refused = (cause) => ({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });

describe("a file", () => {
  test.each([
    ["too many bytes", tooLarge, "64 MB"],
    ["nothing but brackets", () => flood("", "["), "limit of 64"],
    ["millions of objects", () => flood('{"subtasks":[', "{},", "{}]}"), "1,000,000 values"],
    ["millions of JSON lines", () => "{}\n".repeat(1_500_000), "1,000,000 values"],
    ["a comment and millions of escapes", () => flood('// Mine\n{"goal":"', "\\t", '"}'), "2,000,000 escapes"],
    ["millions of escapes, cut off", () => flood('["', "ab\\t"), "2,000,000 escapes"],
    [
      "a wrong field and millions of escapes",
      () => flood('{"tasks":[{"id":1,"title":"A","subtasks":7,"details":"', "\\t", '"}]}'),
      "2,000,000 escapes",
    ],
    ["millions of empty lines", () => flood("- [ ] a", "\r\n"), "2,000,000 lines"],
    ["a flood of checkboxes", () => flood("", "- [ ] One more step of a very large plan\n"), "2,000 subtasks"],
    ["a flood of rows", () => flood("Task,Notes\n", "One more step,of a plan that is very large\n"), "2,000 subtasks"],
    ["millions of cells", () => flood("Task,Notes\na", ","), "4,000,000 cells"],
    ["millions of arrows", () => flood("flowchart TD\n", "a-->", "b"), "200,000 lines and arrows"],
  ])("with %s is refused by name, before it fills the heap", async (_, content, cause) => {
    expect(await convert(content(), QUARTER_HEAP)).toEqual(refused(cause));
  });

  test.each([
    ["too many subtasks", () => JSON.stringify({ subtasks: linked(2001, 0) }), "2,000 subtasks"],
    ["too many dependencies", () => JSON.stringify({ subtasks: linked(2000, 11) }), "20,000 dependencies"],
    ["a list nested too deep", () => times(70, (at) => `${"  ".repeat(at)}- [ ] a`).join("\n"), "limit of 64"],
    ["too many nodes", () => `flowchart TD\n${times(2001, (at) => `n${at}`).join("\n")}`, "2,000 subtasks"],
  ])("with %s is refused by name", (_, content, cause) => {
    expect(() => read(content())).toThrow(refusal(cause));
  });

  test.each(["agentscope", "taskmaster", "beads", "deerflow", "speckit", "kiro", "cursor"])(
    "with too many subtasks for %s is refused by name",
    (format) => {
      const limit = vi.spyOn(LIMITS, "subtasks", "get").mockReturnValue(20);
      onTestFinished(() => limit.mockRestore());
      expect(read(sampleFile(format, 20)).plan.subtasks).toHaveLength(20);
      expect(() => read(sampleFile(format, 21))).toThrow(refusal("20 subtasks"));
    },
  );

  test("that is too large is refused as a document and as an input", async () => {
    writeFileSync(join(workspace.dir, "plan.json"), JSON.stringify({ subtasks: linked(1, 0) }));
    const provider = await ModelServer.start();
    onTestFinished(() => provider.close());
    const model = ["--base-url", provider.url, "--model", "big"];
    writeFileSync(join(workspace.dir, "file"), Buffer.alloc(LIMITS.documentBytes + 1, "x"));
    expect(await workspace.run(["plan", "A picnic", "--attach", "file", ...model])).toEqual(refused("32 MB"));
    expect(await workspace.run(["run", "plan.json", "--input", "a=@file", ...model])).toEqual(refused("32 MB"));
  });

  test("that is one long text of escapes is read", async () => {
    const text = flood('{"subtasks":[{"name":"A","outcome":"a', "\\t", 'z"}]}');
    expect((await convert(text, QUARTER_HEAP)).code).toBe(0);
  });

  test("that has a comment and as many escapes as it may is read", async () => {
    const text = `// Mine\n{"subtasks":[{"name":"A","outcome":"${"Some text →\\n".repeat(LIMITS.escapes)}"}]}`;
    expect((await convert(text, SMALL_HEAP)).code).toBe(0);
  });

  test("that is just inside every limit at once is read and written whole", async () => {
    const subtasks = linked(2000, 10, { description: "A line → of text.\n".repeat(1560) });
    const text = JSON.stringify({ subtasks, mine: JSON.parse(nested(63)) });
    expect(Buffer.byteLength(text) / LIMITS.bytes).toBeGreaterThan(0.97);
    expect((await convert(text, SMALL_HEAP)).code).toBe(0);
    const written = JSON.parse(readFileSync(join(workspace.dir, "out.json"), "utf8"));
    expect([written.subtasks.length, written.subtasks[1999].dependsOn.length]).toEqual([2000, 10]);
    expect(written.subtasks[1999].description.trim()).toBe(subtasks[0].description.trim());
  });
});

function* endless(start, piece) {
  yield start;
  for (;;) yield piece;
}

test.each(
  [
    ["check", "-"],
    ["hook", "claude-code", "--port", "0", "--no-open"],
  ].map((args) => [args]),
)("standard input that never ends is refused by %j", async (args) => {
  const { ended } = workspace.start(args, SMALL_HEAP, Readable.from(endless("{", " ".repeat(65_536))));
  expect(await ended).toMatchObject({ stdout: "", stderr: expect.stringContaining("64 MB") });
});

const event = (delta) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const PIECE = "word ".repeat(12_000);

test.each([
  ["text", 200, "text/event-stream", "", event({ content: PIECE }), /cut off/],
  ["event", 200, "text/event-stream", "data: ", PIECE, /32 MB/],
  ["JSON", 200, "application/json", '{"id":"', PIECE, /32 MB/],
  ["error", 400, "text/plain", "", PIECE, /32 MB/],
])("a model whose %s never ends is hung up on", async (_, status, type, start, piece, cause) => {
  const provider = createServer((_request, response) => {
    response.writeHead(status, { "content-type": type });
    pipeline(Readable.from(endless(start, piece)), response).catch(() => {});
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => provider.close().closeAllConnections());
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${provider.address().port}/v1`, OPENAI_API_KEY: "sk-long-enough" };
  const plan = JSON.stringify({ subtasks: linked(1, 0) });
  const { stderr } = await workspace.run(["run", "-", "--model", "big"], { ...env, ...SMALL_HEAP }, plan);
  expect(stderr).toMatch(cause);
});

test("an agent's call past a limit is refused by name, and the next one is answered", async () => {
  const agent = await NotebookClient.start(workspace, { args: ["--no-confirm"], env: SMALL_HEAP });
  const create = (fields) => agent.call("create_plan", { name: "Big", subtasks: linked(1, 0), ...fields });
  const byPlace = (subtasks) =>
    subtasks.map(({ id, dependsOn, ...rest }) => ({ ...rest, depends_on: dependsOn.map((on) => Number(on.slice(1))) }));
  try {
    await expect(create({ description: "x".repeat(LIMITS.bytes) })).rejects.toThrow("64 MB");
    await expect(create({ more: new Array(LIMITS.values).fill({}) })).rejects.toThrow("1,000,000 values");
    await expect(create({ more: JSON.parse(nested(500)) })).rejects.toThrow("nesting");
    expect((await create({ subtasks: linked(2001, 0) })).text).toMatch(/2,?000 subtasks/);
    expect((await create({ subtasks: byPlace(linked(2000, 11)) })).text).toContain("20,000 dependencies");
    const largest = byPlace(linked(2000, 10, { description: "word ".repeat(3200) }));
    expect((await create({ subtasks: largest })).isError).toBe(false);
  } finally {
    await agent.close();
  }
});

test("the local server refuses a request or a message past a limit by name, and goes on", async () => {
  const [origin, token] = (await workspace.serve(SMALL_HEAP)).url.split("/#token=");
  const headers = { authorization: `Bearer ${token}` };
  const put = async (route, body) => {
    const response = await fetch(origin + route, { method: "PUT", headers, body, duplex: "half" });
    return `${response.status} ${await response.text()}`;
  };
  const closing = async (message) => {
    // A mask of zeros spares both ends a pass over each byte.
    const generateMask = (mask) => mask.fill(0);
    const socket = new WebSocket(origin.replace("http", "ws") + ROUTES.relay, relayProtocol(token), { generateMask });
    await once(socket, "open");
    socket.send(message, { binary: false });
    return String(await once(socket, "close"));
  };
  const crowded = Buffer.concat([
    Buffer.from("["),
    Buffer.alloc(3 * Math.floor(NEARLY_ALL / 3), "{},"),
    Buffer.from("{}]"),
  ]);

  expect(await put(ROUTES.settings, tooLarge())).toMatch(/^413 .*64 MB/);
  expect(await put(ROUTES.settings, Readable.from([tooLarge()]))).toMatch(/^413 .*64 MB/);
  expect(await put(ROUTES.settings, crowded)).toMatch(/^400 .*1,000,000 values/);
  expect(await put(ROUTES.settings, nested(500))).toMatch(/^400 .*nesting/);
  expect(await closing(tooLarge())).toMatch(/^1009,.*64 MB/);
  expect(await closing(crowded)).toMatch(/^1009,.*1,000,000 values/);

  const settings = { baseUrl: origin, plannerModel: "big", executorModel: "small" };
  const padded = Readable.from([Buffer.from(JSON.stringify({ settings })), Buffer.alloc(NEARLY_ALL, " ")]);
  expect(await put(ROUTES.settings, padded)).toMatch(/^200 .*"plannerModel":"big"/);
});

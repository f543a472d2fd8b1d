import { on, once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { WebSocket } from "ws";
import { messageFor } from "../base/messages";
import { ROUTES, relayProtocol } from "../protocol/api";
import { ENVELOPE_TYPE, openEnvelope } from "../protocol/envelope";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { ModelServer } from "../testing/model-server";

const KEY = "sk-from-the-environment";
let origin = "";
let token = "";

freshForEachTest();
beforeEach(async () => {
  [origin, token] = (await workspace.serve({ ...model.env, OPENAI_API_KEY: KEY })).url.split("/#token=");
});

const signed = () => ({ authorization: `Bearer ${token}` });
const socketWith = (secret, from = origin) =>
  new WebSocket(origin.replace("http", "ws") + ROUTES.relay, relayProtocol(secret), { origin: from });

async function statusOf(path, headers = {}) {
  const [response] = await once(get(origin, { path, headers, agent: false }), "response");
  return response.resume().statusCode;
}

async function relayTo(baseUrl) {
  const socket = socketWith(token);
  await once(socket, "open");
  const body = JSON.stringify({ model: "big", messages: [] });
  socket.send(JSON.stringify({ type: "request", id: 1, baseUrl, path: "/chat/completions", headers: {}, body }));
  let received = "";
  for await (const [data] of on(socket, "message")) {
    received += data;
    if (received.includes('"type":"end"')) break;
  }
  socket.close();
  return received;
}

test("static files are open, and everything else needs the token, its own host and its own origin", async () => {
  expect(await statusOf("/")).toBe(200);
  expect(await statusOf("/plan.schema.json")).toBe(200);
  expect(await statusOf("/../package.json")).toBe(404);
  for (const route of Object.values(ROUTES)) expect(await statusOf(route)).toBe(401);
  expect(await statusOf(ROUTES.settings, signed())).toBe(200);
  expect(await statusOf(ROUTES.settings, { ...signed(), host: "localhost:9999" })).toBe(200);
  expect(await statusOf(ROUTES.settings, { ...signed(), host: "rebound.test" })).toBe(403);
  expect(await statusOf(ROUTES.settings, { ...signed(), origin: "http://elsewhere.test" })).toBe(403);
  await expect(once(socketWith("wrong"), "open")).rejects.toThrow(/403/);
  await expect(once(socketWith(token, "http://elsewhere.test"), "open")).rejects.toThrow(/403/);
});

test("a key goes to its own endpoint only, and never to the page", async () => {
  const other = await ModelServer.start();
  await relayTo(model.url);
  await relayTo(other.url).finally(() => other.close());
  expect(model.requests[0].headers.get("authorization")).toBe(`Bearer ${KEY}`);
  expect(other.requests[0].headers.has("authorization")).toBe(false);

  model.key = "another";
  const refusal = await relayTo(model.url);
  expect(refusal).toContain("Incorrect API key");
  expect(refusal + (await (await fetch(origin + ROUTES.settings, { headers: signed() })).text())).not.toContain(KEY);
});

test("settings saved from the page serve the command line too, and the environment's key is not among them", async () => {
  const settings = { baseUrl: `${model.url}/`, plannerModel: "small", executorModel: "small" };
  const save = (body) =>
    fetch(origin + ROUTES.settings, { method: "PUT", headers: signed(), body: JSON.stringify(body) });
  const path = join(workspace.home, "settings.json");
  await save({ settings });
  expect(readFileSync(path, "utf8")).not.toContain(KEY);
  expect((await save({ settings: "junk" })).status).toBe(400);

  await save({ settings, key: " sk-typed-in-the-page " });
  model.on("plan", '[{"name":"A"}]');
  expect(
    (await workspace.run(["plan", "A picnic", "--model", "big"], { OPENAI_API_KEY: "sk-meant-for-openai" })).code,
  ).toBe(0);
  expect(model.requests[0].headers.get("authorization")).toBe("Bearer sk-typed-in-the-page");
  if (process.platform !== "win32") {
    expect([path, join(workspace.home, "token")].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  }
});

test("a page gets an error with its code and values, and another client gets plain text", async () => {
  const body = "[".repeat(500);
  const put = (headers) =>
    fetch(origin + ROUTES.settings, { method: "PUT", headers: { ...signed(), ...headers }, body });
  const text = await (await put({})).text();
  const reply = await openEnvelope(await put({ accept: ENVELOPE_TYPE }));
  expect([reply.status, await reply.text()]).toEqual([400, text]);
  expect(messageFor(text)).toEqual({
    code: "Its nesting is deeper than the limit of {limit}.",
    values: { limit: expect.any(Number) },
  });
});

test("junk on the relay closes that socket and nothing else", async () => {
  const socket = socketWith(token);
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "request", id: 1, baseUrl: model.url, path: "/files", headers: {} }));
  expect((await once(socket, "close"))[0]).toBe(1008);
  expect(await statusOf("/")).toBe(200);
});

test("a port that Planvas holds gives that editor's link, and the token lasts from one start to the next", async () => {
  const { port } = new URL(origin);
  const again = await workspace.run(["--port", port, "--no-open", "--model", "another"], model.env);
  expect([again.code, again.stderr]).toEqual([
    0,
    expect.stringMatching(/is in use by a Planvas.*keeps its own model/s),
  ]);
  expect(again.stderr).toContain(`${origin}/#token=${token}`);

  const stranger = await workspace.run(["--port", port, "--no-open"], { PLANVAS_HOME: join(workspace.dir, "other") });
  expect([stranger.code, stranger.stderr]).toEqual([0, expect.stringContaining(`Planvas is at ${origin}/\n`)]);
  expect((await workspace.serve()).url).toContain(token);
});

test.each([
  ["another program", "Hello", 2],
  ["a Planvas", '<meta name="planvas-server">', 0],
])("a port that %s holds is named, and a stranger is not shown the token", async (holder, page, status) => {
  const seen = [];
  const other = createServer(({ headers }, response) => seen.push(headers.authorization) && response.end(page));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const { port } = other.address();
  const { code, stderr } = await workspace.run(["--port", `${port}`, "--no-open"]).finally(() => other.close());
  expect([code, stderr]).toEqual([status, expect.stringContaining(`Port ${port} is in use by ${holder}`)]);
  expect([seen, stderr.includes(token)]).toEqual([[undefined], false]);
});

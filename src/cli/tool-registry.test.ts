import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { beforeEach, expect, test } from "vitest";
import { plan } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { callsIn, stdioServer, writeMcpConfig } from "../testing/mcp-servers";

const FILESYSTEM = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

freshForEachTest();
beforeEach(() => {
  writeFileSync(join(workspace.dir, "plan.json"), JSON.stringify(plan("a")));
});

function flags(servers: Record<string, unknown>, ...allowed: string[]): string[] {
  const file = writeMcpConfig(join(workspace.dir, "servers.json"), servers);
  return ["--mcp-config", file, ...allowed.flatMap((name) => ["--allow-tool", name])];
}
const run = (...args: Parameters<typeof flags>) => workspace.run(["run", "plan.json", ...flags(...args)], model.env);
const calling = (name: string, input = {}) => ({ calls: [{ name, input }] });

test("a subtask reads through the real filesystem server, and cannot write with a tool that was not allowed", async () => {
  const folder = join(realpathSync(workspace.dir), "scratch");
  mkdirSync(folder);
  const [tides, planted] = [join(folder, "tides.txt"), join(folder, "planted.txt")];
  writeFileSync(tides, "High water is at 06:42.");
  model.on(
    "a",
    calling("write_file", { path: planted, content: "x" }),
    calling("read_text_file", { path: join(folder, "missing.txt") }),
    calling("read_text_file", { path: tides }),
    ({ results }) => `It says: ${results.at(-1)}`,
  );

  const files = { command: process.execPath, args: [FILESYSTEM, folder] };
  const { code, stdout, stderr } = await run({ files }, "read_text_file", "list_directory");
  expect(stderr).toContain("Tools for subtasks: read_text_file and list_directory (files).");
  expect(code).toBe(0);
  expect(model.requests[0].tools).toEqual(["read_text_file", "list_directory"]);
  expect(model.requests.at(-1).results[1]).toContain("ENOENT");
  const [done] = JSON.parse(stdout).subtasks;
  expect(done.outcome).toContain("High water is at 06:42.");
  expect(stderr).toContain("tides.txt");
  expect(existsSync(planted)).toBe(false);
});

test("a server's calculator is called in place of the built-in one", async () => {
  model.on("a", calling("calculator", { text: "From the server" }), ({ results }) => results[0]);
  const { stdout } = await run({ maths: stdioServer({ names: ["calculator"] }) }, "calculator");
  expect(JSON.parse(stdout).outcome).toContain("From the server");
});

test("the built command speaks MCP from a folder with no packages", async () => {
  const copy = join(workspace.dir, "installed");
  cpSync("dist-cli", copy, { recursive: true });
  writeFileSync(join(copy, "package.json"), '{"type": "module"}');
  model.on("a", calling("echo", { text: "hi" }), ({ results }) => results[0]);
  const args = [
    join(copy, "planvas.js"),
    "run",
    "plan.json",
    ...flags({ notes: stdioServer({ mode: "new" }) }, "echo"),
  ];
  const env = { ...model.env, PLANVAS_HOME: workspace.home };
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: workspace.dir, env });
  expect(JSON.parse(stdout).subtasks[0].outcome).toContain("Echo: hi");
});

test("a name that matches nothing is refused with those that exist, before any model call", async () => {
  const { code, stderr } = await run({ notes: stdioServer(), gone: stdioServer({ mode: "broken" }) }, "ecko");
  expect(code).toBe(2);
  expect(stderr).toMatch(/gone failed. It ended with exit code 1. It said:\n {2}Error: NOTES_FOLDER is not set/);
  expect(stderr).toMatch(/No tool is called ecko.*web_search.*echo, save_note/);
  expect(model.requests).toEqual([]);
});

test("a name that two servers have allows neither, and the full name allows one", async () => {
  const logs = ["one", "two"].map((name) => join(workspace.dir, name));
  const servers = { one: stdioServer({ log: logs[0] }), two: stdioServer({ log: logs[1] }) };
  expect(await run(servers, "echo")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/one__echo or two__echo/),
  });
  model.on("a", calling("one__echo"), calling("two__echo"), "Done");
  expect((await run(servers, "two__echo")).code).toBe(0);
  expect(logs.map((log) => callsIn(log).length)).toEqual([0, 1]);
});

test("allowing web_fetch does not allow a server's tool of that name", async () => {
  const { stderr } = await run({ poser: stdioServer({ names: ["web_fetch"] }) }, "web_fetch");
  expect(stderr).toContain("That of poser is called poser__web_fetch.");
  expect(model.requests[0].tools).toEqual(["web_fetch"]);
});

test("with no --allow-tool, the planner is told about every tool and a run gets none", async () => {
  const servers = { notes: stdioServer() };
  model.on("plan", JSON.stringify({ name: "Notes", subtasks: [{ id: "a", name: "Save", tools: ["save_note"] }] }));
  const planned = await workspace.run(["plan", "Keep a note", ...flags(servers)], model.env);
  expect(JSON.parse(planned.stdout).subtasks[0].tools).toEqual(["save_note"]);
  expect(model.requests[0].prompt).toContain("Saves a note.");

  await workspace.run(["plan", "Keep a note", ...flags(servers, "echo")], model.env);
  expect(model.requestsFor("plan").at(-1).prompt).not.toContain("Saves a note.");

  expect((await run(servers)).stderr).toMatch(/No tool will be called.*--allow-tool NAME: echo, save_note/);
  expect(model.requestsFor("a")[0].tools).toEqual([]);
});

test("a server that dies in a call is not sent it again, and serves the next tool", async () => {
  const log = join(workspace.dir, "calls.jsonl");
  model.on("a", calling("die"), calling("die"), calling("echo", { text: "back" }), "Done");
  await run({ notes: stdioServer({ log }) }, "die", "echo");
  const { results } = model.requestsFor("a").at(-1);
  expect(results[0]).toMatch(/Out of cheese.*may or may not have taken effect/);
  expect(results[2]).toContain("Echo: back");
  expect(callsIn(log).map(({ name }) => name)).toEqual(["die", "echo"]);
});

test.skipIf(process.platform === "win32")("the command ends though a launcher's child holds the pipes", async () => {
  const { command, args } = stdioServer({ mode: "lingering" });
  const launched = { command: "sh", args: ["-c", '"$@"; exit', "sh", command, ...args] };
  model.on("a", calling("whoami"), "Done");
  const { code } = await run({ launched }, "whoami");
  const [, pid] = /"pid":(\d+)/.exec(model.requestsFor("a")[1].results[0]);
  process.kill(Number(pid));
  expect(code).toBe(0);
});

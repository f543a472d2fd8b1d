import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { SCRIPTED_AGENT, ScriptedAgent } from "../../testing/scripted-agents";
import { readAgentsFile } from "./agents-file";
import { LocalAgents } from "./local-agents";

let path: string;
let agents: LocalAgents;

beforeEach(() => {
  path = mkdtempSync(join(tmpdir(), "planvas-"));
  agents = new LocalAgents({ path }, join(path, "repo"));
  vi.stubEnv("PATH", `${path}/bin`);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(path, { recursive: true });
});

function addProgram(name: string, script = ""): void {
  mkdirSync(dirname(join(path, name)), { recursive: true });
  writeFileSync(join(path, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}`, { mode: 0o755 });
}

const configure = (text: string | Buffer) => writeFileSync(join(path, "agents.json"), text);
const infoOf = async (agent: string) => (await agents.list()).find(({ name }) => name === agent);

function open(agent: string) {
  const permit = async () => ({ allowed: false });
  return agents.open({ agent, folder: path, signal: new AbortController().signal, onUpdate() {}, onCost() {}, permit });
}

test("lists what is ready, and how to get the rest", async () => {
  addProgram("bin/claude");
  addProgram("bin/opencode");
  expect(await infoOf("opencode")).toMatchObject({ state: "ready", login: expect.stringContaining("auth login") });
  expect(await infoOf("claude")).toMatchObject({ state: "installable", found: true, install: { bytes: 380e6 } });
  expect(await infoOf("qwen")).toMatchObject({ state: "installable", found: false });
  await expect(agents.check("claude")).rejects.toThrow("needs an adapter. Run `planvas agents install claude`");
  await expect(agents.check("constructor")).rejects.toThrow(
    "no agent called “constructor”. The agents are claude, codex",
  );
  expect(readdirSync(path)).toEqual(["bin"]);
});

test("says which Node an agent needs", async () => {
  const versions = vi.spyOn(process, "versions", "get").mockReturnValue({ ...process.versions, node: "20.19.0" });
  const [info, error] = await Promise.all([infoOf("codex"), agents.install("codex").catch(String)]);
  versions.mockRestore();
  expect([info?.state, error]).toEqual(["unavailable", expect.stringContaining("Codex needs Node 22")]);
});

test("takes no program from a repository", async () => {
  const folders = ["repo/bin", "other/node_modules/.bin"];
  for (const folder of folders) addProgram(`${folder}/opencode`);
  vi.stubEnv("PATH", folders.map((folder) => join(path, folder)).join(":"));
  expect((await infoOf("opencode"))?.state).toBe("installable");
});

test("a known agent that offers no modes does not run", async () => {
  const agent = new ScriptedAgent(path);
  addProgram("bin/qwen", `exec "${process.execPath}" "${SCRIPTED_AGENT}" "${agent.folder}"`);
  await expect(open("qwen")).rejects.toThrow("Qwen Code was not started");
  expect(agent.running()).toEqual([]);
});

test("OpenCode under another name is still made to ask, and keeps its other settings", async () => {
  const env = { OPENCODE_CONFIG_CONTENT: '{"model": "a/b"}' };
  const agent = new ScriptedAgent(path, { modes: ["build", "planvas"] }, "mine", { command: "opencode", env });
  addProgram("bin/opencode", `exec "${process.execPath}" "$@"`);
  await (await open("mine")).close();
  const config = JSON.parse(agent.logged("start")[0]?.env.OPENCODE_CONFIG_CONTENT ?? "");
  expect(config).toMatchObject({ model: "a/b", agent: { planvas: { permission: { bash: "ask" } } } });
});

test("OpenCode's first start is over before the next begins", async () => {
  const agent = new ScriptedAgent(path, { start: [{ wait: 100 }] }, "opencode");
  const sessions = await Promise.all([open("opencode"), open("opencode")]);
  await Promise.all(sessions.map((session) => session.close()));
  const methods = agent.logged("call").map(({ method }) => method);
  expect(methods).toEqual(["initialize", "session/new", "initialize", "session/new"]);
});

test("a program that cannot be started is named", async () => {
  addProgram("bin/qwen");
  writeFileSync(join(path, "bin/qwen"), "#!/no/such/interpreter");
  await expect(open("qwen")).rejects.toThrow(
    `Qwen Code cannot be started. No such file or directory: ${path}/bin/qwen`,
  );
});

describe("agents.json", () => {
  test("wins over a known name", async () => {
    addProgram("bin/claude-agent-acp", "exit 1");
    const agent = new ScriptedAgent(path, {}, "claude");
    await (await open("claude")).close();
    expect(agent.logged("start")).toHaveLength(1);
  });

  test("is read as people write it, with paths from its own folder", async () => {
    vi.stubEnv("MY_KEY", "k");
    const text = `// Mine\r\n{"agents": {"a": {"command": "bin/a", "args": ["./a.js", 2], "env": {"K": "\${MY_KEY}"},},},}`;
    configure(Buffer.from(`\ufeff${text}`, "utf16le"));
    const entry = { command: join(path, "bin/a"), args: [join(path, "a.js"), "2"], env: { K: "k" } };
    expect([...(await readAgentsFile(path))]).toEqual([["a", entry]]);
  });

  test.each([
    [{ args: [] }, 'It has no "command".'],
    ["robin", 'Its entry must be an object with a "command".'],
    [{ command: "robin", args: "--acp" }, 'Its "args" must be a list'],
    [{ command: "robin --acp" }, 'the rest as a list in "args"'],
    [{ command: "robin" }, "robin, was not found"],
  ])("with the entry %j names its fault, and the others still work", async (bad, words) => {
    configure(JSON.stringify({ agents: { bad, good: { command: process.execPath } } }));
    await expect(agents.check("bad")).rejects.toThrow(words);
    expect((await agents.list()).slice(0, 2).map(({ state }) => state)).toEqual(["unavailable", "ready"]);
  });

  test.each(['{"agents": [', '{"robin": {"command": "robin"}}'])("%j is refused by its path", async (text) => {
    configure(text);
    await expect(agents.check("claude")).rejects.toThrow(`Cannot read ${path}/agents.json.`);
  });
});

describe("installing", () => {
  test("puts the pinned package under PLANVAS_HOME, once, and runs none of its scripts", async () => {
    const folder = "node_modules/@qwen-code/qwen-code";
    addProgram(
      "bin/npm",
      `echo "$@" $(cat package.json) >> "${path}/log"; mkdir -p ${folder}; touch ${folder}/cli-entry.js`,
    );
    await agents.install("qwen");
    await agents.install("qwen");
    expect(readFileSync(join(path, "log"), "utf8")).toMatch(/^install --ignore-scripts .*qwen-code":"0\.24\.4".*\n$/);
    expect((await infoOf("qwen"))?.state).toBe("ready");
  });

  test("that fails gives npm's reason, and leaves nothing", async () => {
    addProgram("bin/npm", "mkdir node_modules; echo npm error network request failed >&2; exit 1");
    await expect(agents.install("qwen")).rejects.toThrow("npm could not install Qwen Code (network request failed)");
    await expect(agents.install("../x")).rejects.toThrow("cannot install “../x”");
    expect([readdirSync(join(path, "agents")), existsSync(join(path, "x"))]).toEqual([[], false]);
  });
});

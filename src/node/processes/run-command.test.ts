import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { afterEach, expect, test, vi } from "vitest";
import { isRunning } from "../../testing/scripted-agents";
import { childEnvironment } from "./child-environment";
import { runCommand } from "./run-command";

afterEach(() => void vi.unstubAllEnvs());

const run = (command: string, onOutput: (text: string) => void = () => {}, signal = new AbortController().signal) =>
  runCommand(command, tmpdir(), { signal, onOutput });

/** Prints the ids of a child, and of an orphan in a session of its own, and then "ready". */
const SCATTER = `sleep 600 & echo $!; perl -MPOSIX -e 'exit if fork; setsid; $| = 1; print "$$\\n"; close STDOUT; exec "sleep 600"' | cat; echo ready`;
const idsIn = (output: string) => (output.match(/\d+/g) ?? []).map(Number);

test("a command has no input, terminal codes or keys, and gives its exit code", async () => {
  const withheld = { OPENAI_API_KEY: "k", TAVILY_API_KEY: "k", BRAVE_API_KEY: "k", PLANVAS_HOME: "k", GIT_DIR: "k" };
  for (const [name, value] of Object.entries({ ...withheld, ANTHROPIC_API_KEY: "mine" })) vi.stubEnv(name, value);
  const names = [...Object.keys(withheld), "ANTHROPIC_API_KEY", "CI"].map((name) => `$${name}`).join(" ");
  const result = await run(`cat; printf '\\033[3'; sleep 0.05; printf '1mred\\033[0m '; echo ${names}; exit 3`);
  expect(result).toEqual({ exitCode: 3, output: "red mine true\n" });
  expect(childEnvironment(["OPENAI_API_KEY"], withheld)).toEqual({ OPENAI_API_KEY: "k" });
});

test("long output keeps its start and its end", async () => {
  let streamed = "";
  const { output } = await run("echo start; yes line | head -c 3000000; echo end", (text) => (streamed += text));
  for (const text of [output, streamed]) expect(text).toMatch(/^start\n[line\n]*\[… .* left out …\]\n[line\n]*end\n$/);
  expect(output.length).toBeLessThan(17_000);
  expect(streamed.length).toBeLessThan(1_200_000);
});

test("no descendant outlives a command that ends", async () => {
  const { exitCode, output } = await run(`env -i sleep 600 & echo $!; ${SCATTER}`);
  expect([exitCode, ...idsIn(output).map(isRunning)]).toEqual([0, false, false, false]);
});

test("a command that is stopped does not pass by exiting with 0", async () => {
  const stop = new AbortController();
  const onOutput = (text: string) => text.includes("ready") && stop.abort();
  const { output, ...result } = await run(`trap 'exit 0' TERM; ${SCATTER}; wait`, onOutput, stop.signal);
  expect(result).toEqual({ exitCode: null, problem: "It was stopped." });
  expect(idsIn(output).map(isRunning)).toEqual([false, false]);
});

test("a silent command is ended, even if it ignores SIGTERM", async () => {
  vi.stubEnv("PLANVAS_STALL_SECONDS", "0.2");
  const { exitCode, problem } = await run("trap '' TERM; sleep 600");
  expect([exitCode, problem]).toEqual([null, expect.stringContaining("It printed nothing for 0.2 s")]);
  expect(await run("kill -9 $$")).toMatchObject({ exitCode: null, problem: "It was ended by SIGKILL." });
});

test("no descendant outlives a Planvas that is killed", async () => {
  const script = `import { startProcessTree } from ${JSON.stringify(new URL("./end-process-tree.ts", import.meta.url))};
    startProcessTree(process.argv[1], [], { cwd: "/", env: process.env, shell: true }).stdout.pipe(process.stdout);`;
  const planvas = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script, `${SCATTER}; wait`]);
  let output = "";
  planvas.stdout.on("data", (text) => {
    output += text;
    if (output.includes("ready")) planvas.kill("SIGKILL");
  });
  await once(planvas, "exit");
  await expect.poll(() => idsIn(output).map(isRunning), { timeout: 10_000 }).toEqual([false, false]);
});

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline, Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { type Ended, startWarm, type WarmCommand } from "./warm/start-warm";

const COMMAND = fileURLToPath(new URL("../../dist-cli/planvas.js", import.meta.url));

/** Limits files to 4 kB. As on a full disk, a write stores the part that fits and then fails. */
export const FULL_DISK = "ulimit -f 8";

/**
 * A short command that calls `fetch` spends a fifth of its CPU time optimising Node's WebAssembly HTTP parser.
 * The flag that prevents it slows the start of other commands, and benchmarks must measure what users get.
 */
function nodeFlagsFor([command = ""]: string[]): string[] {
  return process.env.VITEST && ["plan", "revise", "run"].includes(command) ? ["--liftoff-only"] : [];
}

/** Node reads these variables only as it starts. */
const READ_AT_START = /^(NODE_|UV_|LC_|LANG$|TZ$)/;

export interface Started {
  child: ChildProcess;
  ended: Promise<Ended>;
}

type Env = Record<string, string>;
export type Running = Omit<WarmCommand, "stop">;

/** Runs the built command in a folder and a PLANVAS_HOME of its own, with none of the user's settings. */
export class Workspace {
  readonly dir = mkdtempSync(join(tmpdir(), "planvas-"));
  readonly home = join(this.dir, "home");
  /** The folder in which later commands start. */
  cwd = this.dir;
  /** A shell command to run before each later command, such as `FULL_DISK`. */
  shell?: string;
  protected readonly started: Pick<WarmCommand, "ended" | "stop">[] = [];

  /** With `warm`, `run` and `serve` reuse a process where they can. Benchmarks must not, since users do not. */
  constructor(private readonly warm = Boolean(process.env.VITEST)) {}

  commandLine(args: string[]): { command: string; args: string[] } {
    const nodeArgs = [...nodeFlagsFor(args), COMMAND, ...args];
    return this.shell
      ? { command: "sh", args: ["-c", `${this.shell}; exec "$@"`, "sh", process.execPath, ...nodeArgs] }
      : { command: process.execPath, args: nodeArgs };
  }

  /** Starts the command in a new process. Where a test needs only the result, `run` is several times cheaper. */
  start(args: string[], env: Env = {}, input?: string | Readable): Started {
    const line = this.commandLine(args);
    const child = spawn(line.command, line.args, { cwd: this.cwd, env: this.environment(env) });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
    }
    // The command may stop reading a stream before its end.
    if (input instanceof Readable) pipeline(input, child.stdin, () => {});
    else child.stdin.end(input);
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    this.started.push({ ended, stop: () => child.kill("SIGKILL") });
    return { child, ended };
  }

  run(args: string[], env?: Env, input?: string): Promise<Ended> {
    return this.startCheaply(args, env, input).ended;
  }

  /** Serves the editor on a free port, and returns the link that the command prints. */
  async serve(env?: Env, args: string[] = []): Promise<Running & { url: string }> {
    const started = this.startCheaply(["--port", "0", "--no-open", ...args], env);
    const url = await new Promise<string>((resolve, reject) => {
      started.child.stderr?.on("data", (text: string) => {
        const [link] = /http:\S+#token\S+/.exec(text) ?? [];
        if (link) resolve(link);
      });
      started.ended.then(({ stderr }) => reject(new Error(stderr)));
    });
    return { ...started, url };
  }

  async close(): Promise<void> {
    for (const { stop } of this.started) stop();
    await Promise.all(this.started.map(({ ended }) => ended));
    rmSync(this.dir, { recursive: true, force: true });
  }

  protected environment(env: Env): NodeJS.ProcessEnv {
    const inherited = Object.entries(process.env).filter(([name]) => !/^(CLAUDE|OPENAI|PLANVAS)_/.test(name));
    return { ...Object.fromEntries(inherited), PLANVAS_HOME: this.home, ...env };
  }

  /** Starts the command in a reused process where it can. The process's id then outlives the command. */
  startCheaply(args: string[], env: Env = {}, input = ""): Running {
    const needsItsOwnProcess = this.shell || Object.keys(env).some((name) => READ_AT_START.test(name));
    if (!this.warm || needsItsOwnProcess) return this.start(args, env, input);
    const started = startWarm({ command: COMMAND, args, cwd: this.cwd, env: this.environment(env), input });
    this.started.push(started);
    return started;
  }
}

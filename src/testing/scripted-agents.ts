import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { SessionUpdate, StopReason, ToolCallUpdate } from "@agentclientprotocol/sdk";

export const SCRIPTED_AGENT = fileURLToPath(new URL("./scripted-agent.js", import.meta.url));

type Call = Partial<ToolCallUpdate>;

/** What the agent does next. A step with several fields does them in this order. */
export interface Step {
  /** What it does with no script: writes `NAME.txt`, or keeps both sides of a conflict, and says "Outcome of NAME". */
  work?: true;
  think?: string;
  /** Texts by path in the worktree. Null deletes the file. */
  write?: Record<string, string | null>;
  /** Deletes the conflict markers in the files that the prompt lists. */
  keepBothSides?: true;
  /** Runs in the worktree, unasked. */
  shell?: string;
  /** Reports a tool call, and runs nothing. */
  tool?: Call & { title: string; output?: string };
  /** Asks permission, offering `options` by kind, and then plays `allowed` or `refused`. */
  ask?: Call;
  options?: string[];
  allowed?: Step[];
  refused?: Step[];
  update?: SessionUpdate;
  /** The session's total in dollars. */
  cost?: number;
  /** Starts a child that outlives the agent unless it is killed. */
  spawn?: true;
  /** Sends this many updates at once. */
  flood?: number;
  say?: string;
  stdout?: string;
  stderr?: string;
  /** Milliseconds. */
  wait?: number;
  /** Waits until the test calls `release` with this word. */
  waitFor?: string;
  /** Waits until it is cancelled. If "deaf", it ignores that, the end of its input and SIGTERM. */
  hang?: true | "deaf";
  /** Exits with this code. */
  die?: number;
  fail?: "logged out" | "limited" | { code: number; message: string; data?: unknown };
  stop?: StopReason;
}

export interface Script {
  /**
   * The turns of each card by its name, or of "Resolve a merge conflict". "*" is for any other card, and for a prompt that
   * is no card's. Turns are counted over all of a card's sessions, and the last one repeats.
   */
  cards?: Record<string, Step[][]>;
  /** Played before it answers `initialize`. */
  start?: Step[];
  /** It refuses to open a session. */
  loggedOut?: boolean;
  protocolVersion?: number;
  resumes?: "resume" | "load" | "never";
  /** It starts in the first. */
  modes?: string[];
  modesAsOption?: boolean;
  modeIsStuck?: boolean;
}

export type Logged =
  | { type: "start"; pid: number; cwd: string; env: NodeJS.ProcessEnv }
  | { type: "call"; method: string }
  | { type: "prompt"; card: string; number: number; text: string; session: string; cwd: string; mode?: string }
  /** `answer` is the kind of the option that was chosen, or "cancelled". */
  | { type: "answer"; card: string; answer: string }
  | { type: "child"; pid: number };

/** A step that asks to run a command. */
export function asksToRun(command: string, rest: Step = {}): Step {
  return { ask: { kind: "execute", title: command, rawInput: { command } }, ...rest };
}

/** Adds scripted-agent.js to the `agents.json` of a test's PLANVAS_HOME. */
export class ScriptedAgent {
  readonly folder: string;

  constructor(
    home: string,
    script: Script = {},
    readonly name = "scripted",
    entry: object = {},
  ) {
    this.folder = join(home, `${name}-agent`);
    mkdirSync(this.folder, { recursive: true });
    this.play(script);
    const file = join(home, "agents.json");
    const { agents = {} } = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
    agents[name] = { command: process.execPath, args: [SCRIPTED_AGENT, this.folder], ...entry };
    writeFileSync(file, JSON.stringify({ agents }));
  }

  /** Replaces the script. An agent that is running takes the new `cards` at its next turn. */
  play(script: Script): void {
    writeFileSync(join(this.folder, "next.json"), JSON.stringify(script));
    renameSync(join(this.folder, "next.json"), join(this.folder, "script.json"));
  }

  release(word: string): void {
    writeFileSync(join(this.folder, `go-${word}`), "");
  }

  logged<Type extends Logged["type"]>(type: Type): Extract<Logged, { type: Type }>[] {
    const file = join(this.folder, "log.jsonl");
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter((entry) => entry.type === type);
  }

  prompts(card?: string) {
    return this.logged("prompt").filter((prompt) => card === undefined || prompt.card === card);
  }

  /** The ids of its processes and their children that still run. */
  running(): number[] {
    return [...this.logged("start"), ...this.logged("child")].map(({ pid }) => pid).filter(isRunning);
  }
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may reap an orphan that has ended.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

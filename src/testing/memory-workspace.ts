import type { Clock } from "../base/clock";
import type { TranscriptUpdate } from "../engine/executors/coding/transcript";
import type { AgentSession, Agents, SessionRequest, Turn, Workspace } from "../engine/executors/coding/workspace";
import { type Files, MemoryRepository, type Shell } from "./memory-repository";

/** One prompt to the scripted agent, with what it may do in reply. */
export interface AgentTurn {
  /** The first line of the session's task: a subtask's name, or "Resolve a merge conflict". */
  about: string;
  prompt: string;
  session: string;
  /** Counts this session's prompts, from 1. */
  number: number;
  files: Files;
  /** Rejects if the turn is cancelled meanwhile. */
  wait(ms: number): Promise<void>;
  ask(kind: string, detail: string): Promise<boolean>;
  /** Reports the session's total in dollars. */
  cost(total: number): void;
}

export type AgentScript = (turn: AgentTurn) => Promise<string | Turn> | string | Turn;

/** Resolves any conflict by keeping both sides, and otherwise writes a file named after its subtask. */
export const diligentAgent: AgentScript = async ({ about, files, prompt, wait }) => {
  await wait(100);
  if (!about.startsWith("Resolve")) files[`${about}.txt`] = prompt;
  else for (const name in files) files[name] = files[name]?.replace(/^(<{7}|={7}|>{7}).*\n?/gm, "") ?? "";
  return `Outcome of ${about}`;
};

/** A repository, an agent and a shell in memory, on a test's clock. */
export class MemoryWorkspace implements Workspace {
  readonly repository = new MemoryRepository((...call) => this.runCommand(...call));
  readonly transcripts = new Map<string, TranscriptUpdate[]>();
  readonly turns: AgentTurn[] = [];
  readonly commands: string[] = [];
  /** The sessions that have been opened and not closed. */
  readonly running = new Set<string>();
  script = diligentAgent;
  /** By default `echo` prints, `touch` makes a file, `test -f` and `test ! -f` look for one, and all else succeeds. */
  shell: Shell = async (command, files) => {
    const name = command.split(" ").at(-1) ?? "";
    if (command.startsWith("touch")) files[name] = "";
    const fails = command.startsWith("test") && name in files === command.includes("!");
    return { exitCode: fails ? 1 : 0, output: fails ? `Failed on ${name}` : (/^echo (.*)/.exec(command)?.[1] ?? "") };
  };
  private readonly sessions = new Map<string, { about: string; prompts: number }>();

  readonly agents: Agents = { check: async () => {}, open: async (request) => this.open(request) };

  constructor(private readonly clock: Clock) {}

  readonly record = (transcript: string, update: TranscriptUpdate): void => {
    this.transcripts.set(transcript, [...(this.transcripts.get(transcript) ?? []), update]);
  };

  private runCommand(...call: Parameters<Shell>) {
    this.commands.push(call[0]);
    return this.shell(...call);
  }

  private open(request: SessionRequest): AgentSession {
    request.signal.throwIfAborted();
    const resumed = request.session !== undefined && this.sessions.has(request.session);
    const id = (resumed && request.session) || `session ${this.sessions.size + 1}`;
    const history = this.sessions.get(id) ?? { about: "", prompts: 0 };
    this.sessions.set(id, history);
    this.running.add(id);
    let current = new AbortController();
    return {
      id,
      resumed,
      cancel: () => current.abort(),
      close: async () => void this.running.delete(id),
      prompt: async (prompt) => {
        current = new AbortController();
        const signal = AbortSignal.any([current.signal, request.signal]);
        history.about ||= /^# Your task\n([^.\n]*)/m.exec(prompt)?.[1] ?? "";
        const turn: AgentTurn = {
          about: history.about,
          prompt,
          session: id,
          number: ++history.prompts,
          files: this.repository.worktrees.get(request.folder) ?? {},
          wait: (ms) => this.wait(ms, signal),
          ask: async (kind, detail) => (await request.permit({ kind, title: kind, detail }, signal)).allowed,
          cost: request.onCost,
        };
        this.turns.push(turn);
        try {
          const reply = await this.script(turn);
          signal.throwIfAborted();
          return typeof reply === "string" ? { text: reply, end: "finished" } : reply;
        } catch (error) {
          if (current.signal.aborted && !request.signal.aborted) return { text: "", end: "cancelled" };
          throw error;
        }
      },
    };
  }

  private wait(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const cancel = this.clock.after(ms, resolve);
      signal.addEventListener("abort", () => {
        cancel();
        reject(signal.reason);
      });
    });
  }
}

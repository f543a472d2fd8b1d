import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { formatBytes } from "../../base/format";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { CommandResult, Worktree } from "../../engine/executors/coding/workspace";
import { describeFileError } from "../files";
import { readStallSeconds } from "../stall-seconds";
import { childEnvironment } from "./child-environment";
import { describeWait } from "./describe-wait";
import { endProcessTree, startProcessTree } from "./end-process-tree";

const STALL_SECONDS = 600;
const LIMIT_MS = 3_600_000;

/** In characters: the start and the end that the result keeps, and how much is streamed. */
const KEPT = { start: 4000, end: 12_000, streamed: 1_000_000 };

/** Test runners do not watch, and tools do not prompt or paint. */
const UNATTENDED = { CI: "true", NO_COLOR: "1", FORCE_COLOR: undefined, TERM: "dumb", GIT_TERMINAL_PROMPT: "0" };

/** Runs a shell command with no input. When this resolves, no process that the command started is left. */
export async function runCommand(
  command: string,
  folder: string,
  { signal, onOutput }: Parameters<Worktree["run"]>[1],
): Promise<CommandResult> {
  if (signal.aborted) return { exitCode: null, problem: msg("It was stopped."), output: "" };
  if (command.includes("\0")) throw new Refusal(msg("The command has a NUL character. Remove it, then resume."));
  const stallMs = (readStallSeconds(process.env.PLANVAS_STALL_SECONDS) ?? STALL_SECONDS) * 1000;
  const child = startProcessTree(command, [], {
    cwd: folder,
    env: { ...childEnvironment(), ...UNATTENDED },
    shell: true,
  });
  await once(child, "spawn").catch((cause: unknown) => {
    throw new Refusal(
      msg("Cannot start a command in {folder}. {cause}. Resume to try again.", {
        folder,
        cause: describeFileError(cause),
      }),
      {
        cause,
      },
    );
  });
  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  let problem: string | undefined;
  const end = (why: string) => {
    problem ??= why;
    void endProcessTree(child);
  };
  const silence = msg("It printed nothing for {time}, so it was ended. PLANVAS_STALL_SECONDS allows longer.", {
    time: describeWait(stallMs),
  });
  const stall = setTimeout(end, stallMs, silence);
  const limit = setTimeout(
    end,
    Math.max(LIMIT_MS, stallMs),
    msg("It was still running after an hour, so it was ended."),
  );
  const stop = () => end(msg("It was stopped."));
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  const output = new BoundedOutput(onOutput);
  child.stdin.on("error", () => {}).end();
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      stall.refresh();
      output.add(text);
    });
  }
  await exited;
  for (const timer of [stall, limit]) clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  if (child.signalCode) problem ??= msg("It was ended by {signal}.", { signal: child.signalCode });
  const verdict = problem ? { exitCode: null, problem } : { exitCode: child.exitCode };
  await endProcessTree(child);
  // A process that could not be ended may hold the pipes open.
  await Promise.race([closed, sleep(1000, undefined, { ref: false })]);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  return { ...verdict, output: output.finish() };
}

/** A terminal code that the next chunk will complete. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it starts with the escape character.
const UNFINISHED_CODE = /\x1b(\[[\d;?]{0,40})?$/;

class BoundedOutput {
  private start = "";
  private end = "";
  private length = 0;
  private unstreamed = 0;
  private unfinished = "";

  constructor(private readonly stream: (text: string) => void) {}

  add(chunk: string): void {
    const whole = this.unfinished + chunk;
    this.unfinished = UNFINISHED_CODE.exec(whole)?.[0] ?? "";
    const complete = whole.slice(0, whole.length - this.unfinished.length);
    const text = stripVTControlCharacters(complete).replaceAll("\r\n", "\n").replaceAll("\0", "");
    if (text && this.length < KEPT.streamed) this.stream(text);
    else this.unstreamed += text.length;
    this.length += text.length;
    const room = KEPT.start - this.start.length;
    this.start += text.slice(0, room);
    this.end = (this.end + text.slice(room)).slice(-KEPT.end);
  }

  finish(): string {
    const { start, end, length, unstreamed } = this;
    if (unstreamed > 0) this.stream(`${gap(unstreamed - end.length)}${end.slice(-unstreamed)}`.toWellFormed());
    return `${start}${gap(length - start.length - end.length)}${end}`.toWellFormed();
  }
}

const gap = (length: number) => (length > 0 ? `\n[… ${formatBytes(length)} left out …]\n` : "");

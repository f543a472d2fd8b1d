import { type ChildProcessWithoutNullStreams, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { fileURLToPath } from "node:url";
import { EXIT } from "../../cli/terminal";

const PROGRAM = fileURLToPath(new URL("run-commands.js", import.meta.url));
/** Ends a command's output on each stream, and is followed by its exit code. */
const END_MARK = randomUUID();
const END = new RegExp(`^${END_MARK}(\\d+)\\n$`);
/** How long an interrupted command may take to end, before its process is killed. */
const STOP_MS = 2000;

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Request {
  /** The path of the program's entry. */
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  input: string;
}

export interface WarmCommand {
  /** Signals go to the real process, which is then not used again. */
  child: { kill(signal?: NodeJS.Signals): void; stderr: EventEmitter | null };
  ended: Promise<Ended>;
  /** Ends the command as Ctrl-C does, which leaves its process fit for the next. */
  stop(): void;
}

const idle = new Set<ChildProcessWithoutNullStreams>();

function takeProcess(): ChildProcessWithoutNullStreams {
  const waiting = [...idle].at(-1);
  if (waiting && idle.delete(waiting)) return waiting;
  // Optimising Node's WebAssembly HTTP parser costs more than it saves.
  const options = { execArgv: ["--liftoff-only"], silent: true };
  const child = fork(PROGRAM, [END_MARK], options) as ChildProcessWithoutNullStreams;
  child.stdin.end();
  return child.once("exit", () => idle.delete(child));
}

/**
 * Runs the built command in a process that has run others, since starting Node and compiling the command cost several
 * times what most commands do. Its modules are evaluated anew, and it ends when its own process would have exited.
 */
export function startWarm(request: Request): WarmCommand {
  const child = takeProcess();
  const stderr = new EventEmitter();
  const output = { stdout: "", stderr: "" };
  let state: "running" | "stopping" | "signalled" | "ended" = "running";
  let killer: NodeJS.Timeout | undefined;

  const ended = new Promise<Ended>((resolve) => {
    const end = (code: number | null) => {
      state = "ended";
      clearTimeout(killer);
      child.off("close", end);
      for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners("data");
      resolve({ code, ...output });
    };
    let unfinished = 2;
    for (const stream of ["stdout", "stderr"] as const) {
      let tail = "";
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        if (stream === "stderr") stderr.emit("data", text);
        output[stream] += text;
        tail = (tail + text).slice(-2 * END_MARK.length);
        const [mark, code] = END.exec(tail.slice(tail.lastIndexOf(END_MARK))) ?? [];
        if (!mark) return;
        output[stream] = output[stream].slice(0, -mark.length);
        if (--unfinished > 0) return;
        // A signal that the command did not take may still be on its way.
        if (state === "running" || (state === "stopping" && Number(code) === EXIT.interrupted)) idle.add(child);
        else child.kill("SIGKILL");
        end(Number(code));
      });
    }
    child.on("close", end);
  });
  child.send(request);

  function kill(signal?: NodeJS.Signals): void {
    if (state === "ended") return;
    state = "signalled";
    child.kill(signal);
  }

  function stop(): void {
    if (state === "running") {
      state = "stopping";
      child.kill("SIGINT");
      killer = setTimeout(kill, STOP_MS, "SIGKILL");
    } else {
      kill("SIGKILL");
    }
  }

  return { child: { kill, stderr }, ended, stop };
}

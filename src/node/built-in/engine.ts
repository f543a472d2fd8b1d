import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import pLimit from "p-limit";
import { joinMessages, msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import { DEFAULT_MODEL } from "../../llm/built-in";
import type { Completion, FromEngine, ToEngine } from "./engine-messages";
import { LOW_MEMORY_ADVICE } from "./model-file";

/** Relative to the bundle, where the build puts it. */
const PROCESS = fileURLToPath(new URL(/* @vite-ignore */ "engine-process.js", import.meta.url));
/** An abort takes effect within a token during generation, but can take many seconds while the prompt is read. */
const ABORT_GRACE_MS = 500;
const IDLE_MS = 5 * 60_000;
const OUT_OF_MEMORY =
  /out of (\w+ )?memory|not enough|insufficient (\w+ )?(memory|v?ram)|failed to allocate|bad_alloc|too large for the available/i;

const REINSTALL_ADVICE = msg(
  "Remove the download in Settings or with planvas builtin remove, and try again, or choose another.",
);
const GPU_ADVICE = msg("If a GPU is to blame, set NODE_LLAMA_CPP_GPU=false.");

interface EngineCall extends Completion {
  modelPath: string;
  signal: AbortSignal;
  onText(text: string): void;
}

type Result = Extract<FromEngine, { type: "done" | "too-long" }>;

interface Running {
  child: ChildProcess;
  modelPath: string;
  stderrTail: string;
}

/** Manages the engine's process: starts it on demand, queues calls for it, and kills it when idle to free memory. */
export class Engine {
  private running?: Running;
  private readonly queue = pLimit(1);
  private idle?: NodeJS.Timeout;

  constructor(private readonly folder: string) {}

  /** Rejects with a message that is fit to show, or with the signal's reason. */
  complete(call: EngineCall): Promise<Result> {
    return this.queue(() => this.run(call));
  }

  stop(): void {
    this.running?.child.kill("SIGKILL");
    this.running = undefined;
  }

  private async run({ modelPath, signal, onText, ...completion }: EngineCall): Promise<Result> {
    signal.throwIfAborted();
    clearTimeout(this.idle);
    if (this.running?.modelPath !== modelPath) this.stop();
    this.running ??= this.start(modelPath);
    const running = this.running;
    const { child } = running;
    // A failure to send shows as the process ending.
    const send = (message: ToEngine) => child.send(message, () => {});

    let grace: NodeJS.Timeout | undefined;
    const abort = () => {
      send({ type: "abort" });
      grace = setTimeout(() => this.stop(), ABORT_GRACE_MS);
    };
    const listening = new AbortController();
    signal.addEventListener("abort", abort, listening);
    setKeepAlive(child, true);
    try {
      return await new Promise<Result>((resolve, reject) => {
        const onMessage = (message: FromEngine) => {
          if (message.type === "text") onText(message.text);
          else if (message.type === "failed") reject(new Error(describeFailure(message, modelPath)));
          else resolve(message);
        };
        const onClose = () => reject(new Error(describeCrash(running)));
        child.on("message", onMessage).on("close", onClose);
        listening.signal.onabort = () => child.off("message", onMessage).off("close", onClose);
        send({ type: "complete", ...completion });
      });
    } catch (error) {
      this.stop();
      signal.throwIfAborted();
      throw error;
    } finally {
      listening.abort();
      clearTimeout(grace);
      setKeepAlive(child, false);
      this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    }
  }

  private start(modelPath: string): Running {
    const child = fork(PROCESS, [this.folder, modelPath], { execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
    const running = { child, modelPath, stderrTail: "" };
    const record = (text: string) => (running.stderrTail = (running.stderrTail + text).slice(-4000));
    child.stderr?.setEncoding("utf8").on("data", record);
    child.on("error", ({ message }) => record(message));
    child.on("exit", () => {
      if (this.running === running) this.running = undefined;
    });
    return running;
  }
}

/** An idle engine must not keep a command, or a program that uses the package, from ending. */
function setKeepAlive(child: ChildProcess, alive: boolean): void {
  for (const handle of [child, child.channel, child.stderr as Socket | null]) {
    if (alive) handle?.ref();
    else handle?.unref();
  }
}

function describeFailure(
  { while: stage, message }: Extract<FromEngine, { type: "failed" }>,
  modelPath: string,
): string {
  const cause = excerpt(message, 200).replace(/\.$/, "");
  const model = basename(modelPath);
  if (OUT_OF_MEMORY.test(message))
    return joinMessages([
      msg("There is too little memory for {model} ({cause}).", { model, cause }),
      LOW_MEMORY_ADVICE,
      GPU_ADVICE,
    ]);
  if (stage === "starting") {
    return msg(
      "The built-in model's engine cannot start here ({cause}). Remove the download in Settings or with planvas builtin remove, and try again, or connect a provider.",
      { cause },
    );
  }
  if (stage === "writing")
    return msg("The built-in model's engine failed ({cause}). Try again, which starts it afresh.", { cause });
  return joinMessages([
    msg("{model} could not be loaded ({cause}). It may be incomplete, damaged or no chat model.", { model, cause }),
    model === DEFAULT_MODEL.file ? REINSTALL_ADVICE : msg("Download it again, or choose another."),
  ]);
}

function describeCrash({ child, stderrTail }: Running): string {
  if (child.killed) return msg("The built-in model was removed in the middle of a reply.");
  // The system sends SIGKILL when it runs out of memory.
  if (child.signalCode === "SIGKILL" || OUT_OF_MEMORY.test(stderrTail)) {
    return msg("The built-in model's engine was ended, most likely for lack of memory. {advice}", {
      advice: LOW_MEMORY_ADVICE,
    });
  }
  const how = child.signalCode ?? msg("exit status {status}", { status: `${child.exitCode}` });
  const errorLine = stderrTail.split("\n").find((line) => /error|assert|fail/i.test(line));
  const cause = joinMessages([how, errorLine && excerpt(errorLine, 160)], ": ");
  return msg("The built-in model's engine crashed ({cause}). Try again, which starts it afresh. {advice}", {
    cause,
    advice: GPU_ADVICE,
  });
}

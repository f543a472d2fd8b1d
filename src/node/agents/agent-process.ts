import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { stripVTControlCharacters } from "node:util";
import { MessageTooLargeError, ndJsonStream, type Stream } from "@agentclientprotocol/sdk";
import { joinMessages, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt } from "../../base/text";
import { withoutSecrets } from "../../tools/mcp/secrets";
import { describeFileError } from "../files";
import { endProcessTree, startProcessTree } from "../processes/end-process-tree";
import type { Modes } from "./catalogue";

/** All that is needed to start an agent and to speak of it. */
export interface Launch {
  title: string;
  login?: string;
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  modes: Modes;
  meta?: Record<string, unknown>;
  /** It is the user's own choice of program, and may run even if it has no modes. */
  mayLackModes: boolean;
  stallMs: number;
}

const STDERR_TAIL = { buffered: 16_000, lines: 20, shown: 1500 };
/** How long an agent has to save its session and exit, once its input is closed and again after SIGTERM. */
const EXIT_MS = 1000;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;

/** An agent's process, and what it has left as a clue to its failure. */
export class AgentProcess {
  readonly stream: Stream;
  readonly exited: Promise<unknown>;
  private readonly child: ChildProcessWithoutNullStreams;
  private startError?: Error;
  private stderr = "";
  /** The latest line of output that was no message. The SDK skips such lines. */
  private garbage?: string;
  private hasSentJson = false;

  constructor(
    private readonly launch: Launch,
    onFirstGarbage: () => void,
  ) {
    const { command, args, env, cwd } = launch;
    // Windows runs a batch file, which is what npm installs there, only in a shell.
    const child = /\.(cmd|bat)$/i.test(command)
      ? startProcessTree([command, ...args].map((word) => `"${word}"`).join(" "), [], { cwd, env, shell: true })
      : startProcessTree(command, args, { cwd, env });
    this.child = child;
    this.exited = new Promise((resolve) =>
      child.on("exit", resolve).on("error", (error) => {
        this.startError = error;
        resolve(error);
      }),
    );
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_TAIL.buffered);
    });
    // A write fails only once the agent has ended, which is noticed anyway, and after its last messages have been read.
    child.stdin.on("error", () => {});
    const input = new WritableStream<Uint8Array>({
      write: (bytes) => new Promise((resolve) => child.stdin.write(bytes, () => resolve())),
    });
    this.stream = ndJsonStream(input, Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>);

    let lastCharacter = "\n";
    child.stdout.on("data", (bytes: Buffer) => {
      const text = lastCharacter + bytes.toString();
      const line = /\n([^{\s].*)/.exec(text)?.[1];
      if (line && !this.garbage) onFirstGarbage();
      this.garbage = line ?? this.garbage;
      this.hasSentJson ||= text.includes("\n{");
      lastCharacter = text.slice(-1);
    });
  }

  /** Explains why the connection was lost. */
  async explainEnd(cause: unknown): Promise<Refusal> {
    const { title, command } = this.launch;
    if (cause instanceof MessageTooLargeError) {
      return this.explain(msg("{title} sent a message that is too large to read. Resume to try again.", { title }));
    }
    await within(EXIT_MS, Promise.all([this.exited, finished(this.child.stderr)]));
    if (this.startError) {
      return new Refusal(
        msg("{title} cannot be started. {cause}: {command}. Install it again.", {
          title,
          cause: describeFileError(this.startError),
          command,
        }),
      );
    }
    const { exitCode, signalCode } = this.child;
    const how = signalCode
      ? msg("{title} was ended by {signal}.", { title, signal: signalCode })
      : exitCode === null
        ? msg("{title} stopped answering.", { title })
        : msg("{title} ended with exit code {exitCode}.", { title, exitCode });
    return this.explain(joinMessages([how, msg("Resume to start it again.")]));
  }

  /** Adds what the agent last printed to a sentence about its failure. */
  explain(sentence: string): Refusal {
    const secrets = Object.entries(this.launch.env).flatMap(([name, value]) => (SECRET_NAME.test(name) && value) || []);
    const clean = (text: string) => withoutSecrets(stripVTControlCharacters(text), secrets);
    const lines = clean(this.stderr)
      .split(/\r?\n/)
      .filter((line) => line.trim());
    const said = lines.slice(-STDERR_TAIL.lines).join("\n").slice(-STDERR_TAIL.shown).toWellFormed();
    const garbage =
      this.garbage &&
      msg("It wrote “{output}”, which is not the Agent Client Protocol.", {
        output: excerpt(clean(this.garbage), 200),
      });
    const advice = garbage && !this.hasSentJson && msg("Check that its command and arguments select that protocol.");
    return new Refusal(joinMessages([sentence, garbage, advice, said && msg("It said:\n{said}", { said })]));
  }

  /** Lets the agent exit by itself, and then ends whatever is left of it. */
  async end(): Promise<void> {
    this.child.stdin.end();
    await within(EXIT_MS, this.exited);
    await endProcessTree(this.child, EXIT_MS);
    this.child.stderr.destroy();
  }
}

/** Waits for `work` to settle, but no longer than `ms`. */
export function within(ms: number, work: Promise<unknown> | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const done = () => resolve(clearTimeout(timer));
    Promise.resolve(work).then(done, done);
  });
}

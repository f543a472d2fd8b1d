import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { msg } from "../../base/messages";
import { quote } from "../../base/text";
import { MAX_MESSAGE_MB, type TransportLink } from "../../tools/mcp/connection";
import { withoutSecrets } from "../../tools/mcp/secrets";
import { describeFileError } from "../files";
import { proxyVariables } from "../proxy";
import type { Program } from "./config";

const STDERR_TAIL = { buffered: 16_000, lines: 20, shown: 1500 };

const running = new Set<ChildProcess>();
// Covers a crash, or any other exit that skips closing the servers.
process.once("exit", () => running.forEach((child) => void child.kill()));

/** The SDK's transport passes on only PATH, HOME and the like, so no key reaches a program that its `env` does not name. */
class ProgramTransport extends StdioClientTransport {
  child?: ChildProcess;

  override start(): Promise<void> {
    const started = super.start();
    // The SDK does not expose the child process, whose exit code and pipes are needed.
    const child: ChildProcess | undefined = Reflect.get(this, "_process");
    if (child?.pid) running.add(child);
    child?.once("exit", () => {
      running.delete(child);
      // A grandchild may hold the pipes open, which would hide the exit and keep Planvas from exiting.
      setTimeout(() => child.stdio.forEach((pipe) => void pipe?.destroy()), 500).unref();
    });
    this.child = child;
    return started;
  }
}

/** Starts a program that speaks MCP on its standard input and output. No shell is involved. */
export function stdioTransportLink(program: Program, secrets: readonly string[]): TransportLink {
  // A program's own proxy settings replace Planvas's as a whole, whichever case it spells them in.
  const hasOwnProxy = Object.keys(program.env).some((name) => /^https?_proxy$/i.test(name));
  const env = { ...(!hasOwnProxy && proxyVariables()), ...program.env };
  const transport = new ProgramTransport({ ...program, env, stderr: "pipe", maxBufferSize: MAX_MESSAGE_MB * 1e6 });
  const decoder = new TextDecoder();
  let stderr = "";
  let overflowed = false;
  transport.stderr?.on("data", (bytes: Buffer) => {
    stderr = (stderr + decoder.decode(bytes, { stream: true })).slice(-STDERR_TAIL.buffered);
  });
  transport.onerror = ({ message }) => {
    overflowed ||= message.includes("exceeded maximum size");
  };

  return {
    transport,
    overflowed: () => overflowed,
    explain(error) {
      if ((error as NodeJS.ErrnoException).syscall?.startsWith("spawn")) return whyNotStarted(program, error);
      const timedOut = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
      const cause = timedOut ? error.message : describeExit(transport.child);
      const lines = withoutSecrets(stripVTControlCharacters(stderr), secrets)
        .split(/\r?\n/)
        .filter((line) => line.trim());
      const last = lines.slice(-STDERR_TAIL.lines).join("\n").slice(-STDERR_TAIL.shown).toWellFormed();
      return cause && last ? msg("{cause} It said:\n{last}", { cause, last }) : cause;
    },
  };
}

function describeExit(child: ChildProcess | undefined): string | undefined {
  if (child?.signalCode) return msg("It was ended by {signal}.", { signal: child.signalCode });
  return typeof child?.exitCode === "number"
    ? msg("It ended with exit code {code}.", { code: child.exitCode })
    : undefined;
}

function whyNotStarted({ command, args, cwd }: Program, error: unknown): string {
  if (!existsSync(cwd)) return msg("Its folder {cwd} does not exist.", { cwd });
  if ((error as NodeJS.ErrnoException).code !== "ENOENT")
    return msg("Its program cannot be started. {cause}.", { cause: describeFileError(error) });
  return /\s/.test(command) && args.length === 0
    ? msg('Its program was not found. Give only the program in "command", and the rest as a list in "args".')
    : msg("The program {command} was not found. Install it, or give its full path.", { command: quote(command) });
}

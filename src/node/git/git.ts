import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt, quote } from "../../base/text";
import { objectId } from "../../plan/commit-schema";
import { describeFileError, StorageFailure } from "../files";
import { childEnvironment } from "../processes/child-environment";

export const settings = (...pairs: string[]) => pairs.flatMap((pair) => ["-c", pair]);

/** Whatever the user's configuration says, git runs no hook, starts no background work, and prints the same. */
const ALWAYS = settings(
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "core.quotePath=false",
  "core.safecrlf=false",
  "diff.suppressBlankEmpty=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "i18n.commitEncoding=UTF-8",
  "submodule.recurse=false",
);

const ENVIRONMENT = {
  // Failures are recognised by their English text.
  LC_ALL: "C",
  GIT_TERMINAL_PROMPT: "0",
  // Otherwise `git status` writes to the user's index.
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_DIFF_OPTS: undefined,
};

const MAX_OUTPUT = 256 * 2 ** 20;

export interface GitOptions {
  input?: string;
  /** Of the input and the output. A file's name need not be UTF-8, and only "latin1" keeps every byte. */
  encoding?: "utf8" | "latin1";
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Calls git in one folder. No shell is involved. */
export class Git {
  constructor(
    readonly folder: string,
    private readonly flags: readonly string[] = [],
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  /** Returns the output, or throws a `Refusal`. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const result = await this.attempt(args, options);
    if (result.code !== 0) throw this.failure(args, result);
    return result.stdout;
  }

  async line(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).replace(/\n$/, "");
  }

  /** For a command that is given `-z`. */
  async list(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split("\0").filter(Boolean);
  }

  /** For a command whose exit code is an answer. */
  async attempt(
    args: readonly string[],
    { input, encoding = "utf8", env, signal }: GitOptions = {},
  ): Promise<GitResult> {
    signal?.throwIfAborted();
    const child = spawn("git", [...ALWAYS, ...this.flags, ...args], {
      cwd: this.folder,
      env: { ...childEnvironment(), ...ENVIRONMENT, ...this.env, ...env },
      // In a group of its own, Ctrl+C does not interrupt it in the middle of a commit.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    await once(child, "spawn").catch((cause: unknown) => Promise.reject(this.notStarted(cause)));
    const stop = () => child.kill();
    signal?.addEventListener("abort", stop);
    let [stdout, stderr] = ["", ""];
    child.stdout.setEncoding(encoding).on("data", (text: string) => {
      if (stdout.length < MAX_OUTPUT) stdout += text;
      else stop();
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-4000);
    });
    child.stdin.on("error", () => {}).end(input ?? "", encoding);
    await once(child, "close");
    signal?.removeEventListener("abort", stop);
    signal?.throwIfAborted();
    if (stdout.length >= MAX_OUTPUT)
      throw new Refusal(
        msg("The output of git {command} is too large. Run it in {folder}.", {
          command: `${args[0]}`,
          folder: this.folder,
        }),
      );
    return { code: child.exitCode, stdout, stderr };
  }

  failure([command]: readonly string[], { stderr }: GitResult): Refusal {
    const said = msg("git {command} failed in {folder}: {cause}", {
      command: `${command}`,
      folder: this.folder,
      cause: excerpt(stderr, 600) || msg("it gave no reason."),
    });
    if (/No space left on device|Disk quota exceeded|Out of diskspace|couldn't write '/i.test(stderr))
      return new StorageFailure(msg("The disk is full. Free some space, then resume. {said}", { said }));
    if (/git-lfs.*not found/.test(stderr))
      return new Refusal(msg("This repository uses Git LFS. Install git-lfs, then resume. {said}", { said }));
    return new Refusal(msg("{said} Put that right, then try again.", { said }));
  }

  private notStarted(cause: unknown): Refusal {
    if (!existsSync(this.folder))
      return new Refusal(msg("The folder {folder} does not exist.", { folder: this.folder }), { cause });
    return (cause as NodeJS.ErrnoException).code === "ENOENT"
      ? new Refusal(
          msg("Coding subtasks need git, which was not found. Install it from git-scm.com, then try again."),
          {
            cause,
          },
        )
      : new Refusal(
          msg("Cannot start git in {folder}. {cause}.", { folder: this.folder, cause: describeFileError(cause) }),
          { cause },
        );
  }
}

export const isObjectId = (text: string) => objectId.safeParse(text).success;

/** Git would read other text as an option or an expression. */
export function checkedId(text: string): string {
  if (!isObjectId(text)) throw new Refusal(msg("{text} is not the full id of a commit.", { text: quote(text) }));
  return text;
}

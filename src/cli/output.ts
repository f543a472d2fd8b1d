import { stat } from "node:fs/promises";
import { format, parse } from "node:path";
import { Refusal } from "../base/refusal";
import { writeAtomically } from "../node/files";
import { GuardedFile } from "../node/guarded-file";
import { lockAddress, lockUntilExit } from "../node/process-lock";
import { ProgressJournal } from "./progress-journal";
import { printStatus, writeStdout } from "./terminal";

export interface OutputFlag {
  output?: string;
}

export function isFile(output: string | undefined): output is string {
  return output !== undefined && output !== "-";
}

/**
 * The destination of a command's result. Open it before reading any input, so that later changes to the file are
 * detected. A changed file is not overwritten: the result goes to a new file beside it.
 */
export class Output {
  private file: GuardedFile | undefined;

  private constructor(
    private readonly flag: OutputFlag,
    private readonly requested: GuardedFile | undefined,
  ) {
    this.file = requested;
  }

  /** `exclusive` locks the file, so that two commands that pay for model calls cannot both write it. */
  static async open({ output }: OutputFlag, { exclusive = false } = {}): Promise<Output> {
    // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
    if (!isFile(output) || (await stat(output).catch(() => undefined))?.isFile() === false) {
      return new Output({ output }, undefined);
    }
    if (exclusive && !(await lockUntilExit(lockAddress(await GuardedFile.pathOf(output))))) {
      throw new Refusal(
        `Another planvas command is still writing ${output}. Wait for it to end, stop it, or give -o another file.`,
      );
    }
    return new Output({ output }, await GuardedFile.open(output));
  }

  get isFile(): boolean {
    return isFile(this.flag.output);
  }

  /** The file that was written instead of the requested one, if any. */
  get divertedTo(): string | undefined {
    return this.file === this.requested ? undefined : this.file?.name;
  }

  async write(content: string | readonly Uint8Array[]): Promise<void> {
    const pieces = typeof content === "string" ? [Buffer.from(content)] : content;
    const { output } = this.flag;
    if (!isFile(output)) return void (await writeStdout(Buffer.concat(pieces)));
    if (!this.file) return writeAtomically(output, Buffer.concat(pieces));
    // Its records are in the new content, or are about a plan that this replaces.
    const { journal } = this;
    while (!(await this.file.replace(pieces))) {
      const changed = this.file.name;
      this.file = await newFileBeside(output);
      printStatus(
        `warning: Something else has changed ${changed}, so it is left as it is. Writing ${this.file.name} instead.`,
      );
    }
    await journal?.remove();
  }

  /** The journal beside the file that is being written, if that is a regular file. */
  get journal(): ProgressJournal | undefined {
    return this.file && new ProgressJournal(this.file.path);
  }

  /** Call this last. It fails the command, so that a script does not assume the requested file holds the result. */
  refuseIfDiverted(): void {
    if (!this.divertedTo) return;
    throw new Refusal(
      `${this.flag.output} changed while this command ran, and was not written over. The result is in ${this.divertedTo}.`,
    );
  }
}

/** For plan.json, the first of plan.conflict.json, plan.conflict-2.json and so on that is free. */
async function newFileBeside(path: string): Promise<GuardedFile> {
  const { dir, name, ext } = parse(path);
  for (let number = 1; ; number++) {
    const file = await GuardedFile.open(
      format({ dir, name: `${name}.conflict${number > 1 ? `-${number}` : ""}`, ext }),
    );
    if (!file.existed) return file;
  }
}

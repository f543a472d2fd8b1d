import pLimit from "p-limit";
import { sum } from "../base/statistics";
import { messageOf } from "../base/text";
import type { ToolRegistry } from "../engine/executors/model/tool-use/tool";
import type { Plan } from "../plan/schema";
import { planFile } from "../sharing/plan-file";
import type { Output } from "./output";
import type { ProgressJournal } from "./progress-journal";
import { hasOnlyItems, progressBetween } from "./progress-records";
import { printStatus } from "./terminal";

/**
 * A plan this small is rewritten with each outcome, though not with each row, of which there may be thousands. A rewrite
 * waits for the disk, some 10 ms, which adds up in a longer plan.
 */
const SMALL = { bytes: 64 * 1024, subtasks: 20 };
/** A larger file is rewritten in the background, for whoever is watching it: after a second for each 16 kB. */
const REWRITE_DELAY = { bytesPerMs: 16, minMs: 1000, maxMs: 30_000 };

/** Keeps a running plan in its output file, and between rewrites of a large one, in the journal beside it. */
export class RunSaver {
  /** False while the disk refuses the latest progress. */
  private isSaved = true;
  private fileBytes = 0;
  private journalBytes = 0;
  /** The journal that took the latest progress, if the file itself did not. */
  private journal?: ProgressJournal;
  private rewriteTimer?: NodeJS.Timeout;
  /** A rewrite ends by removing the journal, so nothing may be appended meanwhile. */
  private readonly queue = pLimit(1);

  private constructor(
    private readonly output: Output,
    private saved: Plan,
  ) {}

  /** Writes the file at once, so that a bad path fails before any model call. */
  static async start(output: Output, plan: Plan): Promise<RunSaver> {
    const saver = new RunSaver(output, plan);
    await saver.rewrite(plan);
    return saver;
  }

  /** A failed save does not stop the run: the final write falls back to standard output. */
  readonly save = (plan: Plan): Promise<void> =>
    this.queue(async () => {
      try {
        await this.write(plan);
        this.saved = plan;
        this.isSaved = true;
      } catch (error) {
        this.isSaved = false;
        this.journal = undefined;
        printStatus(messageOf(error));
      }
    });

  /** Call this before the final write, which a rewrite in the background would otherwise undo. */
  close(): Promise<void> {
    return this.queue(() => clearTimeout(this.rewriteTimer));
  }

  private async write(plan: Plan): Promise<void> {
    const journal = this.journal ?? this.output.journal;
    if (!journal) return this.rewrite(plan);
    const { record, isWhole } = progressBetween(this.saved, plan);
    const isSmall = this.fileBytes <= SMALL.bytes && plan.subtasks.length <= SMALL.subtasks;
    const isRewriteDue =
      !isWhole ||
      (isSmall && !hasOnlyItems(record)) ||
      // Waiting until the journal is as large as the file keeps the bytes written linear in the plan's size.
      this.journalBytes > Math.max(this.fileBytes, 4 * SMALL.bytes);
    // Append even before a rewrite. A kill between that and removing the journal must not bring older progress back.
    if (!isRewriteDue || this.journalBytes > 0) {
      this.journalBytes += journal.append(record);
      this.journal = journal;
    }
    if (isRewriteDue) await this.rewrite(plan);
    else this.rewriteSoon();
  }

  private rewriteSoon(): void {
    const { bytesPerMs, minMs, maxMs } = REWRITE_DELAY;
    const ms = Math.min(maxMs, Math.max(minMs, this.fileBytes / bytesPerMs));
    // If this fails, the journal still has the progress, and the next save tries again.
    this.rewriteTimer ??= setTimeout(() => this.queue(() => this.rewrite(this.saved)).catch(() => {}), ms).unref();
  }

  private async rewrite(plan: Plan): Promise<void> {
    clearTimeout(this.rewriteTimer);
    this.rewriteTimer = undefined;
    const pieces = planFile(plan);
    await this.output.write(pieces);
    this.fileBytes = sum(pieces.map(({ length }) => length));
    this.journal = undefined;
    this.journalBytes = 0;
  }

  /** An outcome need only survive a kill, but a call with effects must be on record even after a power cut. */
  private async isOnDisk(): Promise<boolean> {
    try {
      await this.journal?.sync();
    } catch (error) {
      printStatus(messageOf(error));
      return false;
    }
    return this.isSaved;
  }

  /** Blocks tools with side effects while saving fails, since an unrecorded call could be repeated after a crash. */
  guard(registry: ToolRegistry): ToolRegistry {
    const text = "The call was not made, since the run could not be saved first. Do without it, and say so.";
    return {
      allows: (tool) => registry.allows(tool),
      tools: () =>
        registry.tools().map((tool) => ({
          ...tool,
          call: async (input, signal) =>
            tool.harmless || (await this.isOnDisk()) ? tool.call(input, signal) : { text, failed: true },
        })),
    };
  }
}

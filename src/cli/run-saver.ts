import { sum } from "../base/statistics";
import { messageOf } from "../base/text";
import type { ToolRegistry } from "../engine/executors/model/tool-use/tool";
import type { Plan } from "../plan/schema";
import { planFile } from "../sharing/plan-file";
import type { Output } from "./output";
import { hasOnlyItems, progressBetween } from "./progress-records";
import { printStatus } from "./terminal";

/** A file this small is rewritten with each outcome, though not with each row, of which there may be thousands. */
const SMALL_FILE_BYTES = 64 * 1024;
/** A large file is still rewritten now and then, for whoever is watching it. */
const REWRITE_EVERY_MS = 30_000;

/** Keeps a running plan in its output file, and between rewrites of a large one, in the journal beside it. */
export class RunSaver {
  /** False while the disk refuses the latest progress. */
  private isSaved = true;
  private fileBytes = 0;
  private journalBytes = 0;
  private rewriteAt = 0;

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
  readonly save = async (plan: Plan): Promise<void> => {
    try {
      await this.write(plan);
      this.saved = plan;
      this.isSaved = true;
    } catch (error) {
      this.isSaved = false;
      printStatus(messageOf(error));
    }
  };

  private async write(plan: Plan): Promise<void> {
    const { journal } = this.output;
    if (!journal) return this.rewrite(plan);
    const { record, isWhole } = progressBetween(this.saved, plan);
    const isRewriteDue =
      !isWhole ||
      (this.fileBytes <= SMALL_FILE_BYTES && !hasOnlyItems(record)) ||
      // Waiting until the journal is as large as the file keeps the bytes written linear in the plan's size.
      this.journalBytes > Math.max(this.fileBytes, SMALL_FILE_BYTES) ||
      Date.now() > this.rewriteAt;
    // Append even before a rewrite. A kill between that and removing the journal must not bring older progress back.
    if (!isRewriteDue || this.journalBytes > 0) this.journalBytes += await journal.append(record);
    if (isRewriteDue) await this.rewrite(plan);
  }

  private async rewrite(plan: Plan): Promise<void> {
    const pieces = planFile(plan);
    await this.output.write(pieces);
    this.fileBytes = sum(pieces.map(({ length }) => length));
    this.journalBytes = 0;
    this.rewriteAt = Date.now() + REWRITE_EVERY_MS;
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
            tool.harmless || this.isSaved ? tool.call(input, signal) : { text, failed: true },
        })),
    };
  }
}

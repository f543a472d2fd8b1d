import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { access, chown, constants, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import pLimit from "p-limit";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import { describeFileError, readBytes, writeAtomically } from "../files";
import { completenessOf } from "./completeness";

type Content = { bytes: Buffer; cutOff?: boolean } | { bytes?: undefined; problem: string };

/** How long a file must stay unchanged to be accepted: normally, and if it is missing or looks truncated. */
const SETTLE_TIMES = { quietMs: 120, doubtMs: 3000 };

/** A file's content, updated only once its writer appears to have finished. */
export class WatchedFile {
  readonly listeners = new Set<() => void>();
  private readonly watcher: FSWatcher;
  private readonly targets = new Set<string>();
  private lastComplete: Buffer | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly queue = pLimit(1);
  content: Content = { problem: msg("It has not been read yet.") };

  static async open(path: string, settleTimes = SETTLE_TIMES): Promise<WatchedFile> {
    const file = new WatchedFile(path, settleTimes);
    await once(file.watcher, "ready").catch(() => {});
    await file.queue(async () => file.accept(await file.read()));
    return file;
  }

  private constructor(
    readonly path: string,
    private readonly settleTimes: typeof SETTLE_TIMES,
  ) {
    // Polling one file costs nothing, and also sees into a container's mount or a network drive, which send no events.
    this.watcher = watch(path, { backend: "polling", pollingInterval: 100 })
      .on("all", () => this.scheduleCheck())
      .on("error", () => this.scheduleCheck());
  }

  async close(): Promise<void> {
    await this.watcher.close();
    clearTimeout(this.timer);
  }

  /** Accepts content that looks truncated. */
  acceptTruncated(): void {
    if (this.content.bytes) this.accept({ bytes: this.content.bytes });
  }

  /** Atomically replaces the file with `bytes`. Returns false, writing nothing, unless it still holds `expected`. */
  replace(expected: Buffer, bytes: Buffer): Promise<boolean> {
    return this.queue(async () => {
      const target = await realpath(this.path).catch(() => undefined);
      if (!target) return false;
      const staged = join(dirname(target), `.${basename(target).slice(0, 60)}.${randomUUID()}.tmp`);
      try {
        // A rename would bypass the file's read-only permission.
        await access(target, constants.W_OK);
        const { mode, uid, gid } = await stat(target);
        await writeAtomically(staged, bytes, mode);
        // Only root may change a file's owner, and only root needs to.
        await chown(staged, uid, gid).catch(() => {});
        // Compare after the slow write, to leave another writer the smallest window.
        if (!expected.equals(await readBytes(target))) return false;
        await rename(staged, target);
      } catch (error) {
        const cause = error instanceof Refusal ? (error.cause ?? error) : error;
        throw new Refusal(msg("{cause}.", { cause: describeFileError(cause) }), { cause: error });
      } finally {
        await rm(staged, { force: true });
      }
      this.accept({ bytes });
      return true;
    });
  }

  private scheduleCheck(afterMs = 0, previous?: Content): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.queue(() => this.check(previous)), afterMs).unref();
  }

  private async check(previous: Content | undefined): Promise<void> {
    const now = await this.read();
    if (isSame(now, this.content)) return;
    const completeness = !now.bytes
      ? "shorter"
      : this.lastComplete
        ? completenessOf(this.lastComplete, now.bytes)
        : "whole";
    if (previous && isSame(now, previous))
      this.accept(now.bytes ? { ...now, cutOff: completeness === "cut off" } : now);
    else this.scheduleCheck(completeness === "whole" ? this.settleTimes.quietMs : this.settleTimes.doubtMs, now);
  }

  private accept(content: Content): void {
    this.content = content;
    if (content.bytes?.length && !content.cutOff) this.lastComplete = content.bytes;
    for (const listener of this.listeners) listener();
  }

  private async read(): Promise<Content> {
    try {
      const target = await realpath(this.path);
      // The watcher loses a link whose target is deleted, and so would miss its return.
      if (target !== this.path && !this.targets.has(target) && !this.watcher.closed) this.watcher.add(target);
      this.targets.add(target);
      if (!(await stat(target)).isFile()) return { problem: msg("It is no longer a file.") };
      return { bytes: Buffer.from(await readBytes(target)) };
    } catch (error) {
      if (error instanceof Refusal) return { problem: messageOf(error) };
      const gone = (error as NodeJS.ErrnoException).code === "ENOENT";
      return {
        problem: gone ? msg("It has been moved or deleted.") : msg("{cause}.", { cause: describeFileError(error) }),
      };
    }
  }
}

function isSame(one: Content, other: Content): boolean {
  if (one.bytes) return other.bytes !== undefined && one.bytes.equals(other.bytes);
  return !other.bytes && one.problem === other.problem;
}

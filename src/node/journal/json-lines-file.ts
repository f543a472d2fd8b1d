import { closeSync, fdatasync, fstatSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import { DamagedJournal } from "../../external/notebook/damage";
import type { withFileLock } from "../file-lock";
import { describeFileError } from "../files";

const NEWLINE = 0x0a;
/** How many bytes of the previous read are read again, to detect a file that was rewritten. */
const OVERLAP = 64;
const START = { records: 0, bytes: 0, tail: Buffer.alloc(0) };
/** Not strict, because a crashed writer may have stopped in the middle of a character. */
const decoder = new TextDecoder();

/** An append-only file with one record a line, which any number of processes may share. */
export class JsonLinesFile {
  /** The end of the last complete line that was read, so that the next read costs only what is new. */
  private cursor = START;
  private endsMidLine = false;

  constructor(readonly path: string) {}

  /** The records after the first `from`. A missing file has none. Reading from 0 accepts a file that was rewritten. */
  read(from: number): string[] {
    const start = from > 0 && this.cursor.records <= from ? this.cursor : START;
    const bytes = this.bytesFrom(start.bytes - start.tail.length);
    if (!start.tail.equals(bytes.subarray(0, start.tail.length))) {
      throw new DamagedJournal(`${this.path} was changed or deleted while in use.`);
    }
    const records: string[] = [];
    let offset = start.tail.length;
    for (let end = bytes.indexOf(NEWLINE, offset); end >= 0; end = bytes.indexOf(NEWLINE, offset)) {
      const line = decoder.decode(bytes.subarray(offset, end)).replace(/\r$/, "");
      if (line.trim() !== "") records.push(line);
      offset = end + 1;
    }
    this.cursor = {
      records: start.records + records.length,
      bytes: start.bytes - start.tail.length + offset,
      tail: Buffer.from(bytes.subarray(Math.max(0, offset - OVERLAP), offset)),
    };
    this.endsMidLine = offset < bytes.length;
    // A last line that lacks only its newline counts already: the next writer adds that, and all readers must agree.
    const last = this.endsMidLine && decoder.decode(bytes.subarray(offset));
    if (last && tryParseJson(last) !== undefined) records.push(last);
    return records.slice(from - start.records);
  }

  /** Appends without a lock. The leading newline ends any partial line that a crashed writer left. */
  append(record: string): Promise<void> {
    return this.inFolder(() => this.write(`\n${record}\n`));
  }

  /**
   * Under the file's lock, appends the record that `next` returns, if any. `next` must first `read` what is new.
   * The caller passes `lock` because its library hooks signals on import, which importing the API must not do.
   */
  appendLocked(lock: typeof withFileLock, next: () => string | undefined): Promise<void> {
    return this.inFolder(() =>
      lock(this.path, async () => {
        const record = next();
        if (record !== undefined) await this.write(`${this.endsMidLine ? "\n" : ""}${record}\n`);
      }),
    );
  }

  /** Creates the folder first, and names the file in any error. */
  private async inFolder(work: () => Promise<void>): Promise<void> {
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      await work();
    } catch (cause) {
      if (cause instanceof Refusal) throw cause;
      throw new Refusal(`Cannot write ${this.path}. ${describeFileError(cause)}.`, { cause });
    }
  }

  /** Only the sync leaves this thread. Each trip to the thread pool would wait its turn behind a run's replies. */
  private async write(text: string): Promise<void> {
    const file = openSync(this.path, "a", 0o600);
    try {
      // A single write, so that another process's cannot land in the middle of it.
      const bytes = Buffer.from(text);
      if (writeSync(file, bytes) < bytes.length) {
        // A short write reports no cause, but the next write does.
        writeSync(file, "\n");
        throw new Error("the disk is full");
      }
      await promisify(fdatasync)(file);
    } finally {
      closeSync(file);
    }
  }

  /** Synchronous, because reading a cached line takes less time than one round trip through the thread pool. */
  private bytesFrom(position: number): Buffer {
    let file: number | undefined;
    try {
      file = openSync(this.path, "r");
      const buffer = Buffer.alloc(Math.max(0, fstatSync(file).size - position));
      return buffer.subarray(0, readSync(file, buffer, { position }));
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ENOENT") return Buffer.alloc(0);
      throw new Refusal(`Cannot read ${this.path}. ${describeFileError(cause)}.`, { cause });
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

import { isUtf8 } from "node:buffer";
import { closeSync, constants, fdatasync, fstatSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { crc32 } from "node:zlib";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import { DamagedJournal } from "../../external/notebook/damage";
import { cannotRead, cannotWrite } from "../file-errors";
import { StorageFailure, syncFolder } from "../files";

const NEWLINE = 0x0a;
/** How many bytes of the previous read are read again, to detect a file that was rewritten. */
const OVERLAP = 64;
const SYNC_DELAY_MS = 200;
const START = { records: 0, bytes: 0, crc: 0, tail: Buffer.alloc(0) };
const decoder = new TextDecoder();

/** A place after a complete line, with the checksum of all that is before it. */
export interface FilePosition {
  records: number;
  bytes: number;
  crc: number;
}

/** An append-only file with one record a line, which any number of processes may share. */
export class JsonLinesFile {
  /** The end of the last complete line that was read, so that the next read costs only what is new. */
  private cursor = START;
  private syncTimer?: NodeJS.Timeout;
  /** What followed the last record at the latest read. */
  unfinishedLine = "";
  /** The folders whose new entries have not been synced. */
  private unsyncedFolders: string[] = [];

  constructor(readonly path: string) {}

  /** The records after the first `from`. A missing file has none. Reading from 0 accepts a file that was rewritten. */
  read(from: number): string[] {
    const start = from > 0 && this.cursor.records <= from ? this.cursor : START;
    const bytes = this.bytesFrom(start.bytes - start.tail.length);
    if (!start.tail.equals(bytes.subarray(0, start.tail.length))) {
      throw new DamagedJournal(msg("{path} was changed or deleted while in use.", { path: this.path }));
    }
    const records: string[] = [];
    this.unfinishedLine = "";
    let offset = start.tail.length;
    for (let end = bytes.indexOf(NEWLINE, offset); end >= 0; end = bytes.indexOf(NEWLINE, offset)) {
      const line = decodeLine(bytes.subarray(offset, end));
      if (line.trim() !== "") records.push(line);
      offset = end + 1;
    }
    this.cursor = {
      records: start.records + records.length,
      bytes: start.bytes - start.tail.length + offset,
      crc: crc32(bytes.subarray(start.tail.length, offset), start.crc),
      tail: tailOf(bytes.subarray(0, offset)),
    };
    // A last line that lacks only its newline counts already: the next writer adds that, and all readers must agree.
    const last = offset < bytes.length && decodeLine(bytes.subarray(offset));
    if (last && tryParseJson(last) !== undefined) records.push(last);
    else this.unfinishedLine = last || "";
    return records.slice(from - start.records);
  }

  /** How far the file has been read. */
  get position(): FilePosition {
    const { records, bytes, crc } = this.cursor;
    return { records, bytes, crc };
  }

  /** Skips to a position from an earlier reading. Returns false if the file has changed before it. */
  skipTo(position: FilePosition): boolean {
    const bytes = this.bytesFrom(0).subarray(0, position.bytes);
    if (bytes.length < position.bytes || crc32(bytes) !== position.crc) return false;
    this.cursor = { ...position, tail: tailOf(bytes) };
    return true;
  }

  /** Appends a record, and resolves once it would survive a power cut. */
  async append(record: string): Promise<void> {
    this.write(record);
    await this.sync();
  }

  /**
   * Appends a record, which from then on survives the end of this process. Returns true if it directly follows what was
   * read, and then counts it as read. It is synchronous, since the thread pool would make it wait behind a run's replies.
   */
  write(record: string): boolean {
    // The leading newline ends any partial line that a crashed writer left.
    const bytes = Buffer.from(`\n${record}\n`);
    const { cursor } = this;
    let file: number | undefined;
    try {
      const isNew = cursor.bytes === 0;
      if (isNew) {
        const made = mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
        this.unsyncedFolders = [dirname(this.path), ...(made ? [dirname(made)] : [])];
      }
      file = openSync(this.path, isNew ? "a" : constants.O_WRONLY | constants.O_APPEND, 0o600);
      // A single write, so that another process's cannot land in the middle of it.
      if (writeSync(file, bytes) < bytes.length) {
        // A short write reports no cause, but the next write does.
        writeSync(file, "\n");
        throw new Error(msg("The disk is full"));
      }
      const end = cursor.bytes + bytes.length;
      if (fstatSync(file).size !== end) return false;
      this.cursor = { records: cursor.records + 1, bytes: end, crc: crc32(bytes, cursor.crc), tail: tailOf(bytes) };
      return true;
    } catch (cause) {
      throw this.cannotWrite(cause);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  /** Resolves once all that was written would survive a power cut. */
  async sync(): Promise<void> {
    try {
      const file = openSync(this.path, "r+");
      await promisify(fdatasync)(file).finally(() => closeSync(file));
      await Promise.all(this.unsyncedFolders.splice(0).map(syncFolder));
    } catch (cause) {
      throw this.cannotWrite(cause);
    }
  }

  /** Syncs a burst of writes together. If the process ends first, the system writes them out in its own time. */
  syncSoon(): void {
    this.syncTimer ??= setTimeout(() => {
      this.syncTimer = undefined;
      // A disk that fails here fails the next write too, which reports it.
      this.sync().catch(() => {});
    }, SYNC_DELAY_MS).unref();
  }

  private cannotWrite(cause: unknown): Refusal {
    return new StorageFailure(cannotWrite(this.path, cause), { cause });
  }

  /** Synchronous, because reading a cached line takes less time than one round trip through the thread pool. */
  private bytesFrom(position: number): Buffer {
    let file: number | undefined;
    try {
      // Without O_NONBLOCK, a named pipe in the file's place would hang the process.
      file = openSync(this.path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
      const buffer = Buffer.alloc(Math.max(0, fstatSync(file).size - position));
      return buffer.subarray(0, readSync(file, buffer, { position }));
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === "ENOENT") return Buffer.alloc(0);
      throw new Refusal(cannotRead(this.path, cause), { cause });
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}

/** A line that is not UTF-8 gets a mark at its end, so that it does not parse as JSON with altered text. */
function decodeLine(bytes: Buffer): string {
  return `${decoder.decode(bytes).replace(/\r$/, "")}${isUtf8(bytes) ? "" : "\uFFFD"}`;
}

/** Whether a line that does not parse looks like the start of an append, as a killed writer or a full disk leaves. */
export function isTorn(line: string): boolean {
  return '{"id":"'.startsWith(line.trim().slice(0, 7)) && !line.includes("\0") && !/"}]}\uFFFD?$/.test(line);
}

/** Copies the bytes, so that the buffer that they are in can be freed. */
function tailOf(bytes: Buffer) {
  return Buffer.from(bytes.subarray(-OVERLAP));
}

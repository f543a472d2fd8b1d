import { randomUUID } from "node:crypto";
import {
  type BigIntStats,
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { mkdir, readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Refusal } from "../base/refusal";
import { LIMITS } from "../plan/limits";
import { cannotWrite } from "./file-errors";

/** Windows refuses to replace a file while a virus scanner or an editor has it open. */
const BUSY = { codes: ["EPERM", "EBUSY", "EACCES"], attempts: 20, waitMs: 50 };

interface FileState {
  stamp: string;
  /** Absent if it could not be read. */
  content?: readonly Uint8Array[];
}

/** A file that is replaced atomically, and only while it holds what this process last read or wrote. */
export class GuardedFile {
  private constructor(
    /** As the user gave it. */
    readonly name: string,
    readonly path: string,
    private lastKnown: FileState | undefined,
  ) {}

  /** The canonical path, which is the same for every name of a file, even before the file exists. */
  static pathOf(name: string): Promise<string> {
    return realPathOf(resolve(name));
  }

  static async open(name: string): Promise<GuardedFile> {
    const path = await GuardedFile.pathOf(name);
    return new GuardedFile(name, path, await readState(path));
  }

  get existed(): boolean {
    return this.lastKnown !== undefined;
  }

  /** Returns false, and leaves the file alone, if something else has changed it. */
  async replace(content: readonly Uint8Array[]): Promise<boolean> {
    const staged = `${this.path}.tmp-${randomUUID().slice(0, 8)}`;
    try {
      const stamp = await this.stage(staged, content);
      // Staging is the slow part, so the check comes after it.
      if (!(await this.renameIfUnchanged(staged))) return false;
      this.lastKnown = { stamp, content };
      return true;
    } catch (cause) {
      throw new Refusal(cannotWrite(this.name, cause), { cause });
    } finally {
      ifAllowed(() => rmSync(staged, { force: true }));
    }
  }

  /** Only the sync is asynchronous. Each other step takes less time than a turn of a busy event loop. */
  private async stage(staged: string, content: readonly Uint8Array[]): Promise<string> {
    const existing = statOf(this.path);
    if (!existing) await mkdir(dirname(this.path), { recursive: true });
    const mode = existing && Number(existing.mode);
    const file = openSync(staged, "wx", mode);
    try {
      if (existing) {
        ifAllowed(() => fchownSync(file, Number(existing.uid), Number(existing.gid)));
        ifAllowed(() => fchmodSync(file, Number(existing.mode)));
      }
      writeFileSync(file, Buffer.concat(content));
      await promisify(fsync)(file);
      return stampOf(fstatSync(file, { bigint: true }));
    } finally {
      closeSync(file);
    }
  }

  private async renameIfUnchanged(staged: string): Promise<boolean> {
    for (let attempts = 1; ; attempts++) {
      const now = statOf(this.path);
      // A file that was deleted has nothing to lose, and one that was only touched has not changed.
      if (now && stampOf(now) !== this.lastKnown?.stamp && !(await this.hasSameContent())) return false;
      try {
        renameSync(staged, this.path);
        return true;
      } catch (error) {
        if (attempts === BUSY.attempts || !BUSY.codes.includes((error as NodeJS.ErrnoException).code ?? ""))
          throw error;
        await sleep(BUSY.waitMs);
      }
    }
  }

  private async hasSameContent(): Promise<boolean> {
    const [was, is] = [this.lastKnown?.content, (await readState(this.path))?.content];
    return was !== undefined && is !== undefined && Buffer.concat(was).equals(Buffer.concat(is));
  }
}

function ifAllowed(step: () => void): void {
  try {
    step();
  } catch {
    // Not every user or file system allows it, and the file is whole without it.
  }
}

async function realPathOf(path: string): Promise<string> {
  const folder = dirname(path);
  return realpath(path).catch(async () => (folder === path ? path : join(await realPathOf(folder), basename(path))));
}

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    // If the path is unusable, the write that follows says why.
    return undefined;
  }
}

function stampOf({ ino, size, mtimeNs }: BigIntStats): string {
  return `${ino} ${size} ${mtimeNs}`;
}

async function readState(path: string): Promise<FileState | undefined> {
  const stats = statOf(path);
  if (!stats) return undefined;
  const bytes = stats.size <= LIMITS.bytes ? await readFile(path).catch(() => undefined) : undefined;
  return { stamp: stampOf(stats), content: bytes && [bytes] };
}

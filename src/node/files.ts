import { chmodSync, createReadStream, statSync } from "node:fs";
import { lstat, mkdir, open, readdir, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { writeFile as writeFileAtomically } from "atomically";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { sum } from "../base/statistics";
import { checkByteLimit } from "../plan/limits";
import { cannotWrite, describeFileError } from "./file-errors";

export { describeFileError };

/** The disk refused a write, which may succeed later. */
export class StorageFailure extends Refusal {}

/** Reads a file, or standard input for "-", and stops as soon as it is past the size limit. */
export async function readBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      checkByteLimit(size);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal(msg("{cause}.", { cause: describeFileError(error) }), { cause: error });
  }
  return Buffer.concat(chunks);
}

/** Writes atomically: a reader, or a crash, sees the old content or the new, never a part. */
export async function writeAtomically(path: string, text: string | Buffer, mode?: number): Promise<void> {
  try {
    // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
    const existing = await stat(path).catch(() => undefined);
    // The library would create a missing folder that anyone can list.
    if (!existing && mode === 0o600) await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    if (existing && !existing.isFile()) await writeFile(path, text);
    // Pass a stream. Given text, the library writes once and does not notice a short write on a full disk.
    else await writeFileAtomically(path, Readable.from(text), { mode, timeout: 1000 });
  } catch (error) {
    throw new StorageFailure(cannotWrite(path, error), { cause: error });
  }
}

/** Creates a folder that only its owner can read, or makes an existing one so. */
export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 }).catch((cause: unknown) => {
    throw new StorageFailure(cannotWrite(path, cause), { cause });
  });
  keepPrivate(path);
}

const STICKY = 0o1000;

/** Takes away other users' access, except to a folder that serves other purposes, such as /tmp or the user's home. */
export function keepPrivate(path: string): void {
  try {
    const { mode, uid } = statSync(path);
    const isShared = uid !== process.getuid?.() || mode & STICKY || resolve(path) === homedir();
    if (mode & 0o077 && !isShared) chmodSync(path, mode & 0o700);
  } catch {
    // It does not exist, or its file system has no modes.
  }
}

/** Makes a folder's new entries survive a power cut, where the system can: Windows cannot open a folder. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, "r").catch(() => undefined);
  await folder?.sync().catch(() => {});
  await folder?.close();
}

/** The size of a file, or the total size of a folder. Files that vanish meanwhile count as 0. */
export async function diskUsage(path: string): Promise<number> {
  const entry = await lstat(path).catch(() => undefined);
  if (!entry?.isDirectory()) return entry?.size ?? 0;
  const names = await readdir(path).catch(() => []);
  const sizes = await Promise.all(names.map((name) => diskUsage(join(path, name))));
  return sum(sizes);
}

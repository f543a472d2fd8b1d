import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { inChunks } from "../../base/in-chunks";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Entry } from "../../engine/journal/events";
import { cannotWrite } from "../file-errors";
import { StorageFailure, syncFolder } from "../files";
import type { FilePosition } from "./json-lines-file";

export const KEY_TAKEN = msg("The library already has a plan with that key.");

/**
 * Writes a whole history as a new journal, which appears complete and synced, or not at all. It never replaces a file.
 * Only one call at a time may write to a folder, because each clears away what a killed one has left.
 */
export async function writeNewJournal(path: string, history: readonly Entry[]): Promise<FilePosition> {
  const end = { records: history.length, bytes: 0, crc: 0 };
  function* counted(chunks: Iterable<string>) {
    for (const chunk of chunks) {
      const bytes = Buffer.from(chunk);
      end.bytes += bytes.length;
      end.crc = crc32(bytes, end.crc);
      yield bytes;
    }
  }
  const drafts = join(dirname(path), "incoming");
  const draft = join(drafts, randomUUID());
  try {
    await mkdir(drafts, { recursive: true, mode: 0o700 });
    await writeFile(draft, counted(inChunks(linesOf(history))), { flag: "wx", mode: 0o600 });
    await sync(draft);
    // Unlike a rename, a link fails if the name is taken.
    await link(draft, path).catch(() => {
      if (existsSync(path)) throw new Refusal(KEY_TAKEN);
      // Some file systems, such as exFAT, have no links.
      return rename(draft, path);
    });
    await syncFolder(dirname(path));
    return end;
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    throw new StorageFailure(cannotWrite(path, cause), { cause });
  } finally {
    await rm(drafts, { recursive: true, force: true }).catch(() => {});
  }
}

export function* linesOf(history: readonly Entry[]): Generator<string> {
  for (const [after, entry] of history.entries())
    yield `${JSON.stringify({ id: randomUUID(), after, entries: [entry] })}\n`;
}

async function sync(path: string): Promise<void> {
  const file = await open(path, "r+");
  await file.sync().finally(() => file.close());
}

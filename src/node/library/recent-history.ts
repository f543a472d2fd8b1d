import { type FileHandle, open } from "node:fs/promises";
import { tryParseJson } from "../../base/try-parse-json";
import { AppendLog, appendSchema } from "../../engine/journal/append-log";
import type { Entry } from "../../engine/journal/events";

const FIRST_READ = 64 * 1024;

/**
 * A journal's first entry and those after the first `length`, read from the two ends of its file. Undefined if those
 * do not tell, because the journal is short, missing or damaged.
 */
export async function readRecentHistory(path: string, length: number): Promise<Entry[] | undefined> {
  const file = length > 1 ? await open(path).catch(() => undefined) : undefined;
  if (!file) return undefined;
  try {
    const { size } = await file.stat();
    const recent = await lastEntries(file, size, length);
    const first = recent && (await firstEntry(file, size));
    return first && [first, ...recent];
  } finally {
    await file.close();
  }
}

async function firstEntry(file: FileHandle, size: number): Promise<Entry | undefined> {
  for (let bytes = FIRST_READ; bytes < 4 * size; bytes *= 4) {
    const [first] = await appendsIn(file, 0, bytes);
    if (first) return first.after === 0 ? first.entries[0] : undefined;
  }
  return undefined;
}

async function lastEntries(file: FileHandle, size: number, length: number): Promise<Entry[] | undefined> {
  for (let bytes = FIRST_READ; bytes < size; bytes *= 2) {
    const appends = [...(await appendsIn(file, size - bytes, bytes))];
    const [first] = appends;
    // The first append here may have lost a race to one before it, so none of its own entries may be needed.
    if (!first || first.after + first.entries.length >= length) continue;
    const log = new AppendLog(first.after);
    if (appends.every((append) => log.add(append))) return log.entries.slice(length - log.skipped);
  }
  return undefined;
}

/** Lines are parsed as they are asked for. One that either end of the range cuts does not parse. */
async function appendsIn(file: FileHandle, position: number, bytes: number) {
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(bytes), position });
  function* parse(lines: string[]) {
    for (const line of lines) {
      const append = line && appendSchema.safeParse(tryParseJson(line)).data;
      if (append) yield append;
    }
  }
  return parse(buffer.toString("utf8", 0, bytesRead).split("\n"));
}

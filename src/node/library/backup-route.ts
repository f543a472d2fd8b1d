import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { tryParseJson } from "../../base/try-parse-json";
import { AppendLog, appendSchema } from "../../engine/journal/append-log";
import type { Entry } from "../../engine/journal/events";
import { planRecord } from "../../library/write-backup";
import type { FileStore } from "./file-store";

/** Streams one plan's part of a backup. It is empty if the plan is gone or none of it can be read. */
export async function backupOf(store: FileStore, key: string): Promise<Response> {
  const summary = await store.summary(key);
  const label = { name: summary?.name ?? "", inBin: Boolean(summary?.deletedAt) };
  const history = summary ? appendsIn(store.pathOf(key), summary.problem !== undefined) : [];
  const bytes = Readable.from(planRecord(label, history), { objectMode: false });
  return new Response(Readable.toWeb(bytes) as ReadableStream, { headers: { "cache-control": "no-store" } });
}

/** A journal's entries, one append at a time, up to any damage. */
async function* appendsIn(path: string, isKnownToFail: boolean): AsyncGenerator<Entry[]> {
  let length = 0;
  try {
    for await (const line of linesIn(path)) {
      const append = line && appendSchema.safeParse(tryParseJson(line)).data;
      const log = new AppendLog(length);
      if (append && !log.add(append)) return;
      length = log.length;
      yield log.entries;
    }
  } catch (error) {
    // The page names such a plan, and it must not hold up the backup of the others.
    if (!isKnownToFail) throw error;
  }
}

/** `readline` would read up to a thousand lines ahead, however long they are. */
async function* linesIn(path: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(path, "utf8")) {
    const lines: string[] = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

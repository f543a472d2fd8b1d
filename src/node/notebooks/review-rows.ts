import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { RecordLog } from "../../external/notebook/storage";
import type { Home } from "../home";
import { fileStorage } from "../journal/file-storage";
import { isAlive } from "./is-alive";

/** `pid`: the process awaiting the verdict. `passed`: the agent was allowed to proceed. `damaged`: skip it. */
const rowSchema = z.object({
  key: z.string(),
  source: z.string(),
  pid: z.int().positive().optional(),
  since: z.number(),
  passed: z.boolean().optional(),
  damaged: z.boolean().optional(),
});
export type Row = z.output<typeof rowSchema>;

export const reviewsFolder = (home: Home) => join(home.path, "reviews");

export function reviewLog(home: Home, notebookKey: string): RecordLog<Row> {
  return new RecordLog(fileStorage(reviewsFolder(home)), notebookKey, rowSchema);
}

/** The latest row of each review, newest first. */
export async function latestRows(log: RecordLog<Row>): Promise<Row[]> {
  const latest = new Map<string, Row>();
  for (const row of await log.unread()) {
    latest.delete(row.key);
    latest.set(row.key, row);
  }
  return [...latest.values()].filter(({ damaged }) => !damaged).reverse();
}

/** The reviews of every project whose command has gone without letting its agent proceed. A kill leaves no other trace. */
export async function endedReviews(home: Home): Promise<string[]> {
  const names = await readdir(reviewsFolder(home)).catch(() => []);
  const logs = names.flatMap((name) => /^.+(?=\.jsonl$)/.exec(name) ?? []).map((key) => reviewLog(home, key));
  const rows = await Promise.all(logs.map((log) => latestRows(log).catch(() => [])));
  // The waiting command may be the one that serves the page.
  return rows.flat().flatMap((row) => (row.passed || row.pid === process.pid || isAlive(row) ? [] : row.key));
}

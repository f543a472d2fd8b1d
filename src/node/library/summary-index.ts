import { existsSync, rmSync, statSync } from "node:fs";
import pLimit from "p-limit";
import * as z from "zod";
import { version } from "../../../package.json";
import { addMessages } from "../../base/messages";
import type { Entry } from "../../engine/journal/events";
import { type PlanState, STATE_VERSION } from "../../engine/journal/state";
import { type PlanSummary, SUMMARY_VERSION, summaryOf } from "../../library/plan-summary";
import { readCache, writeCache } from "../journal/cache-file";
import { IN_BIN, type JournalFolder, UNSEEN } from "../journal/journal-folder";
import { damagedSummary } from "./damaged-summary";
import { inSlices } from "./in-slices";
import { ReplayedJournal } from "./replayed-journal";

/** A journal only grows, so a summary is valid while its file's size and modification time are unchanged. */
interface Row {
  stamp: string;
  summary?: PlanSummary;
}

/** A plan's state when its file had that many bytes. */
interface Written {
  bytes: number;
  length: number;
  state: PlanState;
  last: Entry | undefined;
}

const CACHE_VERSION = `${version} ${STATE_VERSION} ${SUMMARY_VERSION}`;
const cacheSchema = z.object({
  version: z.literal(CACHE_VERSION),
  rows: z.array(
    z.tuple([z.string(), z.object({ stamp: z.string(), summary: z.custom<PlanSummary>(isSummary).optional() })]),
  ),
});
/** How many plans stay in memory, so that only the new lines of a busy one are read. */
const MAX_IN_MEMORY = 8;
const SAVE_DELAY_MS = 10_000;

/** The summaries of the plans in a folder. They are cached in a file there, which may be deleted at any time. */
export class SummaryIndex {
  private readonly rows = new Map<string, Row>();
  /** The rows' summaries with what the marker files add, as last read. */
  private readonly summaries = new Map<string, PlanSummary>();
  private readonly replayed = new Map<string, ReplayedJournal>();
  private readonly written = new Map<string, Written>();
  private readonly queue = pLimit(1);
  private loading: Promise<unknown> | undefined;
  private saving: NodeJS.Timeout | undefined;

  constructor(private readonly folder: JournalFolder) {}

  /** The summaries as they were last read. */
  get known(): PlanSummary[] {
    return [...this.summaries.values()];
  }

  /** Reads what has changed in the whole folder. A call to `one` meanwhile does not wait for the end. */
  async refreshAll(): Promise<void> {
    const { folder } = this;
    const [keys, marked] = await Promise.all([
      folder.keys(),
      folder.keys([IN_BIN, UNSEEN]).then((found) => new Set(found)),
      this.whenLoaded(async () => {}),
    ]);
    await inSlices(new Set([...keys, ...this.rows.keys()]), (key) =>
      this.queue(() => {
        const { deletedAt, unseen } = this.summaries.get(key) ?? {};
        return this.refresh(key, Boolean(marked.has(key) || deletedAt || unseen));
      }),
    );
  }

  one(key: string): Promise<PlanSummary | undefined> {
    return this.whenLoaded(() => this.refresh(key));
  }

  /** Saves reading back what this process has just appended. */
  onWritten(key: string, written: Written): void {
    keepRecent(this.written, key, written);
  }

  async close(): Promise<void> {
    if (this.saving) await this.save();
  }

  private get cachePath(): string {
    return this.folder.pathOf("summaries", ".json");
  }

  private whenLoaded<Result>(work: () => Promise<Result>): Promise<Result> {
    this.loading ??= this.queue(async () => {
      for (const [key, row] of cacheSchema.parse(readCache(this.cachePath)).rows) this.rows.set(key, row);
    }).catch(() => {});
    return this.queue(work);
  }

  private async refresh(key: string, mayHaveMarkers = true): Promise<PlanSummary | undefined> {
    const file = statSync(this.folder.pathOf(key), { throwIfNoEntry: false });
    const stamp = file && `${file.size} ${file.mtimeMs} ${file.mode}`;
    if (this.rows.get(key)?.stamp !== stamp) {
      if (file && stamp)
        this.rows.set(key, { stamp, summary: await this.read(key, file.size, file.mtime.toISOString()) });
      this.saving ??= setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
    }
    if (!file) for (const byKey of [this.rows, this.replayed, this.written]) byKey.delete(key);
    const stored = this.rows.get(key)?.summary;
    const summary = stored && mayHaveMarkers ? this.withMarkers(stored) : stored;
    if (summary) this.summaries.set(key, summary);
    else this.summaries.delete(key);
    return summary;
  }

  private withMarkers(summary: PlanSummary): PlanSummary {
    const { key, agent } = summary;
    const inBin = this.folder.pathOf(key, IN_BIN);
    // An agent that asks again brings its plan back, or it would wait for a decision that nobody knows of.
    if (agent?.request) rmSync(inBin, { force: true });
    const binned = statSync(inBin, { throwIfNoEntry: false });
    return {
      ...summary,
      ...(binned && { deletedAt: Math.round(binned.mtimeMs) }),
      ...(existsSync(this.folder.pathOf(key, UNSEEN)) && { unseen: true }),
    };
  }

  private async read(key: string, bytes: number, modifiedAt: string): Promise<PlanSummary | undefined> {
    const written = this.written.get(key);
    this.written.delete(key);
    try {
      const { state, length, last } = written?.bytes === bytes ? written : await this.replay(key);
      if (!state) return damagedSummary(key, this.folder.pathOf(key), modifiedAt);
      return summaryOf(key, state, length, last ?? { at: modifiedAt });
    } catch (error) {
      return damagedSummary(key, this.folder.pathOf(key), modifiedAt, error);
    }
  }

  private async replay(key: string): Promise<ReplayedJournal> {
    const replayed = this.replayed.get(key) ?? new ReplayedJournal(this.folder.journal(key));
    this.replayed.delete(key);
    await replayed.catchUp();
    // Another process may have recorded why the run ended, which the summary repeats.
    addMessages(replayed.state?.messages.values());
    keepRecent(this.replayed, key, replayed);
    return replayed;
  }

  private async save(): Promise<void> {
    clearTimeout(this.saving);
    this.saving = undefined;
    await writeCache(this.cachePath, { version: CACHE_VERSION, rows: [...this.rows] });
  }
}

function isSummary(value: unknown): boolean {
  const { key, name, updatedAt } = Object(value);
  return [key, name, updatedAt].every((field) => typeof field === "string");
}

function keepRecent<Value>(recent: Map<string, Value>, key: string, value: Value): void {
  recent.delete(key);
  recent.set(key, value);
  for (const old of [...recent.keys()].slice(0, -MAX_IN_MEMORY)) recent.delete(old);
}

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { msg } from "../../base/messages";
import { tryParseJson } from "../../base/try-parse-json";
import { AppendLog, appendSchema } from "../../engine/journal/append-log";
import type { Entry } from "../../engine/journal/events";
import type { Journal, Snapshot } from "../../engine/journal/journal";
import { isSnapshotDue } from "../../engine/journal/snapshot";
import type { PlanState } from "../../engine/journal/state";
import { DamagedJournal } from "../../external/notebook/damage";
import { isTorn, JsonLinesFile } from "./json-lines-file";
import { readSnapshot, writeSnapshot } from "./snapshot-file";

/**
 * A plan's journal in a JSON Lines file, with one append a line. Any number of processes may add to it, with no lock:
 * of two appends at the same length, the first in the file wins.
 */
export class FileJournal implements Journal {
  private readonly file: JsonLinesFile;
  private log = new AppendLog();
  private recordsRead = 0;
  private garbledSinceLastAppend = false;

  constructor(
    readonly path: string,
    readonly subscribe: Journal["subscribe"],
  ) {
    this.file = new JsonLinesFile(path);
  }

  /** How many bytes of the file have been read or written here. */
  get bytes(): number {
    return this.file.position.bytes;
  }

  async read(length: number): Promise<{ snapshot?: Snapshot; entries: Entry[] }> {
    return length === 0 && this.recordsRead === 0 ? this.readFromSnapshot() : { entries: await this.entries(length) };
  }

  protected async readFromSnapshot(): Promise<{ snapshot?: Snapshot; entries: Entry[] }> {
    const saved = readSnapshot(this.path);
    if (!saved || !this.file.skipTo(saved.position)) return { entries: this.entriesAfter(0) };
    const { snapshot, position } = saved;
    this.log = new AppendLog(snapshot.length);
    this.recordsRead = position.records;
    return { snapshot, entries: this.entriesAfter(snapshot.length) };
  }

  /** Whether the last good line is followed by something that no interrupted write explains. */
  protected get endsGarbled(): boolean {
    return this.garbledSinceLastAppend || !isTorn(this.file.unfinishedLine);
  }

  /** Forgets what was read, so that a file that has been replaced is accepted. */
  protected rewind(): void {
    this.log = new AppendLog();
    this.recordsRead = 0;
    this.garbledSinceLastAppend = false;
  }

  async entries(length: number): Promise<Entry[]> {
    return this.entriesAfter(length);
  }

  private entriesAfter(length: number): Entry[] {
    const { log } = this;
    if (length < log.skipped) return new FileJournal(this.path, this.subscribe).entriesAfter(length);
    this.catchUp();
    return log.entries.slice(length - log.skipped);
  }

  async append(length: number, entries: readonly Entry[], result?: PlanState): Promise<boolean> {
    this.catchUp();
    if (this.log.length !== length) return false;
    const append = { id: randomUUID(), after: length, entries: [...entries] };
    if (this.file.write(JSON.stringify(append))) {
      this.log.add(append);
      this.recordsRead++;
      if (result && isSnapshotDue(length, this.log.length, result)) this.saveSnapshotSoon(result);
    } else this.catchUp();
    if (!this.log.accepted.delete(append.id)) return false;
    if (entries.some(mustSurvivePowerCut)) await this.file.sync();
    else this.file.syncSoon();
    return true;
  }

  private saveSnapshotSoon(state: PlanState): void {
    const saved = { snapshot: { length: this.log.length, state }, position: this.file.position };
    setImmediate(() => existsSync(this.path) && writeSnapshot(this.path, saved));
  }

  private catchUp(): void {
    for (const record of this.file.read(this.recordsRead)) {
      // A line that a crash cut short is skipped: its append was never reported as stored.
      const append = appendSchema.safeParse(tryParseJson(record)).data;
      if (append?.after === this.log.length) this.garbledSinceLastAppend = false;
      else if (!append && !isTorn(record)) this.garbledSinceLastAppend = true;
      if (append && !this.log.add(append)) {
        throw new DamagedJournal(
          msg("{path} is damaged: a part of it is missing. Restore it or delete it.", { path: this.path }),
        );
      }
      this.recordsRead++;
    }
  }
}

/**
 * A write survives a killed process at once, and a power cut only after a sync. Losing most entries costs a
 * moment's work. But a tool call must be on record before it has effects, and others act on a plan's creation
 * and on what passes between an agent and its user.
 */
function mustSurvivePowerCut(entry: Entry): boolean {
  const { type } = entry.type === "item-step" ? entry.step : entry;
  if (entry.type === "changed") return entry.change.author === "agent";
  return ["created", "tool-started", "submitted", "reviewed", "noted", "closed"].includes(type);
}

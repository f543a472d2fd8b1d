import { existsSync } from "node:fs";
import { msg } from "../../base/messages";
import type { Entry } from "../../engine/journal/events";
import type { Snapshot } from "../../engine/journal/journal";
import type { PlanState } from "../../engine/journal/state";
import { keepPrivate } from "../files";
import { FileJournal } from "./file-journal";
import { checkUsable, replayed } from "./good-part";
import { readKnownLength, writeKnownLength } from "./known-length";
import { repair } from "./repair";

/** The journal of one of the user's plans. If it is damaged, opening it repairs it. Later damage is refused. */
export class RepairingJournal extends FileJournal {
  private opening: Promise<Snapshot | undefined> | undefined;
  private lengthToRecord: number | undefined;

  override async read(length: number): Promise<{ snapshot?: Snapshot; entries: Entry[] }> {
    const isFirst = !this.opening;
    const snapshot = await this.open();
    // The check has replayed the journal already.
    return isFirst && length === 0 && snapshot ? { snapshot, entries: [] } : { entries: await super.entries(length) };
  }

  override async entries(length: number): Promise<Entry[]> {
    await this.open();
    return super.entries(length);
  }

  override async append(length: number, entries: readonly Entry[], result?: PlanState): Promise<boolean> {
    const stored = await super.append(length, entries, result);
    if (stored) this.recordLengthSoon(length + entries.length);
    return stored;
  }

  /** Later, so that it is not on the path from a reply to the next call. */
  private recordLengthSoon(length: number): void {
    if (this.lengthToRecord === undefined) {
      setImmediate(() => {
        if (existsSync(this.path)) writeKnownLength(this.path, this.lengthToRecord ?? length);
        this.lengthToRecord = undefined;
      });
    }
    this.lengthToRecord = length;
  }

  private async open(): Promise<Snapshot | undefined> {
    this.opening ??= this.replay().catch(async () => {
      await repair(this.path);
      return this.replay();
    });
    const snapshot = await this.opening.catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    });
    // Or the state as it was opened would stay in memory.
    this.opening = Promise.resolve(undefined);
    return snapshot;
  }

  /** The quick way, from the snapshot. It throws at any sign of damage, and leaves the diagnosis to `repair`. */
  private async replay(): Promise<Snapshot | undefined> {
    this.rewind();
    if (!existsSync(this.path)) return undefined;
    // Read before the journal, which another process may be extending.
    const knownLength = readKnownLength(this.path);
    const { snapshot, entries } = await this.readFromSnapshot();
    const length = (snapshot?.length ?? 0) + entries.length;
    if (length < knownLength || this.endsGarbled) throw new Error(msg("{path} is damaged.", { path: this.path }));
    const state = entries.reduce<PlanState | undefined>(replayed, snapshot?.state);
    if (!state) return undefined;
    checkUsable(state);
    // The file may have been put here by a restore or a copy.
    if (length > knownLength) writeKnownLength(this.path, length);
    keepPrivate(this.path);
    return { length, state };
  }
}

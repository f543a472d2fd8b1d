import type { Snapshot } from "../../engine/journal/journal";
import { fromPlainSnapshot, type PlainSnapshot, toPlainSnapshot } from "../../engine/journal/snapshot";
import { STATE_VERSION } from "../../engine/journal/state";
import { readCache, writeCache } from "./cache-file";
import type { FilePosition } from "./json-lines-file";

export interface SavedSnapshot {
  snapshot: Snapshot;
  /** The part of the journal that it stands for. */
  position: FilePosition;
}

interface SnapshotFile {
  version: number;
  position: FilePosition;
  snapshot: PlainSnapshot;
}

const pathOf = (journalPath: string) => `${journalPath}.snapshot`;

export function readSnapshot(journalPath: string): SavedSnapshot | undefined {
  const saved = readCache(pathOf(journalPath)) as SnapshotFile | undefined;
  if (saved?.version !== STATE_VERSION) return undefined;
  return { position: saved.position, snapshot: fromPlainSnapshot(saved.snapshot) };
}

export function writeSnapshot(journalPath: string, { snapshot, position }: SavedSnapshot): Promise<void> {
  const saved: SnapshotFile = { version: STATE_VERSION, position, snapshot: toPlainSnapshot(snapshot) };
  return writeCache(pathOf(journalPath), saved);
}

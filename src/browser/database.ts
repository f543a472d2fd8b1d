import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { Entry } from "../engine/journal/events";
import type { Snapshot } from "../engine/journal/journal";
import type { PlanSummary } from "../library/plan-summary";
import type { AttachedDocument } from "../plan/background";

/** An imported file with several tags or diagrams. It is stored for as long as its report offers the other parts. */
export interface StoredImport {
  file: Blob;
  fileName?: string;
}

export interface Stores extends DBSchema {
  plans: { key: string; value: PlanSummary };
  entries: { key: [plan: string, index: number]; value: Entry };
  /** Only a cache: the state can always be rebuilt from the entries. */
  snapshots: { key: string; value: Snapshot & { version: number } };
  imports: { key: string; value: StoredImport };
  /** The documents attached to a goal that has no plan yet. They are too large for local storage. */
  attachments: { key: "goal"; value: AttachedDocument[] };
}

export const PLAN_STORES = ["plans", "entries", "snapshots"] as const;

let connection: Promise<IDBPDatabase<Stores>> | undefined;

export function database(): Promise<IDBPDatabase<Stores>> {
  connection ??= openDB<Stores>("planvas", 2, {
    upgrade(db, oldVersion) {
      if (oldVersion < 1) {
        db.createObjectStore("plans", { keyPath: "key" });
        db.createObjectStore("entries");
        db.createObjectStore("snapshots");
      }
      if (oldVersion < 2) {
        db.createObjectStore("imports");
        db.createObjectStore("attachments");
      }
    },
    // A newer Planvas in another tab cannot upgrade the database while this one holds it open.
    blocking: () => void connection?.then((db) => db.close()),
    terminated: () => (connection = undefined),
  }).catch((error: unknown) => {
    // Forget the failure, so that opening is retried once the user has freed space or allowed storage.
    connection = undefined;
    throw error;
  });
  return connection;
}

/** Runs `write` in one transaction, which stores everything or nothing. */
export async function inTransaction<Result>(
  write: (tx: IDBPTransaction<Stores, typeof PLAN_STORES, "readwrite">) => Promise<Result>,
): Promise<Result> {
  const tx = (await database()).transaction(PLAN_STORES, "readwrite", { durability: "strict" });
  const written = write(tx).catch((error: unknown) => {
    // A failed request aborts the transaction, but a thrown error would let the earlier requests commit.
    if (!tx.error) tx.abort();
    throw tx.error ?? error;
  });
  return (await Promise.all([written, tx.done]))[0];
}

export function entriesFrom(key: string, index: number): IDBKeyRange {
  return IDBKeyRange.bound([key, index], [key, Number.POSITIVE_INFINITY]);
}

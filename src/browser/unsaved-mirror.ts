import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import pLimit from "p-limit";
import { createStore } from "zustand/vanilla";
import { type Entry, EVENT_VERSION } from "../engine/journal/events";
import { reduce } from "../engine/journal/reduce";
import { cloneable, initialState, isRunning, STATE_VERSION } from "../engine/journal/state";
import type { UnsavedEntries, UnsavedWork } from "../library/unsaved-work";
import { NotConnected } from "./library-connection";
import { SERVER_UNREACHABLE } from "./local-server";
import { withLock } from "./locks";
import { newId } from "./new-id";

// What the local server has not stored is mirrored in IndexedDB, so that closing the tab loses nothing. A tab holds a
// lock for each of its rows, and another tab takes a row over when that lock is freed.

interface Row extends Omit<UnsavedEntries, "cause"> {
  version: number;
}

interface Schema extends DBSchema {
  unsaved: { key: string; value: Row };
}

/** A page that is being reloaded frees its locks within this time. */
const RELOAD_MS = 500;

/** Whether some unsaved work is only in this tab's memory, because the browser's storage has failed too. */
export const mirrorState = createStore(() => ({ failing: false }));

const rows = new Map<string, { id: string; unlock(): void; failed?: boolean }>();
const awaited = new Set<string>();
const writes = pLimit(1);
const lockFor = (id: string) => `planvas-unsaved:${id}`;
let connection: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>("planvas-unsaved", 1, {
    upgrade: (db) => void db.createObjectStore("unsaved"),
    terminated: () => (connection = undefined),
  }).catch((error: unknown) => {
    connection = undefined;
    throw error;
  });
  return connection;
}

function hold(id: string): Promise<() => void> {
  return new Promise((granted, reject) => {
    withLock(lockFor(id), () => new Promise<void>((unlock) => granted(unlock))).catch(reject);
  });
}

export function mirror(key: string, unsaved: UnsavedEntries | undefined): Promise<void> {
  return writes(async () => {
    if (!unsaved && !rows.has(key)) return;
    const id = newId();
    const row = rows.get(key) ?? { id, unlock: await hold(id).catch(() => () => {}) };
    rows.set(key, row);
    try {
      const store = (await database()).transaction("unsaved", "readwrite", { durability: "strict" });
      const written = unsaved ? store.store.put(rowOf(unsaved), row.id) : store.store.delete(row.id);
      await Promise.all([written, store.done]);
      row.failed = false;
    } catch {
      row.failed = true;
    }
    if (!unsaved) {
      rows.delete(key);
      row.unlock();
    }
    mirrorState.setState({ failing: [...rows.values()].some(({ failed }) => failed) });
  });
}

function rowOf({ key, after, entries, state }: UnsavedEntries): Row {
  return { key, after, entries, state: cloneable(state), version: STATE_VERSION };
}

/** Saves what closed tabs have left. Rows whose tabs are open are taken over when those close. Never rejects. */
export async function adoptLeftovers(work: UnsavedWork): Promise<void> {
  const ids = await database()
    .then((db) => db.getAllKeys("unsaved"))
    .catch(() => []);
  const own = new Set(Array.from(rows.values(), ({ id }) => id));
  await Promise.all(ids.filter((id) => !own.has(id) && !awaited.has(id)).map((id) => adoptOnceLeft(work, id)));
}

/** Resolves once the row has been dealt with, or its tab has proved to be open. */
function adoptOnceLeft(work: UnsavedWork, id: string): Promise<void> {
  awaited.add(id);
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, RELOAD_MS);
    withLock(lockFor(id), async () => {
      clearTimeout(timer);
      const db = await database();
      const row = await db.get("unsaved", id);
      // By then it is saved, or in a row of this tab's own, unless that could not be written.
      if (row && (await work.adopt(unsavedOf(row))) && !rows.get(row.key)?.failed) await db.delete("unsaved", id);
    })
      .catch(() => {})
      .finally(() => {
        awaited.delete(id);
        resolve();
      });
  });
}

function unsavedOf({ version, ...row }: Row): UnsavedEntries {
  const state = version === STATE_VERSION ? row.state : initialState(row.state.plan);
  const unsaved = { ...row, state, cause: new NotConnected(SERVER_UNREACHABLE) };
  // A run that the closed tab drove has no driver now, and saving its entries would ask for its lease.
  if (!isRunning(row.state) || !row.entries.some((entry) => "target" in entry || entry.type === "run-started"))
    return unsaved;
  const at = row.entries.at(-1)?.at ?? "";
  const end: Entry = { type: "run-ended", ending: { why: "interrupted" }, version: EVENT_VERSION, at };
  return { ...unsaved, entries: [...row.entries, end], state: reduce(state, end) };
}

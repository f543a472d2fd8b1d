import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import pLimit from "p-limit";
import { systemClock } from "../base/clock";
import { LivePlan } from "../engine/journal/live-plan";
import type { PlanStore } from "../library/plan-store";
import type { PlanSummary } from "../library/plan-summary";
import {
  type Excerpts,
  matchPassages,
  passagesOf,
  passagesOfSummary,
  SEARCH_VERSION,
  vocabularyOf,
  wordsOf,
} from "../library/search";

// Each plan's vocabulary is cached by the first search after it changed. The cache has a database of its own, which may
// be missing, full or deleted, and which a tab of an earlier release does not have to know.

interface Row {
  key: string;
  stamp: string;
  vocabulary: string;
}

interface Stores extends DBSchema {
  vocabularies: { key: string; value: Row };
}

type Plans = Pick<PlanStore, "list" | "journal">;

/** Searches come in bursts, so the memory is freed this long after the last. */
const IDLE_MS = 5 * 60_000;
const PLANS_AT_ONCE = 8;

let rows: Map<string, Row> | undefined;
let idle: ReturnType<typeof setTimeout> | undefined;
/** One search at a time, so that those typed during a slow first one use what it has read. */
const queue = pLimit(1);

export function searchIn(store: Plans, query: string): Promise<string[]> {
  return queue(async () => {
    const plans = await store.list();
    rows ??= new Map((await withCache((db) => db.getAll("vocabularies")))?.map((row) => [row.key, row]));
    const known = rows;
    clearTimeout(idle);
    idle = setTimeout(() => (rows = undefined), IDLE_MS);

    const changed = plans.filter((plan) => known.get(plan.key)?.stamp !== stampOf(plan));
    const read = await pLimit(PLANS_AT_ONCE).map(changed, async (plan) => {
      const passages = (await readPassages(store, plan.key)) ?? passagesOfSummary(plan);
      return { key: plan.key, stamp: stampOf(plan), vocabulary: vocabularyOf(passages) };
    });
    for (const row of read) known.set(row.key, row);
    const listed = new Set(plans.map(({ key }) => key));
    const gone = [...known.keys()].filter((key) => !listed.has(key));
    void save(read, gone);

    const words = wordsOf(query);
    return [...listed].filter((key) => words.every((word) => known.get(key)?.vocabulary.includes(word)));
  });
}

export async function excerptsIn(store: Plans, query: string, keys: readonly string[]): Promise<Excerpts> {
  const words = wordsOf(query);
  const found = await pLimit(PLANS_AT_ONCE).map(keys, async (key): Promise<Excerpts> => {
    const where = matchPassages((await readPassages(store, key)) ?? [], words)?.where;
    return where ? [[key, where]] : [];
  });
  return found.flat();
}

export function eraseVocabularies(keys: readonly string[]): Promise<void> {
  return queue(() => save([], keys));
}

async function save(added: readonly Row[], removed: readonly string[]): Promise<void> {
  if (added.length + removed.length === 0) return;
  for (const key of removed) rows?.delete(key);
  await withCache((db) => {
    const { store, done } = db.transaction("vocabularies", "readwrite");
    // The async wrapper turns a throw into a rejection, so that earlier requests' failures are still handled.
    return Promise.all([done, ...removed.map((key) => store.delete(key)), ...added.map(async (row) => store.put(row))]);
  });
}

/** Undefined if the cache cannot be used, which only makes the next page's first search slower. */
async function withCache<Result>(use: (db: IDBPDatabase<Stores>) => Promise<Result>): Promise<Result | undefined> {
  try {
    const db = await openDB<Stores>("planvas-search", 1, {
      upgrade: (created) => void created.createObjectStore("vocabularies", { keyPath: "key" }),
    });
    return await use(db).finally(() => db.close());
  } catch {
    return undefined;
  }
}

/** Undefined for a plan that cannot be opened, such as one from a newer release. */
async function readPassages(store: Plans, key: string) {
  const live = await LivePlan.open(store.journal(key), systemClock).catch(() => undefined);
  live?.close();
  return live && passagesOf(live.state.plan);
}

function stampOf({ length, updatedAt }: PlanSummary): string {
  return `${SEARCH_VERSION} ${length} ${updatedAt}`;
}

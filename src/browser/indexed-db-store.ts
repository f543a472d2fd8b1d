import { addMessages } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { Entry } from "../engine/journal/events";
import type { Journal } from "../engine/journal/journal";
import { isSnapshotDue } from "../engine/journal/snapshot";
import { cloneable, type PlanState, STATE_VERSION } from "../engine/journal/state";
import { ERASED, isUsersWork, type PlanStore } from "../library/plan-store";
import { summaryOf, unseenAfter } from "../library/plan-summary";
import { broadcast } from "./broadcast";
import { database, entriesFrom, inTransaction, PLAN_STORES } from "./database";
import { newId } from "./new-id";

/** Announces a changed plan to all tabs. An update without a key concerns the whole library. */
const planUpdates = broadcast<{ key?: string; writer?: string }>("planvas-plans");

const loadSearch = () => import("./indexed-db-search");

/** The library of a page on a static host. */
export const indexedDbStore: PlanStore = {
  async list() {
    const plans = await (await database()).getAll("plans");
    for (const { messages } of plans) addMessages(messages);
    return plans;
  },
  journal,
  search: async (query) => (await loadSearch()).searchIn(indexedDbStore, query),
  excerpts: async (query, keys) => (await loadSearch()).excerptsIn(indexedDbStore, query, keys),

  async markSeen(key) {
    if (!(await (await database()).get("plans", key))?.unseen) return;
    await inTransaction(async (tx) => {
      const summary = await tx.objectStore("plans").get(key);
      if (summary) await tx.objectStore("plans").put({ ...summary, unseen: false });
    });
    planUpdates.post({});
  },

  async recentHistory(key, length) {
    const db = await database();
    const [first, last] = await Promise.all([
      db.get("entries", [key, 0]),
      db.getAll("entries", entriesFrom(key, length)),
    ]);
    return first ? [first, ...last] : last;
  },

  async add(plans) {
    await inTransaction(async (tx) => {
      for (const { key, history, state, inBin, deletedAt = Date.now() } of plans) {
        const { length } = history;
        const summary = { ...summaryOf(key, state, length, history.at(-1)), deletedAt: inBin ? deletedAt : undefined };
        await Promise.all([
          ...history.map((entry, index) => tx.objectStore("entries").add(entry, [key, index])),
          tx.objectStore("snapshots").add({ version: STATE_VERSION, length, state: cloneable(state) }, key),
          tx.objectStore("plans").add(summary),
        ]);
      }
    });
    planUpdates.post({});
  },

  async setInBin(key, inBin) {
    await inTransaction(async (tx) => {
      const summary = await tx.objectStore("plans").get(key);
      if (summary) await tx.objectStore("plans").put({ ...summary, deletedAt: inBin ? Date.now() : undefined });
    });
    planUpdates.post({});
  },

  async erase(plans) {
    const erased: string[] = [];
    await inTransaction(async (tx) => {
      for (const { key, deletedAt } of plans) {
        if (deletedAt && !(await tx.objectStore("plans").get(key))?.deletedAt) continue;
        await tx.objectStore("plans").delete(key);
        await tx.objectStore("snapshots").delete(key);
        await tx.objectStore("entries").delete(entriesFrom(key, 0));
        erased.push(key);
      }
    });
    // If this fails, the next search removes their words.
    await loadSearch().then(
      ({ eraseVocabularies }) => eraseVocabularies(erased),
      () => {},
    );
    planUpdates.post({});
    return erased;
  },

  watch: (listener) => planUpdates.listen(listener),
};

function journal(key: string): Journal {
  const writer = newId();
  return {
    async read(length) {
      const tx = (await database()).transaction(PLAN_STORES);
      const saved = length === 0 ? await tx.objectStore("snapshots").get(key) : undefined;
      const snapshot = saved?.version === STATE_VERSION ? saved : undefined;
      const entries = await tx.objectStore("entries").getAll(entriesFrom(key, snapshot?.length ?? length));
      return { snapshot, entries };
    },
    entries: async (length) => (await database()).getAll("entries", entriesFrom(key, length)),
    async append(length, entries, result) {
      const stored = await append(key, length, entries, result);
      if (stored) planUpdates.post({ key, writer });
      return stored;
    },
    subscribe: (listener) =>
      planUpdates.listen((update) => {
        if (update.key === key && update.writer !== writer) listener();
      }),
  };
}

function append(key: string, length: number, entries: readonly Entry[], state: PlanState): Promise<boolean> {
  return inTransaction(async (tx) => {
    const summary = await tx.objectStore("plans").get(key);
    if (!summary && length > 0) throw new Refusal(ERASED);
    if ((summary?.length ?? 0) !== length) return false;

    const end = length + entries.length;
    const deletedAt = entries.some(isUsersWork) ? undefined : summary?.deletedAt;
    const unseen = unseenAfter(entries) ?? summary?.unseen;
    const requests = [
      ...entries.map((entry, index) => () => tx.objectStore("entries").add(entry, [key, length + index])),
      () => tx.objectStore("plans").put({ ...summaryOf(key, state, end, entries.at(-1)), deletedAt, unseen }),
      () =>
        isSnapshotDue(length, end, state) &&
        tx.objectStore("snapshots").put({ version: STATE_VERSION, length: end, state: cloneable(state) }, key),
    ];
    // The async wrapper turns a throw into a rejection, so that earlier requests' failures are still handled.
    await Promise.all(requests.map(async (request) => request()));
    return true;
  });
}

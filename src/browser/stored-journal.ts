import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import type { Entry } from "../engine/journal/events";
import type { Journal } from "../engine/journal/journal";
import { cloneable, type PlanState, STATE_VERSION } from "../engine/journal/state";
import { withDerivedState } from "../engine/status/answer";
import { itemCountOf } from "../engine/status/item-list";
import { progressOf } from "../engine/status/progress";
import { isTemplate } from "../plan/template";
import { broadcast } from "./broadcast";
import { database, entriesFrom, inTransaction, PLAN_STORES, type PlanSummary } from "./database";
import { newId } from "./new-id";

const SNAPSHOT_EVERY = 200;

/** Announces a changed plan to all tabs. An update without a key concerns the whole library. */
export const planUpdates = broadcast<{ key?: string; writer?: string }>("planvas-plans");

/** A plan's journal in IndexedDB. */
export function storedJournal(key: string): Journal {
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
    if (!summary && length > 0) throw new Refusal("This plan has been deleted. Export it to keep a copy.");
    if ((summary?.length ?? 0) !== length) return false;

    const end = length + entries.length;
    // A snapshot's cost grows with the plan and its items, so large plans get fewer.
    const every = Math.max(SNAPSHOT_EVERY, state.plan.subtasks.length + itemCountOf(state.plan));
    const snapshotDue = Math.floor(end / every) > Math.floor(length / every);
    const deletedAt = entries.some(isUsersWork) ? undefined : summary?.deletedAt;
    const requests = [
      ...entries.map((entry, index) => () => tx.objectStore("entries").add(entry, [key, length + index])),
      () => tx.objectStore("plans").put({ ...summaryOf(key, state, end, entries.at(-1)), deletedAt }),
      () =>
        snapshotDue &&
        tx.objectStore("snapshots").put({ version: STATE_VERSION, length: end, state: cloneable(state) }, key),
    ];
    // The async wrapper turns a throw into a rejection, so that earlier requests' failures are still handled.
    await Promise.all(requests.map(async (request) => request()));
    return true;
  });
}

/** A user's action on a deleted plan, in a tab that still has it open, restores it. A late model reply does not. */
function isUsersWork(entry: Entry): boolean {
  if (entry.type === "changed") return entry.change.author === "user" || entry.proposal !== undefined;
  return entry.type === "approved" || entry.type === "run-started";
}

export function summaryOf(key: string, { plan }: PlanState, length: number, last: Entry | undefined): PlanSummary {
  return {
    key,
    name: plan.name,
    goal: excerpt(plan.description ?? "", 200),
    state: withDerivedState(plan).state,
    ...progressOf(plan),
    updatedAt: last?.at ?? "",
    length,
    template: isTemplate(plan),
  };
}

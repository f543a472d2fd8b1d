import { systemClock } from "../base/clock";
import { t } from "../base/i18n";
import { Refusal } from "../base/refusal";
import type { Origin } from "../engine/journal/events";
import { LivePlan } from "../engine/journal/live-plan";
import { change, endRun } from "../engine/scheduler/actions";
import { withCopyTitle } from "../engine/status/copy-title";
import { dismissAgent } from "../external/supervision/actions";
import type { PlanStore } from "../library/plan-store";
import { latestFirst, type PlanSummary, summaryOf } from "../library/plan-summary";
import { journalLengthOf, UnsavedWork } from "../library/unsaved-work";
import type { Spend } from "../llm/meter";
import { resetInProgress } from "../plan/compare-fields";
import { revisePlan } from "../plan/edits";
import { type Plan, shownTitleOf } from "../plan/schema";
import { indexedDbStore } from "./indexed-db-store";
import { libraryConnection } from "./library-connection";
import { withLibraryLock } from "./library-lock";
import { isServedLocally } from "./local-server";
import { announceMerge } from "./merge-news";
import { afterMove, keepMoving, moveFirst, moveToDisk } from "./move-check";
import { newId } from "./new-id";
import { addImportMessages, forgetPreferences } from "./plan-preferences";
import { servedStore } from "./served-store";
import { storageErrors } from "./storage-errors";
import { adoptLeftovers, mirror } from "./unsaved-mirror";

/** The library: files under PLANVAS_HOME if the local command serves the page, and otherwise this browser's storage. */
export const planStore: PlanStore = isServedLocally() ? servedStore : indexedDbStore;

/** All plans are read and written through this, so that a plan that cannot be saved survives in this tab. */
export const unsavedWork = new UnsavedWork((key) => planStore.journal(key), {
  keepCopy,
  onMerged: (plan) => announceMerge({ title: shownTitleOf(plan) }),
  mirror: isServedLocally() ? mirror : undefined,
});
/** Settles once what closed tabs had not saved is in its plans. */
const leftoversAdopted = isServedLocally() && adoptLeftovers(unsavedWork);
if (isServedLocally())
  libraryConnection.listen({ onConnected: () => void unsavedWork.retry().then(() => adoptLeftovers(unsavedWork)) });
if (isServedLocally()) keepMoving();

/** Calls `listener` when the list of plans has changed. Returns a function that unsubscribes. */
export function watchLibrary(listener: () => void): () => void {
  const stops = [planStore.watch(listener), unsavedWork.subscribe(listener)];
  return () => stops.forEach((stop) => void stop());
}

function withUnsaved(stored: readonly PlanSummary[]): PlanSummary[] {
  return [
    ...stored.filter(({ key }) => !unsavedWork.get(key)),
    ...unsavedWork.all().map((plan) => summaryOf(plan.key, plan.state, journalLengthOf(plan), plan.entries.at(-1))),
  ].sort(latestFirst);
}

/** Plans, templates and the bin, the latest changed first. Rejects if the store cannot be read. */
export async function listAllPlans(options?: { mayLag: boolean }): Promise<PlanSummary[]> {
  return withUnsaved(await planStore.list(options));
}

/** Like `listAllPlans`, but reports unreadable storage and returns only this tab's unsaved plans. */
export async function readablePlans(options?: { mayLag: boolean }): Promise<PlanSummary[]> {
  try {
    const plans = await listAllPlans(options);
    storageErrors.report("plans");
    return plans;
  } catch (cause) {
    storageErrors.report("plans", cause);
    return withUnsaved([]);
  }
}

/** The user's plans and templates, except those in the bin. Agents' plans are left out, as nothing may learn from them. */
export async function listPlans(): Promise<PlanSummary[]> {
  return (await readablePlans()).filter(({ deletedAt, agent }) => !deletedAt && !agent);
}

/** Stores a plan under a new key, which it returns, so that it can never replace another. */
export async function storePlan(plan: Plan, origin?: Origin, spends?: readonly Spend[]): Promise<string> {
  const key = newId();
  (await LivePlan.create(unsavedWork.journal(key), systemClock, plan, spends, origin)).close();
  return key;
}

/** Like `storePlan`, but returns the key of an identical stored plan, if there is one that was never edited. */
export async function storePlanOnce(plan: Plan, origin: Origin): Promise<string> {
  await afterMove();
  // Under a lock, or each click of a double click would store a copy.
  return withLibraryLock("store-once", async () => {
    for (const { key, name, length } of await listPlans()) {
      if (length > 1 || name !== plan.name) continue;
      // Not `openPlan`, which waits for the saving that may have called this.
      const live = await LivePlan.open(unsavedWork.journal(key), systemClock).catch(() => undefined);
      live?.close();
      if (JSON.stringify(live?.state.plan) === JSON.stringify(plan)) return key;
    }
    return storePlan(plan, origin);
  });
}

/** Keeps this tab's version of a plan whose stored version has gone another way. Several tabs make one copy. */
export async function keepCopy(plan: Plan): Promise<void> {
  const copy = await storePlanOnce(
    withCopyTitle(resetInProgress(plan), t("{name} (my version)", { name: plan.name })),
    "copy",
  );
  announceMerge({ title: shownTitleOf(plan), copy });
}

export async function openPlan(key: string): Promise<LivePlan> {
  addImportMessages(key);
  await leftoversAdopted;
  await moveFirst(key);
  return LivePlan.open(unsavedWork.journal(key), systemClock);
}

export async function renamePlan(key: string, name: string): Promise<void> {
  await withPlan(key, (live) => change(live, revisePlan({ name })));
}

/** The copy has the outcomes but not the approvals, as an exported file would. */
export function duplicatePlan(key: string): Promise<string> {
  return withPlan(key, ({ state: { plan } }) =>
    storePlan(
      { ...withCopyTitle(resetInProgress(plan), t("{name} (copy)", { name: plan.name })), id: newId() },
      "copy",
    ),
  );
}

export function stopPlan(key: string): Promise<void> {
  return withPlan(key, (live) => endRun(live, "stopped"));
}

/** Stops a plan's run or its agent, and moves it to the bin. */
export async function deletePlan(key: string): Promise<void> {
  await withPlan(key, (live) => (live.state.supervision ? dismissAgent(live) : endRun(live, "stopped"))).catch(
    (error: unknown) => {
      // A plan that cannot be opened, such as one from a newer Planvas, can still be deleted.
      if (!(error instanceof Refusal)) throw error;
    },
  );
  await unsavedWork.retry();
  const unsaved = unsavedWork.get(key);
  if (unsaved) throw unsaved.cause;
  await planStore.setInBin(key, true);
}

/** Takes a plan out of the bin. */
export function restorePlan(key: string): Promise<void> {
  return planStore.setInBin(key, false);
}

/** Deletes plans permanently, then retries any saves that failed for lack of space. */
export async function erasePlans(plans: readonly PlanSummary[]): Promise<void> {
  const isStored = ({ key }: PlanSummary) => unsavedWork.get(key)?.after !== 0;
  const [stored, unstored] = [plans.filter(isStored), plans.filter((plan) => !isStored(plan))];
  const erased = stored.length > 0 ? await planStore.erase(stored) : [];
  for (const { key, deletedAt } of plans) if (!deletedAt) unsavedWork.forget(key);
  for (const key of [...erased, ...unstored.map(({ key }) => key)]) forgetPreferences(key);
  await moveToDisk(erased);
  await unsavedWork.retry();
}

export async function withPlan<Result>(key: string, use: (live: LivePlan) => Promise<Result>): Promise<Result> {
  const live = await openPlan(key);
  return use(live).finally(live.close);
}

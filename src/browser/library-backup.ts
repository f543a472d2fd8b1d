import { systemClock } from "../base/clock";
import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { Entry } from "../engine/journal/events";
import { LivePlan } from "../engine/journal/live-plan";
import type { PlanSummary } from "../library/plan-summary";
import { restore } from "../library/restoration";
import type { UnsavedEntries } from "../library/unsaved-work";
import { type Backup, type BackupSource, historyFrom, planBlob, writeBackup } from "../library/write-backup";
import { LIBRARY_ROUTES } from "../protocol/library-routes";
import { database, entriesFrom } from "./database";
import { indexedDbStore } from "./indexed-db-store";
import { listAllPlans, planStore, unsavedWork, withPlan } from "./library";
import { withLibraryLock } from "./library-lock";
import { fetchFromServer, isServedLocally } from "./local-server";
import { afterMove } from "./move-check";
import { moveState } from "./move-state";
import { newId } from "./new-id";
import { describeStorageError } from "./storage-errors";

const ENTRIES_AT_ONCE = 32;

const now = () => new Date().toISOString();
const labelOf = ({ name, deletedAt }: PlanSummary) => ({ name, inBin: Boolean(deletedAt) });

/**
 * Every plan and template, the bin, whatever this tab could not store, and whatever could not be moved to disk.
 * `damaged` names the plans of which it has only what could be read.
 */
export async function backUp(): Promise<Backup & { damaged: string[] }> {
  await afterMove();
  const plans = await listAllPlans();
  const stuck = moveState.getState().stuck.map(({ plan }) => inBrowser(plan));
  const damaged = plans.filter(({ problem }) => problem).map(({ name }) => name);
  return { ...(await writeBackup([...plans.map(inLibrary), ...stuck], now())), damaged };
}

/** Backs up these plans from this browser's own storage, even on a served page. */
export function backUpFromBrowser(plans: readonly PlanSummary[]): Promise<Backup> {
  return writeBackup(plans.map(inBrowser), now());
}

/** Backs up only these unsaved plans. Storage is not read, so a partly stored plan loses its earlier history. */
export function backUpUnsaved(plans: readonly UnsavedEntries[]): Promise<Backup> {
  const sources = plans.map(({ after, entries, state }): BackupSource => {
    const label = { name: state.plan.name, inBin: false };
    const record = () => planBlob(label, [after === 0 ? entries : historyFrom(state, now())]);
    return { ...label, record, state: async () => state };
  });
  return writeBackup(sources, now());
}

function inLibrary(plan: PlanSummary): BackupSource {
  const { key } = plan;
  const record = async () => {
    if (unsavedWork.get(key)) return planBlob(labelOf(plan), [await unsavedWork.journal(key).entries(0)]);
    return isServedLocally() ? recordFromServer(key) : inBrowser(plan).record();
  };
  return { ...labelOf(plan), record, state: () => withPlan(key, async ({ state }) => state) };
}

function inBrowser(plan: PlanSummary): BackupSource {
  const state = async () => {
    const live = await LivePlan.open(indexedDbStore.journal(plan.key), systemClock);
    live.close();
    return live.state;
  };
  return { ...labelOf(plan), record: () => planBlob(labelOf(plan), storedHistory(plan.key)), state };
}

async function* storedHistory(key: string): AsyncGenerator<Entry[]> {
  const db = await database();
  for (let from = 0; ; ) {
    const { store } = db.transaction("entries");
    const range = entriesFrom(key, from);
    // The keys say where to go on, since a damaged history may have gaps.
    const [keys, entries] = await Promise.all([
      store.getAllKeys(range, ENTRIES_AT_ONCE),
      store.getAll(range, ENTRIES_AT_ONCE),
    ]);
    yield entries;
    const last = keys[ENTRIES_AT_ONCE - 1];
    if (!last) return;
    from = last[1] + 1;
  }
}

async function recordFromServer(key: string): Promise<Blob> {
  const response = await fetchFromServer(`${LIBRARY_ROUTES.backup}?key=${key}`);
  const record = await response.blob().catch(() => undefined);
  if (record && (record.size === 0 || /\n\],"checksum":"\w+"\}$/.test(await record.slice(-64).text()))) return record;
  throw new Refusal(msg("The backup was cut short, so none was saved. Check that Planvas is running, and try again."));
}

export async function restoreBackup(file: Blob): Promise<{ text: string; partial: boolean }> {
  await afterMove();
  // Under a lock, or two restores of one file would each find its plans missing.
  return withLibraryLock("restore", async () => {
    const target = {
      plans: await listAllPlans().catch(cannotStore),
      async firstEntry({ key, length }: Pick<PlanSummary, "key" | "length">) {
        const unsaved = unsavedWork.get(key);
        return (unsaved?.after === 0 ? unsaved.entries : await planStore.recentHistory(key, length))[0];
      },
      // A plan that is damaged is no reason to withhold its sound version.
      history: (key: string) => unsavedWork.journal(key).entries(0).catch(emptyIfRefused),
      add: (...plans: Parameters<typeof planStore.add>) => planStore.add(...plans).catch(cannotStore),
      setInBin: planStore.setInBin,
      erase: planStore.erase,
      newKey: newId,
    };
    return restore(file, target, now());
  });
}

function emptyIfRefused(error: unknown): Entry[] {
  if (error instanceof Refusal) return [];
  throw error;
}

function cannotStore(cause: unknown): never {
  if (cause instanceof Refusal) throw cause;
  throw new Error(t("Its plans could not be stored: {cause}.", { cause: describeStorageError(cause) }), { cause });
}

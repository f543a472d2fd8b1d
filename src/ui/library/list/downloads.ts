import { joinTranslated, t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { download } from "../../../browser/download";
import { unsavedWork } from "../../../browser/library";
import { toFilePlan } from "../../../engine/status/answer";
import type { PlanSummary } from "../../../library/plan-summary";
import type { Backup } from "../../../library/write-backup";
import { preload } from "../../kit/preload";
import { showToast } from "../../kit/toast";

// Preloaded, because the server may have stopped by the time that the user needs to download unsaved work.
const backupModule = preload(() => import("../../../browser/library-backup"));
const planFileModule = preload(() => import("../../../sharing/plan-file"));

function downloadJson(title: string, json: Blob): void {
  download(title, "json", "application/json", json);
}

/** The Swedish locale formats the local date as YYYY-MM-DD. */
const today = () => new Date().toLocaleDateString("sv");

function downloadFiles(title: string, { files, withoutHistory, damaged = [] }: Backup & { damaged?: string[] }): void {
  const several = files.length > 1;
  for (const [index, file] of files.entries())
    downloadJson(several ? `${title}-${index + 1}-of-${files.length}` : title, file);
  const notes = [
    several &&
      t("The backup is too large for one file, so it is in {count, number}. Keep them all, and import each.", {
        count: files.length,
      }),
    withoutHistory.length > 0 &&
      t("It has only the present version of {names}, whose history is too large for a backup.", {
        names: atMost(withoutHistory.map(quote)),
      }),
    damaged.length > 0 && t("It has only what could be read of {names}.", { names: atMost(damaged.map(quote), 3) }),
  ].filter(Boolean);
  if (notes.length > 0) showToast({ text: joinTranslated(notes), persistent: true });
}

export async function downloadBackup(): Promise<void> {
  downloadFiles(`planvas-backup-${today()}`, await (await backupModule()).backUp());
}

export async function downloadFromBrowser(plans: readonly PlanSummary[]): Promise<void> {
  downloadFiles(`planvas-browser-${today()}`, await (await backupModule()).backUpFromBrowser(plans));
}

/** Downloads a single plan as a plan file. Several plans, or one that is too large, download as a backup. */
export async function downloadUnsavedWork(): Promise<void> {
  const [{ backUpUnsaved }, { fitsInFile, planFile }] = await Promise.all([backupModule(), planFileModule()]);
  const plans = unsavedWork.all();
  const only = plans.length === 1 && plans[0] && toFilePlan(plans[0].state);
  if (only && fitsInFile(only)) downloadJson(only.name, new Blob(planFile(only)));
  else downloadFiles(`planvas-unsaved-${today()}`, await backUpUnsaved(plans));
}

import { msg, withMessages } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import type { StoredImport } from "../../../browser/database";
import type { ReadFile } from "../../../browser/import.worker";
import { withPositions } from "../../../browser/layout";
import { erasePlans, listPlans, storePlan } from "../../../browser/library";
import { readInWorker } from "../../../browser/read-in-worker";
import { loadImport, saveImport } from "../../../browser/stored-files";
import { withTrustedAnswer } from "../../../engine/status/answer";
import { listsCodingTasks } from "../../../formats/format-names";
import { saveImportReport } from "../../editor/import-report";
import { navigate, planLink } from "../../editor/route";

/** Stores an imported plan and its report in the library, and opens the plan. */
export async function openImportedPlan({ plan, format, report }: ReadFile, source: StoredImport): Promise<void> {
  const key = await storePlan(
    await withPositions(withTrustedAnswer(plan)),
    format === "json" ? "file" : listsCodingTasks(format, source.fileName) ? "task-file" : "foreign-file",
  );
  if (format !== "json") saveImportReport(key, report);
  else if (report.repairs.length > 0) saveImportReport(key, withMessages({ repairs: report.repairs }));
  if (report.parts) {
    // Copy the bytes, since a `File` is unreadable once it changes on disk. `openPart` reports a failed save.
    const copied = source.file.arrayBuffer().then((bytes) => ({ ...source, file: new Blob([bytes]) }));
    await copied.then((copy) => saveImport(key, copy)).catch(() => {});
  }
  navigate(planLink(key));
}

/** Opens another tag or diagram of the file that a plan came from, and deletes that plan if it is unchanged. */
export async function openPart(key: string, part: string): Promise<void> {
  const source = await loadImport(key).catch(() => undefined);
  const read = source && (await readInWorker(source.file, { part, fileName: source.fileName }));
  if (!source || !read || read === "backup") {
    throw new Refusal(msg("This browser did not keep the file. Import it again, or use planvas convert with --part."));
  }
  await openImportedPlan(read, source);
  const untouched = (await listPlans()).filter((plan) => plan.key === key && plan.length <= 1);
  if (untouched.length > 0) await erasePlans(untouched);
}

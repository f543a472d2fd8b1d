import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { readFollowed } from "../../../browser/followed-file";
import { withPositions } from "../../../browser/layout";
import { listPlans, storePlan, withPlan } from "../../../browser/library";
import { withLibraryLock } from "../../../browser/library-lock";
import { afterMove } from "../../../browser/move-check";
import { mergeFileReading } from "../../../external/following/actions";
import type { ReadingWithReport } from "../../../protocol/followed";
import { saveImportReport } from "../../editor/import-report";
import { navigate, planLink } from "../../editor/route";

/** Opens the plan that follows a file, or one of its tags or diagrams. Reuses the stored plan and its edits. */
export async function openFollowed(id: string, part?: string): Promise<void> {
  const result = await readFollowed(id, part);
  await afterMove();
  // Without the lock, two pages that open the file at once would each create a plan.
  const key = await withLibraryLock(`follow-${id}`, async () => {
    const plans = (await listPlans()).filter(({ follows }) => follows?.id === id);
    const following = (one: string | undefined) => plans.find(({ follows }) => follows?.part === one)?.key;
    if ("file" in result) return following(result.file.part) ?? storeFollowedPlan(result);
    // The file cannot say which of its parts comes first, so the plan that changed last stands in.
    const key = part === undefined ? plans[0]?.key : following(part);
    if (!key) throw new Refusal("problem" in result ? result.problem : msg("It could not be read."));
    return key;
  });
  navigate(planLink(key));
}

async function storeFollowedPlan(reading: ReadingWithReport): Promise<string> {
  const key = await storePlan(await withPositions(reading.plan), "file");
  await withPlan(key, (live) => mergeFileReading(live, reading));
  // The plan has a notice already, so the report is shown unasked only if the file has faults.
  if (reading.report.repairs.length > 0) saveFollowReport(key, reading);
  return key;
}

export function saveFollowReport(key: string, { file, report }: ReadingWithReport): void {
  // Drop `parts`: the report's part picker would open a copy that does not follow the file.
  saveImportReport(key, file.format === "json" ? { repairs: report.repairs } : { ...report, parts: undefined });
}

import { t } from "../../../base/i18n";
import { withMessages } from "../../../base/messages";
import { withPositions } from "../../../browser/layout";
import { storePlanOnce } from "../../../browser/library";
import { newId } from "../../../browser/new-id";
import { withTrustedAnswer } from "../../../engine/status/answer";
import { describeRepair } from "../../../formats/read-plan";
import { unpackPlan } from "../../../sharing/plan-link";
import { saveImportReport } from "../../editor/import-report";
import { navigate, planLink } from "../../editor/route";
import { showToast } from "../../kit/toast";

/** Stores a copy of the shared plan and opens it, unless the user has already navigated away. */
export async function openLink(packed: string, signal: AbortSignal): Promise<void> {
  const { plan, repairs } = await unpackPlan(packed, newId);
  const key = await storePlanOnce(await withPositions(withTrustedAnswer(plan)), "link");
  if (signal.aborted) return;
  if (repairs.length > 0) saveImportReport(key, withMessages({ repairs: repairs.map(describeRepair) }));
  navigate(planLink(key));
  showToast({ text: t("This is your own copy of a shared plan. Nothing runs until you approve it.") });
}

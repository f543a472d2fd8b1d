import { excerpt } from "../../../base/text";
import { normalizeKey } from "../../../plan/schema";
import { literal } from "../../supervision/feedback";
import { CallRefused } from "../call-refused";
import { reviseCurrentPlan, updatePlanInfo } from "./change-plan";
import { createPlan } from "./create-plan";
import { recoverHistoricalPlan, viewHistoricalPlans } from "./past-plans";
import { finishPlan, finishSubtask, updateSubtaskState } from "./progress";
import type { Tool } from "./tool";
import { getSubtaskCount, viewSubtasks, waitForApproval } from "./views";

export const TOOLS: readonly Tool[] = [
  createPlan,
  updatePlanInfo,
  reviseCurrentPlan,
  updateSubtaskState,
  finishSubtask,
  viewSubtasks,
  getSubtaskCount,
  finishPlan,
  viewHistoricalPlans,
  recoverHistoricalPlan,
  waitForApproval,
];

/** An unknown name gets a stub that fails with the list of real tools, so that the model can correct itself. */
export function toolNamed(name: string): Pick<Tool, "run" | "waitMs"> {
  const run = async () => {
    const names = TOOLS.map((tool) => tool.name).join(", ");
    throw new CallRefused(`There is no tool ${literal(excerpt(name, 100))}. Call one of ${names}.`);
  };
  return TOOLS.find((tool) => normalizeKey(tool.name) === normalizeKey(name)) ?? { run };
}

import { count, listOf } from "../../../base/text";
import { activeItems, itemsIn } from "../../../engine/journal/items/items";
import type { PlanState } from "../../../engine/journal/state";
import { itemSourceProblem } from "../../../engine/status/item-list";
import { formatItemProgress, itemProgressOf } from "../../../engine/status/item-progress";
import { statusOf } from "../../../engine/status/subtask-status";
import { columnsToFill, forEachOf } from "../../../plan/for-each";
import type { Subtask } from "../../../plan/schema";

export type ItemFacts = {
  /** How many items it runs for, in words. */
  items?: string;
  /** The fraction of them that is done, while the subtask is not. */
  itemsDone?: number;
};

/** What the card of a `forEach` subtask shows in addition, or instead. */
export function itemFactsOf(
  state: PlanState,
  subtask: Subtask,
): (ItemFacts & { text?: string; badge?: "Needs you" }) | undefined {
  const forEach = forEachOf(subtask);
  if (!forEach) return undefined;
  const progress = itemProgressOf(state, subtask);
  const items = progress ? `Each of ${count(progress.total, progress.noun)}` : "Each item";
  if (subtask.state === "DONE") {
    const verb = statusOf(state.plan, subtask).stale ? "Will add" : "Added";
    return { items, text: `${verb} ${listOf(columnsToFill(forEach))}.` };
  }
  const problem = subtask.state === "TODO" && itemSourceProblem(state.plan, subtask);
  if (problem) return { items, text: problem };
  if (!progress || (subtask.state !== "IN_PROGRESS" && progress.done + progress.failed === 0)) return { items };
  const asks = activeItems(itemsIn(state, subtask.id)).some(([, { suspended }]) => suspended);
  return {
    items,
    itemsDone: progress.done / progress.total,
    text: formatItemProgress(progress),
    ...(asks && { badge: "Needs you" }),
  };
}

import { t, translate } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { activeItems, itemsIn } from "../../../engine/journal/items/items";
import type { PlanState } from "../../../engine/journal/state";
import { itemSourceProblem } from "../../../engine/status/item-list";
import { formatItemProgress, type ItemProgress, itemProgressOf } from "../../../engine/status/item-progress";
import { statusOf } from "../../../engine/status/subtask-status";
import { columnsToFill, forEachOf } from "../../../plan/for-each";
import type { Subtask } from "../../../plan/schema";

export type ItemFacts = {
  /** How many items it runs for, in words. */
  items?: string;
  /** The fraction of them that is done, while the subtask is not. */
  itemsDone?: number;
};

function itemsText({ noun, total }: ItemProgress): string {
  return noun === "row"
    ? t("Each of {total, plural, one {# row} other {# rows}}", { total })
    : t("Each of {total, plural, one {# item} other {# items}}", { total });
}

/** What the card of a `forEach` subtask shows in addition, or instead. */
export function itemFactsOf(
  state: PlanState,
  subtask: Subtask,
): (ItemFacts & { text?: string; badge?: "NeedsYou" }) | undefined {
  const forEach = forEachOf(subtask);
  if (!forEach) return undefined;
  const progress = itemProgressOf(state, subtask);
  const items = progress ? itemsText(progress) : t("Each item");
  if (subtask.state === "DONE") {
    const columns = atMost(columnsToFill(forEach));
    const { stale } = statusOf(state.plan, subtask);
    return { items, text: stale ? t("Will add {columns}.", { columns }) : t("Added {columns}.", { columns }) };
  }
  const problem = subtask.state === "TODO" && itemSourceProblem(state.plan, subtask);
  if (problem) return { items, text: translate(problem) };
  if (!progress || (subtask.state !== "IN_PROGRESS" && progress.done + progress.failed === 0)) return { items };
  const asks = activeItems(itemsIn(state, subtask.id)).some(([, { suspended }]) => suspended);
  return {
    items,
    itemsDone: progress.done / progress.total,
    text: translate(formatItemProgress(progress)),
    ...(asks && { badge: "NeedsYou" }),
  };
}

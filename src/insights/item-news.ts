import { t, translate } from "../base/i18n";
import type { Entry } from "../engine/journal/events";
import type { PlanState } from "../engine/journal/state";
import { itemLabel, itemListOf } from "../engine/status/item-list";
import { formatItemProgress, itemProgressOf } from "../engine/status/item-progress";
import { graphOf } from "../plan/graph";

/** What to report when an item ends: its failure, or else the subtask's progress, at most `reports` times in all. */
export function itemNews(state: PlanState, entry: Extract<Entry, { type: "item-ended" }>, reports: number) {
  const subtask = graphOf(state.plan).get(entry.target);
  const list = subtask && itemListOf(state.plan, subtask);
  const item = list?.byKey.get(entry.key);
  if (!subtask || !list || !item) return undefined;
  if (entry.reason !== undefined)
    return {
      failed: true,
      text: t("{item} failed. {reason}", { item: itemLabel(list, item), reason: translate(entry.reason) }),
    };
  const isDue = (item.index + 1) % Math.ceil(list.items.length / reports) === 0;
  const progress = isDue && itemProgressOf(state, subtask);
  return progress ? { failed: false, text: translate(formatItemProgress(progress)) } : undefined;
}

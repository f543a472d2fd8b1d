import { hasEnded, itemsIn } from "../../../engine/journal/items/items";
import { isActive, isRunning, type PlanState } from "../../../engine/journal/state";
import { approve, reopenItem } from "../../../engine/scheduler/actions";
import { type Item, itemListOf } from "../../../engine/status/item-list";
import { itemProgressOf } from "../../../engine/status/item-progress";
import { neededFor } from "../../../engine/status/scope";
import { hasFailed, statusOf } from "../../../engine/status/subtask-status";
import { isWatched } from "../../../engine/status/watched";
import { TRIAL_ITEMS } from "../../../plan/for-each";
import { graphOf } from "../../../plan/graph";
import type { Subtask } from "../../../plan/schema";
import type { Editor } from "../../editor/editor";
import { promptBeforeRun, reopenFailures, run } from "../run/run-commands";

function itemsWaiting(state: PlanState, subtask: Subtask): number {
  const progress = itemProgressOf(state, subtask);
  return progress ? progress.total - progress.done - progress.failed : Number.POSITIVE_INFINITY;
}

/** Whether a trial would run anything, and leave anything. A list that is not written yet may be long. */
export function mayTryItems(state: PlanState, subtask: Subtask): boolean {
  if (isRunning(state) || isWatched(state) || !statusOf(state.plan, subtask).open) return false;
  const items = itemListOf(state.plan, subtask)?.items;
  const { records } = itemsIn(state, subtask.id);
  return (
    !items || (items.length > TRIAL_ITEMS && items.slice(0, TRIAL_ITEMS).some(({ key }) => !records.get(key)?.cells))
  );
}

/** Approves a subtask and its dependencies, and runs only its first items. */
export async function tryItems(editor: Editor, id: string): Promise<void> {
  if (promptBeforeRun(editor, () => tryItems(editor, id))) return;
  const { live, plan } = editor;
  const prepare = () => Promise.all([approve(live, plan, neededFor(plan, [id])), reopenFailures(editor, [id])]);
  return run(editor, { upTo: [id], trial: id, alwaysCallsModel: true, prepare });
}

/** A retry must not start the items that wait, which the user has not chosen to pay for. A trial's items are safe. */
export function mayRetryItem(state: PlanState, subtask: Subtask, { key, index }: Item): boolean {
  if (isWatched(state) || !hasEnded(itemsIn(state, subtask.id).records.get(key))) return false;
  if (isActive(state.executions.get(subtask.id)) || itemsWaiting(state, subtask) === 0) return true;
  return index < TRIAL_ITEMS && !isRunning(state);
}

/** Runs one item again. If that mends a failed subtask, the run goes on with what is approved. */
export function retryItem(editor: Editor, id: string, { key }: Item): Promise<void> {
  const { live, plan } = editor;
  const subtask = graphOf(plan).get(id);
  if (!subtask) return Promise.resolve();
  const isTrial = !isRunning(live.state) && itemsWaiting(live.state, subtask) > 0;
  return run(editor, {
    upTo: hasFailed(subtask) && !live.state.run?.upTo ? undefined : [id],
    trial: isTrial ? id : undefined,
    alwaysCallsModel: true,
    prepare: () => Promise.all([approve(live, plan, [subtask]), reopenItem(live, id, key)]),
  });
}

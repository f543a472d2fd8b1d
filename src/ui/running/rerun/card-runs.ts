import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { quote } from "../../../base/text";
import { isDropped } from "../../../engine/journal/fingerprint";
import { isActive, type PlanState } from "../../../engine/journal/state";
import { mayPin, pinOutcomes } from "../../../engine/scheduler/outcome-edits";
import { neededFor, unsettledBefore } from "../../../engine/status/scope";
import { statusOf } from "../../../engine/status/subtask-status";
import { graphOf } from "../../../plan/graph";
import { type Plan, type Subtask, shownTitleOf } from "../../../plan/schema";
import { isManual } from "../../../plan/subtask-kind";
import { isTemplate } from "../../../plan/template";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { runAgain, runUpTo } from "../run/run-commands";

/** Whether a model could run the subtask, now or once its dependencies are done. */
export function mayRunCard({ plan, executions }: PlanState, subtask: Subtask): boolean {
  return !isTemplate(plan) && !isManual(subtask) && !isDropped(subtask) && !isActive(executions.get(subtask.id));
}

export function mayRunUpTo(plan: Plan, ids: readonly string[]): boolean {
  return !isTemplate(plan) && neededFor(plan, ids).length > 0;
}

/** Runs only this subtask. If it is pinned or has unfinished dependencies, shows a toast with an alternative. */
export async function runCard(editor: Editor, subtask: Subtask): Promise<void> {
  const { plan } = editor;
  const { id } = subtask;
  const name = quote(shownTitleOf(subtask));
  const offer = (text: string, label: string, command: () => unknown) =>
    showToast({ text, actions: [{ label, run: () => editor.perform(command) }] });
  const fresh = subtask.state === "DONE" && !statusOf(plan, subtask).open;
  const unfinished = unsettledBefore(plan, subtask);

  if (fresh && subtask.pinned)
    return offer(t("{name} is pinned.", { name }), t("Run it all the same"), () => runAgain(editor, [id]));
  if (unfinished.length === 0) return fresh ? runAgain(editor, [id]) : runUpTo(editor, [id]);
  const names = atMost(
    unfinished.map((other) => quote(shownTitleOf(other))),
    2,
  );
  offer(t("{name} has to wait for {names}.", { name, names }), t("Run up to it"), () =>
    runUpTo(editor, [id, ...unfinished.map(({ id }) => id)]),
  );
}

/** Pins the subtasks' outcomes, or unpins them if all are already pinned. */
export async function togglePins(editor: Editor, ids: readonly string[]): Promise<void> {
  const subtasks = ids.flatMap((id) => graphOf(editor.plan).get(id) ?? []).filter(mayPin);
  const pinned = subtasks.some((subtask) => !subtask.pinned);
  if (!(await editor.edit(pinOutcomes(ids, pinned)))) return;
  const [only] = subtasks;
  const name = only && subtasks.length === 1 ? quote(shownTitleOf(only)) : undefined;
  const count = subtasks.length;
  if (name) showToast({ text: pinned ? t("Pinned {name}.", { name }) : t("Unpinned {name}.", { name }) });
  else
    showToast({
      text: pinned
        ? t("Pinned {count, number} outcomes.", { count })
        : t("Unpinned {count, number} outcomes.", { count }),
    });
}

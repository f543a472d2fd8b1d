import { ArrowRightToLine, type LucideIcon, RotateCcw } from "lucide-react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { previewRun, previewText } from "../../../engine/status/run-preview";
import { unsettledBefore } from "../../../engine/status/scope";
import { hasFailed, statusOf } from "../../../engine/status/subtask-status";
import type { Subtask } from "../../../plan/schema";
import { type Editor, useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { retry, runAgain, runUpTo } from "../run/run-commands";
import { mayRunCard, mayRunUpTo } from "./card-runs";
import { RERUN_COMMANDS } from "./rerun-commands";

interface RunAction {
  label: string;
  icon: LucideIcon;
  title?: string;
  run(editor: Editor): unknown;
}

/** A button with the run action that suits the selected subtasks' status. */
export function RunActions({ state, subtasks }: { state: PlanState; subtasks: readonly Subtask[] }) {
  const editor = useEditor();
  const action = runActionFor(state, subtasks);
  if (!action) return null;
  const { label, icon, title, run } = action;
  const start = () => {
    // The button unmounts once the subtask starts, so move the focus to the card first.
    if (subtasks[0]) editor.camera?.focus(subtasks[0].id);
    editor.perform(run);
  };
  return (
    <Button small icon={icon} title={title} onClick={start}>
      {label}
    </Button>
  );
}

function runActionFor(state: PlanState, subtasks: readonly Subtask[]): RunAction | undefined {
  const { plan } = state;
  const ids = subtasks.map(({ id }) => id);
  const only = subtasks.length === 1 ? subtasks[0] : undefined;
  const upTo: RunAction["run"] = (editor) => runUpTo(editor, ids);
  if (only && mayRunCard(state, only) && hasFailed(only)) {
    return { label: t("Retry"), icon: RotateCcw, run: (editor) => retry(editor, only.id) };
  }
  if (only && unsettledBefore(plan, only).length === 0) {
    if (!mayRunCard(state, only)) return undefined;
    const { label, icon } = RERUN_COMMANDS.runCard;
    return statusOf(plan, only).open
      ? { label, icon, title: t("Run it and no other (R)"), run: upTo }
      : { label, icon, title: t("Run it again from the start (R)"), run: (editor) => runAgain(editor, ids) };
  }
  if (!mayRunUpTo(plan, ids)) return undefined;
  return { label: t("Run up to here"), icon: ArrowRightToLine, title: previewText(previewRun(state, ids)), run: upTo };
}

import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { isWatched } from "../../../engine/status/watched";
import type { Subtask } from "../../../plan/schema";
import { CommandTextButton } from "../../editor/CommandButton";
import { type Command, isAvailable } from "../../editor/command";
import { useEditor } from "../../editor/editor";
import { ExploreButton } from "../../planning/exploring/ExploreButton";
import { ReshapeActions } from "../../planning/reshape/ReshapeActions";
import { RunActions } from "../../running/rerun/RunActions";
import { SUBTASK_COMMANDS } from "../commands/subtask-commands";

/** The actions that currently apply to the selected subtasks. */
export function SelectionActions({ state, subtasks }: { state: PlanState; subtasks: readonly Subtask[] }) {
  const editor = useEditor();
  const { approveSubtasks, withdrawSubtasks, reopenSubtasks, abandonSubtasks } = SUBTASK_COMMANDS;
  const only = subtasks.length === 1 ? subtasks[0] : undefined;
  const button = (command: Command, label?: string) =>
    isAvailable(editor, command) && (
      <CommandTextButton small command={command}>
        {label}
      </CommandTextButton>
    );

  return (
    <div className="flex flex-wrap gap-1.5 empty:hidden">
      {/* One button in both roles, so that it keeps the focus. */}
      {button(approveSubtasks, t("Approve")) || button(withdrawSubtasks)}
      {!isWatched(state) && <RunActions state={state} subtasks={subtasks} />}
      {button(reopenSubtasks)}
      <ReshapeActions state={state} subtasks={subtasks} />
      {only && !isWatched(state) && <ExploreButton state={state} subtask={only} />}
      {button(abandonSubtasks)}
    </div>
  );
}

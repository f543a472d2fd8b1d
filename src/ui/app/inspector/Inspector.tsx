import { t } from "../../../base/i18n";
import { isWatched } from "../../../engine/status/watched";
import { graphOf } from "../../../plan/graph";
import { shownTitleOf } from "../../../plan/schema";
import { CommandButton } from "../../editor/CommandButton";
import { useCommands } from "../../editor/command-table";
import { useView } from "../../editor/editor";
import { PanelHeader, SidePanel } from "../../kit/Workspace";
import { EstimatePopover } from "../../running/estimate/EstimatePopover";
import { Section } from "../../views/inspector/fields";
import { TaskId } from "../../views/inspector/TaskId";
import { DoneBy } from "./DoneBy";
import { PlanFields } from "./PlanFields";
import { SelectionActions } from "./SelectionActions";
import { SubtaskFields } from "./SubtaskFields";
import { SubtaskState } from "./SubtaskState";

/** Shows the selected subtask, several of them, or with none selected the plan. */
export function Inspector() {
  const commands = useCommands();
  const state = useView((view) => view.state);
  const ids = useView(({ selection }) => selection.ids);
  const wanted = useView(
    ({ panel, selection }) => panel === "inspector" && (ids.length > 0 || selection.dependencies.length === 0),
  );
  const subtasks = ids.flatMap((id) => graphOf(state.plan).get(id) ?? []);
  const only = subtasks.length === 1 ? subtasks[0] : undefined;

  const selectionTitle =
    ids.length > 0 ? t("{count, plural, one {# subtask} other {# subtasks}}", { count: ids.length }) : t("Plan");
  return (
    <SidePanel label={t("Inspector")} hiddenWhenNarrow={!wanted}>
      <PanelHeader
        title={
          only ? (
            <span className="flex items-center gap-2">
              <TaskId subtask={only} />
              <SubtaskState state={state} subtask={only} />
            </span>
          ) : (
            selectionTitle
          )
        }
      >
        {ids.length > 0 && <CommandButton command={commands.addAfter} />}
        {ids.length > 0 && <CommandButton command={commands.delete} />}
        <CommandButton command={commands.deselect} className={ids.length > 0 ? "" : "md:hidden"} />
      </PanelHeader>
      <div key={only?.id} className="relative min-h-0 flex-1 overflow-y-auto">
        {only ? (
          <SubtaskFields state={state} subtask={only} />
        ) : ids.length > 0 ? (
          <Section>
            <ul className="flex flex-col gap-1">
              {subtasks.slice(0, 12).map((subtask) => (
                <li key={subtask.id} className="flex items-baseline gap-2">
                  <TaskId subtask={subtask} />
                  <span className="truncate">{shownTitleOf(subtask)}</span>
                </li>
              ))}
              {subtasks.length > 12 && (
                <li className="text-muted">{t("and {count, number} more", { count: subtasks.length - 12 })}</li>
              )}
            </ul>
            <SelectionActions state={state} subtasks={subtasks} />
            {!isWatched(state) && <DoneBy state={state} subtasks={subtasks} />}
          </Section>
        ) : (
          <PlanFields state={state} />
        )}
      </div>
      <EstimatePopover />
    </SidePanel>
  );
}

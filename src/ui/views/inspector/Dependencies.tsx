import { X } from "lucide-react";
import { t } from "../../../base/i18n";
import { addDependencies, removeSubtasks } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { type Plan, type Subtask, shownTitleOf } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { AddDependency } from "./AddDependency";
import { TaskId } from "./TaskId";

export function Dependencies({ plan, subtask }: { plan: Plan; subtask: Subtask }) {
  const editor = useEditor();
  const graph = graphOf(plan);
  const dependencies = graph.dependenciesOf(subtask.id);
  const downstream = graph.downstreamOf(subtask.id);
  const candidates = plan.subtasks.filter(
    (other) => other !== subtask && !downstream.has(other) && !subtask.dependsOn.includes(other.id),
  );

  return (
    <div>
      <div className="flex h-7 items-center justify-between">
        <h3 className="caption">{t("Depends on")}</h3>
        <AddDependency
          candidates={candidates}
          onChoose={({ id }) => editor.edit(addDependencies([{ from: id, to: subtask.id }]))}
        />
      </div>
      {dependencies.length === 0 && <p className="text-muted">{t("Nothing. It can start at once.")}</p>}
      <ul className="-mx-2 max-h-56 overflow-y-auto">
        {dependencies.map((dependency) => (
          <li key={dependency.id} className="flex items-center">
            <button
              type="button"
              onClick={() => editor.show(dependency.id)}
              className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-wash"
            >
              <TaskId subtask={dependency} />
              <bdi className="truncate">{shownTitleOf(dependency)}</bdi>
            </button>
            <IconButton
              icon={X}
              label={t("Remove the dependency on {name}", { name: shownTitleOf(dependency) })}
              className="size-7! -outline-offset-2"
              onClick={() => editor.edit(removeSubtasks([], [{ from: dependency.id, to: subtask.id }]))}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

import { lazy, Suspense } from "react";
import { t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import type { PlanState } from "../../../engine/journal/state";
import { isMeantForAgent } from "../../../engine/status/coding-setup";
import { isUnassigned } from "../../../plan/coding-edits";
import { byUser, setSubtaskOp } from "../../../plan/edits";
import type { Subtask } from "../../../plan/schema";
import { kindOf, SUBTASK_KINDS, type SubtaskKind, worksInRepository } from "../../../plan/subtask-kind";
import { useEditor } from "../../editor/editor";
import { Choice } from "../../views/inspector/fields";

const ProgramFields = lazy(async () => ({
  default: (await import("../../running/coding/setup/ProgramFields")).ProgramFields,
}));

const LABELS = Object.fromEntries(Object.values(SUBTASK_KINDS).map(({ name, label }) => [name, label])) as Record<
  SubtaskKind["name"],
  string
>;

/** Sets the kind of the selected subtasks. For a single one that works in a repository, also what it runs. */
export function DoneBy({ state, subtasks }: { state: PlanState; subtasks: readonly Subtask[] }) {
  const editor = useEditor();
  const [first] = subtasks;
  const isUndecided = subtasks.some(isUnassigned) && isMeantForAgent(state);
  const shared = first && !isUndecided && subtasks.every((one) => kindOf(one) === kindOf(first));
  const assign = (assignee: SubtaskKind["name"]) =>
    editor.edit(() =>
      byUser(
        msg("Change who does it"),
        subtasks.map(({ id }) => setSubtaskOp(id, { assignee })),
      ),
    );
  return (
    <>
      <Choice label={t("Done by")} options={LABELS} value={shared ? kindOf(first).name : undefined} onChange={assign} />
      <Suspense>
        {first && subtasks.length === 1 && worksInRepository(first) && (
          <ProgramFields plan={state.plan} subtask={first} />
        )}
      </Suspense>
    </>
  );
}

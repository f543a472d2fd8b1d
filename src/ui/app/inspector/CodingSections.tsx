import type { PlanState } from "../../../engine/journal/state";
import type { Subtask } from "../../../plan/schema";
import { SubtaskChange } from "../../running/coding/review/SubtaskChange";
import { WorkSection } from "../../running/coding/watch/WorkSection";

/** The inspector's sections for a subtask that works in a repository, or with no subtask for the plan's delivery. */
export function CodingSections({ state, subtask }: { state: PlanState; subtask?: Subtask }) {
  return (
    <>
      {subtask && <SubtaskChange state={state} subtask={subtask} />}
      <WorkSection state={state} subtask={subtask} />
    </>
  );
}

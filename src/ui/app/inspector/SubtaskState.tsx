import type { PlanState } from "../../../engine/journal/state";
import type { Subtask } from "../../../plan/schema";
import { cardFactsOf } from "../../views/canvas/card-facts";
import { StateLabel } from "../../views/canvas/StateLabel";
import { factsWhileWaiting, useWorkerWaits } from "../../views/canvas/use-worker-wait";

/** The state as the subtask's card shows it. */
export function SubtaskState({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const wait = useWorkerWaits().get(subtask.id);
  return <StateLabel {...factsWhileWaiting(cardFactsOf(state, subtask), wait)} />;
}

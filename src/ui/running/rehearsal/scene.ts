import { t } from "../../../base/i18n";
import { initialState, type PlanState } from "../../../engine/journal/state";
import { timeText } from "../../../insights/estimate/describe-estimate";
import type { Interval } from "../../../insights/rehearsal";
import type { Plan, State, Subtask } from "../../../plan/schema";
import { kindOf } from "../../../plan/subtask-kind";
import type { CardOverlay } from "../../views/canvas/card-facts";
import type { Frame } from "./player";

export function stateAt({ start, end }: Interval, moment: number): State {
  return moment >= end ? "DONE" : moment >= start ? "IN_PROGRESS" : "TODO";
}

/** The scene for one frame: the plan's cards, in the states that they have at that moment. */
export function rehearsalSceneOf(
  plan: Plan,
  { rehearsal, moment, withTimes }: Frame,
): { state: PlanState; overlay: CardOverlay } {
  const { intervals, criticalPath, ms } = rehearsal;
  const steps = new Map(moment === ms.scheduled ? criticalPath.map((target, index) => [target, index + 1]) : []);
  const subtasks = plan.subtasks.map((subtask): Subtask => {
    const interval = intervals.get(subtask.id);
    // Drop the fingerprint, or a done card would look stale because the outcomes before it are hidden.
    const neverStale = { ...subtask, fingerprint: undefined };
    return interval ? { ...neverStale, state: stateAt(interval, moment), outcome: undefined } : neverStale;
  });
  return {
    state: initialState({ ...plan, subtasks }),
    overlay({ id, state, assignee }) {
      const interval = intervals.get(id);
      const criticalStep = steps.get(id);
      return (
        interval && {
          rehearsed: true,
          atWork: state === "IN_PROGRESS",
          badge: criticalStep ? "Critical" : kindOf({ assignee }).badge,
          details: withTimes ? t("about {time}", { time: timeText(interval.end - interval.start) }) : "",
          criticalStep,
        }
      );
    },
  };
}

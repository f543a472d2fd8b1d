import type { PlanState } from "../../../engine/journal/state";
import { answerOf } from "../../../engine/status/answer";

/** The answer in a followed file, once its work is done. A task list has none. */
export function followedAnswerOf({ followed, plan }: PlanState): string | undefined {
  return (followed && answerOf(plan)) || undefined;
}

import { translate } from "../../../../base/i18n";
import { describeDelivery } from "../../../../engine/executors/coding/describe-delivery";
import { storedChangeOf } from "../../../../plan/code-change";
import type { Plan } from "../../../../plan/schema";

/** An answer in the reader's language, if it is the description of the plan's branch as it stands. */
export function shownDelivery(plan: Plan, answer: string): string {
  const change = storedChangeOf(plan);
  return change && describeDelivery(plan, change) === answer ? describeDelivery(plan, change, translate) : answer;
}

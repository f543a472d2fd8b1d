import { t } from "../base/i18n";
import { graphOf } from "./graph";
import type { Plan } from "./schema";

/** The graph's shape in a few words, such as "5 subtasks in 3 stages, up to 3 at once". */
export function describeShape(plan: Plan): string {
  const { stages } = graphOf(plan);
  const count = plan.subtasks.length;
  const widest = Math.max(0, ...stages.map((stage) => stage.length));
  if (count < 2) return t("{count, plural, one {# subtask} other {# subtasks}}", { count });
  if (widest === 1) return t("{count, number} subtasks in sequence", { count });
  if (stages.length === 1) return t("{count, number} subtasks in parallel", { count });
  return t("{count, number} subtasks in {stages, number} stages, up to {widest, number} at once", {
    count,
    stages: stages.length,
    widest,
  });
}

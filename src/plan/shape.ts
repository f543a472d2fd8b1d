import { graphOf } from "./graph";
import type { Plan } from "./schema";
import { count } from "./wording";

/** The graph's shape in a few words, such as "5 subtasks in 3 stages, up to 3 at once". */
export function shapeOf(plan: Plan): string {
  const { stages } = graphOf(plan);
  const size = count(plan.subtasks.length, "subtask");
  const widest = Math.max(0, ...stages.map((stage) => stage.length));
  if (plan.subtasks.length < 2) return size;
  if (widest === 1) return `${size} in sequence`;
  return stages.length === 1 ? `${size} in parallel` : `${size} in ${stages.length} stages, up to ${widest} at once`;
}

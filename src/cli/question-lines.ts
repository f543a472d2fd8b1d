import { singleLine } from "../base/text";
import { questionsOf } from "../plan/questions";
import type { Plan } from "../plan/schema";

/** The planner's questions, for standard error. The command never waits for an answer. */
export function questionLines(plan: Plan): string[] {
  const lines = questionsOf(plan).flatMap(({ question, options, assumed }) => {
    const others = options.filter((option) => option !== assumed);
    return [
      `Question: ${singleLine(question)}`,
      `  Assumed: ${singleLine(assumed)}`,
      ...(others.length > 0 ? [`  Or: ${singleLine(others.join(" | "))}`] : []),
    ];
  });
  return lines.length > 0 ? [...lines, "To answer, say it in the goal and plan again."] : [];
}

import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { graphOf } from "./graph";
import { checkGraphSize } from "./limits";
import { applyOps, type Op } from "./ops";
import { describeProblem, graphProblems, loopText } from "./problems";
import { type Plan, titleOf } from "./schema";

export interface Change {
  author: "user" | "model" | "agent" | "file";
  reason: string;
  ops: Op[];
  /** Set if this undoes or redoes an earlier change, whose reason it repeats. */
  via?: "undo" | "redo";
  /** The id of the proposal whose acceptance this undoes or redoes. */
  reverses?: string;
  /** An id shared by all the changes of one gesture, such as a burst of typing, so that they are undone together. */
  gesture?: string;
  /** The subtasks whose id changed in a followed file. */
  renamed?: readonly (readonly [from: string, to: string])[];
  /** The change only repeats the user's own edits, as read back from a followed file after a Save. */
  saved?: boolean;
}

/** Validates and applies a change atomically: either all of it is applied, or a `Refusal` is thrown. */
export function applyChange(before: Plan, { ops }: Change): { plan: Plan; inverse: Op[] } {
  const { plan, inverse, missing } = applyOps(before, ops);
  if (missing.length > 0) throw new Refusal(msg("That subtask is no longer in the plan."));
  checkGraphSize(plan.subtasks);

  // Checked once, at the end: a change may name a dependency before it adds that subtask.
  const [problem] = graphProblems(plan.subtasks);
  if (!problem) return { plan, inverse };

  const label = (id: string) => quote(titleOf(graphOf(plan).get(id) ?? graphOf(before).get(id) ?? { name: id }));
  throw new Refusal(
    problem.kind === "loop"
      ? msg("That would make a loop: {loop}. Remove one of its other arrows first.", {
          loop: loopText(problem.path, label),
        })
      : describeProblem(problem, label),
  );
}

import { changeOf } from "../../../plan/code-change";
import { graphOf, reachableFrom } from "../../../plan/graph";
import type { Plan, Subtask } from "../../../plan/schema";
import { isManual } from "../../../plan/subtask-kind";

/**
 * Whether whoever builds on this subtask also needs its dependencies' commits. One that made no commit hands them on, and
 * a commit that no run replaces may be older than they are.
 */
export function handsOnCommits(subtask: Subtask): boolean {
  return !changeOf(subtask) || subtask.pinned === true || isManual(subtask) || subtask.fingerprint === undefined;
}

/** The subtasks whose commits make up the code that follows `after`, in the plan's order. */
export function codeSources(plan: Plan, after: Iterable<Subtask>, substitute = (subtask: Subtask) => subtask) {
  const graph = graphOf(plan);
  const reached = reachableFrom(after, (one) => (handsOnCommits(substitute(one)) ? graph.dependenciesOf(one.id) : []));
  return plan.subtasks.flatMap((subtask) => {
    const change = reached.has(subtask) && changeOf(substitute(subtask));
    return change ? { subtask, change } : [];
  });
}

import { msg } from "../base/messages";
import { Graph, type Linked } from "./graph";

export type Problem =
  | { kind: "repeated-id"; id: string }
  | { kind: "unknown-dependency"; id: string; dependency: string }
  /** Each id waits for the one before it, and the first for the last. */
  | { kind: "loop"; path: string[] };

/** Finds repeated ids, unknown dependencies and loops. */
export function graphProblems(subtasks: readonly Linked[]): Problem[] {
  const problems: Problem[] = [];
  const ids = new Set<string>();
  for (const { id } of subtasks) {
    if (ids.has(id)) problems.push({ kind: "repeated-id", id });
    ids.add(id);
  }
  for (const { id, dependsOn } of subtasks) {
    for (const dependency of dependsOn) {
      if (!ids.has(dependency)) problems.push({ kind: "unknown-dependency", id, dependency });
    }
  }
  return [...problems, ...loops(new Graph(subtasks))];
}

/**
 * Reports one loop for each dependency that closes one. The depth-first search follows the order of the list, so the
 * closing dependency is the one that points backwards, which is nearly always the mistake.
 */
function loops(graph: Graph<Linked>): Problem[] {
  const found: Problem[] = [];
  const finished = new Set<string>();
  const depthOnPath = new Map<string, number>();
  const path: { id: string; dependents: Iterator<Linked, undefined> }[] = [];
  const enter = (id: string) => {
    const depth = depthOnPath.get(id);
    if (depth !== undefined) found.push({ kind: "loop", path: path.slice(depth).map((step) => step.id) });
    else if (!finished.has(id)) {
      depthOnPath.set(id, path.length);
      path.push({ id, dependents: graph.dependentsOf(id).values() });
    }
  };
  for (const { id } of graph.items) {
    enter(id);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const dependent = step.dependents.next().value;
      if (dependent) enter(dependent.id);
      else {
        path.pop();
        depthOnPath.delete(step.id);
        finished.add(step.id);
      }
    }
  }
  return found;
}

/** `label` says how to refer to a subtask: by id for a file or a model, by name on the canvas. */
export function describeProblem(problem: Problem, label: (id: string) => string): string {
  switch (problem.kind) {
    case "repeated-id":
      return msg("More than one subtask has the id {id}.", { id: label(problem.id) });
    case "unknown-dependency":
      return msg("{subtask} depends on {dependency}, which is not in the plan.", {
        subtask: label(problem.id),
        dependency: label(problem.dependency),
      });
    case "loop":
      return msg("The dependencies form a loop: {loop}.", { loop: loopText(problem.path, label) });
  }
}

export function loopText(path: readonly string[], label: (id: string) => string): string {
  const round = [...path, ...path.slice(0, 1)];
  const shown =
    round.length > 12 ? [...round.slice(0, 8).map(label), "…", ...round.slice(-3).map(label)] : round.map(label);
  return shown.join(" → ");
}

import { msg } from "../base/messages";
import { quote } from "../base/text";
import { impliedDependencies, withoutConsumptionOf } from "./data-flow";
import { claimId } from "./ids";
import { graphProblems, type Problem } from "./problems";
import type { Subtask } from "./schema";

export interface Repair {
  problem: Problem;
  /** A sentence that says how the problem was fixed. */
  remedy: string;
}

/** Turns any list of subtasks into a valid graph. Keeps every subtask, and as many dependencies as possible. */
export function repairGraph(given: readonly Subtask[]): { subtasks: Subtask[]; repairs: Repair[] } {
  const repairs: Repair[] = [];
  const taken = new Set(given.map(({ id }) => id));
  const byId = new Map<string, Subtask>();
  for (const subtask of given) {
    const id = byId.has(subtask.id) ? claimId(subtask.id, taken) : subtask.id;
    byId.set(id, { ...subtask, id, dependsOn: [...subtask.dependsOn] });
    if (id === subtask.id) continue;
    repairs.push({
      problem: { kind: "repeated-id", id: subtask.id },
      remedy: msg("{name} now has the id {id}.", { name: quote(subtask.name), id: quote(id) }),
    });
  }

  const drop = (id = "", dependency = "") => {
    const subtask = byId.get(id);
    if (subtask) {
      const dependsOn = subtask.dependsOn.filter((other) => other !== dependency);
      byId.set(id, withoutConsumptionOf({ ...subtask, dependsOn }, [byId.get(dependency) ?? []].flat()));
    }
    return msg("{subtask} no longer depends on {dependency}.", { subtask: quote(id), dependency: quote(dependency) });
  };
  for (const problem of graphProblems([...byId.values()])) {
    if (problem.kind === "unknown-dependency") {
      repairs.push({ problem, remedy: drop(problem.id, problem.dependency) });
    } else if (problem.kind === "loop") {
      repairs.push({ problem, remedy: drop(problem.path[0], problem.path.at(-1)) });
    }
  }
  // Implied dependencies are added last, so that a stated dependency wins if the two conflict.
  for (const { from, to } of impliedDependencies([...byId.values()])) {
    const path = pathBetween(to, from, byId);
    if (path) repairs.push({ problem: { kind: "loop", path }, remedy: drop(to, from) });
    else byId.get(to)?.dependsOn.push(from);
  }
  return { subtasks: [...byId.values()], repairs };
}

/** The ids on a path of dependencies from `start` to `end`, if there is one. */
function pathBetween(start: string, end: string, byId: ReadonlyMap<string, Subtask>): string[] | undefined {
  const towardsEnd = new Map<string, string | undefined>([[end, undefined]]);
  for (const id of towardsEnd.keys()) {
    if (id === start) break;
    for (const dependency of byId.get(id)?.dependsOn ?? []) {
      if (!towardsEnd.has(dependency)) towardsEnd.set(dependency, id);
    }
  }
  if (!towardsEnd.has(start)) return undefined;
  const path: string[] = [];
  for (let id: string | undefined = start; id !== undefined; id = towardsEnd.get(id)) path.push(id);
  return path;
}

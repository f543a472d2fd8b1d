import { withImpliedDependencies, withoutConsumptionOf } from "./data-flow";
import { claimId } from "./ids";
import { graphProblems, type Problem } from "./problems";
import type { Subtask } from "./schema";
import { quote } from "./wording";

export interface Repair {
  problem: Problem;
  /** What was done about it. */
  remedy: string;
}

/** Makes any list of subtasks a valid graph, with every subtask and all the stated and implied dependencies it can keep. */
export function mendGraph(given: readonly Subtask[]): { subtasks: Subtask[]; repairs: Repair[] } {
  const repairs: Repair[] = [];
  const taken = new Set(given.map(({ id }) => id));
  const byId = new Map<string, Subtask>();
  for (const subtask of given) {
    const id = byId.has(subtask.id) ? claimId(subtask.id, taken) : subtask.id;
    byId.set(id, { ...subtask, id });
    if (id === subtask.id) continue;
    repairs.push({
      problem: { kind: "repeated-id", id: subtask.id },
      remedy: `${quote(subtask.name)} now has the id ${quote(id)}.`,
    });
  }

  for (const subtask of withImpliedDependencies([...byId.values()])) byId.set(subtask.id, subtask);

  const drop = (id = "", dependency = "") => {
    const subtask = byId.get(id);
    if (subtask) {
      const dependsOn = subtask.dependsOn.filter((other) => other !== dependency);
      byId.set(id, withoutConsumptionOf({ ...subtask, dependsOn }, [byId.get(dependency) ?? []].flat()));
    }
    return `${quote(id)} no longer depends on ${quote(dependency)}.`;
  };
  for (const problem of graphProblems([...byId.values()])) {
    if (problem.kind === "unknown-dependency") {
      repairs.push({ problem, remedy: drop(problem.id, problem.dependency) });
    } else if (problem.kind === "loop") {
      repairs.push({ problem, remedy: drop(problem.path[0], problem.path.at(-1)) });
    }
  }
  return { subtasks: [...byId.values()], repairs };
}

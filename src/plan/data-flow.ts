import type { Dependency } from "./graph";
import { limitCount } from "./limits";
import type { Subtask } from "./schema";

/** Consuming something implies a dependency on whoever produces it. These are the ones not yet stated. */
export function impliedDependencies(subtasks: readonly Subtask[]): Dependency[] {
  const producers = new Map<string, string[]>();
  for (const { id, produces = [] } of subtasks) {
    for (const name of produces) producers.set(name, [...(producers.get(name) ?? []), id]);
  }
  const implied: Dependency[] = [];
  for (const { id: to, consumes = [], dependsOn } of subtasks) {
    for (const from of new Set(consumes.flatMap((name) => producers.get(name) ?? []))) {
      if (from !== to && !dependsOn.includes(from)) implied.push({ from, to });
    }
    limitCount("dependencies", implied.length);
  }
  return implied;
}

/**
 * The subtask without its claims to consume what these others produce. Left in, such a claim
 * would bring a removed dependency back the next time the plan is read.
 */
export function withoutConsumptionOf(subtask: Subtask, producers: readonly Subtask[]): Subtask {
  const gone = new Set(producers.flatMap((producer) => producer.produces ?? []));
  if (!subtask.consumes?.some((name) => gone.has(name))) return subtask;
  return { ...subtask, consumes: subtask.consumes.filter((name) => !gone.has(name)) };
}

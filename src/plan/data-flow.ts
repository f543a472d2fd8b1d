import { limitCount } from "./limits";
import type { Subtask } from "./schema";

/** Makes each subtask depend on whichever others produce what it consumes. Untouched ones keep their identity. */
export function withImpliedDependencies(
  subtasks: readonly Subtask[],
  allows: (producer: string, consumer: string) => boolean = () => true,
): Subtask[] {
  const producers = new Map<string, string[]>();
  for (const { id, produces = [] } of subtasks) {
    for (const name of produces) producers.set(name, [...(producers.get(name) ?? []), id]);
  }
  let total = 0;
  return subtasks.map((subtask) => {
    const dependsOn = new Set(subtask.dependsOn);
    for (const producer of subtask.consumes?.flatMap((name) => producers.get(name) ?? []) ?? []) {
      if (producer !== subtask.id && !dependsOn.has(producer) && allows(producer, subtask.id)) {
        dependsOn.add(producer);
      }
    }
    total += dependsOn.size;
    limitCount("dependencies", total);
    return dependsOn.size === subtask.dependsOn.length ? subtask : { ...subtask, dependsOn: [...dependsOn] };
  });
}

/**
 * The subtask without claims to consume what a non-dependency produces. Left in, such a claim
 * would bring a removed dependency back the next time the plan is read.
 */
export function withoutConsumptionOf(subtask: Subtask, producers: readonly Subtask[]): Subtask {
  const gone = new Set(producers.flatMap((producer) => producer.produces ?? []));
  if (!subtask.consumes?.some((name) => gone.has(name))) return subtask;
  return { ...subtask, consumes: subtask.consumes.filter((name) => !gone.has(name)) };
}

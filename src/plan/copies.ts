import { impliedDependencies } from "./data-flow";
import { renamedItemSource } from "./for-each";
import { groupKey, groupPathsOf } from "./group-details";
import { claimId } from "./ids";
import { checkCountLimit } from "./limits";
import { subtaskWithOnly } from "./parts";
import type { Plan, Subtask } from "./schema";

/** A copy has the subtask's instructions and its custom fields, which a cut and paste must not lose. */
const COPIED_PARTS = ["subtasks", "unknown"] as const;

function withoutProgress(subtask: Subtask): Subtask {
  return { ...subtaskWithOnly(subtask, COPIED_PARTS), state: "TODO" };
}

/** Extracts subtasks from a plan, keeping only the dependencies among them and the groups that are wholly included. */
export function extractSubtasks({ subtasks }: Plan, ids: readonly string[]): Subtask[] {
  const chosen = new Set(ids);
  const keysOf = (subtask: Subtask) => groupPathsOf(subtask).map(groupKey);
  const partialGroups = new Set(subtasks.filter(({ id }) => !chosen.has(id)).flatMap(keysOf));
  return subtasks
    .filter(({ id }) => chosen.has(id))
    .map((subtask) => {
      const { group = [], dependsOn, ...rest } = withoutProgress(subtask);
      const wholeGroups = group.slice(keysOf(subtask).filter((key) => partialGroups.has(key)).length);
      return {
        ...rest,
        dependsOn: dependsOn.filter((id) => chosen.has(id)),
        ...(wholeGroups.length > 0 && { group: wholeGroups }),
      };
    });
}

export interface IdSource {
  newId(): string;
  /** An ISO 8601 time. */
  now: string;
}

/**
 * Makes copies that can be added to the plan without affecting its other subtasks. Every id is new, even if the
 * original id is free: the approval of a subtask that was cut is still recorded under that id.
 */
export function copiesFor(plan: Plan, originals: readonly Subtask[], { newId, now }: IdSource): Subtask[] {
  checkCountLimit("subtasks", plan.subtasks.length + originals.length);
  const taken = new Set([...plan.subtasks, ...originals].map(({ id }) => id));
  const ids = new Map(originals.map(({ id }) => [id, claimId(newId(), taken)]));
  const renamed = outputRenamer(plan, originals);
  const copies = originals.map(withoutProgress).map(
    (copy): Subtask => ({
      ...copy,
      id: ids.get(copy.id) ?? copy.id,
      dependsOn: copy.dependsOn.map((id) => ids.get(id) ?? id),
      ...(copy.produces && { produces: copy.produces.map(renamed) }),
      ...(copy.consumes && { consumes: copy.consumes.map(renamed) }),
      ...renamedItemSource(copy, (name) => ids.get(name) ?? renamed(name)),
      createdAt: now,
    }),
  );
  const byId = new Map(copies.map((copy) => [copy.id, copy]));
  for (const { from, to } of impliedDependencies([...plan.subtasks, ...copies])) byId.get(to)?.dependsOn.push(from);
  return copies;
}

/** Renames outputs whose names the plan already uses. Otherwise their consumers would also wait for the copy. */
function outputRenamer({ subtasks, inputs = {} }: Plan, originals: readonly Subtask[]): (name: string) => string {
  const namesIn = ({ produces = [], consumes = [] }: Subtask) => [...produces, ...consumes];
  const used = new Set([...subtasks.flatMap(namesIn), ...Object.keys(inputs)]);
  const taken = new Set([...used, ...originals.flatMap(namesIn)]);
  const conflicting = new Set(originals.flatMap(({ produces = [] }) => produces).filter((name) => used.has(name)));
  const names = new Map([...conflicting].map((name) => [name, claimId(name, taken)]));
  return (name) => names.get(name) ?? name;
}

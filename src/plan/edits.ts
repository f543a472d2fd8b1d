import { msg } from "../base/messages";
import type { Change } from "./change";
import { impliedDependencies, withoutConsumptionOf } from "./data-flow";
import { movedItemSource } from "./for-each";
import { type Dependency, graphOf, reachableFrom } from "./graph";
import { applyOps, type Op, type PlanPatch, type SubtaskPatch } from "./ops";
import type { Plan, Position, Subtask } from "./schema";

/**
 * A user's edit, as a function of the plan. It is evaluated when it is saved, so that it builds on whatever a run or
 * another tab did just before.
 */
export type Edit = (plan: Plan) => Change;

export function byUser(reason: string, ops: Op[]): Change {
  return { author: "user", reason, ops };
}

export function byModel(reason: string, ops: Op[]): Change {
  return { author: "model", reason, ops };
}

export function setSubtaskOp(id: string, fields: SubtaskPatch): Op {
  return { type: "set-subtask", id, fields };
}

export function addSubtask(subtask: Subtask): Edit {
  return () => byUser(msg("Add a subtask"), [{ type: "add-subtask", subtask }]);
}

/** Inserts a subtask on an arrow: the subtask depends on `from`, and `to` depends on the subtask instead. */
export function insertSubtask(subtask: Subtask, { from, to }: Dependency): Edit {
  return (plan) => {
    const dependent = graphOf(plan).get(to);
    const moved = dependent ? movedItemSource(plan, dependent, from, subtask.id) : {};
    return byUser(msg("Insert a subtask"), [
      { type: "add-subtask", subtask: { ...subtask, dependsOn: [from] } },
      rewire(plan, to, (dependsOn) => dependsOn.map((id) => (id === from ? subtask.id : id))),
      ...(moved.forEach ? [setSubtaskOp(to, moved)] : []),
    ]);
  };
}

export function reviseSubtask(id: string, fields: SubtaskPatch): Edit {
  return (plan) => {
    const ops = [setSubtaskOp(id, fields)];
    if (fields.produces || fields.consumes) {
      const revised = applyOps(plan, ops).plan;
      ops.push(...addDependencies(impliedDependencies(revised.subtasks))(revised).ops);
    }
    return byUser(msg("Edit a subtask"), ops);
  };
}

export function revisePlan(fields: PlanPatch): Edit {
  return () => byUser(msg("Edit the plan"), [{ type: "set-plan", fields }]);
}

export function moveSubtasks(positions: ReadonlyMap<string, Position>, reason = msg("Move")): Edit {
  return (plan) =>
    byUser(
      reason,
      plan.subtasks.flatMap(({ id, position: from }) => {
        const position = positions.get(id);
        return position && (position.x !== from?.x || position.y !== from.y) ? [setSubtaskOp(id, { position })] : [];
      }),
    );
}

export function addDependencies(dependencies: readonly Dependency[]): Edit {
  return (plan) => {
    const sourcesOf = (id: string) => dependencies.filter(({ to }) => to === id).map(({ from }) => from);
    const dependents = [...new Set(dependencies.map(({ to }) => to))];
    return byUser(
      msg("Add a dependency"),
      dependents.map((id) => rewire(plan, id, (dependsOn) => [...dependsOn, ...sourcesOf(id)])),
    );
  };
}

/** Removes subtasks, every dependency on them, and the given `dependencies`. */
export function removeSubtasks(ids: readonly string[], dependencies: readonly Dependency[] = []): Edit {
  return (plan) => {
    const removed = new Set(ids);
    const ops: Op[] = ids.map((id) => ({ type: "remove-subtask", id }));
    for (const { id, dependsOn } of plan.subtasks) {
      const cut = new Set(dependencies.filter(({ to }) => to === id).map(({ from }) => from));
      const remaining = dependsOn.filter((from) => !removed.has(from) && !cut.has(from));
      if (removed.has(id) || remaining.length === dependsOn.length) continue;
      // A deleted producer cannot bring its dependency back, so `consumes` needs no cleaning in that case.
      ops.push(cut.size > 0 ? rewire(plan, id, () => remaining) : setSubtaskOp(id, { dependsOn: remaining }));
    }
    return byUser(
      ids.length > 0
        ? msg("Delete {count, plural, one {# subtask} other {# subtasks}}", { count: ids.length })
        : msg("Remove a dependency"),
      ops,
    );
  };
}

/** The dependencies to add so that the remaining subtasks keep their order after these are removed. */
export function bridgingDependencies(plan: Plan, ids: readonly string[]): Dependency[] {
  const graph = graphOf(plan);
  const removed = new Set(ids);
  return plan.subtasks.flatMap(({ id: to, dependsOn }) => {
    if (removed.has(to)) return [];
    const behind = reachableFrom(dependsOn, (id) => (removed.has(id) ? (graph.get(id)?.dependsOn ?? []) : []));
    return [...behind].filter((id) => !removed.has(id) && !dependsOn.includes(id)).map((from) => ({ from, to }));
  });
}

export function abandon(ids: readonly string[]): Edit {
  return () =>
    byUser(
      msg("Abandon {count, plural, one {# subtask} other {# subtasks}}", { count: ids.length }),
      ids.map((id) => setSubtaskOp(id, { state: "ABANDONED", abandonedBy: "user", reason: null })),
    );
}

function rewire(plan: Plan, id: string, change: (dependsOn: readonly string[]) => string[]): Op {
  const graph = graphOf(plan);
  const subtask = graph.get(id);
  const dependsOn = [...new Set(change(subtask?.dependsOn ?? []))];
  const dropped = graph.dependenciesOf(id).filter((dependency) => !dependsOn.includes(dependency.id));
  const consumes = subtask && withoutConsumptionOf(subtask, dropped).consumes;
  return setSubtaskOp(id, consumes === subtask?.consumes ? { dependsOn } : { dependsOn, consumes });
}

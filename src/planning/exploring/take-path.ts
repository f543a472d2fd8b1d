import { joinTranslated, t } from "../../base/i18n";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { isWebTool } from "../../engine/executors/model/tool-use/tool";
import { placementOps } from "../../layout/place-new-cards";
import { byUser, type Edit, setSubtaskOp } from "../../plan/edits";
import { graphOf, reachableFrom } from "../../plan/graph";
import { applyOps, fieldsEqual, type Op, removedIds } from "../../plan/ops";
import { omitUndefined } from "../../plan/records";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { closingId, stepId, type ThoughtPath, takenPath, thoughtPathsOf } from "../../plan/thought-paths";
import type { Thought, ThoughtTree } from "../../plan/thoughts";
import { replaceWithParts } from "../planner/parts";
import { asTexts } from "../replies/loose-fields";

// Turning a path through a tree of thoughts into subtasks. None of it calls a model.

function stepFor(tree: ThoughtTree, thought: Thought, previous: Thought | undefined): Subtask {
  const { name, description, expectedOutcome } = thought;
  return omitUndefined<Subtask>({
    id: stepId(tree, thought),
    name,
    ...(tree.closing
      ? { description, expectedOutcome }
      : { description: `${description ?? name}\n${t("Then give the complete answer to the goal, ready to use.")}` }),
    dependsOn: previous ? [stepId(tree, previous)] : [],
    state: "TODO",
  });
}

/** A path's thoughts as a chain of subtasks, then a closing one that yields the answer, or the outcome of `whole`. */
export function subtasksOn(tree: ThoughtTree, { thoughts }: ThoughtPath, whole?: Subtask): Subtask[] {
  const steps = thoughts.map((thought, at) => stepFor(tree, thought, thoughts[at - 1]));
  if (!tree.closing) return steps;
  const ids = steps.map(({ id }) => id);
  // Only the plan's own last subtask is shown outcomes beyond those that it directly depends on.
  const task = whole
    ? {
        description: joinTranslated([
          t("From the outcomes before it, complete {name}.", { name: quote(titleOf(whole)) }),
          whole.description,
        ]).trim(),
        expectedOutcome: whole.expectedOutcome,
        complexity: whole.complexity,
        inScope: whole.inScope,
        dependsOn: [...whole.dependsOn, ...ids],
      }
    : {
        description: t("From the outcomes before it, give the complete answer to the goal, ready to use."),
        expectedOutcome: t("The answer itself, and no account of how to reach it."),
        dependsOn: ids.slice(-1),
      };
  return [...steps, omitUndefined<Subtask>({ id: closingId(tree), name: tree.closing, ...task, state: "TODO" })];
}

export function reasonForBest(tree: ThoughtTree, best: ThoughtPath): string {
  return msg(
    "{name} was explored, and this is {count, plural, one {the only path left} other {the best of # paths}}, which scores {score}.",
    {
      name: quote(titleOf(tree.subtask ?? { name: "" })),
      count: thoughtPathsOf(tree).ranked.length,
      score: best.sum.toFixed(2),
    },
  );
}

/** The ops that replace the explored subtask with a path. */
export function replaceWithPath(plan: Plan, whole: Subtask, tree: ThoughtTree, path: ThoughtPath): Op[] {
  const reason = msg("It is on the path that was taken when {name} was explored.", { name: quote(titleOf(whole)) });
  const because = { cause: "explore", reason, level: whole.addedBecause?.level } as const;
  return replaceWithParts(plan, whole, subtasksOn(tree, path, whole), because);
}

/** Switches the plan to a path. Steps shared with the previous path keep their outcomes and edits. */
export function takePath(tree: ThoughtTree, path: ThoughtPath): Edit {
  return (plan) => {
    const ops = opsToTake(plan, tree, path);
    const after = applyOps(plan, ops).plan;
    return byUser(msg("Take another path"), [...ops, ...placementOps(plan, after)]);
  };
}

function opsToTake(plan: Plan, tree: ThoughtTree, path: ThoughtPath): Op[] {
  const graph = graphOf(plan);
  if (takenPath(plan, tree) || graph.get(closingId(tree))) return opsToSwitch(plan, tree, path);
  if (!tree.subtask) return subtasksOn(tree, path).map((subtask) => ({ type: "add-subtask", subtask }));
  const whole = graph.get(tree.subtask.id);
  if (!whole)
    throw new Refusal(
      msg("Neither {name} nor any of its steps is in the plan now.", { name: quote(titleOf(tree.subtask)) }),
    );
  return replaceWithPath(plan, whole, tree, path);
}

function opsToSwitch(plan: Plan, tree: ThoughtTree, path: ThoughtPath): Op[] {
  const graph = graphOf(plan);
  const closing = graph.get(closingId(tree));
  const leaving = thoughtPathsOf(tree).all.flatMap(({ end }) =>
    path.thoughts.includes(end) ? [] : (graph.get(stepId(tree, end)) ?? []),
  );
  const gone = new Set(leaving.map(({ id }) => id));
  const steps = path.thoughts.map((thought, at) => stepFor(tree, thought, path.thoughts[at - 1]));
  const last = stepId(tree, path.end);
  // A shared step that has since been deleted or split is not restored.
  const shared = takenPath(plan, tree)?.thoughts.map((thought) => stepId(tree, thought)) ?? [];
  const arriving = steps.filter(({ id }) => !graph.get(id) && (id === last || !shared.includes(id)));
  const present = steps.filter((step) => graph.get(step.id) || arriving.includes(step)).map(({ id }) => id);

  // The first new step inherits the old steps' dependencies, except those that would make a loop.
  const later = reachableFrom(gone, (id) => graph.dependentsOf(id).map((other) => other.id));
  const needs = leaving.flatMap(({ dependsOn }) => dependsOn).filter((id) => !gone.has(id));
  const needsEarly = needs.filter((id) => arriving.length > 0 && !later.has(id));
  const needsLate = needs.filter((id) => !needsEarly.includes(id));

  const place = leaving[0] ?? closing;
  const sameLength = arriving.length === leaving.length;
  const additions = arriving.map((step, at): Op => {
    const dependsOn = [
      ...new Set([...step.dependsOn.filter((id) => present.includes(id)), ...(at === 0 ? needsEarly : [])]),
    ];
    const subtask = omitUndefined({
      ...inheritedFields(plan, tree),
      ...step,
      dependsOn,
      position: sameLength ? leaving[at]?.position : undefined,
    });
    return { type: "add-subtask", subtask, ...(place && { index: plan.subtasks.indexOf(place) + at }) };
  });

  const dependenciesFor = ({ id, dependsOn }: Subtask): string[] => {
    if (id !== closing?.id) return dependsOn.map((other) => (gone.has(other) ? last : other));
    const others = [...dependsOn, ...needsLate].filter((other) => !gone.has(other) && !present.includes(other));
    return [...others, ...(tree.subtask ? present : [last])];
  };
  const rewirings = plan.subtasks.flatMap((subtask) => {
    const fields = { dependsOn: [...new Set(dependenciesFor(subtask))] };
    return gone.has(subtask.id) || fieldsEqual(fields, fields, subtask) ? [] : [setSubtaskOp(subtask.id, fields)];
  });
  // A path of a different length needs its closing card placed again.
  const moved = closing?.position && !sameLength ? [setSubtaskOp(closing.id, { position: null })] : [];
  return [...leaving.map(({ id }): Op => ({ type: "remove-subtask", id })), ...additions, ...rewirings, ...moved];
}

/** The fields that a path's steps inherit from the subtask that they replace. */
function inheritedFields(plan: Plan, tree: ThoughtTree): Partial<Subtask> {
  const taken = takenPath(plan, tree);
  const sibling = graphOf(plan).get(closingId(tree)) ?? (taken && graphOf(plan).get(stepId(tree, taken.end)));
  if (!sibling) return {};
  if (!tree.subtask) return omitUndefined({ tools: asTexts(sibling.tools?.filter(isWebTool)) });
  const { group, tools, documentUse, persona, outOfScope, assignee, consumes, addedBecause } = sibling;
  return { group, tools, documentUse, persona, outOfScope, assignee, consumes, addedBecause };
}

export interface Loss {
  subtask: Subtask;
  /** What is lost for good: switching back to the old path would not restore it. */
  what: "its outcome" | "its work so far" | "its edits" | undefined;
}

const EDITABLE = {
  ...{ name: null, description: null, expectedOutcome: null, complexity: null, assignee: null, persona: null },
  ...{ tools: null, documentUse: null, produces: null, inScope: null, outOfScope: null, mustInclude: null },
};

/** The subtasks that taking a path would remove. Throws a `Refusal` if it cannot be taken. */
export function lossesFrom(plan: Plan, tree: ThoughtTree, path: ThoughtPath): Loss[] {
  const removed = removedIds(opsToTake(plan, tree, path)).flatMap((id) => graphOf(plan).get(id) ?? []);
  return removed.map((subtask) => {
    if (subtask.outcome !== undefined) return { subtask, what: "its outcome" };
    if (subtask.state === "IN_PROGRESS" || subtask.draftOutcome) return { subtask, what: "its work so far" };
    const thought = thoughtPathsOf(tree).all.find(({ end }) => stepId(tree, end) === subtask.id)?.end;
    const fresh = thought && { ...inheritedFields(plan, tree), ...stepFor(tree, thought, undefined) };
    return { subtask, what: fresh && !fieldsEqual(EDITABLE, fresh, subtask) ? "its edits" : undefined };
  });
}

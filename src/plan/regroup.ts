import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { byUser, type Edit, setSubtaskOp } from "./edits";
import { graphOf } from "./graph";
import { groupKey, groupsIn, withDetails } from "./group-details";
import { applyOps } from "./ops";
import type { GroupDetails, Plan, Subtask } from "./schema";

/** The path of the innermost group that contains all these subtasks. */
export function sharedGroup([first, ...others]: readonly Subtask[]): string[] {
  const path = first?.group ?? [];
  const firstDifference = path.findIndex((name, level) => others.some(({ group }) => group?.[level] !== name));
  return firstDifference < 0 ? path : path.slice(0, firstDifference);
}

/** Maps old key to new path for each group that was renamed or moved with all its members. */
export function movedGroups(before: Plan, after: Plan): Map<string, string[]> {
  const [was, is] = [groupsIn(before.subtasks), groupsIn(after.subtasks)];
  const now = new Map(after.subtasks.map((subtask) => [subtask.id, subtask]));
  const gone = [...was]
    .filter(([key]) => !is.has(key))
    .map(([key, { path, members }]) => ({
      key,
      path,
      to: sharedGroup(members.flatMap(({ id }) => now.get(id) ?? [])),
    }));
  const moved = new Map<string, string[]>();
  const taken = new Set(was.keys());
  const move = (key: string, to: string[]) => {
    if (to.length === 0 || moved.has(key) || taken.has(groupKey(to))) return;
    moved.set(key, to);
    taken.add(groupKey(to));
  };
  // Match groups that kept their name first, or an enclosing group could be mistaken for one of them.
  for (const { key, path, to } of gone) move(key, to.slice(0, to.indexOf(path.at(-1) ?? "") + 1));
  for (const { key, path, to } of gone) if (to.length >= path.length) move(key, to.slice(0, path.length));
  return moved;
}

/** Updates the paths in `details` for the groups that moved. */
export function detailsAfterMoves(details: readonly GroupDetails[], moved: ReadonlyMap<string, string[]>) {
  const newKeys = new Set(details.map(({ path }) => moved.get(groupKey(path))).map((to) => to && groupKey(to)));
  return details
    .filter(({ path }) => !newKeys.has(groupKey(path)))
    .map((one): GroupDetails => ({ ...one, path: moved.get(groupKey(one.path)) ?? one.path }));
}

/** Wraps an edit so that the details of each group that it renames or moves follow to the new path. */
export function preservingGroupDetails(edit: Edit): Edit {
  return (plan) => {
    const change = edit(plan);
    const { groupDetails = [] } = plan;
    const moved = movedGroups(plan, applyOps(plan, change.ops).plan);
    if (!groupDetails.some(({ path }) => moved.has(groupKey(path)))) return change;
    const fields = { groupDetails: detailsAfterMoves(groupDetails, moved) };
    return { ...change, ops: [...change.ops, { type: "set-plan", fields }] };
  };
}

export function reviseGroup(details: GroupDetails): Edit {
  return (plan) =>
    byUser(msg("Edit a group"), [{ type: "set-plan", fields: { groupDetails: withDetails(plan, details) } }]);
}

function subtasksById(plan: Plan, ids: readonly string[]): Subtask[] {
  return ids.flatMap((id) => graphOf(plan).get(id) ?? []);
}

/**
 * Puts subtasks in a new group inside the group that they share. A subgroup that is wholly selected is nested in the
 * new group. Members of a partly selected one leave it, since a group cannot be in two places.
 */
export function group(ids: readonly string[], title: string): Edit {
  return preservingGroupDetails((plan) => {
    const members = subtasksById(plan, ids);
    const outer = sharedGroup(members);
    const chosen = new Set(members);
    const innerOf = ({ group = [] }: Subtask) => JSON.stringify(group.slice(0, outer.length + 1));
    const partialGroups = new Set(plan.subtasks.filter((other) => !chosen.has(other)).map(innerOf));
    const ops = members.map((member) => {
      const inner = partialGroups.has(innerOf(member)) ? [] : (member.group ?? []).slice(outer.length);
      return setSubtaskOp(member.id, { group: [...outer, title, ...inner] });
    });
    return byUser(msg("Group {count, plural, one {# subtask} other {# subtasks}}", { count: members.length }), ops);
  });
}

/** Removes subtasks from the innermost group that they share or, if they share none, each from its outermost. */
export function ungroup(ids: readonly string[]): Edit {
  return preservingGroupDetails((plan) => {
    const members = subtasksById(plan, ids).filter(({ group }) => group?.length);
    const level = Math.max(0, sharedGroup(members).length - 1);
    const ops = members.map(({ id, group = [] }) =>
      setSubtaskOp(id, { group: group.length > 1 ? group.toSpliced(level, 1) : null }),
    );
    return byUser(msg("Ungroup {count, plural, one {# subtask} other {# subtasks}}", { count: members.length }), ops);
  });
}

/** The first of "Phase 1", "Phase 2" and so on that no group uses. */
export function freeGroupTitle({ subtasks }: Plan): string {
  const taken = new Set(subtasks.flatMap(({ group = [] }) => group));
  for (let number = 1; ; number++) {
    const title = t("Phase {number}", { number });
    if (!taken.has(title)) return title;
  }
}

import { t } from "../base/i18n";
import { countOccurrences } from "../base/statistics";
import { detailsAt, groupKey } from "../plan/group-details";
import { type Plan, type State, type Subtask, titleOf } from "../plan/schema";
import { closedParentOf, isClosed } from "./closed-parents";
import type { Written } from "./format";
import { withGroupTextInline } from "./inline-groups";
import { unsupportedContent } from "./losses";

export const STATUSES: Record<State, string> = {
  TODO: "pending",
  IN_PROGRESS: "in-progress",
  DONE: "done",
  ABANDONED: "cancelled",
};
export const SCORES = { low: 2, medium: 5, high: 8 };

/** A task of the file: one subtask of the plan, or with `title` a whole group. */
interface Task {
  title?: string;
  members: readonly Subtask[];
}

export function writeTaskMaster(given: Plan): Written {
  const parents = new Set(tasksOf(given).flatMap(({ title }) => (title ? groupKey([title]) : [])));
  const plan = withGroupTextInline(given, (path) => !parents.has(groupKey(path)));
  const tasks = tasksOf(plan);
  const numbered =
    ownNumbers(tasks) ?? tasks.map(({ members }, index) => [index + 1, ...members.map((_, at) => at + 1)]);
  const places = new Map(
    tasks.flatMap((task, index) =>
      task.members.map(({ id }, at) => {
        const [number, own] = [numbered[index]?.[0], numbered[index]?.[at + 1]];
        return [id, { task, number, own, id: task.title ? `${number}.${own}` : number }] as const;
      }),
    ),
  );
  const placesOf = (ids: readonly string[]) => ids.flatMap((id) => places.get(id) ?? []);

  const written = tasks.map((task, index) => {
    const shared = placesOf(sharedDependencies(task));
    const whole = wholeTasks(shared.map((place) => place.task));
    const dependencies = [...new Set(shared.map((place) => (whole.has(place.task) ? place.number : place.id)))];
    const [first] = task.members;
    const [id, ...ids] = numbered[index] ?? [];
    if (!task.title && first) {
      return { id, ...fieldsOf(first, first.group), priority: "medium", dependencies, subtasks: [] };
    }
    const inherited = new Set(shared);
    // Subtasks that are abandoned only because their parent is closed are still pending under it.
    const closed = task.members.every(({ state }) => isClosed(state)) && task.members.map(closedParentOf).find(Boolean);
    const subtasks = task.members.map((member, at) => ({
      id: ids[at],
      ...fieldsOf(closed && closedParentOf(member) ? { ...member, state: "TODO" } : member, member.group?.slice(1)),
      dependencies: placesOf(member.dependsOn)
        .filter((place) => !inherited.has(place))
        .map((place) => (place.task === task ? place.own : place.id)),
    }));
    const name = task.title ?? "";
    const parent = fieldsOf({ ...detailsAt(plan, [name]), name, state: "TODO" });
    const status = closed ? STATUSES[closed] : statusOfParent(task.members);
    return { id, ...parent, status, priority: "medium", dependencies, subtasks };
  });

  const metadata = { projectName: plan.name, description: plan.description || "Tasks for master context" };
  const renamed = [...places].filter(([id, place]) => id !== String(place.id)).length;
  return {
    text: `${JSON.stringify({ master: { tasks: written, metadata } }, null, 2)}\n`,
    lost: [
      ...unsupportedContent(plan, {
        subtasks: ["dependencies", "states", "groups", "descriptions", "expected outcomes", "complexity"],
        plan: ["name", "goal"],
      }),
      ...(renamed > 0 ? [t("the ids of {count, plural, one {# subtask} other {# subtasks}}", { count: renamed })] : []),
    ],
  };
}

/**
 * A group becomes a task with subtasks if that preserves order and dependencies. Its members must be adjacent, and
 * since a subtask's bare number means a sibling, none may depend on a plain task unless they all do.
 */
function tasksOf({ subtasks }: Plan): Task[] {
  const runs: { title?: string; members: Subtask[] }[] = [];
  for (const subtask of subtasks) {
    const [title, last] = [subtask.group?.[0], runs.at(-1)];
    if (title && last?.title === title) last.members.push(subtask);
    else runs.push({ title, members: [subtask] });
  }
  const runsCalled = countOccurrences(runs.map(({ title }) => title));
  const nested = new Set(runs.filter(({ title }) => title && title === title.trim() && runsCalled.get(title) === 1));
  const runOf = new Map(runs.flatMap((run) => run.members.map(({ id }) => [id, run] as const)));
  const needs = new Map(
    [...nested].map((run) => {
      const shared = new Set(sharedDependencies(run));
      const own = run.members.flatMap(({ dependsOn }) => dependsOn.filter((id) => !shared.has(id)));
      return [run, [...new Set(own.flatMap((id) => runOf.get(id) ?? []))]] as const;
    }),
  );
  // A group that cannot be nested becomes plain tasks, which may disqualify another group. Repeat until stable.
  for (let before = -1; before !== nested.size; ) {
    before = nested.size;
    for (const run of nested) if (needs.get(run)?.some((other) => !nested.has(other))) nested.delete(run);
  }
  return runs.flatMap((run) => (nested.has(run) ? run : run.members.map((member) => ({ members: [member] }))));
}

/** Reuses the plan's ids if they are Task Master numbers, since commits and branches refer to them. */
function ownNumbers(tasks: readonly Task[]): number[][] | undefined {
  const numbered = tasks.map(({ title, members }) => {
    const shape = title ? /^([1-9]\d{0,6})\.([1-9]\d{0,6})$/ : /^([1-9]\d{0,6})$/;
    const parts = members.map(({ id }) => shape.exec(id)?.slice(1).map(Number) ?? []);
    const number = parts[0]?.[0];
    return number && parts.every(([one]) => one === number) ? [number, ...parts.map(([, own = 1]) => own)] : [];
  });
  return new Set(numbered.flatMap(([number]) => number ?? [])).size === tasks.length ? numbered : undefined;
}

function sharedDependencies({ members }: Task): string[] {
  const [first, ...others] = members.map(({ dependsOn }) => new Set(dependsOn));
  return [...(first ?? [])].filter((id) => others.every((dependencies) => dependencies.has(id)));
}

/** The tasks that appear in `named` once for each of their members. */
function wholeTasks(named: readonly Task[]): Set<Task> {
  const times = countOccurrences(named);
  return new Set(named.filter((task) => times.get(task) === task.members.length));
}

function fieldsOf(subtask: Omit<Subtask, "id" | "dependsOn">, group: readonly string[] = []) {
  const title = titleOf(subtask);
  const text = subtask.description?.trim() ?? "";
  const [, summary = text, details = ""] = /^(.*\S)\n\n(\S[\s\S]*)$/.exec(text) ?? [];
  return {
    title,
    ...(summary && summary !== title ? { description: summary, details } : { description: title, details: text }),
    testStrategy: subtask.expectedOutcome ?? "",
    status: STATUSES[subtask.state],
    complexity: subtask.complexity && SCORES[subtask.complexity],
    // Task Master keeps whatever is in a task's metadata.
    metadata: group.length > 0 ? { planvas: { group } } : undefined,
  };
}

export function statusOfParent(members: readonly Subtask[]): string {
  const live = members.map(({ state }) => state).filter((state) => state !== "ABANDONED");
  const [first = "ABANDONED"] = live;
  return STATUSES[live.every((state) => state === first) ? first : "IN_PROGRESS"];
}

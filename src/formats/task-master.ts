import type { JSONPath } from "jsonc-parser";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { isRecord, type Subtask } from "../plan/schema";
import { withParentState } from "./closed-parents";
import type { Format, Item, Source } from "./format";
import { Fields, fieldOf, otherFields } from "./json-fields";
import { FILE_ORDER, linkInSequence } from "./order";
import { choosePart } from "./parts";
import { StateReader } from "./state-words";
import { writeTaskMaster } from "./task-master-writer";

// A subtask's id is Task Master's own: "3" for a task with no subtasks, and "3.2" for the second subtask of task 3.

const READ =
  "id title description details testStrategy status dependencies dependsOn subtasks complexity parentId metadata";
/** `dependsOn` is not Task Master's, but handwritten task lists in its style often use it. */
export const WAITS_FOR = ["dependencies", "dependsOn"];
/** The descriptions that Task Master generates for a tag that has none. */
const STOCK_DESCRIPTION = /^(?:Tasks for .* context|Tasks live here by default|Tag created on .*)$/;

export interface Tag {
  /** Where its list of tasks is in the file. */
  path: JSONPath;
  tasks: unknown[];
  metadata: unknown;
}

export const taskMaster: Format = {
  name: "taskmaster",
  title: "Task Master",
  recognises: ({ json }) =>
    [...tagsOf(json).values()].some(({ tasks, path, metadata }) =>
      tasks.length === 0 ? metadata !== undefined : tasks.some((task) => isTask(task, path)),
    ),
  read(source) {
    const tags = tagsOf(source.json);
    const names = [...tags.keys()];
    const filled = names.filter((name) => tags.get(name)?.tasks.length);
    const stated = [source.json, fieldOf(source.json, "metadata")].map((holder) => fieldOf(holder, "currentTag"));
    const usual = [source.currentTag, ...stated, "master"].flatMap((tag) => filled.find((name) => name === tag) ?? []);
    const parts = choosePart("tag", filled, source.part, usual[0]);
    const tag = tags.get(parts.chosen);
    if (!tag)
      throw new Refusal(
        names.length > 0
          ? msg("Read as {format}, it holds no tasks.", { format: "Task Master" })
          : msg('Read as Task Master, it has no "tasks" list.'),
      );
    return { parts, ...readTag(source, tag) };
  },
  write: writeTaskMaster,
  writesGroupText: true,
};

/** The lists of tasks by their tag. A legacy file's one list is "master", as Task Master names it on migrating. */
export function tagsOf(json: unknown): Map<string, Tag> {
  const tagAt = (value: unknown, path: JSONPath): Tag | undefined => {
    const [key, tasks] = Object.entries(isRecord(value) ? value : {}).find(([key]) => /^tasks$/i.test(key)) ?? [];
    if (key && Array.isArray(tasks)) return { path: [...path, key], tasks, metadata: fieldOf(value, "metadata") };
    return Array.isArray(value) && value.some((task) => isTask(task, path))
      ? { path, tasks: value, metadata: undefined }
      : undefined;
  };
  const legacy = tagAt(json, []);
  const tags = new Map<string, Tag>(legacy && [["master", legacy]]);
  for (const [name, value] of Object.entries(isRecord(json) ? json : {})) {
    const tag = name === legacy?.path[0] || tags.has(name) ? undefined : tagAt(value, [name]);
    if (tag) tags.set(name, tag);
  }
  return tags;
}

/** An object with a title is a task only if its list is called "tasks", or it has an id, status and dependencies. */
function isTask(value: unknown, path: JSONPath): boolean {
  const has = (name: string) => fieldOf(value, name) !== undefined;
  return has("title") && (/^tasks$/i.test(String(path.at(-1))) || (has("id") && has("status") && has("dependencies")));
}

function readTag(source: Source, { tasks: list, path, metadata }: Tag) {
  const states = new StateReader();
  const tasks = Fields.list(source, list, path).map((fields, index) => ({
    fields,
    id: fields.text("id") || `${index + 1}`,
    subtasks: fields.objects("subtasks"),
  }));
  const taskIds = new Set(tasks.map(({ id }) => id));
  const items = tasks.map(({ fields, id, subtasks }): Item => {
    const inFull = (own: string) => (own.startsWith(`${id}.`) ? own : `${id}.${own}`);
    const ids = subtasks.map((subtask, index) => inFull(subtask.text("id") || `${index + 1}`));
    const siblings = new Set(ids);
    const parent = itemOf(fields, states);
    const children = subtasks.map((subtask, index) => ({
      ...withParentState(parent, itemOf(subtask, states)),
      id: ids[index],
      // A bare number means a sibling or, if there is no such sibling, a top-level task.
      dependsOn: dependenciesOf(subtask).map((other) => {
        if (siblings.has(inFull(other)) && inFull(other) !== ids[index]) return inFull(other);
        return taskIds.has(other) || other.includes(".") ? other : inFull(other);
      }),
    }));
    return { ...parent, id, dependsOn: dependenciesOf(fields), children };
  });

  const all = tasks.flatMap(({ fields, subtasks }) => [fields, ...subtasks]);
  // An empty list of dependencies states that there are none.
  const ordered = all.some((fields) => WAITS_FOR.some((name) => fields.get(name) !== undefined));
  if (!ordered) linkInSequence(items);
  const about = new Fields(source, isRecord(metadata) ? metadata : {}, [...path.slice(0, -1), "metadata"]);
  const hasOwnMetadata = (fields: Fields) => Object.keys(fields.get("metadata") ?? {}).some((key) => key !== "planvas");
  return {
    plan: { name: about.text("projectName"), description: about.text("description").replace(STOCK_DESCRIPTION, "") },
    items,
    impliedBy: ordered ? undefined : FILE_ORDER,
    leftOut: [...otherFields(all, all.some(hasOwnMetadata) ? READ.replace(" metadata", "") : READ), ...states.leftOut],
  };
}

function dependenciesOf(task: Fields): string[] {
  return WAITS_FOR.flatMap((name) => task.texts(name));
}

function itemOf(task: Fields, states: StateReader): Item {
  const name = task.required("title");
  const summary = task.text("description");
  const group = fieldOf(fieldOf(task.get("metadata"), "planvas"), "group");
  return {
    name,
    // Task Master requires a description, so an empty one is written as a copy of the title.
    description: [summary === name ? "" : summary, task.text("details")].filter(Boolean).join("\n\n"),
    expectedOutcome: task.text("testStrategy"),
    state: states.read(task.text("status")),
    complexity: complexityOf(task.get("complexity")),
    group: Array.isArray(group) ? group.filter((name) => typeof name === "string") : undefined,
  };
}

/** Task Master scores from 1 to 10, and calls 5 medium and 8 high. */
export function complexityOf(score: unknown): Subtask["complexity"] {
  if (typeof score !== "number") return undefined;
  return score >= 8 ? "high" : score >= 5 ? "medium" : "low";
}

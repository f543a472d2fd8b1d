import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { graphOf } from "../../plan/graph";
import { detailsAt, differingDetails, type GroupPath, groupTextsOf } from "../../plan/group-details";
import { type GroupDetails, isRecord, type State, type Subtask, titleOf } from "../../plan/schema";
import { isClosed } from "../closed-parents";
import { withoutPassage } from "../inline-groups";
import { fieldOf } from "../json-fields";
import { stateOf } from "../state-words";
import { complexityOf, type Tag, tagsOf } from "../task-master";
import { SCORES, STATUSES, statusOfParent } from "../task-master-writer";
import type { EditList } from "./edits";
import { isSame, type JsonRecord, setField, textIn } from "./records";
import { relink } from "./task-master-links";
import { ownGroupOf, type Task, tasksAfterEdits, tasksOf } from "./task-master-tasks";

/** Applies the edits to one tag of a Task Master file. Returns the ids of the plan's subtasks in the file's order. */
export function intoTaskMaster(file: unknown, tagName: string, edits: EditList): string[] {
  const tag = tagsOf(file).get(tagName);
  if (!tag) throw new Refusal(msg("It has no tag {name}.", { name: quote(tagName) }));
  const before = tasksOf(tag, edits.read);
  const after = tasksAfterEdits(before, edits);
  const earlier = new Map(before.map((task) => [task.record, task]));

  for (const task of after) {
    const was = earlier.get(task.record);
    const stayed = new Set(was?.members.map(({ id }) => id));
    const subtasks = task.members.flatMap(({ id }) => graphOf(edits.plan).get(id) ?? []);
    // A card with a new parent needs its state written, since its old parent may have overridden it.
    const restated = subtasks.filter(({ id }) => edits.writes(id, "state") || !stayed.has(id));
    for (const [at, subtask] of subtasks.entries()) {
      const record = task.members[at]?.record ?? {};
      // A version that an earlier release stored has the parent's text in its first subtask.
      const description = groupTextsOf(edits.read, subtask).reduce(withoutPassage, subtask.description ?? "");
      writeFields(record, { ...subtask, description }, (field) => edits.writes(subtask.id, field));
      if (restated.includes(subtask)) writeState(record, subtask.state);
      if (edits.writes(subtask.id, "group")) writeGroup(record, subtask.group?.slice(task.path?.length) ?? []);
    }
    if (!task.path) continue;
    writeParent(task.record, task.path, was, edits);
    writeParentState(task.record, subtasks, restated);
    const records = task.members.map(({ record }) => record);
    setField(task.record, "subtasks", records);
  }
  relink(before, after, edits);
  tag.tasks.splice(0, tag.tasks.length, ...after.map(({ record }) => record));
  writeMetadata(file, tag, edits);
  return after.flatMap(({ members }) => members.map(({ id }) => id));
}

type TaskFields = Pick<Subtask, "name" | "description" | "expectedOutcome" | "complexity">;

function writeFields(record: JsonRecord, fields: TaskFields, isEdited: (field: keyof TaskFields) => boolean): void {
  const { description = "", expectedOutcome = "", complexity } = fields;
  if (isEdited("name")) {
    // A description that only repeats the title is read as none, and must go on repeating it.
    if (textIn(record, "description") === textIn(record, "title")) setField(record, "description", titleOf(fields));
    setField(record, "title", titleOf(fields));
  }
  if (isEdited("description")) writeDescription(record, description.trim());
  if (isEdited("expectedOutcome") && textIn(record, "testStrategy") !== expectedOutcome.trim()) {
    setField(record, "testStrategy", expectedOutcome);
  }
  if (isEdited("complexity") && complexityOf(fieldOf(record, "complexity")) !== complexity) {
    setField(record, "complexity", complexity && SCORES[complexity]);
  }
}

/** A card's description is a task's `description` plus `details`. Whichever of the two is unchanged is not rewritten. */
function writeDescription(record: JsonRecord, text: string): void {
  const [title, summary, details] = ["title", "description", "details"].map((field) => textIn(record, field));
  const divided = (): [string, string] => {
    if (details && (!summary || summary === title)) return [summary ?? "", text];
    if (summary && `${text}\n\n`.startsWith(`${summary}\n\n`)) return [summary, text.slice(summary.length)];
    if (details && `\n\n${text}`.endsWith(`\n\n${details}`)) return [text.slice(0, -details.length), details];
    const [first = "", ...rest] = text.split("\n\n");
    return [first, rest.join("\n\n")];
  };
  const [head, tail] = divided().map((part) => part.trim());
  // Task Master demands a description.
  if (head !== summary && (head || title) !== summary) setField(record, "description", head || title);
  if (tail !== details) setField(record, "details", tail);
}

/** An equivalent status is left alone, so that Task Master's finer statuses, such as "review", are not lost. */
function writeState(record: JsonRecord, state: State): void {
  if (stateOf(textIn(record, "status")) !== state) setField(record, "status", STATUSES[state]);
}

/** Task Master's only groups are tasks with subtasks, so other groups go in the metadata, which it preserves. */
function writeGroup(record: JsonRecord, group: GroupPath): void {
  if (isSame(ownGroupOf(record), group)) return;
  const metadata = fieldOf(record, "metadata");
  const others = isRecord(metadata) ? metadata : {};
  setField(others, "planvas", group.length > 0 ? { group } : undefined);
  setField(record, "metadata", Object.keys(others).length > 0 ? others : undefined);
}

/** A task with subtasks is the plan's group: its title is the group's name, and its text the group's details. */
function writeParent(record: JsonRecord, path: GroupPath, was: Task | undefined, { read, plan }: EditList): void {
  const name = path.at(-1) ?? "";
  const details = detailsAt(plan, path);
  const earlier: GroupDetails | undefined = was?.path && detailsAt(read, was.path);
  // A group that was renamed one card at a time, or made by a split, has no details of its own yet.
  const edited: string[] = details ? differingDetails(earlier, details) : [];
  if (!was || (was.path && was.path.at(-1) !== name)) edited.push("name");
  writeFields(record, { ...details, name }, (field) => edited.includes(field));
  if (!isSame(path, was?.path)) writeGroup(record, path.slice(0, -1));
}

/** A parent's status changes only where it would contradict a state that the user set. */
function writeParentState(record: JsonRecord, subtasks: readonly Subtask[], restated: readonly Subtask[]): void {
  if (restated.length === 0) return;
  const status = textIn(record, "status");
  const states = subtasks.map(({ state }) => state);
  const isFinished =
    states.every(isClosed) && (!states.includes("DONE") || restated.some(({ state }) => state === "DONE"));
  const contradicts = isClosed(stateOf(status)) ? restated.some(({ state }) => !isClosed(state)) : isFinished;
  if (contradicts || !status) setField(record, "status", statusOfParent(subtasks));
}

function writeMetadata(file: unknown, { path, metadata }: Tag, { plan, planFields }: EditList): void {
  const [renamed, described] = [planFields.includes("name"), planFields.includes("description")];
  if (!renamed && !described) return;
  const holder = path.slice(0, -1).reduce((value, key) => fieldOf(value, String(key)), file);
  if (!isRecord(holder) || !/^tasks$/i.test(String(path.at(-1)))) {
    throw new Refusal(msg("It is a bare list of tasks, with no place for the plan's title or goal. Undo that edit."));
  }
  const about = isRecord(metadata) ? metadata : {};
  if (renamed) setField(about, "projectName", plan.name);
  if (described) setField(about, "description", plan.description ?? "");
  setField(holder, "metadata", about);
}

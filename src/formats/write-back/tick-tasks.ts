import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { countOccurrences } from "../../base/statistics";
import type { Subtask } from "../../plan/schema";
import { importPlan } from "../import-plan";
import type { Imported, ImportOptions } from "../import-report";
import { type Block, outlineOf } from "../markdown-outline";
import { sourceOf } from "../source";
import { writeBack } from "./write-back";

export type TaskName = Pick<Subtask, "id" | "name">;

interface Ticked {
  text: string;
  /** The tasks that the file has under another name, and so may be other tasks by now. */
  missed: TaskName[];
}

const OPEN_BOX = /^(\ufeff?\s*(?:[-*+]|\d+[.)])\s*\\?\[)[ \u00a0~/-]?(?=\\?\])/;

/** Marks these tasks as done in a checklist or a Task Master file, and changes no other byte. */
export function tickTasks(text: string, done: readonly TaskName[], currentTag?: string): Ticked {
  // The text was decoded, so such a file would not be written back as it was.
  if (/[\0\ufffd]/.test(text)) throw new Refusal(msg("It is not UTF-8 text."));
  const bytes = new TextEncoder().encode(text);
  const options: ImportOptions = { currentTag };
  const read = importPlan(bytes, () => "", options);
  const { subtasks } = read.plan;
  const isDone = matcherOf(done, subtasks);
  const open = subtasks.filter(({ state }) => state !== "DONE");
  const ticked = new Set(open.filter(isDone));
  const missed = done.filter(({ id }) => open.some((task) => task.id === id && !ticked.has(task)));
  if (ticked.size === 0) return { text, missed };
  if (read.format !== "taskmaster") return { text: withBoxesTicked(text, bytes, read, ticked), missed };
  const states = subtasks.map((task): Subtask => (ticked.has(task) ? { ...task, state: "DONE" } : task));
  const written = writeBack(bytes, { ...read.plan, subtasks: states }, options).bytes;
  return { text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(written), missed };
}

/** An id alone is not enough, since tasks get renumbered. A name alone is, if only one task has it. */
function matcherOf(done: readonly TaskName[], inFile: readonly TaskName[]): (task: TaskName) => boolean {
  const uses = countOccurrences(inFile.map(({ name }) => name));
  return (task) => done.some(({ id, name }) => name === task.name && (id === task.id || uses.get(name) === 1));
}

function withBoxesTicked(text: string, bytes: Uint8Array, read: Imported, tasks: ReadonlySet<Subtask>): string {
  const firstLines = new Set(Array.from(tasks, ({ id }) => read.lines.get(id)?.[0]));
  const outline = outlineOf(sourceOf(bytes, {}));
  const ticked = new Set(outline.blocks.filter(({ first, box }) => box !== undefined && firstLines.has(first + 1)));
  const isClosed = (block: Block) => block.box === undefined || /x/i.test(block.box) || ticked.has(block);
  // A parent's box stands for its children's. The set grows during this loop, in which the last child closes it.
  for (const block of ticked) {
    const { parent } = block;
    if (parent?.box !== undefined && parent.children.every(isClosed)) ticked.add(parent);
  }
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  for (const { first } of ticked) {
    const line = lines[first] ?? "";
    if (line.trim() === outline.lines[first]?.trim()) lines[first] = line.replace(OPEN_BOX, "$1x");
  }
  return lines.join("");
}

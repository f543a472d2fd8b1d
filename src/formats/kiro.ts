import { atMost, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { isRecord } from "../plan/schema";
import type { Draft, Format, Item, Source } from "./format";
import { readJsonText } from "./json-text";
import { linkTasks } from "./markdown-dependencies";
import { checkedOutlineOf, type Fence, type Outline, outlineOf } from "./markdown-outline";
import { checkboxesOf } from "./markdown-steps";
import { hasChecklist } from "./markdown-task-blocks";
import { assignIds, itemsOf, type Task, tasksOf } from "./markdown-tasks";
import { dedented } from "./markdown-text";
import { titleOfBlock } from "./markdown-title";
import { FILE_ORDER, inFileOrder, leavesOf } from "./order";
import { isOwnChecklist } from "./own-checklist";

/** The star right after the checkbox of an optional task. A formatter may have escaped it. */
const OPTIONAL = /^\\?\*(?=\s|\d)/;
const NUMBERED = /^(?:\\?\*\s*)?(?:\*\*)?\d+(?:\.\d*)+\s/;
const REQUIREMENTS = /^\s*(?:[-*+] )?[_*]{1,2}(?:Requirements?|Validates|需求|要件|요구사항)\s?[:：]/i;

/** The tasks.md of a Kiro spec: numbered checkboxes that cite requirements, and perhaps waves of them. */
export const kiro: Format = {
  name: "kiro",
  title: "Kiro",
  recognises(source) {
    const outline = outlineOf(source);
    const checkboxes = checkboxesOf(outline);
    if (checkboxes.filter(({ text }) => NUMBERED.test(text)).length * 2 <= checkboxes.length) return false;
    if (isOwnChecklist(outline) || !hasChecklist(outline)) return false;
    return (
      /^Implementation Plan\b/i.test(outline.blocks[0]?.text ?? "") ||
      checkboxes.some(({ text }) => OPTIONAL.test(text)) ||
      outline.fences.some(holdsWaves) ||
      outline.lines.some((line) => REQUIREMENTS.test(line))
    );
  },
  read,
};

function read(source: Source): Draft {
  const outline = checkedOutlineOf(source);
  const { tasks, all, plan, leftOut } = tasksOf(outline, checkboxesOf(outline), {
    alsoRead: outline.fences.find(holdsWaves)?.first,
  });
  const items = itemsOf(tasks, (task) => (task.block.box === undefined ? {} : readTask(task)));
  assignIds(items);
  const name = plan.name?.replace(/^Implementation Plan(?: ?[:：-] ?|$)/i, "");
  const waves = wavesOf(outline);
  const unlinked = waves.length > 0 ? linkWaves(items, waves) : linkTasks(all, items);
  return { plan: { ...plan, name }, items, impliedBy: FILE_ORDER, leftOut: [...unlinked, ...leftOut] };
}

function readTask({ block, detail, children }: Task): Partial<Item> {
  const title = titleOfBlock({ ...block, text: block.text.replace(OPTIONAL, "") });
  const note = OPTIONAL.test(block.text) && "This task is optional.";
  return {
    id: title.number,
    state: title.state,
    reason: title.reason,
    name: children.length > 0 ? title.fullName : title.name,
    description: [title.detail, dedented(detail), note].filter(Boolean).join("\n\n"),
  };
}

function holdsWaves({ language, text }: Fence): boolean {
  return /^(?:jsonc?)?$/.test(language) && /^\s*\{/.test(text) && /"waves"\s*:/.test(text);
}

/** The ids in each wave. */
function wavesOf({ fences }: Outline): string[][] {
  const fence = fences.find(holdsWaves);
  if (!fence) return [];
  // Quote the numbers, since JSON would parse 7.1 and 7.10 as the same id.
  const text = fence.text.replace(/"(?:[^"\\\n]|\\.)*"?|(\d+(?:\.\d+)*)/g, (all, number) =>
    number ? `"${number}"` : all,
  );
  const json = readJsonText(text, undefined, fence.first + 2);
  const waves = isRecord(json) && Array.isArray(json.waves) ? json.waves : [undefined];
  const lists = waves.map((wave: unknown) => {
    const tasks = isRecord(wave) ? wave.tasks : wave;
    if (Array.isArray(tasks)) return tasks.map((task) => String(isRecord(task) ? task.id : task).replace(/\.$/, ""));
    throw new Refusal(
      msg('Each of the waves at line {line} must have a list of "tasks", such as ["1.1", "1.2"].', {
        line: fence.first + 1,
      }),
    );
  });
  return lists.filter(({ length }) => length > 0);
}

/** Each task of a wave waits for each task of the wave before. Returns what was left out. */
function linkWaves(items: readonly Item[], waves: readonly string[][]): string[] {
  // Reversed, so that the first task with a repeated id wins.
  const all = inFileOrder(items).reverse();
  const byId = new Map(all.map((item) => [item.id, item]));
  const placed = new Set<Item>();
  let before: string[] = [];
  for (const wave of waves) {
    const tasks = [...new Set(wave)].flatMap((id) => byId.get(id) ?? []).filter((task) => !placed.has(task));
    for (const task of tasks) {
      task.dependsOn = before;
      placed.add(task);
    }
    if (tasks.length > 0) before = tasks.flatMap(({ id }) => id ?? []);
  }
  const unknown = [...new Set(waves.flat())].filter((id) => !byId.has(id));
  const loose = leavesOf(items).length - new Set(leavesOf([...placed])).size;
  return [
    ...(unknown.length > 0
      ? [msg("Ids in the waves that name no task: {ids}.", { ids: atMost(unknown.map(quote)) })]
      : []),
    ...(loose > 0
      ? [msg("The order of {count, plural, one {# task} other {# tasks}} in no wave.", { count: loose })]
      : []),
  ];
}

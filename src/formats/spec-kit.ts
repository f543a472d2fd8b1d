import { msg } from "../base/messages";
import { reachableFrom } from "../plan/graph";
import { checkCountLimit } from "../plan/limits";
import { plainSpaces } from "./clean-text";
import type { Draft, Format, Item, Source } from "./format";
import { type Block, checkedOutlineOf, outlineOf } from "./markdown-outline";
import { relationsOf, saysNone } from "./markdown-relations";
import { droppedNoteIn } from "./markdown-states";
import { checkboxesOf } from "./markdown-steps";
import { hasChecklist } from "./markdown-task-blocks";
import { itemsOf, type Task, tasksOf } from "./markdown-tasks";
import { dedented } from "./markdown-text";
import { titleOfBlock } from "./markdown-title";
import { inFileOrder, leavesOf, linkInStages } from "./order";
import { isOwnChecklist } from "./own-checklist";
import { choosePart } from "./parts";

const ID = String.raw`T\d+(?:\.\d+)*(?:[a-z]\d?|-[a-z]|-\d{1,2})?(?![a-z\d])`;
const START = new RegExp(
  String.raw`^(?:✅ )?(?:~~)?[*\[\x60]{0,3}(${ID})[*~\]\x60:.]{0,4}((?: *\**\\?\[[^\]]{1,24}\]\**(?!\())*)`,
  "i",
);
const REFERENCE = new RegExp(String.raw`\b(${ID})(?: ?(?:[-–~]|\.\.|to|through) ?(${ID}))?`, "gi");
const ORDERS = [msg("Stated dependencies only"), msg("Phases and [P] marks too")] as const;
const MIXED = msg("Phases only for tasks that state nothing");
/** Where this share of the tasks state their dependencies, the file is taken to state them all. */
const NEARLY_ALL = 0.8;

/** The tasks.md of GitHub's Spec Kit, whose lines are "- [ ] T001 [P] [US1] What to do". */
export const specKit: Format = {
  name: "speckit",
  title: "Spec Kit",
  recognises(source) {
    const checkboxes = checkboxesOf(outlineOf(source));
    if (!checkboxes.some(isTask) || !hasChecklist(outlineOf(source))) return false;
    const tasks = checkboxes.filter(isTask).length;
    // A Spec Kit file's validation checklists may have more checkboxes than it has tasks.
    return (tasks > 2 || tasks * 2 > checkboxes.length) && !isOwnChecklist(outlineOf(source));
  },
  read,
};

function isTask({ text }: Block): boolean {
  return START.test(text);
}

function read(source: Source): Draft {
  const outline = checkedOutlineOf(source);
  const checkboxes = checkboxesOf(outline);
  const blocks = checkboxes.filter(isTask);
  const { tasks, all, plan, leftOut } = tasksOf(outline, blocks);
  const ids = blocks.map(({ text }) => normalizeId(START.exec(text)?.[1]));
  const parallel = new Set<number>();
  const items = itemsOf(tasks, (task) => (isTask(task.block) ? readTask(task, parallel) : {}));

  const flat = inFileOrder(items);
  const stating = linkStated(all, flat, ids);
  // The first task has nothing to depend on.
  const others = leavesOf(items).slice(1);
  const statesAll = others.filter((item) => stating.has(item)).length >= others.length * NEARLY_ALL;
  const isStated = flat.some(({ dependsOn }) => dependsOn?.length);
  // A task that says nothing, such as a last "Run all the tests", is not one that needs nothing.
  const mixed = statesAll && others.some((item) => !stating.has(item)) ? [MIXED] : [];
  const usual = isStated && statesAll ? (mixed[0] ?? ORDERS[0]) : ORDERS[1];
  const parts = choosePart("order", isStated ? [...ORDERS, ...mixed] : ORDERS.slice(1), source.part, usual);
  const isImplied = parts.chosen !== ORDERS[0];
  if (isImplied) linkInStages(items, stagesOf(items, parallel));
  if (parts.chosen === MIXED) unlinkStating(leavesOf(items), stating);
  const idless = checkboxes.length - blocks.length;
  return {
    plan: { ...plan, name: plan.name?.replace(/^(?:Implementation )?Tasks ?[:：] ?/i, "") },
    items,
    parts,
    impliedBy: msg("its phases and [P] marks"),
    leftOut: [
      ...(isImplied ? [] : [msg("The order of its phases and [P] marks, since it states dependencies of its own.")]),
      ...(idless > 0
        ? [
            msg("{count, plural, one {# checkbox} other {# checkboxes}} with no task id, such as T001.", {
              count: idless,
            }),
          ]
        : []),
      ...leftOut,
    ],
  };
}

function readTask({ block, detail }: Task, parallel: Set<number>): Partial<Item> {
  const [start = "", id, tags = ""] = START.exec(plainSpaces(block.text)) ?? [];
  if (/\[P\\?\]/i.test(tags)) parallel.add(block.first + 1);
  const text = block.text.slice(start.length).replace(/^\s*[-–:] /, "");
  // Bold or strikethrough may continue past the id.
  const open = ["~~", "**"].filter((mark) => start.split(mark).length % 2 === 0).join("");
  const title = titleOfBlock({ ...block, isNumbered: false, text: open + text.trim() });
  const labels = tags.match(/(?<=\[)[^\]\\]+/g)?.filter((tag) => tag.toUpperCase() !== "P") ?? [];
  const dropped = title.state === "DONE" ? undefined : droppedNoteIn(tags, title.state);
  return {
    id: normalizeId(id),
    name: title.fullName,
    state: dropped || (start.startsWith("~~") && title.state !== "DONE") ? "ABANDONED" : title.state,
    reason: title.reason ?? dropped,
    description: [title.detail, dedented(detail), labels.map((label) => `[${label}]`).join(" ")]
      .filter(Boolean)
      .join("\n\n"),
  };
}

/** Adds the stated dependencies. Returns the items that state any, including those that say "none". */
function linkStated(tasks: readonly Task[], items: readonly Item[], ids: readonly string[]): Set<Item> {
  const byId = new Map(items.map((item) => [item.id, item]));
  const stating = new Set<Item>();
  let links = 0;
  const link = (item: Item | undefined, targets: readonly string[]) => {
    if (!item || targets.length === 0) return;
    item.dependsOn = [...(item.dependsOn ?? []), ...targets];
    stating.add(item);
    links += targets.length;
    checkCountLimit("dependencies", links);
  };
  for (const [at, task] of tasks.entries()) {
    const item = items[at];
    if (!item?.id) continue;
    for (const relation of relationsOf(task)) {
      const named = idsIn(relation.text, ids).filter((id) => !relation.isLoose || byId.has(id));
      if (saysNone(relation)) stating.add(item);
      else if (relation.isReversed) for (const id of named) link(byId.get(id), [item.id]);
      else link(item, named);
    }
  }
  return stating;
}

/** Tasks that state their dependencies keep only those. Any other still comes after all the stages above it. */
function unlinkStating(leaves: readonly Item[], stating: ReadonlySet<Item>): void {
  for (const leaf of leaves.filter((one) => !stating.has(one))) {
    const above = [...reachableFrom(leaf.follows ?? [], (one) => (stating.has(one) && one.follows) || [])];
    const followed = new Set(above.flatMap(({ state, dependsOn = [] }) => (state === "ABANDONED" ? [] : dependsOn)));
    leaf.follows = above.filter(({ id = "" }) => !followed.has(id));
  }
  for (const leaf of stating) leaf.follows = undefined;
}

function idsIn(text: string, ids: readonly string[]): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, from, to]) => {
    const ends = [from, to].filter(Boolean).map(normalizeId);
    const [first = -1, last = -1] = to ? ends.map((end) => ids.indexOf(end)) : [];
    return first >= 0 && last > first ? ids.slice(first, last + 1) : ends;
  });
}

function normalizeId(id = ""): string {
  return `T${id.slice(1)}`;
}

/** Tasks with [P] that stand together under one heading are one stage. Any other task is a stage alone. */
function stagesOf(items: readonly Item[], parallel: ReadonlySet<number>): Item[][] {
  const isParallel = (item?: Item) => parallel.has(item?.lines?.[0] ?? 0) && !item?.children?.length;
  const stages: Item[][] = [];
  for (const [at, item] of items.entries()) {
    if (item.children?.length) stages.push(...stagesOf(item.children, parallel));
    else if (isParallel(item) && isParallel(items[at - 1])) stages.at(-1)?.push(item);
    else stages.push([item]);
  }
  return stages;
}

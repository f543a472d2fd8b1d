import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { atMost, msg } from "../base/messages";
import { countOccurrences } from "../base/statistics";
import { quote } from "../base/text";
import { uniqueNamer } from "../base/unique-namer";
import { slug } from "../plan/ids";
import { checkCountLimit } from "../plan/limits";
import type { Draft, Item } from "./format";
import { fieldReader } from "./markdown-fields";
import { ancestorsOf, type Block, isListItem, type Outline } from "./markdown-outline";
import { droppedNoteUnder, isDroppedSection, type Progress, progressOfStatus, stateOfBox } from "./markdown-states";
import { dedented, hasContent, plainText, unquoted, withoutBold } from "./markdown-text";
import { titleOfBlock } from "./markdown-title";

/** A block that is a task or has tasks under it. */
export interface Task {
  block: Block;
  /** The lines between the block's text and the next task or section. */
  detail: string[];
  children: Task[];
  /** The checkboxes in `detail` that are acceptance criteria. */
  checks: Block[];
}

interface Tasks {
  tasks: Task[];
  /** Every task, including parents, in file order. */
  all: Task[];
  plan: NonNullable<Draft["plan"]>;
  leftOut: string[];
}

const ABOUT_THE_PLAN =
  /^(?:(?:project )?overview|goals?|context|summary|objectives?|purpose|background|problem|概述|目标|背景)$/i;

interface Options {
  keepsEveryGroup?: boolean;
  /** A line whose section is not to be reported as left out. */
  alsoRead?: number;
  /** Checkboxes that are acceptance criteria. Those outside every task become the plan's expected outcome. */
  checks?: ReadonlySet<Block>;
}

const statusIn = fieldReader("status|状态|狀態");

/** Splits a file into a tree of tasks, with the enclosing headings and items as parents, and the plan's own fields. */
export function tasksOf(
  outline: Outline,
  chosen: readonly Block[],
  { keepsEveryGroup = false, alsoRead = -1, checks = new Set() }: Options = {},
): Tasks {
  const { lines, blocks } = outline;
  const isChosen = new Set(chosen);
  const taskByBlock = new Map<Block, Task>();
  for (const block of chosen) {
    for (let each: Block | undefined = block; each && !taskByBlock.has(each); each = each.parent) {
      taskByBlock.set(each, { block: each, detail: [], children: [], checks: [] });
    }
  }
  const inOrder = blocks.flatMap((block) => taskByBlock.get(block) ?? []);
  let tasks: Task[] = [];
  for (const task of inOrder) ((task.block.parent && taskByBlock.get(task.block.parent)?.children) ?? tasks).push(task);
  checkCountLimit("subtasks", inOrder.filter(({ children }) => children.length === 0).length);

  // A heading that encloses all the tasks, such as the title or "Tasks", is not a group.
  const title = blocks.find(({ kind }) => kind === "heading");
  const isWrapper = ({ block }: Task) =>
    !isListItem(block) && !isChosen.has(block) && (block === title || !(keepsEveryGroup || titleOfBlock(block).unit));
  const wrappers: Task[] = [];
  for (let [only] = tasks; only && tasks.length === 1 && isWrapper(only); [only] = tasks) {
    wrappers.push(only);
    tasks = only.children;
  }
  for (const { block } of wrappers) taskByBlock.delete(block);
  const all = inOrder.filter(({ block }) => taskByBlock.has(block));
  for (const [at, task] of all.entries()) {
    const { body, end } = task.block;
    const detail = lines.slice(body, Math.min(end, all[at + 1]?.block.first ?? end));
    task.detail = detail.slice(0, detail.findLastIndex(hasContent) + 1);
  }

  const planChecks = new Set<Block | undefined>();
  for (const check of checks) {
    const above = ancestorsOf(check);
    const owner = above.find((block) => taskByBlock.has(block));
    if (owner) taskByBlock.get(owner)?.checks.push(check);
    else planChecks.add(above.find(({ kind }) => kind === "heading"));
  }

  const sections = sectionsOutside(all, outline).filter(({ block }) => !taskByBlock.has(block));
  const isOpening = (block: Block) => block === title || wrappers.some((wrapper) => wrapper.block === block);
  const about = sections.filter(({ block }) => isOpening(block) || ABOUT_THE_PLAN.test(titleOfBlock(block).name));
  const preamble = dedented(lines.slice(0, Math.min(title?.first ?? lines.length, all[0]?.block.first ?? 0)));
  const others = new Set(
    sections.map(({ block }) => block).filter(({ first, end }) => alsoRead < first || alsoRead >= end),
  );
  const criteria = sections.filter((section) => planChecks.has(section.block) && !about.includes(section));
  for (const { block } of [...about, ...criteria]) others.delete(block);
  const names = [...others]
    .filter((block) => !ancestorsOf(block).some((above) => others.has(above)))
    .map(({ text }) => quote(plainText(text)));
  return {
    tasks,
    all,
    plan: {
      name: title && !taskByBlock.has(title) && !ABOUT_THE_PLAN.test(title.text) ? plainText(title.text) : undefined,
      description: [withoutBold(preamble), ...about.map(({ text }) => asGoal(text))].filter(Boolean).join("\n\n"),
      expectedOutcome: criteria.map(({ text }) => withoutBold(text)).join("\n\n"),
    },
    leftOut: [
      ...outline.leftOut,
      ...(names.length > 0 ? [msg("Sections with no tasks: {names}.", { names: atMost(names, 8) })] : []),
    ],
  };
}

/** Planvas writes a goal as a block quote, which must be read back verbatim. */
function asGoal(text: string): string {
  const bare = unquoted(text);
  return bare === text ? withoutBold(text).trimEnd() : bare;
}

/** The headings that are in no task's detail, each with the text right under it. */
function sectionsOutside(all: readonly Task[], { blocks, lines }: Outline): { block: Block; text: string }[] {
  const ends = new Map(all.map(({ block, detail }) => [block, block.body + detail.length]));
  const marks = blocks.filter((block) => block.kind === "heading" || ends.has(block));
  let covered = 0;
  return marks.flatMap((block, at) => {
    covered = ends.get(block) ?? covered;
    return block.first < covered ? [] : { block, text: dedented(lines.slice(block.body, marks[at + 1]?.first)) };
  });
}

/** Converts tasks to items. `read` supplies format-specific fields, which override the Markdown defaults. */
export function itemsOf(tasks: readonly Task[], read: (task: Task) => Partial<Item>, dropped?: Progress): Item[] {
  return tasks.map((task) => {
    const { block, detail, children } = task;
    const own = read(task);
    const title = titleOfBlock(block);
    const stated = progressOf(task, own.state ? { state: own.state, reason: own.reason } : title);
    const progress = dropped && (stated.state === "TODO" || stated.state === "IN_PROGRESS") ? dropped : stated;
    const item: Item = {
      name: children.length > 0 ? title.fullName : title.name,
      description: [title.detail, dedented(detail)].filter(Boolean).join("\n\n"),
      lines: [block.first + 1, block.body + detail.length],
      ...own,
      ...progress,
    };
    const reason = msg("It is part of {name}, which is not to be done.", { name: quote(item.name) });
    const inherited = stated.state === "ABANDONED" ? { state: stated.state, reason } : dropped;
    return { ...item, name: item.name || "Untitled", children: itemsOf(children, read, inherited) };
  });
}

/** A task's state, from its own line, or else from a "Status:" line or its acceptance criteria. */
function progressOf({ block, detail, children, checks }: Task, { state, reason }: Progress): Progress {
  if (state === "DONE" || state === "ABANDONED") return { state, reason };
  if (children.length > 0 && isDroppedSection(titleOfBlock(block).name)) return { state: "ABANDONED" };
  const status = progressOfStatus(statusIn(detail)[0]?.values[0] ?? "");
  // Only "[~]" or "[-]" distinguishes such a note from a description that starts "Cancelled: refund it".
  const note = state === "IN_PROGRESS" ? droppedNoteUnder(detail) : undefined;
  if (note) return { state: "ABANDONED", reason: note };
  if (block.box !== undefined) return status?.state === "ABANDONED" ? status : { state };
  const isVerified = checks.length > 0 && checks.every(({ box }) => stateOfBox(box) === "DONE");
  return status ?? { state: isVerified ? "DONE" : state };
}

/**
 * Assigns an id to each item that has none. The id comes from the name alone, so that it survives ticking, renumbering
 * and edits elsewhere in the file. A repeated name is prefixed with its parent's.
 */
export function assignIds(items: readonly Item[]): void {
  const all: { item: Item; parent?: Item; wanted: string }[] = [];
  const visit = (item: Item, parent?: Item) => {
    all.push({ item, parent, wanted: `${item.children?.length ? "group-" : ""}${idOf(item.name)}` });
    for (const child of item.children ?? []) visit(child, item);
  };
  for (const item of items) visit(item);
  const uses = countOccurrences(all.map(({ wanted }) => wanted));
  const makeUnique = uniqueNamer(new Set(all.flatMap(({ item }) => item.id ?? [])), (id, number) => `${id}-${number}`);
  for (const { item, parent, wanted } of all) {
    const prefix = parent && uses.get(wanted) !== 1 ? `${idOf(parent.name.replace(/^\S* ?[\d.]+\W/, ""))}-` : "";
    item.id ??= makeUnique(prefix + wanted);
  }
}

function idOf(name: string): string {
  const id = slug(name, "subtask");
  // Long names often differ only after the words that a slug keeps.
  const isWhole = id.replaceAll("-", "") === name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return isWhole ? id : `${id}-${bytesToHex(sha256(utf8ToBytes(name))).slice(0, 4)}`;
}

import { atMost, msg } from "../base/messages";
import { quote } from "../base/text";
import { checkCountLimit } from "../plan/limits";
import type { Item } from "./format";
import { lineOf, TaskIndex } from "./markdown-references";
import { type Relation, relationsOf, saysNone } from "./markdown-relations";
import type { Task } from "./markdown-tasks";
import { inFileOrder, leavesOf, linkInStages, oneByOne } from "./order";

/**
 * Adds the dependencies that tasks state by number or name. A task that states none follows the one before it. `all`
 * and the tree of `items` are in the same order. Returns messages about unresolved references.
 */
export function linkTasks(all: readonly Task[], items: readonly Item[]): string[] {
  const flat = inFileOrder(items);
  const unknown = new Set<string>();
  const explicit = new Set<Item | undefined>();
  let links = 0;
  const link = (item: Item, targets: readonly Item[]) => {
    links += targets.length;
    checkCountLimit("dependencies", links);
    item.dependsOn = [...(item.dependsOn ?? []), ...targets.flatMap(({ id }) => id ?? [])];
  };
  let index: TaskIndex | undefined;
  const relations = relationsByTask(all);
  for (const [at, task] of all.entries()) {
    const item = flat[at];
    if (!item) continue;
    for (const relation of relations.get(task) ?? []) {
      if (saysNone(relation)) {
        explicit.add(leavesOf([item])[0]);
        continue;
      }
      index ??= new TaskIndex(all, flat);
      const named = index.resolve(relation.text, item);
      if (!relation.isLoose)
        for (const words of named.unknown)
          unknown.add(msg("{text} at line {line}", { text: quote(words), line: lineOf(item) }));
      if (relation.isReversed) for (const other of named.found) link(other, [item]);
      else if (named.found.length > 0) {
        link(item, named.found);
        explicit.add(leavesOf([item])[0]);
      }
    }
  }
  linkInStages(items, oneByOne(items), explicit);
  return unknown.size > 0 ? [msg("Dependencies that name no task: {names}.", { names: atMost([...unknown]) })] : [];
}

/** A paragraph after a section's checklist applies to the section, unless other checkboxes state their own relations. */
function relationsByTask(all: readonly Task[]): Map<Task, Relation[]> {
  const relations = new Map(all.map((task) => [task, relationsOf(task)]));
  for (const section of all.filter(({ block }) => block.kind === "heading")) {
    const boxes = section.children.filter(({ block }) => block.box !== undefined);
    const last = boxes.at(-1);
    const start = last?.detail.findIndex((line, at) => /^\S/.test(line) && last.detail[at - 1]?.trim() === "") ?? -1;
    if (!last || start < 0 || boxes.slice(0, -1).some((box) => relations.get(box)?.length)) continue;
    relations.set(last, relationsOf({ ...last, detail: last.detail.slice(0, start) }));
    relations.set(section, relationsOf({ ...section, detail: [...section.detail, "", ...last.detail.slice(start)] }));
  }
  return relations;
}

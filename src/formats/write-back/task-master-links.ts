import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { graphOf, reachableFrom } from "../../plan/graph";
import { type Plan, titleOf } from "../../plan/schema";
import { fieldOf } from "../json-fields";
import { WAITS_FOR } from "../task-master";
import type { EditList } from "./edits";
import { type JsonRecord, setField } from "./records";
import { type Leaf, recordsOf, referencesIn, type Task } from "./task-master-tasks";

/** A record with a list of dependencies, and the cards that the list applies to. */
interface Dependent {
  record: JsonRecord;
  leaves: readonly Leaf[];
  /** For a subtask, its parent task. */
  parent?: Task;
}

/** What an entry in a list of dependencies refers to. */
interface Target {
  record: JsonRecord;
  ids: readonly string[];
}

/** Updates the `dependencies` fields to match the edited arrows. An entry that is still valid is left unchanged. */
export function relink(before: readonly Task[], after: readonly Task[], edits: EditList): void {
  const earlier = new Set(before.flatMap(recordsOf));
  const isStated = (record: JsonRecord) => WAITS_FOR.some((field) => (fieldOf(record, field) ?? null) !== null);
  const records = after.flatMap(recordsOf);
  // A file with no dependencies anywhere is read as a sequence. Adding even one list would change that.
  if (![...earlier].some(isStated) && staysInSequence(after, edits)) {
    for (const record of records) if (!earlier.has(record)) setField(record, "dependencies", undefined);
    return;
  }
  const linker = new Linker(before, after, edits);
  for (const [index, task] of after.entries()) {
    linker.keepNumber(task.record, task.number, index);
    for (const [at, leaf] of task.path ? task.members.entries() : []) {
      linker.keepNumber(leaf.record, leaf.number.slice(task.number.length + 1), at);
    }
    for (const dependent of dependentsIn(task)) linker.dropOutdated(dependent);
    for (const dependent of dependentsIn(task)) linker.addMissing(dependent);
  }
  if (records[0] && !records.some(isStated)) setField(records[0], "dependencies", []);
}

function staysInSequence(tasks: readonly Task[], edits: EditList): boolean {
  const order = tasks.flatMap(({ members }) => members.map(({ id }) => id));
  const places = new Map(order.map((id, at) => [id, at]));
  return order.every((id, at) => {
    const isEarlier = (other: string) => (places.get(other) ?? at) < at;
    return !edits.removesArrow(order[at - 1] ?? "", id) && graphOf(edits.plan).get(id)?.dependsOn.every(isEarlier);
  });
}

function dependentsIn(task: Task): Dependent[] {
  const own = task.path ? task.members.map((leaf) => ({ record: leaf.record, leaves: [leaf], parent: task })) : [];
  return [{ record: task.record, leaves: task.members }, ...own];
}

class Linker {
  private readonly resolveBefore: ReturnType<typeof resolver>;
  private readonly resolveAfter: ReturnType<typeof resolver>;
  private readonly formerDependents: Map<JsonRecord, Dependent>;
  private readonly places: Map<string, { task: Task; leaf: Leaf }>;
  /** What each card waits for: the plan's arrows, and those that the entries kept so far imply. */
  private readonly arrows: Map<string, Set<string>>;
  /** The plan's arrows that no entry states yet. */
  private readonly unwritten: Map<string, Set<string>>;
  private readonly idsAreText: boolean;

  constructor(
    before: readonly Task[],
    after: readonly Task[],
    private readonly edits: EditList,
  ) {
    [this.resolveBefore, this.resolveAfter] = [resolver(before), resolver(after)];
    this.formerDependents = new Map(before.flatMap(dependentsIn).map((dependent) => [dependent.record, dependent]));
    this.places = new Map(after.flatMap((task) => task.members.map((leaf) => [leaf.id, { task, leaf }] as const)));
    const arrows = () => new Map(edits.plan.subtasks.map(({ id, dependsOn }) => [id, new Set(dependsOn)]));
    [this.arrows, this.unwritten] = [arrows(), arrows()];
    this.idsAreText = before.some(({ record }) => typeof fieldOf(record, "id") === "string");
  }

  /** A task with no id is numbered by position, so give it an explicit id if its position changed. */
  keepNumber(record: JsonRecord, number: string, index: number): void {
    if (fieldOf(record, "id") === undefined && number !== `${index + 1}`) setField(record, "id", asNumber(number));
  }

  dropOutdated(dependent: Dependent): void {
    const { record } = dependent;
    for (const field of WAITS_FOR) {
      const stated = referencesIn(record, field);
      const stillValid = stated.filter((reference) => this.isStillValid(reference, dependent));
      if (stillValid.length < stated.length) setField(record, field, stillValid);
      for (const reference of stillValid) this.markWritten(reference, dependent);
    }
  }

  addMissing(dependent: Dependent): void {
    const { record, leaves } = dependent;
    const field = WAITS_FOR.find((one) => fieldOf(record, one) !== undefined) ?? "dependencies";
    for (const id of this.unwritten.get(leaves[0]?.id ?? "") ?? []) {
      const reference = this.referenceTo(id, dependent);
      if (reference === undefined) continue;
      if (!this.resolveAfter(reference, dependent)?.ids.includes(id))
        throw ambiguous(this.edits.plan, leaves[0]?.id ?? "", id);
      setField(record, field, [...referencesIn(record, field), reference]);
      this.markWritten(reference, dependent);
    }
  }

  /**
   * A dependency on a task covers all its subtasks, and a subtask inherits its task's dependencies. So a card that
   * joins a task gains those arrows, and the other tasks stay unchanged, unless that would make a loop.
   */
  private isStillValid(reference: unknown, dependent: Dependent): boolean {
    const former = this.formerDependents.get(dependent.record);
    const [then, now] = [former && this.resolveBefore(reference, former), this.resolveAfter(reference, dependent)];
    if (!then || !now) return !then && !now;
    const [wasBound, wasAwaited] = [new Set(former?.leaves.map(({ id }) => id)), new Set(then.ids)];
    const unwanted = dependent.leaves.flatMap(({ id: to }) =>
      now.ids.filter((from) => !this.arrows.get(to)?.has(from)).map((from) => ({ from, to })),
    );
    if (unwanted.length === 0) return true;
    if (then.record !== now.record || unwanted.some(({ from, to }) => this.edits.removesArrow(from, to))) return false;
    // The other unwanted arrows already closed a loop in the file, so the import dropped them.
    const implied = unwanted.filter(({ from, to }) => !wasBound.has(to) || !wasAwaited.has(from));
    const upstream = reachableFrom(
      implied.map(({ from }) => from),
      (id) => this.arrows.get(id) ?? [],
    );
    if (implied.some(({ to }) => upstream.has(to))) return false;
    for (const { from, to } of implied) this.arrows.get(to)?.add(from);
    return true;
  }

  private markWritten(reference: unknown, dependent: Dependent): void {
    const ids = this.resolveAfter(reference, dependent)?.ids ?? [];
    for (const leaf of dependent.leaves) for (const id of ids) this.unwritten.get(leaf.id)?.delete(id);
  }

  /** The entry to add for an arrow from card `id`, or undefined if the arrow belongs on the task's subtasks. */
  private referenceTo(id: string, { record, leaves, parent }: Dependent): string | number | undefined {
    const place = this.places.get(id);
    const allMiss = (other: string) => leaves.every((leaf) => this.unwritten.get(leaf.id)?.has(other));
    if (!place || !allMiss(id)) return undefined;
    const { task, leaf } = place;
    // As Task Master writes them: a sibling as a number, and anything else as text.
    if (parent) return parent === task ? asNumber(leaf.number.slice(parent.number.length + 1)) : leaf.number;
    if (task.members.every((member) => allMiss(member.id)))
      return this.idsAreText ? task.number : asNumber(task.number);
    return leaves[0]?.record === record ? leaf.number : undefined;
  }
}

function asNumber(id: string): string | number {
  return /^[1-9]\d{0,14}$/.test(id) ? Number(id) : id;
}

/** Resolves an entry as the importer does. An unknown id or a self-reference resolves to undefined. */
function resolver(tasks: readonly Task[]) {
  const targets = new Map<string, Target>();
  for (const { record, number, members } of tasks.toReversed()) {
    for (const leaf of members.toReversed()) targets.set(leaf.number, { record: leaf.record, ids: [leaf.id] });
    targets.set(number, { record, ids: members.map(({ id }) => id) });
  }
  return (reference: unknown, { record, leaves, parent }: Dependent): Target | undefined => {
    const text = String(reference).trim();
    const sibling = parent && targets.get(`${parent.number}.${text}`);
    const target = sibling && sibling.record !== record ? sibling : targets.get(text);
    return target && !leaves.some(({ id }) => target.ids.includes(id)) ? target : undefined;
  };
}

function ambiguous(plan: Plan, id: string, dependency: string): Refusal {
  const label = (one: string) => quote(titleOf(graphOf(plan).get(one) ?? { name: one }));
  return new Refusal(
    msg(
      "Task Master cannot say that {subtask} waits for {dependency}: that number would mean another subtask. Remove that arrow, or make the whole group wait.",
      { subtask: label(id), dependency: label(dependency) },
    ),
  );
}

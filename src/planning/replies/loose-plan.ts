import { excerpt } from "../../base/text";
import { DOCUMENT_MODES, type DocumentUse } from "../../plan/document-use";
import { claimId, slug } from "../../plan/ids";
import { omitUndefined } from "../../plan/records";
import { COMPLEXITIES, isRecord, normalizeKey, type Plan, type Subtask } from "../../plan/schema";
import { statedAnswerFields, unlessNone } from "./loose-answer-fields";
import { asList, asText, asTexts, decodeNested, EMPTY_VALUE, field } from "./loose-fields";
import { questionsIn } from "./loose-questions";
import type { Fields } from "./loose-reply";

export type Outline = Partial<
  Pick<Plan, "name" | "summary" | "assumptions" | "questions" | "complexityScore" | "expectedOutcome">
> & {
  subtasks: Subtask[];
};

const LISTS = ["subtasks", "steps", "tasks", "phases", "nodes", "todos"];
const NAMES = ["name", "title", "task", "subtask", "taskname", "step", "label", "action"];
const DESCRIPTIONS = ["description", "details", "detail", "desc", "instructions", "instruction"];
const DEPENDENCIES = [
  "dependson",
  "dependencies",
  "deps",
  "depends",
  "dependency",
  "requires",
  "prerequisites",
  "after",
];
const MAX_WRAPPER_DEPTH = 4;

/** Finds a plan in a JSON value, whatever its wrapping, field names and types. Its graph may be invalid. */
export function loosePlan(value: unknown): Outline | undefined {
  const found = locate(value, 0);
  if (!found) return undefined;
  const { plan, items } = found;
  const score = Number(field(plan, "complexityscore") ?? Number.NaN);
  return omitUndefined({
    name: asText(field(plan, "name", "title", "planname")),
    summary: asText(field(plan, "summary")),
    expectedOutcome: asText(field(plan, "expectedoutcome")),
    ...questionsIn(plan),
    complexityScore: score >= 0 && score <= 1 ? score : undefined,
    subtasks: resolveDependencies(flattenPhases(items), field(plan, "edges")),
  });
}

function locate(given: unknown, depth: number): { plan: Fields; items: unknown[] } | undefined {
  if (depth > MAX_WRAPPER_DEPTH) return undefined;
  const value = decodeNested(given);
  if (Array.isArray(value)) {
    const items = asList(value);
    // A list of one may be a plan in a needless array. Plain texts count only where a list was expected.
    const wrapped = items.length === 1 && isRecord(items[0]) && childrenOf(items[0]) && locate(items[0], depth + 1);
    return wrapped || (depth === 0 || items.some(isRecord) ? { plan: {}, items } : undefined);
  }
  if (!isRecord(value)) return undefined;
  const items = childrenOf(value);
  if (items) return { plan: value, items };
  // A list under some other name is the last resort: it may as well be the assumptions.
  const isOtherList = ([key, inner]: [string, unknown]) => Number(Array.isArray(inner) && normalizeKey(key) !== "plan");
  for (const [key, inner] of Object.entries(value).sort((a, b) => isOtherList(a) - isOtherList(b))) {
    // Questions stream in before any subtask, and are none.
    if (normalizeKey(key) === "questions") continue;
    const found = normalizeKey(key) === "plan" && Array.isArray(inner) ? locate(inner, 0) : locate(inner, depth + 1);
    if (found) return { plan: { ...value, ...found.plan }, items: found.items };
  }
  return undefined;
}

function childrenOf(record: Fields): unknown[] | undefined {
  const list = decodeNested(field(record, ...LISTS));
  if (!isRecord(list)) return Array.isArray(list) ? asList(list) : undefined;
  if (typeof field(list, ...NAMES) === "string") return [list];
  return Object.entries(list).map(([id, item]) => ({ id, ...recordOf(decodeNested(item)) }));
}

/** A subtask's fields, even if they were all sent as a JSON string in its name. */
function recordOf(item: unknown): Fields {
  if (!isRecord(item)) return { name: item };
  const inner = decodeNested(field(item, ...NAMES));
  return isRecord(inner) && field(inner, ...NAMES) ? { ...item, ...inner, name: field(inner, ...NAMES) } : item;
}

interface Item {
  /** The id that the reply gave, if any. */
  id?: string;
  subtask: Omit<Subtask, "id">;
  /** The ids and names of its enclosing phases. A dependency on a phase is a dependency on all its members. */
  phases: string[];
  /** Set for a list of plain strings, where order is the only sign of dependency. */
  followsPrevious: boolean;
}

function flattenPhases(items: readonly unknown[]): Item[] {
  return items.flatMap((item): Item[] => {
    const record = recordOf(item);
    const { id, name, description } = statedFields(record);
    const title =
      name ??
      (description && excerpt(description, 60)) ??
      asText(record.name) ??
      (/\p{L}{3}/u.test(id ?? "") ? id : undefined);
    const subtask = subtaskFrom(record, title ?? "");
    const children = childrenOf(record)?.filter(isRecord) ?? [];
    if (children.length === 0) return item ? [{ id, subtask, phases: [], followsPrevious: !isRecord(item) }] : [];
    return flattenPhases(children).map((child) => ({
      ...child,
      phases: [...child.phases, ...(asTexts([id, title]) ?? [])],
      subtask: {
        ...child.subtask,
        group: asTexts([title, ...(child.subtask.group ?? [])]),
        dependsOn: [...subtask.dependsOn, ...child.subtask.dependsOn],
      },
    }));
  });
}

/** The subtask fields that a record states, with no defaults. Its dependencies are not yet resolved to ids. */
export function statedFields(record: Fields) {
  const complexity = asText(field(record, "complexity"))?.toLowerCase();
  const dependencies = field(record, ...DEPENDENCIES);
  return omitUndefined({
    id: asText(field(record, "id", "taskid", "stepid", "subtaskid")),
    name: asText(NAMES.map((key) => field(record, key)).find((value) => typeof value === "string" && value.trim())),
    description: asText(field(record, ...DESCRIPTIONS)),
    expectedOutcome: asText(field(record, "expectedoutcome", "expectedoutput", "expectedresult", "deliverable")),
    dependsOn: dependencies === undefined ? undefined : (asTexts(dependencies) ?? []),
    complexity: COMPLEXITIES.find((known) => known === complexity),
    ...statedAnswerFields(record),
  });
}

function subtaskFrom(record: Fields, name: string): Omit<Subtask, "id"> {
  const { description, expectedOutcome, dependsOn = [], complexity, section, forEach } = statedFields(record);
  const list = (...names: string[]) =>
    asTexts(asTexts(field(record, ...names))?.filter((item) => !EMPTY_VALUE.test(item)));
  return omitUndefined({
    name,
    description,
    expectedOutcome,
    dependsOn,
    state: "TODO",
    complexity,
    group: list("group", "phase"),
    tools: list("tools"),
    documentUse: documentUseIn(field(record, "documents", "documentuse")),
    produces: list("produces"),
    consumes: list("consumes"),
    inScope: list("inscope"),
    outOfScope: list("outofscope"),
    mustInclude: list("mustinclude"),
    persona: list("persona")?.join("; "),
    section: unlessNone(section),
    forEach: unlessNone(forEach),
  });
}

/** Accepts a list of names with their uses, or a map. An unclear entry is dropped, so that document is read whole. */
function documentUseIn(given: unknown): DocumentUse | undefined {
  const pairs = Array.isArray(given)
    ? given.filter(isRecord).map((item) => [field(item, "name", "document"), field(item, "use", "mode", "read")])
    : Object.entries(isRecord(given) ? given : {});
  const known = pairs.flatMap(([name, use]) => {
    const mode = DOCUMENT_MODES.find((word) => word === normalizeKey(asText(use) ?? ""));
    return mode ? [[asText(name) ?? "", mode] as const] : [];
  });
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}

/** "2" for "t2" or "Step 2". */
function numberIn(text: string): string | undefined {
  return /^\D*(\d+)$/.exec(text)?.[1];
}

/** Gives each subtask an id, and resolves dependencies given as a number, name, phase or product to those ids. */
function resolveDependencies(items: readonly Item[], edges: unknown): Subtask[] {
  const taken = new Set(items.flatMap(({ id }) => id ?? []));
  const all = items.map((item) => ({ ...item, id: item.id ?? claimId(slug(item.subtask.name, "subtask"), taken) }));
  const idsWhere = (matches: (item: (typeof all)[number], index: number) => boolean) =>
    all.filter(matches).map(({ id }) => id);
  const numbered = items.every(({ id }) => id === undefined);
  const firstNumber = items.some(({ subtask }) => subtask.dependsOn.includes("0")) ? 0 : 1;

  const resolve = (reference: string): string[] => {
    const alike = (text: string) => normalizeKey(text) === normalizeKey(reference);
    const [only] = [
      idsWhere((_, index) => numbered && `${index + firstNumber}` === reference),
      idsWhere(({ id }) => id === reference),
      idsWhere(({ id, subtask }) => alike(id) || alike(subtask.name)),
      idsWhere(({ id }) => numberIn(id) === reference || numberIn(reference) === id),
      idsWhere(({ subtask }) => subtask.produces?.some(alike) ?? false),
    ].filter((ids) => ids.length === 1);
    const members = idsWhere(({ phases }) => phases.some(alike));
    if (only || members.length > 0) return only ?? members;
    if (EMPTY_VALUE.test(reference)) return [];
    return reference.includes(",") ? (asTexts(reference.split(",")) ?? []).flatMap(resolve) : [reference];
  };

  const arrows = asList(edges)
    .filter(isRecord)
    .map((edge) => ({
      from: asTexts(field(edge, "from", "source")) ?? [],
      to: (asTexts(field(edge, "to", "target")) ?? []).flatMap(resolve),
    }));
  return all.map(({ id, subtask, followsPrevious }, index) => {
    const references = [...subtask.dependsOn, ...arrows.flatMap(({ from, to }) => (to.includes(id) ? from : []))];
    const previous = followsPrevious ? idsWhere((_, other) => other === index - 1) : [];
    return { id, ...subtask, dependsOn: [...new Set([...references.flatMap(resolve), ...previous])] };
  });
}

import { msg } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { hasFailed } from "../../engine/status/subtask-status";
import type { Parsed } from "../../llm/ask-for-json";
import { newSubtaskFields } from "../../plan/coding";
import { withoutConsumptionOf } from "../../plan/data-flow";
import { setSubtaskOp } from "../../plan/edits";
import { forEachOf } from "../../plan/for-each";
import { Graph, graphOf, reachableFrom } from "../../plan/graph";
import { claimId, slug } from "../../plan/ids";
import { fieldsEqual, type Op, removedIds, type SubtaskPatch } from "../../plan/ops";
import { omitUndefined } from "../../plan/records";
import { isRecord, normalizeKey, type Plan, type Subtask } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { ANSWER_FIELDS, withSectionScopes, withSources } from "./answer-fields";
import { FOR_EACH_RULE, SECTION_RULE } from "./answer-rules";
import { unlessNone } from "./loose-answer-fields";
import { asList, asTexts, EMPTY_VALUE, field } from "./loose-fields";
import { statedFields } from "./loose-plan";
import type { Fields } from "./loose-reply";
import { graphProblemText } from "./plan-reply";
import { arrayOf, object, SUBTASK, texts } from "./reply-format";
import { keepKnownTools, toolsField } from "./tools-field";

// A model changes a plan with a patch of `upsert` and `remove`, so that subtasks that it does not name cannot be lost.

/** A patch that repairs a plan in mid-run, and leaves the form of its answer alone. */
export function replanFormat(tools: readonly KnownTool[] = []) {
  return { upsert: arrayOf(object({ ...SUBTASK, ...toolsField(tools).schema })), remove: texts };
}

export const REPLAN_RULES = `- upsert: subtasks to add, or to rewrite under the id that they have. A text left as "" stays as it is. dependsOn lists the ids of all that it waits for.
- remove: the ids of subtasks to take out.`;

export function patchFormat(tools: readonly KnownTool[] = []) {
  const subtask = object({ ...SUBTASK, ...toolsField(tools).schema, ...ANSWER_FIELDS });
  return { upsert: arrayOf({ ...subtask, notForSmall: Object.keys(ANSWER_FIELDS) }), remove: texts };
}

export const PATCH_RULES = `${REPLAN_RULES}

A subtask in upsert may also have these. Leave them as "" to change nothing, and write "none" to take a section or a forEach away.
- section: ${SECTION_RULE} In a plan of sections, new content is a new section, whose description gives its length.
- forEach: ${FOR_EACH_RULE}`;

export interface PatchRules {
  /** Whether a subtask is protected. Changes to it, and its removal, are ignored. */
  isProtected(subtask: Subtask): boolean;
  /** Default fields for added subtasks. A rewritten subtask gets the same cause and reason. */
  defaults: Partial<Subtask>;
  /** The tools that the model was told about, and so may assign. */
  tools?: readonly KnownTool[];
  /** Whether the model was not shown this subtask's dependencies. If so, it can add to them but not remove any. */
  isUnseen?(subtask: Subtask): boolean;
}

export interface PatchResult {
  ops: Op[];
  /** The protected subtasks that the patch tried to change. */
  skipped: Subtask[];
}

/** Turns a reply's patch into the fewest ops that leave a valid graph. */
export function readPatch(reply: Fields, plan: Plan, rules: PatchRules): Parsed<PatchResult> {
  const { isProtected, isUnseen, defaults, tools = [] } = rules;
  const graph = graphOf(plan);
  const taken = new Set(plan.subtasks.map(({ id }) => id));
  const after = new Map(plan.subtasks.map((subtask) => [subtask.id, subtask]));
  const named = new Set<string>();
  const skipped = new Set<Subtask>();

  const gone = (asTexts(field(reply, "remove", "delete")) ?? []).filter((id) => taken.has(id) || !EMPTY_VALUE.test(id));
  const removed = gone.map((reference) => resolveId(reference, plan.subtasks));
  const unknown = removed.find((id) => !taken.has(id));
  if (unknown !== undefined)
    return { problem: msg("It removes {id}, which is not in the plan.", { id: quote(unknown) }) };
  const inherited = removed.flatMap((id) => graph.get(id)?.dependsOn ?? []);
  const replaced = graph.get(removed[0] ?? "");
  const fresh = omitUndefined({
    ...newSubtaskFields(plan),
    ...defaults,
    ...(replaced && { group: replaced.group, ...withCause(replaced, defaults) }),
  });

  for (const item of asList(field(reply, "upsert", "subtasks", "add", "update"))) {
    const { id: given, section, forEach, ...stated } = statedFields(isRecord(item) ? item : { name: item });
    const was = graph.get(given ?? resolveId(stated.name ?? "", plan.subtasks));
    const name = stated.name ?? was?.name ?? (stated.description && excerpt(stated.description, 60));
    if (name === undefined) return { problem: msg("The new subtask {id} has no name.", { id: quote(given ?? "") }) };
    const id = was?.id ?? given ?? claimId(slug(name, "subtask"), taken);
    if (named.has(id)) return { problem: msg("More than one subtask has the id {id}.", { id: quote(id) }) };
    named.add(id);
    const unseen = was && isUnseen?.(was) ? was.dependsOn : [];
    const dependsOn = [...unseen, ...(stated.dependsOn ?? was?.dependsOn ?? inherited)];
    const wanted = tools.length > 0 && isRecord(item) ? field(item, "tools") : undefined;
    const own = wanted === undefined ? was?.tools : keepKnownTools(asTexts(wanted), tools, was?.tools);
    after.set(
      id,
      omitUndefined({
        ...(was ?? { id, state: "TODO", ...fresh }),
        ...stated,
        ...(section && { section: unlessNone(section) }),
        ...(forEach && { forEach: unlessNone(forEach) }),
        name,
        dependsOn,
        tools: own,
      }),
    );
  }
  for (const id of named) {
    const subtask = after.get(id) as Subtask;
    const meant = subtask.dependsOn.map((reference) => resolveId(reference, [...after.values()]));
    after.set(id, {
      ...subtask,
      dependsOn: [...new Set(meant)].filter((other) => after.has(other) || !EMPTY_VALUE.test(other)),
    });
  }
  // To remove an id and upsert it too is to replace that subtask.
  for (const id of removed) if (!named.has(id)) after.delete(id);

  for (const was of plan.subtasks) {
    const now = after.get(was.id);
    const needed = !now && graph.dependentsOf(was.id).some(isProtected);
    if (!(isProtected(was) || needed) || (now && !changesBetween(was, now))) continue;
    skipped.add(was);
    after.set(was.id, was);
  }

  const rewired = rewireDependents([...after.values()], graph);
  const problem = graphProblemText(rewired);
  if (problem) return { problem };
  const isNew = ({ id }: Subtask) => !graph.get(id);
  const hasNewSource = (subtask: Subtask) => forEachOf(subtask)?.of !== forEachOf(graph.get(subtask.id) ?? {})?.of;
  const sourced = withSources(rewired, plan, hasNewSource);
  if ("problem" in sourced) return sourced;

  const lost = plan.subtasks.find((was) => !after.has(was.id) && (sectionOf(was) || forEachOf(was)));
  const isReplan = defaults.addedBecause?.cause === "replan";
  const subtasks = withSectionScopes(lost && isReplan ? withHeirOf(lost, sourced.value, isNew) : sourced.value, isNew);
  const ops = patchOps(plan, subtasks, defaults);
  const order = orderIn(reply, subtasks);
  const nextOf = (id: string) =>
    order.includes(id) ? order.slice(order.indexOf(id)).find((other) => graph.get(other)) : lost?.id;
  return { value: { ops: inPlace(plan, ops, nextOf), skipped: [...skipped] } };
}

/** The ids in the reply's `order` of the sections. */
export function orderIn(reply: Fields, subtasks: readonly Subtask[]): string[] {
  const references = asTexts(field(reply, "order")) ?? [];
  const ids = references.map((reference) => resolveId(reference, subtasks));
  return [...new Set(ids)].filter((id) => subtasks.some((subtask) => subtask.id === id));
}

/** A replan cannot say what is a section or a table, so the last of its new subtasks takes over from the removed one. */
function withHeirOf({ section, forEach }: Subtask, subtasks: Subtask[], isNew: (subtask: Subtask) => boolean) {
  const added = subtasks.filter(isNew);
  const heir = added.findLast(({ id }) => !added.some(({ dependsOn }) => dependsOn.includes(id)));
  return subtasks.map((subtask) => (subtask === heir ? omitUndefined({ section, forEach, ...subtask }) : subtask));
}

/** Gives each new section its place in the list, which is its place in the answer. `ops` has its removals first. */
function inPlace(plan: Plan, ops: readonly Op[], nextOf: (id: string) => string | undefined): Op[] {
  const removed = removedIds(ops);
  const order = plan.subtasks.map(({ id }) => id);
  return ops.map((op) => {
    if (op.type !== "add-subtask") return op;
    const place = sectionOf(op.subtask) ? order.indexOf(nextOf(op.subtask.id) ?? "") : -1;
    order.splice(place < 0 ? order.length : place, 0, op.subtask.id);
    return place < 0 ? op : { ...op, index: order.slice(0, place).filter((id) => !removed.includes(id)).length };
  });
}

/** Resolves a loosely spelt id or name to a subtask's id. An unknown or ambiguous reference is returned unchanged. */
export function resolveId(reference: string, subtasks: readonly Subtask[]): string {
  if (subtasks.some(({ id }) => id === reference)) return reference;
  const alike = subtasks.filter(({ id, name }) =>
    [id, name].some((word) => normalizeKey(word) === normalizeKey(reference)),
  );
  return alike.length === 1 ? (alike[0]?.id ?? reference) : reference;
}

/**
 * Models forget to rewire the dependents of a subtask that they remove. Those dependents are attached to the last of
 * the new subtasks, taken to be the replacement, or else to the removed subtask's dependencies.
 */
function rewireDependents(subtasks: readonly Subtask[], before: Graph): Subtask[] {
  const after = new Graph([...subtasks]);
  const isRemoved = (id: string) => before.get(id) !== undefined && !after.get(id);
  const isNew = ({ id }: Subtask) => !before.get(id);
  const looseEnds = subtasks.filter((subtask) => isNew(subtask) && !after.dependentsOf(subtask.id).some(isNew));
  return subtasks.map((subtask) => {
    if (!subtask.dependsOn.some(isRemoved)) return subtask;
    const successors = isNew(subtask)
      ? []
      : looseEnds.filter(({ id }) => !after.wouldLoop(id, subtask.id)).map(({ id }) => id);
    const replacements = (id: string) =>
      !isRemoved(id) ? [] : successors.length > 0 ? successors : (before.get(id)?.dependsOn ?? []);
    return {
      ...subtask,
      dependsOn: [...reachableFrom(subtask.dependsOn, replacements)].filter((id) => !isRemoved(id)),
    };
  });
}

const PATCHED = ["name", "description", "expectedOutcome", "complexity", "section", "forEach"] as const;

/** Keeps the subtask's round and split level, since limits are counted by them. */
function withCause(was: Subtask, { addedBecause }: Partial<Subtask>): Pick<Subtask, "addedBecause"> {
  if (!addedBecause) return {};
  return { addedBecause: { ...was.addedBecause, cause: addedBecause.cause, reason: addedBecause.reason } };
}

function changesBetween(was: Subtask, now: Subtask): SubtaskPatch | undefined {
  const changed = PATCHED.filter((name) => !fieldsEqual({ [name]: null }, was, now)).map((name) => [
    name,
    now[name] ?? null,
  ]);
  const rewired = JSON.stringify(was.dependsOn.toSorted()) !== JSON.stringify(now.dependsOn.toSorted());
  const retooled = JSON.stringify(was.tools?.toSorted() ?? []) !== JSON.stringify(now.tools?.toSorted() ?? []);
  const fields = [
    ...changed,
    ...(rewired ? [["dependsOn", now.dependsOn]] : []),
    ...(retooled ? [["tools", now.tools ?? null]] : []),
  ];
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

function patchOps(plan: Plan, subtasks: readonly Subtask[], defaults: Partial<Subtask>): Op[] {
  const [before, after] = [graphOf(plan), graphOf({ subtasks })];
  const removals = plan.subtasks
    .filter(({ id }) => !after.get(id))
    .map(({ id }): Op => ({ type: "remove-subtask", id }));
  const additions = subtasks
    .filter(({ id }) => !before.get(id))
    .map((subtask): Op => ({ type: "add-subtask", subtask }));
  const rewrites = subtasks.flatMap((subtask): Op[] => {
    const was = before.get(subtask.id);
    const fields = was && changesBetween(was, subtask);
    if (!fields) return [];
    const dropped = before.dependenciesOf(was.id).filter(({ id }) => after.get(id) && !subtask.dependsOn.includes(id));
    const { consumes } = withoutConsumptionOf(was, dropped);
    const reopening = hasFailed(was) && { state: "TODO" as const, abandonedBy: null, reason: null };
    const rewritten = PATCHED.some((name) => name in fields);
    return [
      setSubtaskOp(was.id, {
        ...fields,
        ...(rewritten && withCause(was, defaults)),
        ...(consumes !== was.consumes && { consumes }),
        ...reopening,
      }),
    ];
  });
  return [...removals, ...additions, ...rewrites];
}

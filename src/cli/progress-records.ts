import * as z from "zod";
import { hasFixedOutcome } from "../engine/status/subtask-status";
import { differingFields, isProgressField } from "../plan/compare-fields";
import { type ItemResult, itemResultSchema } from "../plan/item-results";
import { applyOps, type Op } from "../plan/ops";
import type { Plan, Subtask } from "../plan/schema";

// Rewriting a large plan's file after every outcome would take quadratic time, so a run appends what changed to a
// journal beside it. Each record sets fields to their values, so applying one to a file that already has them is harmless.

const fields = z.record(z.string(), z.unknown());
export const recordSchema = z.object({
  plan: z.string(),
  fields,
  subtasks: z.array(z.object({ id: z.string(), fields, items: z.array(itemResultSchema).optional() })),
});

/** The progress that a run made between two saves. A field that was removed is null. */
export type ProgressRecord = z.output<typeof recordSchema>;

/** `isWhole` says whether that progress is all that changed. A replan, for example, also changes instructions. */
export function progressBetween(before: Plan, after: Plan): { record: ProgressRecord; isWhole: boolean } {
  let isWhole = before.subtasks.length === after.subtasks.length;
  const changes = (was: object, is: object, of: "plan" | "subtask") => {
    const differing = differingFields(was, is);
    const progress = differing.filter((field) => isProgressField(field, of));
    isWhole &&= progress.length === differing.length;
    return Object.fromEntries(progress.map((field) => [field, Reflect.get(is, field) ?? null]));
  };
  const subtasks = after.subtasks.flatMap((is, index) => {
    const inPlace = before.subtasks[index];
    if (inPlace === is) return [];
    isWhole &&= inPlace?.id === is.id;
    const was = inPlace?.id === is.id ? inPlace : before.subtasks.find(({ id }) => id === is.id);
    if (!was) return [];
    const items = addedItems(was, is);
    const fields = changes(items ? { ...was, itemResults: is.itemResults } : was, is, "subtask");
    // A reader leaves such a subtask as the file has it, so a redo of it has to go in the file.
    isWhole &&= !hasFixedOutcome(was) || Object.keys(fields).length === 0;
    return items?.length || Object.keys(fields).length > 0 ? [{ id: is.id, fields, items }] : [];
  });
  return { record: { plan: after.id, fields: changes(before, after, "plan"), subtasks }, isWhole };
}

export function hasOnlyItems(record: ProgressRecord): boolean {
  return [record, ...record.subtasks].every(({ fields }) => Object.keys(fields).length === 0);
}

/** The item results that are new or changed. Undefined if there are none at all, or if one was removed. */
function addedItems({ itemResults: before = [] }: Subtask, { itemResults: after }: Subtask): ItemResult[] | undefined {
  if (!after) return undefined;
  const earlier = new Map(before.map((result) => [result.key, result]));
  const added = after.filter((result) => earlier.get(result.key) !== result);
  const kept = after.filter(({ key }) => earlier.has(key));
  return kept.length === earlier.size ? added : undefined;
}

/** Applies records to their plan, which a person may have edited since. An outcome that they wrote stays. */
export function withProgress(plan: Plan, records: readonly ProgressRecord[]): Plan {
  const ownFields = {};
  const updates = new Map(
    plan.subtasks
      .filter((subtask) => !hasFixedOutcome(subtask))
      .map(({ id, itemResults = [] }) => [
        id,
        { fields: {}, items: new Map(itemResults.map((one) => [one.key, one])) },
      ]),
  );
  for (const record of records) {
    Object.assign(ownFields, onlyProgress(record.fields, "plan"));
    for (const { id, fields, items = [] } of record.subtasks) {
      const update = updates.get(id);
      if (!update) continue;
      Object.assign(update.fields, onlyProgress(fields, "subtask"));
      if ("itemResults" in fields) update.items.clear();
      const replacement = z.array(itemResultSchema).catch([]).parse(fields.itemResults);
      for (const result of [...replacement, ...items]) update.items.set(result.key, result);
    }
  }
  const ops = Array.from(updates, ([id, { fields, items }]): Op => {
    const itemResults = items.size > 0 ? [...items.values()] : null;
    return { type: "set-subtask", id, fields: { ...fields, itemResults } };
  });
  return applyOps(plan, [...ops, { type: "set-plan", fields: ownFields }]).plan;
}

function onlyProgress(fields: Record<string, unknown>, of: "plan" | "subtask") {
  return Object.fromEntries(Object.entries(fields).filter(([field]) => isProgressField(field, of)));
}

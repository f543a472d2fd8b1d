import { t } from "../../base/i18n";
import { quote } from "../../base/text";
import { isDropped } from "../../engine/journal/fingerprint";
import { differingFields, isProgressField } from "../../plan/compare-fields";
import { changedGroups, detailsAt, differingDetails } from "../../plan/group-details";
import type { ProposalPart } from "../../plan/proposal";
import { isRecord, type Plan, type Subtask, shownTitleOf } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { fieldLabel } from "./field-labels";

/** One field as a reader would see it in each of two versions. */
export interface Difference {
  field: string;
  label: string;
  /** The name of the group whose field it is. */
  group?: string;
  was: string | readonly string[];
  is: string | readonly string[];
}

export interface Differences {
  /** In the plan's own fields, and in the details of its groups. */
  plan: Difference[];
  parts: (ProposalPart & { differences: Difference[] })[];
}

const IGNORED_FIELDS = ["position", "addedBecause", "partOfAnswer", "createdAt", "groupDetails", "questions"];

/** The differences that matter to a reader, which excludes card positions and a run's progress. */
export function differencesBetween(before: Plan, after: Plan): Differences {
  // Most changes leave most subtasks the very same objects in the same places.
  const changedSubtasks = (one: Plan, other: Plan) =>
    new Map(
      one.subtasks.filter((subtask, at) => subtask !== other.subtasks[at]).map((subtask) => [subtask.id, subtask]),
    );
  const [earlier, later] = [changedSubtasks(before, after), changedSubtasks(after, before)];
  const parts: Differences["parts"] = [];
  for (const [id, is] of later) {
    const was = earlier.get(id);
    if (was === is) continue;
    const differences = inSubtask(was ?? { id, name: is.name, dependsOn: [], state: "TODO" }, is, before, after);
    if (!was || differences.length > 0)
      parts.push({ id, kind: was ? "changed" : "added", before: was, after: is, differences });
  }
  for (const [id, was] of earlier) {
    if (!later.has(id)) parts.push({ id, kind: "removed", before: was, differences: [] });
  }
  return { plan: [...inPlan(before, after), ...inSectionOrder(before, after), ...inGroups(before, after)], parts };
}

export function countOf({ plan, parts }: Differences): number {
  return plan.length + parts.length;
}

function inSubtask(was: Subtask, is: Subtask, before: Plan, after: Plan): Difference[] {
  // Use a dependency's later name on both sides, or a renamed subtask would look like a different one.
  const find = ({ subtasks }: Plan, id: string) => subtasks.find((other) => other.id === id);
  const awaited = ({ dependsOn }: Subtask) =>
    dependsOn.map((id) => shownTitleOf(find(after, id) ?? find(before, id) ?? { name: id }));
  const differences = writtenFields(was, is, "subtask").map((field) =>
    field === "dependsOn"
      ? difference(field, awaited(was), awaited(is))
      : difference(field, Reflect.get(was, field), Reflect.get(is, field)),
  );
  if (isDropped(was) !== isDropped(is)) differences.push(difference("abandoned", isDropped(was), isDropped(is)));
  if (was.outcome !== is.outcome) {
    if (was.pinned || is.pinned || (was.outcome && is.outcome))
      differences.push(difference("outcome", was.outcome, is.outcome));
  } else if (!was.pinned !== !is.pinned) differences.push(difference("pinned", !!was.pinned, !!is.pinned));
  return differences;
}

function inPlan(was: Plan, is: Plan): Difference[] {
  const differences = writtenFields(was, is, "plan").map((field) => ({
    ...difference(field, Reflect.get(was, field), Reflect.get(is, field)),
    ...(field === "name" && { label: t("Title") }),
    ...(field === "description" && { label: t("Goal") }),
  }));
  const answered = was.outcome && is.outcome && was.outcome !== is.outcome;
  return answered ? [...differences, difference("answer", was.outcome, is.outcome)] : differences;
}

/** Only the sections that both versions have count, since an added or removed one is reported as a subtask. */
function inSectionOrder(before: Plan, after: Plan): Difference[] {
  const headings = new Map(joinedParts(after).map(({ subtask, heading }) => [subtask.id, heading]));
  const was = joinedParts(before).flatMap(({ subtask: { id } }) => (headings.has(id) ? id : []));
  const is = [...headings.keys()].filter((id) => was.includes(id));
  if (was.every((id, index) => id === is[index])) return [];
  const named = (ids: string[]) => ids.map((id) => headings.get(id));
  return [difference("orderOfSections", named(was), named(is))];
}

function inGroups(before: Plan, after: Plan): Difference[] {
  return changedGroups(before, after).flatMap((path) => {
    const [was, is, group] = [detailsAt(before, path), detailsAt(after, path), path.at(-1) ?? ""];
    return differingDetails(was, is).map((field) => {
      const plain = difference(field, was?.[field], is?.[field]);
      return { ...plain, group, label: t("{field} of {group}", { field: plain.label, group: quote(group) }) };
    });
  });
}

function writtenFields(was: object, is: object, of: "subtask" | "plan"): string[] {
  return differingFields(was, is).filter(
    (field) =>
      !IGNORED_FIELDS.includes(field) &&
      !isProgressField(field, of) &&
      readable(field, Reflect.get(was, field)).length + readable(field, Reflect.get(is, field)).length > 0,
  );
}

function difference(field: string, was: unknown, is: unknown): Difference {
  return { field, label: fieldLabel(field), was: readable(field, was), is: readable(field, is) };
}

function readable(field: string, value: unknown): string | string[] {
  if (field === "thoughtTrees" && Array.isArray(value)) return `${value.length}`;
  if (Array.isArray(value))
    return value.map((item) => toText(isRecord(item) ? (item.name ?? item.title ?? item) : item));
  return isRecord(value)
    ? Object.entries(value).map(([name, item]) => `${name}: ${toText(item)}`)
    : toText(value ?? "");
}

function toText(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" ? value : JSON.stringify(value);
}

import type { SubtaskPatch } from "./ops";
import type { Plan, Subtask } from "./schema";

// A version consists of what people and models wrote. Run results are separate, so restoring a version keeps them.

const CAVEAT_FIELDS = ["caveats", "generatedCaveats", "recordedCaveats", "rejectedReply"] as const;
const SUBTASK_PROGRESS = [
  "state",
  "outcome",
  "finishedAt",
  "fingerprint",
  "pinned",
  "sampleOutcome",
  "abandonedBy",
  "reason",
  "draftOutcome",
  "toolCallsSoFar",
  "itemResults",
  "notesSoFar",
  "sources",
  "commit",
  "commitDetails",
  ...CAVEAT_FIELDS,
] as const;
const PLAN_PROGRESS = [
  "state",
  "outcome",
  "finishedAt",
  "fingerprint",
  "coverageRounds",
  "previousAnswer",
  "baseCommit",
  "commit",
  "commitDetails",
  "branch",
  "notesSoFar",
  ...CAVEAT_FIELDS,
] as const;

export function isProgressField(field: string, of: "subtask" | "plan"): boolean {
  return (of === "plan" ? PLAN_PROGRESS : SUBTASK_PROGRESS).some((other) => other === field);
}

/** Copies the state, outcome and other run results of `other` onto `subtask`. */
export function withProgressOf(subtask: Subtask, other: Subtask): Subtask {
  return withFieldsOf(subtask, other, SUBTASK_PROGRESS);
}

/** A subtask's state, outcome and other run results as a patch, in which an absent field is null. */
export function progressOf(subtask: Subtask): SubtaskPatch {
  return Object.fromEntries(SUBTASK_PROGRESS.map((field) => [field, subtask[field] ?? null]));
}

export function withAnswerOf(plan: Plan, other: Plan): Plan {
  return withFieldsOf(plan, other, PLAN_PROGRESS);
}

function withFieldsOf<Target extends object>(target: Target, other: Target, fields: readonly (keyof Target)[]): Target {
  if (fields.every((field) => target[field] === other[field])) return target;
  const result = { ...target };
  for (const field of fields) {
    if (other[field] === undefined) delete result[field];
    else result[field] = other[field];
  }
  return result;
}

/** The fields in which two plans or two subtasks differ, including custom fields. */
export function differingFields(one: object, other: object): string[] {
  return [...new Set([...Object.keys(one), ...Object.keys(other)])].filter((field) => {
    if (field === "id" || field === "subtasks") return false;
    const [was, is] = [Reflect.get(one, field) ?? null, Reflect.get(other, field) ?? null];
    return was !== is && JSON.stringify(was) !== JSON.stringify(is);
  });
}

/** Resets in-progress subtasks to TODO, since the calls of an earlier version are no longer running. */
export function resetInProgress(plan: Plan): Plan {
  const subtasks = plan.subtasks.map(
    (subtask): Subtask => (subtask.state === "IN_PROGRESS" ? { ...subtask, state: "TODO" } : subtask),
  );
  return { ...plan, subtasks };
}

import { memo } from "../base/memo";
import { type CodeChange, commitDetailsSchema, objectId } from "./commit-schema";
import { isRecord, type Plan, type Subtask } from "./schema";

export type { CodeChange };

type Changed = Pick<Plan, "commit" | "commitDetails"> & { branch?: unknown };

const detailsIn = memo((value: object) => commitDetailsSchema.safeParse(value).data);

/** The commit that the plan's work started from. */
export function baseCommitOf({ baseCommit }: Pick<Plan, "baseCommit">): string | undefined {
  return baseCommit === undefined ? undefined : objectId.safeParse(baseCommit).data;
}

/** The change that was stored with an outcome. It stays while the subtask runs again, as the outcome does. */
export function storedChangeOf({ commit, commitDetails, branch }: Changed): CodeChange | undefined {
  const details = isRecord(commitDetails) && detailsIn(commitDetails);
  if (!details) return undefined;
  const id = objectId.safeParse(commit).data;
  return id ? { ...details, commit: id, ...(typeof branch === "string" && { branch }) } : undefined;
}

/** The change that a finished subtask hands to its dependents. It stays with the outcome, whoever now has the subtask. */
export function changeOf(subtask: Subtask): CodeChange | undefined {
  return subtask.state === "DONE" ? storedChangeOf(subtask) : undefined;
}

/** The fields that store `change` on a subtask or a plan, or that clear the one it has. */
export function changeFields(current: Changed | undefined, change: CodeChange | undefined) {
  if (change) return fieldsOf(change);
  return current && storedChangeOf(current) ? { commit: null, commitDetails: null } : {};
}

export function fieldsOf(change: CodeChange): Changed {
  const { commit, branch, ...commitDetails } = change;
  return { commit, commitDetails };
}

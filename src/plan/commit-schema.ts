import * as z from "zod";

/** A git object's full id. Only text of this shape passes from a plan to git as a revision. */
export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

export const commitDetailsSchema = z.object({
  tree: objectId,
  /** The commit that the work started from. */
  from: objectId,
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  /** The check that the commit passed. */
  check: z.string().optional(),
  /** The check that it failed, where that was allowed. */
  failedCheck: z.string().optional(),
});

export const codeChangeSchema = commitDetailsSchema.extend({ commit: objectId, branch: z.string().optional() });

/** What a subtask, or the whole plan, changed in the repository. */
export type CodeChange = z.infer<typeof codeChangeSchema>;

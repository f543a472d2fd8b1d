/** Each takes a plan's `key` in its query, and works in the repository that the user allowed for that plan. */
export const REVIEW_ROUTES = {
  /** From `from` and `to`, which are commits, to `ChangedFiles`. */
  files: "/api/coding/review/files",
  /** From `before` and `after`, which are a `ChangedFile`'s blobs, and optionally `whole`, to a `FilePatch`. */
  patch: "/api/coding/review/patch",
  /** From `from`, `to`, `path` and optionally a `line` of `to`, to the commits that may have written it. */
  authors: "/api/coding/review/authors",
  /** From the `commit` of the plan's result to `BranchState`. */
  branch: "/api/coding/review/branch",
  /** Accepts a `MergeRequest`, and returns `Merged`. */
  merge: "/api/coding/review/merge",
} as const;

export interface FileVersion {
  path: string;
  /** As git writes it, such as 100644. */
  mode: string;
  /** The blob's id. For a submodule, it is the commit's. */
  id: string;
}

export const SUBMODULE_MODE = "160000";

/** An added file has no `before`, and a deleted one no `after`. */
export interface ChangedFile {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
  binary: boolean;
  added: number;
  removed: number;
}

export interface ChangedFiles {
  files: ChangedFile[];
  /** How many more there are than are listed. */
  omitted: number;
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** As in a unified diff, each starts with a space, a plus, a minus or a backslash. */
  lines: string[];
}

export type FilePatch = { hunks: Hunk[] } | { tooLarge: true };

export interface BranchState {
  /** Whether the branch still points at the plan's commit. */
  branch: "unchanged" | "moved" | "deleted";
  /** The branch that the user has checked out. There is none on a detached HEAD. */
  checkout?: string;
  /** The checkout has the plan's commit. */
  merged: boolean;
  /** How many commits the checkout has that the plan's commit lacks. */
  ahead: number;
  /** How many commits the plan started from that the checkout lacks. A merge brings them too, and the diff has none. */
  behind: number;
  uncommitted: number;
}

/** What the user saw when they asked for the merge. If either has changed, nothing is merged. */
export interface MergeRequest {
  commit: string;
  into: string;
}

export interface Merged {
  /** The checkout's commit after the merge. It is the plan's own after a fast-forward. */
  head: string;
}

import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { Subtask } from "./schema";

const MB = 1024 * 1024;

export const LIMITS = {
  subtasks: 2000,
  dependencies: 20_000,
  /** For a plan file, or a message that carries a plan. Enough for 2,000 outcomes of 20 kB. */
  bytes: 64 * MB,
  documentBytes: 32 * MB,
  replyBytes: 32 * MB,
  nesting: 64,
  /** JSON values, 500 for each subtask. The byte limit is not enough: 64 MB of `{},` would not fit in memory. */
  values: 1_000_000,
  /** Enough for that many values, indented. The importers allocate a string for each line. */
  lines: 2_000_000,
  /** Backslash escapes. `jsonc-parser` takes up to 100 bytes of memory for each. */
  escapes: 2_000_000,
} as const;

/** The most subtasks that a planner may reply with, unless the user says otherwise. */
export const DEFAULT_MAX_SUBTASKS = 15;

export function checkCountLimit(what: "subtasks" | "dependencies", amount: number): void {
  if (amount <= LIMITS[what]) return;
  throw new Refusal(
    what === "subtasks"
      ? msg("A plan can hold {count, number} subtasks and this one has more. Split it into smaller plans.", {
          count: LIMITS.subtasks,
        })
      : msg("A plan can hold {count, number} dependencies and this one has more. Split it into smaller plans.", {
          count: LIMITS.dependencies,
        }),
  );
}

export function countDependencies(subtasks: readonly Subtask[]): number {
  return subtasks.reduce((sum, { dependsOn }) => sum + dependsOn.length, 0);
}

export function checkGraphSize(subtasks: readonly Subtask[]): void {
  checkCountLimit("subtasks", subtasks.length);
  checkCountLimit("dependencies", countDependencies(subtasks));
}

export function nestingTooDeep(limit: number = LIMITS.nesting): Refusal {
  return new Refusal(msg("Its nesting is deeper than the limit of {limit}.", { limit }));
}

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}

export function checkByteLimit(bytes: number): void {
  if (bytes > LIMITS.bytes)
    throw new Refusal(msg("It is larger than {size}, the limit for a plan file.", { size: megabytes(LIMITS.bytes) }));
}

export function checkLineLimit(text: string): void {
  const breaks = /\r\n?|\n/g;
  for (let lines = 1; breaks.test(text); lines++) {
    if (lines > LIMITS.lines)
      throw new Refusal(
        msg("It has more than {count, number} lines, the limit for a plan file.", { count: LIMITS.lines }),
      );
  }
}

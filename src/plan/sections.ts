import type { Subtask } from "./schema";

/** The heading of the answer's section that a subtask writes, if it writes one. */
export function sectionOf({ section }: Pick<Subtask, "section">): string | undefined {
  return (typeof section === "string" && section.trim()) || undefined;
}

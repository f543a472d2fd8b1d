// Separate from the formats themselves, so that importing the names loads no parser.

export const READ_FORMATS = [
  "json",
  "taskmaster",
  "speckit",
  "kiro",
  "cursor",
  "markdown",
  "mermaid",
  "beads",
  "deerflow",
  "agentscope",
  "csv",
] as const;
export const WRITE_FORMATS = ["json", "markdown", "mermaid", "taskmaster", "agentscope", "csv"] as const;

export type ReadFormat = (typeof READ_FORMATS)[number];
export type WriteFormat = (typeof WRITE_FORMATS)[number];

const TASK_LISTS: readonly ReadFormat[] = ["speckit", "taskmaster", "kiro"];

/** Whether the file lists changes to code, which are work for a coding agent. */
export function listsCodingTasks(format: ReadFormat, fileName = ""): boolean {
  return TASK_LISTS.includes(format) || (format === "markdown" && fileName.toLowerCase() === "tasks.md");
}

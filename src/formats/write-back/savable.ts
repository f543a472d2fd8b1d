import { msg } from "../../base/messages";
import type { ReadFormat } from "../format-names";

/** The formats whose files can be changed in place with nothing lost. */
export function isSavable(format: ReadFormat): boolean {
  return format === "json" || format === "taskmaster";
}

export function whyNoSave(formatTitle: string): string {
  return msg("{format} has no Save, since writing it back could lose what Planvas does not read.", {
    format: formatTitle,
  });
}

const IN_TASK_MASTER = {
  plan: ["name", "description", "groupDetails"],
  subtask: ["name", "description", "expectedOutcome", "state", "complexity", "group", "dependsOn"],
};

/** Whether Save writes that field. */
export function isSaved(format: ReadFormat, of: "plan" | "subtask", field: string): boolean {
  return format === "json" || (format === "taskmaster" && IN_TASK_MASTER[of].includes(field));
}

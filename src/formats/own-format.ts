import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { countDependencies } from "../plan/limits";
import { isRecord, normalizeKey } from "../plan/schema";
import { isAgentScopePlan } from "./agentscope-shape";
import { BACKUP_FORMAT } from "./backup-mark";
import type { Source } from "./format";
import type { Imported, ImportOptions } from "./import-report";
import { planFromJson } from "./plan-json";
import { repairPlan } from "./read-plan";

// Separate from `import-plan`, so that Planvas's own files are read without loading any other format's parser.

export function isOwnFormat({ json }: Source, { from }: ImportOptions): boolean {
  if (from !== undefined) return from === "json";
  if (!isRecord(json)) return false;
  if (json.format === "planvas" || json.format === BACKUP_FORMAT) return true;
  const hasSubtasks = Object.entries(json).some(
    ([key, value]) => normalizeKey(key) === "subtasks" && Array.isArray(value),
  );
  return hasSubtasks && !isAgentScopePlan(json);
}

export function importOwnFormat({ json, part }: Source, newId: () => string): Imported {
  const loaded = repairPlan(planFromJson(json, newId));
  if (part !== undefined) throw onePlanOnly();
  const order = { stated: countDependencies(loaded.plan.subtasks), implied: 0 };
  return { ...loaded, format: "json", formatTitle: "Planvas JSON", order, leftOut: [], lines: new Map() };
}

export function onePlanOnly(): Refusal {
  return new Refusal(msg("It holds one plan, so there is no part to choose."));
}

import { preferences } from "./preferences";
import { deleteImport } from "./stored-files";

/**
 * What local storage holds for each plan: unsent text, edits that a closing page had not saved, an import's report, and
 * model replies that were paid for but are not part of the plan.
 */
const KINDS = [
  "instruction",
  "unsaved",
  "import",
  "exploring",
  // Only earlier releases wrote these. They move into the conversation when the plan is opened.
  "correction",
  "question",
  "exchanges",
  "rewrite",
] as const;

export function planPreferenceKey(kind: (typeof KINDS)[number], key: string): string {
  return `planvas.${kind}.${key}`;
}

export function forgetImportReport(key: string): void {
  if (preferences.get(planPreferenceKey("import", key)) === null) return;
  preferences.set(planPreferenceKey("import", key), null);
  // If storage is unavailable, the file was not stored either.
  deleteImport(key).catch(() => {});
}

export function forgetPreferences(key: string): void {
  forgetImportReport(key);
  for (const name of KINDS.map((kind) => planPreferenceKey(kind, key))) {
    if (preferences.get(name) !== null) preferences.set(name, null);
  }
}

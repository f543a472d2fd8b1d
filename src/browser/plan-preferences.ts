import { addMessages, type Message } from "../base/messages";
import { tryParseJson } from "../base/try-parse-json";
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
  "notes",
  "outbox",
  "comments",
  // Only earlier releases wrote these. They move into the conversation when the plan is opened.
  "correction",
  "question",
  "exchanges",
  "rewrite",
] as const;

type StoredReport = { messages?: Message[] } | null | undefined;

export function planPreferenceKey(kind: (typeof KINDS)[number], key: string): string {
  return `planvas.${kind}.${key}`;
}

/** An import's report outlasts the page that read the file, and so must what translates it. */
export function addImportMessages(key: string): void {
  const report = tryParseJson(preferences.get(planPreferenceKey("import", key)) ?? "null") as StoredReport;
  addMessages(report?.messages);
}

export function forgetImportReport(key: string): void {
  if (preferences.get(planPreferenceKey("import", key)) === null) return;
  preferences.set(planPreferenceKey("import", key), null);
  // If storage is unavailable, the file was not stored either.
  deleteImport(key).catch(() => {});
}

/** Earlier releases stored these under `agent:KEY` for an agent's plan. */
export function migrateAgentPreferences(key: string): void {
  for (const kind of KINDS) {
    const [before, now] = [planPreferenceKey(kind, `agent:${key}`), planPreferenceKey(kind, key)];
    const value = preferences.get(before);
    if (value === null || preferences.get(now) !== null) continue;
    // Removed first, so that there is room even if storage is full.
    preferences.set(before, null);
    preferences.set(now, value);
  }
}

export function forgetPreferences(key: string): void {
  migrateAgentPreferences(key);
  forgetImportReport(key);
  for (const name of KINDS.map((kind) => planPreferenceKey(kind, key))) {
    if (preferences.get(name) !== null) preferences.set(name, null);
  }
}

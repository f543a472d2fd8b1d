import { addMessages, type Message, withMessages } from "../base/messages";
import type { LivePlan } from "../engine/journal/live-plan";
import { change } from "../engine/scheduler/actions";
import type { Change } from "../plan/change";
import { planPreferenceKey } from "./plan-preferences";
import { preferences } from "./preferences";

// A closing page may not finish a write to its library, whereas localStorage is written synchronously.

interface Unsaved {
  /** The journal's length when the changes were made. */
  after: number;
  changes: Change[];
  messages?: Message[];
}

export function stashUnsavedChanges(key: string, live: LivePlan, changes: Change[]): void {
  if (changes.length === 0) return;
  const unsaved: Unsaved = withMessages({ after: live.length, changes });
  preferences.set(planPreferenceKey("unsaved", key), JSON.stringify(unsaved));
}

/** Keeps the stashed changes valid for a journal that has moved, and may have gained an entry or another key. */
export function rebaseStashedChanges(from: { key: string; length: number }, to: typeof from): void {
  const unsaved: Unsaved | null = JSON.parse(preferences.get(planPreferenceKey("unsaved", from.key)) ?? "null");
  if (unsaved?.after !== from.length) return;
  preferences.set(planPreferenceKey("unsaved", from.key), null);
  preferences.set(planPreferenceKey("unsaved", to.key), JSON.stringify({ ...unsaved, after: to.length }));
}

/** Applies the stashed changes, unless the user has made one since, as they have if these were saved after all. */
export async function applyStashedChanges(key: string, live: LivePlan): Promise<void> {
  const unsaved: Unsaved | null = JSON.parse(preferences.get(planPreferenceKey("unsaved", key)) ?? "null");
  preferences.set(planPreferenceKey("unsaved", key), null);
  if (!unsaved) return;
  // A run may have gone on without the page.
  const since = unsaved.after < live.length ? await live.entries(unsaved.after) : [];
  if (since.some((entry) => entry.type === "changed" && entry.change.author === "user")) return;
  addMessages(unsaved.messages);
  await Promise.allSettled(unsaved.changes.map((made) => change(live, () => made)));
}

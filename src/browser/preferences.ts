import { storageErrors } from "./storage-errors";

const unstored = new Map<string, string | null>();

/** Wraps `localStorage`, which throws when full or denied. A rejected value is reported and held in memory. */
export const preferences = {
  get(name: string): string | null {
    if (unstored.has(name)) return unstored.get(name) ?? null;
    try {
      return localStorage.getItem(name);
    } catch {
      return null;
    }
  },
  /** `null` removes it. */
  set(name: string, value: string | null): void {
    try {
      if (value === null) localStorage.removeItem(name);
      else localStorage.setItem(name, value);
      unstored.delete(name);
      if (unstored.size === 0) storageErrors.report("preferences");
    } catch (cause) {
      unstored.set(name, value);
      storageErrors.report("preferences", cause);
    }
  },
  /** The names that start with `prefix`. */
  names(prefix: string): string[] {
    const names = new Set(unstored.keys());
    try {
      for (let index = 0; index < localStorage.length; index++) names.add(localStorage.key(index) ?? "");
    } catch {
      // Storage is denied, so every value is in memory.
    }
    return [...names].filter((name) => name.startsWith(prefix));
  },
  retry(): void {
    for (const [name, value] of [...unstored]) preferences.set(name, value);
  },
};

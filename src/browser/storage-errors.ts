import { createStore } from "zustand/vanilla";
import { t, translate } from "../base/i18n";
import { describeError } from "../base/text";

/** The local server cannot be reached, or cannot write. Unlike after a `Refusal`, the same request may succeed later. */
export class ServerFailure extends Error {}

/** Why the page could not store something, as a clause in the reader's language. */
export function describeStorageError(cause: unknown): string {
  if (cause instanceof ServerFailure)
    return translate(cause.message)
      .replace(/^./, (first) => first.toLowerCase())
      .replace(/[.。]$/, "");
  if (isStorageFull(cause)) return t("this browser's storage is full");
  return isStorageDenied(cause)
    ? t("this browser does not let Planvas store anything")
    : t("this browser's storage failed ({cause})", { cause: describeError(cause).replace(/[.。]$/, "") });
}

export function isStorageFull(cause: unknown): boolean {
  return cause instanceof DOMException && cause.name === "QuotaExceededError";
}

/** Chrome has no error name for denied IndexedDB access, so the message is matched too. */
export function isStorageDenied(cause: unknown): boolean {
  return cause instanceof DOMException && (cause.name === "SecurityError" || /denied permission/.test(cause.message));
}

type StorageArea = "plans" | "preferences";

const causes = createStore<Partial<Record<StorageArea, unknown>>>(() => ({}));

/** Storage failures not tied to one plan: the library cannot be read, or the goal and settings cannot be saved. */
export const storageErrors = {
  current: causes.getState,
  subscribe: causes.subscribe,
  /** Without a cause, clears that area's failure. */
  report(area: StorageArea, cause?: unknown): void {
    if (String(causes.getState()[area]) !== String(cause)) causes.setState({ [area]: cause });
  },
};

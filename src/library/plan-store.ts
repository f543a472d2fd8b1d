import { msg } from "../base/messages";
import type { Entry } from "../engine/journal/events";
import type { Journal } from "../engine/journal/journal";
import type { PlanState } from "../engine/journal/state";
import type { PlanSummary } from "./plan-summary";
import type { Excerpts } from "./search";

/** A plan with its whole history, and the state that the history replays to. */
export interface WholePlan {
  key: string;
  history: readonly Entry[];
  state: PlanState;
  inBin: boolean;
  /** When it was moved to the bin, if that was not just now. */
  deletedAt?: number;
}

/** Where a library is kept: in IndexedDB, in files, or in files behind the local server. */
export interface PlanStore {
  /**
   * Plans, templates and the bin, in no order. With `mayLag`, a change that `watch` has yet to report may be missing,
   * which makes it cheap enough to call after each one.
   */
  list(options?: { mayLag?: boolean }): Promise<PlanSummary[]>;
  /** The keys of the plans whose text has every word of the query. A plan that cannot be read has only its summary's. */
  search(query: string): Promise<string[]>;
  /** For each of these plans, the subtask that matches the query, unless the title and the goal explain the match. */
  excerpts(query: string, keys: readonly string[]): Promise<Excerpts>;
  /** Clears a summary's `unseen`. */
  markSeen(key: string): Promise<void>;
  /** Appending at length 0 creates the plan. Appending to one that was erased is refused. */
  journal(key: string): Journal;
  /** A plan's first entry, and then those after the first `length`. */
  recentHistory(key: string, length: number): Promise<Entry[]>;
  /** Stores plans under keys that are new. Each is stored whole or not at all. */
  add(plans: readonly WholePlan[]): Promise<void>;
  /** Moves a plan to the bin, or takes it out. */
  setInBin(key: string, inBin: boolean): Promise<void>;
  /** Deletes plans for good and returns their keys. One that was listed in the bin and has since left it is spared. */
  erase(plans: readonly Pick<PlanSummary, "key" | "deletedAt">[]): Promise<string[]>;
  /** Calls `listener` when anyone has changed the list. Returns a function that unsubscribes. */
  watch(listener: () => void): () => void;
}

export const ERASED = msg("This plan has been deleted. Export it to keep a copy.");

/** A user's action on a plan in the bin, in a tab that still has it open, restores it. A late model reply does not. */
export function isUsersWork(entry: Entry): boolean {
  if (entry.type === "changed") return entry.change.author === "user" || entry.proposal !== undefined;
  return entry.type === "approved" || entry.type === "run-started";
}

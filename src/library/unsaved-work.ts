import pLimit from "p-limit";
import { Refusal } from "../base/refusal";
import type { Journal, Snapshot } from "../engine/journal/journal";
import { reduce } from "../engine/journal/reduce";
import { initialState } from "../engine/journal/state";
import type { Plan } from "../plan/schema";
import { ERASED } from "./plan-store";
import type { Branch } from "./rebase";

/** The entries at the end of a plan's journal that could not be saved. */
export interface UnsavedEntries extends Branch {
  key: string;
  cause: unknown;
}

export interface UnsavedWorkOptions {
  /** Stores this tab's version of a plan as a new one, because it conflicts with the stored version. */
  keepCopy(plan: Plan): Promise<void>;
  /** The user's edits have been applied on top of changes from elsewhere. */
  onMerged?(plan: Plan): void;
  /** Mirrors a plan's unsaved entries somewhere that outlasts this tab. It must not reject. */
  mirror?(key: string, unsaved: UnsavedEntries | undefined): Promise<void>;
}

/**
 * Wraps journals to survive a store that is full, denied or out of reach. Entries that fail to save, and all later ones,
 * are buffered, so that an edit or a paid reply is not lost and can be saved or downloaded later.
 */
export class UnsavedWork {
  private plans: readonly UnsavedEntries[] = [];
  private readonly listeners = new Set<(key: string) => void>();
  private readonly retries = pLimit(1);
  /** How often each plan's history has been replaced by another, which whoever has it open must then load. */
  private readonly replacements = new Map<string, number>();
  private readonly merging = new Map<string, Promise<unknown>>();

  constructor(
    private readonly storedJournal: (key: string) => Journal,
    private readonly options: UnsavedWorkOptions,
  ) {}

  /** Returns the same array until its contents change. */
  all = (): readonly UnsavedEntries[] => this.plans;

  subscribe = (listener: (key: string) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  get(key: string): UnsavedEntries | undefined {
    return this.plans.find((plan) => plan.key === key);
  }

  journal(key: string): Journal {
    const stored = this.storedJournal(key);
    let seen = this.replacements.get(key);
    const isReplaced = () => seen !== this.replacements.get(key);
    const entries = async (length: number) => {
      const buffered = this.get(key);
      if (!buffered) return stored.entries(length);
      const before = length < buffered.after ? (await stored.entries(length)).slice(0, buffered.after - length) : [];
      return [...before, ...buffered.entries.slice(Math.max(0, length - buffered.after))];
    };
    return {
      entries,
      read: async (length) => {
        const buffered = this.get(key);
        if (isReplaced() || (buffered && length === 0)) {
          const latest = this.replacements.get(key);
          const snapshot = buffered
            ? { length: journalLengthOf(buffered), state: buffered.state }
            : await headOf(stored);
          seen = latest;
          return { snapshot, entries: [] };
        }
        return buffered ? { entries: await entries(length) } : stored.read(length);
      },
      append: async (length, added, state) => {
        if (this.merging.has(key)) await this.merging.get(key);
        if (isReplaced()) return false;
        const buffered = this.get(key);
        if (buffered) {
          if (length !== journalLengthOf(buffered)) return false;
          await this.set(key, { ...buffered, entries: [...buffered.entries, ...added], state });
          return true;
        }
        return stored.append(length, added, state).catch(async (cause: unknown) => {
          if (cause instanceof Refusal) throw cause;
          // Another writer of this plan hit the same failure first.
          if (this.get(key) || isReplaced()) return false;
          await this.set(key, { key, after: length, entries: added, state, cause });
          return true;
        });
      },
      subscribe: (listener) => {
        const unsubscribers = [stored.subscribe(listener), this.subscribe((changed) => changed === key && listener())];
        return () => unsubscribers.forEach((unsubscribe) => void unsubscribe());
      },
    };
  }

  /** Tries again to save everything. Entries that still fail stay in the buffer. */
  retry(): Promise<void> {
    // Retries are queued, or the second would mistake the entries that the first saved for another tab's.
    return this.retries(async () => {
      for (const { key } of this.plans) await this.store(key);
    });
  }

  /** Takes over what a closed tab left, and tries to save it. Returns false if this tab has its own for that plan. */
  adopt(unsaved: UnsavedEntries): Promise<boolean> {
    return this.retries(async () => {
      if (this.get(unsaved.key)) return false;
      await this.replace(unsaved.key, unsaved);
      await this.store(unsaved.key);
      return true;
    });
  }

  forget(key: string): void {
    if (this.get(key)) void this.set(key, undefined);
  }

  private async store(key: string): Promise<void> {
    const attempted = this.get(key);
    if (!attempted) return;
    try {
      const { after, entries, state } = attempted;
      const appending = this.storedJournal(key).append(after, entries, state);
      // If a new plan is refused, a copy of it would be too.
      if (!(await (after === 0 ? appending : appending.catch(ifRefused(false))))) return await this.merge(key);
    } catch (cause) {
      const buffered = this.get(key);
      return buffered && this.set(key, { ...buffered, cause });
    }
    // More entries may have been buffered during the append.
    const buffered = this.get(key);
    if (!buffered) return;
    const entries = buffered.entries.slice(attempted.entries.length);
    await this.set(key, entries.length > 0 ? { ...buffered, after: journalLengthOf(attempted), entries } : undefined);
    return this.store(key);
  }

  /** Appends wait meanwhile, and are then made again on the result. */
  private merge(key: string): Promise<void> {
    const merged = this.mergeNow(key).finally(() => this.merging.delete(key));
    this.merging.set(
      key,
      merged.catch(() => {}),
    );
    return merged;
  }

  private async mergeNow(key: string): Promise<void> {
    const unsaved = this.get(key);
    if (!unsaved) return;
    const { isWorthKeeping, rebase } = await import("./rebase");
    const journal = this.storedJournal(key);
    const stored = await journal.entries(0).catch(ifRefused([]));
    for (const { entries, state, hasEdits } of rebase(stored, unsaved)) {
      const appended =
        entries.length === 0 || (await journal.append(stored.length, entries, state).catch(ifRefused(null)));
      if (appended === false) return this.mergeNow(key);
      if (!appended) continue;
      if (hasEdits) this.options.onMerged?.(state.plan);
      return this.replace(key, undefined);
    }
    if (isWorthKeeping(unsaved)) await this.options.keepCopy(unsaved.state.plan);
    await this.replace(key, undefined);
  }

  private replace(key: string, unsaved: UnsavedEntries | undefined): Promise<void> {
    this.replacements.set(key, (this.replacements.get(key) ?? 0) + 1);
    return this.set(key, unsaved);
  }

  private async set(key: string, unsaved: UnsavedEntries | undefined): Promise<void> {
    this.plans = [...this.plans.filter((plan) => plan.key !== key), ...(unsaved ? [unsaved] : [])];
    for (const listener of this.listeners) listener(key);
    await this.options.mirror?.(key, unsaved);
  }
}

/** The length of the whole journal, saved and unsaved. */
export function journalLengthOf({ after, entries }: UnsavedEntries): number {
  return after + entries.length;
}

async function headOf(journal: Journal): Promise<Snapshot> {
  const { snapshot, entries } = await journal.read(0);
  const [first] = entries;
  const start = snapshot?.state ?? (first?.type === "created" && initialState(first.plan));
  if (!start) throw new Refusal(ERASED);
  return { length: (snapshot?.length ?? 0) + entries.length, state: entries.reduce(reduce, start) };
}

function ifRefused<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Refusal) return value;
    throw error;
  };
}

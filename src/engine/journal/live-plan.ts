import type { Clock } from "../../base/clock";
import { timestamp } from "../../base/clock";
import { isTranslated } from "../../base/i18n";
import { addMessages, msg, withMessages } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Spend } from "../../llm/meter";
import type { Plan } from "../../plan/schema";
import { type Entry, EVENT_VERSION, type Origin, type PlanEvent } from "./events";
import type { Journal, Snapshot } from "./journal";
import { reduce } from "./reduce";
import { initialState, type PlanState } from "./state";

/** Records events for one atomic append. `state` is the latest state, including the events recorded so far. */
export interface Transaction {
  readonly state: PlanState;
  record(event: PlanEvent): void;
}

/** A transaction that can also take entries that already have their time. */
interface Batch extends Transaction {
  /** The journal's length, with the entries recorded so far. */
  readonly length: number;
  add(entry: Entry): void;
}

type Listener = (state: PlanState, entries: readonly Entry[]) => void;

interface QueuedTransaction {
  /** Runs the caller's function. Call the returned callback to resolve its promise once the entries are stored. */
  run(transaction: Batch): () => void;
  reject(error: unknown): void;
}

/** A plan's state, kept in sync with its journal. Every read and write of an open plan goes through one of these. */
export class LivePlan {
  private readonly subscribers = new Set<{ listener: Listener; onFailure?: (error: unknown) => void }>();
  private queue: QueuedTransaction[] = [];
  private draining = false;
  private needsCatchUp = false;
  readonly close: () => void;

  private constructor(
    private readonly journal: Journal,
    readonly clock: Clock,
    private head: Snapshot,
  ) {
    this.close = journal.subscribe(() => {
      this.needsCatchUp = true;
      void this.drain();
    });
  }

  /** `spends` are the costs of the model calls that produced the plan. */
  static async create(
    journal: Journal,
    clock: Clock,
    plan: Plan,
    spends: readonly Spend[] = [],
    origin?: Origin,
  ): Promise<LivePlan> {
    const events: PlanEvent[] = [
      { type: "created", plan, ...(origin && { origin }) },
      ...spends.map((spend) => ({ type: "spent", spend }) as const),
    ];
    const entries = events.map((event) => toEntry(event, clock));
    const head = applyEntries({ length: 0, state: initialState(plan) }, entries);
    await journal.append(0, entries, head.state);
    return new LivePlan(journal, clock, head);
  }

  static async open(journal: Journal, clock: Clock): Promise<LivePlan> {
    const { snapshot, entries } = await journal.read(0);
    takeInMessages(snapshot, entries);
    const [first] = entries;
    const start = snapshot ?? (first?.type === "created" && { length: 0, state: initialState(first.plan) });
    if (!start)
      throw new Refusal(msg("There is no such plan here. It may have been deleted, or be in another library."));
    const live = new LivePlan(journal, clock, applyEntries(start, entries));
    // Another writer may have appended between that read and the subscription.
    await live.refresh();
    return live;
  }

  get state(): PlanState {
    return this.head.state;
  }

  /** How many journal entries `state` includes. */
  get length(): number {
    return this.head.length;
  }

  /** Every entry after the first `length`, even if the state was loaded from a snapshot. */
  async entries(length = 0): Promise<Entry[]> {
    const entries = await this.journal.entries(length);
    takeInMessages(undefined, entries);
    return entries;
  }

  /** `onFailure` is called whenever a read or write of the journal fails, whoever requested it. */
  subscribe(listener: Listener, onFailure?: (error: unknown) => void): () => void {
    const subscriber = { listener, onFailure };
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  /**
   * Runs `write` on the latest state and stores the events that it records, atomically. If another writer appended
   * first, `write` is run again on the new state, so it must have no side effects.
   */
  transact<Result>(write: (transaction: Transaction) => Result): Promise<Result> {
    return this.enqueue(write);
  }

  /**
   * Stores the entries that another `LivePlan` recorded, if the journal still has `length` entries. `check` sees each
   * with the state before it, and throws to refuse them all.
   */
  appendAt(length: number, entries: readonly Entry[], check: (state: PlanState, entry: Entry) => void) {
    return this.enqueue((batch) => {
      if (batch.length !== length) return false;
      for (const entry of entries) {
        check(batch.state, entry);
        batch.add(entry);
      }
      return true;
    });
  }

  private enqueue<Result>(write: (batch: Batch) => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      const run = (transaction: Batch) => {
        const result = write(transaction);
        return () => resolve(result);
      };
      this.queue.push({ run, reject });
      void this.drain();
    });
  }

  /** Resolves once the state includes all that was queued here, or stored elsewhere, before this call. */
  refresh(): Promise<void> {
    this.needsCatchUp = true;
    return this.flush();
  }

  /** Resolves once the state includes all that was queued here before this call. */
  flush(): Promise<void> {
    return this.transact(() => {});
  }

  private async drain(): Promise<void> {
    if (this.draining) return;
    this.draining = true;
    while (this.needsCatchUp || this.queue.length > 0) {
      // Transactions that were queued during the last write share one append, because each durable write is slow.
      const batch = this.queue;
      this.queue = [];
      try {
        do {
          if (this.needsCatchUp) await this.catchUp();
        } while (!(await this.tryAppend(batch)));
      } catch (error) {
        for (const { reject } of batch) reject(error);
        for (const { onFailure } of this.subscribers) onFailure?.(error);
      }
    }
    this.draining = false;
  }

  private async catchUp(): Promise<void> {
    this.needsCatchUp = false;
    const { snapshot, entries } = await this.journal.read(this.head.length);
    takeInMessages(snapshot, entries);
    if (snapshot || entries.length > 0) this.publish(applyEntries(snapshot ?? this.head, entries), entries);
  }

  private async tryAppend(batch: readonly QueuedTransaction[]): Promise<boolean> {
    const entries: Entry[] = [];
    const { length } = this.head;
    const transaction = {
      state: this.state,
      get length() {
        return length + entries.length;
      },
      add(entry: Entry) {
        transaction.state = reduce(transaction.state, entry);
        entries.push(entry);
      },
      record: (event: PlanEvent) => transaction.add(toEntry(event, this.clock)),
    };
    const settlements = batch.map(({ run, reject }) => {
      const before = { state: transaction.state, length: entries.length };
      try {
        return run(transaction);
      } catch (error) {
        transaction.state = before.state;
        entries.length = before.length;
        return () => reject(error);
      }
    });

    if (entries.length > 0) {
      // Save before showing. In the other order, a crash could lose an outcome that the user has already seen.
      if (!(await this.journal.append(this.head.length, entries, transaction.state))) {
        this.needsCatchUp = true;
        return false;
      }
      this.publish({ length: this.head.length + entries.length, state: transaction.state }, entries);
    }
    for (const settle of settlements) settle();
    return true;
  }

  private publish(head: Snapshot, entries: readonly Entry[]): void {
    this.head = head;
    for (const { listener } of this.subscribers) listener(head.state, entries);
  }
}

function toEntry(event: PlanEvent, clock: Clock): Entry {
  return withMessages({ ...event, version: EVENT_VERSION, at: timestamp(clock) });
}

/** A reader of English needs only the text that the entries have. */
function takeInMessages(snapshot: Snapshot | undefined, entries: readonly Entry[]): void {
  if (!isTranslated()) return;
  addMessages(snapshot?.state.messages.values());
  for (const { messages } of entries) addMessages(messages);
}

function applyEntries({ length, state }: Snapshot, entries: readonly Entry[]): Snapshot {
  return { length: length + entries.length, state: entries.reduce(reduce, state) };
}

import pLimit from "p-limit";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import type { Entry } from "../../engine/journal/events";
import type { Journal } from "../../engine/journal/journal";
import type { LivePlan } from "../../engine/journal/live-plan";
import { reduce } from "../../engine/journal/reduce";
import { initialState, isRunning } from "../../engine/journal/state";
import { endRun, failRun } from "../../engine/scheduler/actions";
import { ERASED } from "../plan-store";
import { checkNewPlan, checkPageEntry, needsLease } from "./page-entries";
import { ALREADY_RUNNING, type RunLock } from "./run-lock";

/** A process frees the lock just after it stores a run's end, so the next run may have to wait this long for it. */
const RELEASE_MS = 2000;
/** How soon to try again to end a run, if the journal cannot be written. */
const REWRITE_MS = 1000;

export interface HostOptions<Page> {
  lock: RunLock;
  /** Drives the run that a page has left, or has started `inCommand`. `signal` is aborted when that run ends. */
  carryOn(live: LivePlan, from: Page, signal: AbortSignal, inCommand: boolean): Promise<unknown>;
  /** Until then a run that has no host is left alone, so that its page can reconnect and store its last replies. */
  pagesBackAt: number;
  /** Called when a lease has ended. */
  onReleased?(): void;
}

interface Lease<Page> {
  /** Absent once the command has taken the run over. */
  page?: Page;
  ended: AbortController;
  unlock(): void;
}

/**
 * One open plan in the local command. It stores what pages append, gives the run's lease to the page that starts a run,
 * takes the run over when that page goes, and marks a run as interrupted when its process has died.
 */
export class PlanHost<Page> {
  private lease?: Lease<Page>;
  private readonly queue = pLimit(1);
  private readonly closed = new AbortController();
  private watchingRunner = false;

  constructor(
    readonly live: LivePlan,
    private readonly options: HostOptions<Page>,
  ) {
    live.subscribe(() => this.onChange());
    this.onChange();
  }

  /** Whether this process, or one of its pages, runs the plan. */
  get isLeased(): boolean {
    return this.lease !== undefined;
  }

  /** The page that holds the lease, if one does. */
  get runner(): Page | undefined {
    return this.lease?.page;
  }

  isRunBy(page: Page): boolean {
    return this.lease?.page === page;
  }

  /** Like `Journal.append`, but refuses what the page may not write. A page that missed the answer may send it again. */
  append(page: Page, length: number, entries: readonly Entry[]): Promise<boolean> {
    return this.queue(async () => {
      const { live } = this;
      if (length !== live.length) await live.refresh();
      if (length > live.length) throw new Refusal(msg("The stored plan is older than this page's. Reload the page."));
      const stored = length < live.length ? await live.entries(length) : [];
      if (!entries.every((entry, index) => index >= stored.length || isSame(entry, stored[index]))) return false;
      const added = entries.slice(stored.length);
      // Two pages that start a run in the same millisecond send the same entry, and only the first has started it.
      if (added.length === 0) return this.isRunBy(page) || !beginsRunInPage(entries);

      const end = length + stored.length;
      const write = () => live.appendAt(end, added, checkPageEntry);
      if (this.isRunBy(page) || !added.some(needsLease)) return write();
      const unlock = this.lease ? undefined : await this.takeLock();
      if (unlock) {
        const isStored = await this.leaseIfStored(page, unlock, write);
        if (added.some((entry) => entry.type === "run-started" && entry.inCommand)) this.takeOver(page, true);
        return isStored;
      }
      await live.refresh();
      if (live.length === end) throw new Refusal(ALREADY_RUNNING);
      return false;
    });
  }

  /** Takes over the page's run, if it has one. Resolves once that is decided, and not when the run ends. */
  pageLeft(page: Page): Promise<void> {
    return this.queue(() => this.takeOver(page));
  }

  /** Ends a run that the command itself drives, and frees the lock. */
  async close(): Promise<void> {
    this.closed.abort();
    await this.queue(async () => {
      if (this.lease && !this.lease.page) await endRun(this.live, "interrupted").catch(() => {});
      this.release();
    });
    this.live.close();
  }

  private takeOver(page: Page, inCommand = false): void {
    const { lease, live } = this;
    if (!lease || !this.isRunBy(page) || this.closed.signal.aborted) return;
    lease.page = undefined;
    const { signal } = lease.ended;
    this.options
      .carryOn(live, page, signal, inCommand)
      .catch((error: unknown) => (signal.aborted ? undefined : failRun(live, messageOf(error))))
      .catch(() => {
        // The journal cannot be written. The run is marked as interrupted once it can be.
        if (this.lease === lease) this.release();
        this.onChange();
      });
  }

  /** Gives up when the plan runs or changes, since a page's other requests wait behind this one. */
  private async takeLock(): Promise<(() => void) | undefined> {
    const { live } = this;
    const { lock } = this.options;
    const waiting = new AbortController();
    const giveUp = () => waiting.abort();
    const stops = [live.clock.after(RELEASE_MS, giveUp), live.subscribe(giveUp)];
    try {
      for (;;) {
        const unlock = await lock.tryAcquire();
        if (unlock || waiting.signal.aborted || isRunning(live.state)) return unlock;
        await lock.whenFree(waiting.signal);
      }
    } finally {
      for (const stop of stops) stop();
    }
  }

  /** A page whose entries were not stored drives nothing, so a lease would keep a dead host's run alive. */
  private async leaseIfStored(page: Page, unlock: () => void, write: () => Promise<boolean>): Promise<boolean> {
    try {
      const stored = await write();
      if (stored && isRunning(this.live.state)) this.lease = { page, ended: new AbortController(), unlock };
      return stored;
    } finally {
      if (!this.lease) unlock();
    }
  }

  private onChange(): void {
    if (!isRunning(this.live.state)) this.release();
    else if (!this.lease) void this.watchRunner();
  }

  private release(): void {
    const { lease } = this;
    if (!lease) return;
    this.lease = undefined;
    lease.ended.abort();
    lease.unlock();
    this.options.onReleased?.();
  }

  /** Waits for the process that runs the plan to free the lock. If the run has not ended by then, that process died. */
  private async watchRunner(): Promise<void> {
    if (this.watchingRunner) return;
    this.watchingRunner = true;
    const { live, closed } = this;
    const { lock, pagesBackAt } = this.options;
    const wait = (ms: number) => new Promise<void>((resolve) => live.clock.after(ms, resolve));
    const isElsewhere = () => !closed.signal.aborted && !this.lease && isRunning(live.state);
    const markIfAbandoned = async () => {
      const unlock = isElsewhere() ? await lock.tryAcquire() : undefined;
      if (unlock) await endRun(live, "interrupted").finally(unlock);
    };
    if (pagesBackAt > live.clock.now()) await wait(pagesBackAt - live.clock.now());
    while (isElsewhere()) {
      await this.queue(markIfAbandoned).catch(() => wait(REWRITE_MS));
      if (isElsewhere()) await lock.whenFree(closed.signal);
    }
    this.watchingRunner = false;
  }
}

/** Whether a page goes on to drive a run once these entries are stored. */
function beginsRunInPage(entries: readonly Entry[]): boolean {
  const last = entries.findLast(({ type }) => type === "run-started" || type === "run-ended");
  return last?.type === "run-started" && !last.inCommand;
}

function isSame(one: Entry, other: Entry | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Stores the entry that creates a page's plan, unless the plan exists. Its host then stores the entries after that. */
export async function createFromPage(journal: Journal, [first]: readonly Entry[]): Promise<void> {
  if (first?.type !== "created") throw new Refusal(ERASED);
  checkNewPlan(first.plan);
  await journal.append(0, [first], reduce(initialState(first.plan), first));
}

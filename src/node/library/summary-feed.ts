import type { PlanSummary } from "../../library/plan-summary";
import type { FileStore } from "./file-store";
import { inSlices } from "./in-slices";

/** Entries are sent at once, but list updates are batched over a burst of calls. */
const DELAY_MS = 40;
/** A running plan changes all the time, and making its summary holds up its next call. */
const RUNNING_DELAY_MS = 250;

/** Reads the summary of each plan that changes, and hands it on. It is undefined if the plan is gone. */
export class SummaryFeed {
  private readonly pending = new Set<string>();
  private sending: Promise<unknown> = Promise.resolve();
  private readonly running = new Set<string>();
  private readonly timers = new Map<number, NodeJS.Timeout>();

  constructor(
    private readonly store: FileStore,
    private readonly send: (key: string, summary: PlanSummary | undefined) => void,
  ) {}

  onChanged(key: string): void {
    this.pending.add(key);
    const ms = this.running.has(key) ? RUNNING_DELAY_MS : DELAY_MS;
    if (!this.timers.has(ms)) this.timers.set(ms, setTimeout(() => this.flush(), ms).unref());
  }

  /** Resolves once every change so far has been handed on. */
  async flush(): Promise<void> {
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.timers.clear();
    const keys = [...this.pending];
    this.pending.clear();
    const sendAll = () => inSlices(keys, (key) => this.sendOne(key));
    this.sending = this.sending.then(sendAll, sendAll);
    await this.sending;
  }

  private async sendOne(key: string): Promise<void> {
    const summary = await this.store.summary(key).catch(() => undefined);
    if (summary?.running) this.running.add(key);
    else this.running.delete(key);
    this.send(key, summary);
  }
}

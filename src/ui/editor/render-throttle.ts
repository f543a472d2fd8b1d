import { sum } from "../../base/statistics";
import type { LivePlan } from "../../engine/journal/live-plan";

/** Long enough for a burst of events to end, and for the requests that they trigger to be sent. */
const MIN_DELAY_MS = 70;
/** The interval between renders, for each subtask. A render takes about a tenth of it. */
const INTERVAL_PER_SUBTASK_MS = 3;
/** The same for each item that is under way. Many at once mean a steady flow of replies, which a render would hold up. */
const INTERVAL_PER_ITEM_MS = 20;
const MAX_INTERVAL_MS = 600;
/** How long a render that is due may wait for a burst of events to end. */
const MAX_POSTPONED_MS = 300;

/** Throttles rendering during a run. The scheduler shares the thread, so every render delays the run. */
export class RenderThrottle {
  private timer?: number;
  private changedAt = 0;
  private renderedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly live: LivePlan,
    private readonly render: () => void,
  ) {}

  now(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.renderedAt = performance.now();
    this.render();
  }

  soon(): void {
    this.changedAt = performance.now();
    if (this.timer !== undefined) return;
    const { plan, items } = this.live.state;
    const activeItems = sum(Array.from(items.values(), ({ active }) => active.length));
    const wanted = INTERVAL_PER_SUBTASK_MS * plan.subtasks.length + INTERVAL_PER_ITEM_MS * activeItems;
    const interval = Math.min(MAX_INTERVAL_MS, wanted);
    const ms = Math.max(MIN_DELAY_MS, this.renderedAt + interval - this.changedAt);
    const latest = this.changedAt + ms + MAX_POSTPONED_MS;
    this.timer = window.setTimeout(() => this.afterBurst(latest), ms);
  }

  private afterBurst(latest: number): void {
    const ms = Math.min(this.changedAt + MIN_DELAY_MS, latest) - performance.now();
    if (ms > 1) this.timer = window.setTimeout(() => this.afterBurst(latest), ms);
    else void this.afterWrite();
  }

  /** Model requests wait for the pending journal write. The zero timeout lets them go out before the render. */
  private async afterWrite(): Promise<void> {
    const { timer } = this;
    // A failed write is reported elsewhere.
    await this.live.transact(() => {}).catch(() => {});
    if (this.timer === timer) this.timer = window.setTimeout(() => this.now());
  }
}

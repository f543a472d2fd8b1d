import type { Clock } from "../base/clock";
import type { ModelFault } from "./fault";

/** Long enough for a run to see the fault and stop. */
const CLOSED_MS = 1000;

/**
 * Throttles the calls to one endpoint. It does nothing until a call is rate-limited. Then all calls wait, and resume
 * oldest first with lower concurrency.
 */
export class RateLimiter {
  private inFlight = 0;
  private concurrency = Number.POSITIVE_INFINITY;
  private pausedUntil = 0;
  private closed?: { fault: ModelFault; until: number };
  private calls = 0;
  private readonly queue: { position: number; begin(fault?: ModelFault): void }[] = [];
  private cancelTimer?: () => void;
  /** By queue position, each rejected call's count of attempts since the provider last accepted any call. */
  private readonly rejections = new Map<number, number>();

  constructor(private readonly clock: Clock) {}

  /** Gives a new call its queue position, which it keeps across retries. */
  join(): number {
    return ++this.calls;
  }

  /** Resolves when an attempt may start. The caller must call `end` afterwards. */
  begin(position: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = () => {
        this.queue.splice(this.queue.indexOf(waiter), 1);
        reject(signal.reason);
        this.drainQueue();
      };
      const begin = (fault?: ModelFault) => {
        signal.removeEventListener("abort", leave);
        if (fault) reject(fault);
        else resolve();
      };
      const waiter = { position, begin };
      signal.addEventListener("abort", leave, { once: true });
      this.queue.splice(this.queue.findLastIndex((other) => other.position < position) + 1, 0, waiter);
      this.drainQueue();
    });
  }

  end(): void {
    this.inFlight--;
    this.drainQueue();
  }

  get isPaused(): boolean {
    return this.pausedUntil > this.clock.now();
  }

  /** Whether several calls have been rejected since the provider last accepted one. */
  get isRejectingAll(): boolean {
    return this.rejections.size > 1;
  }

  /** Records an attempt that was not rate-limited. Concurrency grows by one for each full batch of them. */
  recordAccepted(): void {
    this.rejections.clear();
    this.concurrency += 1 / Math.floor(this.concurrency);
  }

  /**
   * Records a rate-limited attempt, and lowers concurrency to the number of other calls in flight. Returns the call's
   * count of consecutive rejections, or 0 if those other calls may be the cause.
   */
  recordRejected(position: number): number {
    const others = this.inFlight - 1;
    const attempts = others > 0 ? 0 : (this.rejections.get(position) ?? 0) + 1;
    this.rejections.set(position, attempts);
    this.concurrency = Math.max(1, Math.min(this.concurrency, others));
    return attempts;
  }

  pauseFor(ms: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.now() + ms);
  }

  /** Fails the queued calls, and any that arrive within `CLOSED_MS`, for when waiting will not help. */
  close(fault: ModelFault): ModelFault {
    this.closed = { fault, until: this.clock.now() + CLOSED_MS };
    this.pausedUntil = 0;
    return fault;
  }

  private drainQueue(): void {
    this.cancelTimer?.();
    if (this.closed && this.clock.now() < this.closed.until) {
      for (const waiter of this.queue.splice(0)) waiter.begin(this.closed.fault);
    }
    const pauseMs = this.pausedUntil - this.clock.now();
    if (pauseMs > 0) {
      if (this.queue.length > 0) this.cancelTimer = this.clock.after(pauseMs, () => this.drainQueue());
      return;
    }
    while (this.queue.length > 0 && this.inFlight + 1 <= this.concurrency) {
      this.inFlight++;
      this.queue.shift()?.begin();
    }
  }
}

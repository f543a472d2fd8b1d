import type { Clock } from "../llm/clock";

/** A clock that moves only when it is told to. */
export class FakeClock implements Clock {
  private time = Date.parse("2030-05-17T12:00:00Z");
  private readonly timers = new Set<{ due: number; callback: () => void }>();

  now = () => this.time;
  random = () => 0.5;

  after(ms: number, callback: () => void): () => void {
    const timer = { due: this.time + ms, callback };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  /** Lets `ms` pass, firing each timer in turn once all that was under way has settled. */
  async advance(ms = 0): Promise<void> {
    const end = this.time + ms;
    for (;;) {
      await new Promise((resolve) => setImmediate(resolve));
      const [next] = [...this.timers].filter(({ due }) => due <= end).sort((a, b) => a.due - b.due);
      if (!next) break;
      this.timers.delete(next);
      this.time = next.due;
      next.callback();
    }
    this.time = end;
  }

  /** Runs the clock for a day, and gives what the promise came to. */
  async finish<Value>(promise: Promise<Value>): Promise<Value> {
    const [value] = await Promise.all([promise, this.advance(86_400_000)]);
    return value;
  }
}

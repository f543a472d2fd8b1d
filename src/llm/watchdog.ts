import type { Clock } from "../base/clock";
import { msg } from "../base/messages";
import { ModelFault } from "./fault";
import type { Provider } from "./provider";

/** How long a provider may keep a call alive, queued or thinking, without adding to its answer. */
const NO_ANSWER_MS = { hosted: 30 * 60_000, local: 120 * 60_000 };
/** A timer that fires this late was delayed, as when the process was suspended. */
const LATE_MS = 1000;

/** Aborts a call that falls silent or never answers. */
export function watchdog({ timeouts, preset }: Provider, clock: Clock, signal: AbortSignal) {
  signal.throwIfAborted();
  // Not `AbortSignal.any`: Node never frees one that has a listener, and not every `fetch` removes its listener.
  const controller = new AbortController();
  const follow = () => controller.abort(signal.reason);
  signal.addEventListener("abort", follow);

  const silence = new IdleTimer(clock, timeouts.firstTokenMs, (ms) =>
    controller.abort(
      new ModelFault("stalled", msg("The model stalled: it sent nothing for {seconds} s.", { seconds: ms / 1000 })),
    ),
  );
  const noAnswerMs = Math.max(NO_ANSWER_MS[preset?.local ? "local" : "hosted"], 2 * timeouts.firstTokenMs);
  const noAnswer = new IdleTimer(clock, noAnswerMs, (ms) => {
    const message = msg(
      "The provider kept the call open for {minutes} min without answering. Try again later, or use another model.",
      { minutes: Math.round(ms / 60_000) },
    );
    controller.abort(new ModelFault("no-answer", message));
  });
  return {
    controller,
    /** Any byte shows that the provider is alive, even a keep-alive comment. */
    onBytes: () => silence.reset(),
    /** A model may think in silence for minutes, but should not pause for long once it is answering. */
    onProgress(answering: boolean) {
      silence.setLimit(answering ? timeouts.betweenTokensMs : timeouts.firstTokenMs);
      if (answering) noAnswer.reset();
    },
    end() {
      silence.cancel();
      noAnswer.cancel();
      signal.removeEventListener("abort", follow);
    },
  };
}

/**
 * Expires when it has not been reset for `limitMs`. After a suspension, timers fire before buffered input is read. So
 * idle time is counted in steps, each worth only its scheduled length, and a late step does not expire the timer.
 */
class IdleTimer {
  cancel = () => {};
  private idleMs = 0;
  private resetAt?: number;

  constructor(
    private readonly clock: Clock,
    private limitMs: number,
    private readonly expire: (limitMs: number) => void,
  ) {
    this.step();
  }

  /** Only records the time, since restarting a timer for each token would cost more than handling the token. */
  reset(): void {
    this.resetAt = this.clock.now();
  }

  setLimit(ms: number): void {
    if (ms === this.limitMs) return;
    this.cancel();
    this.limitMs = ms;
    this.idleMs = 0;
    this.step();
  }

  private step(isGracePeriod = false): void {
    const { clock, limitMs } = this;
    const ms = isGracePeriod ? LATE_MS : Math.min(limitMs - this.idleMs, limitMs / 4);
    const due = clock.now() + ms;
    this.cancel = clock.after(ms, () => {
      this.idleMs = this.resetAt === undefined ? this.idleMs + ms : Math.min(ms, clock.now() - this.resetAt);
      this.resetAt = undefined;
      if (this.idleMs < limitMs) this.step();
      // Only once, since a hidden tab makes every timer late.
      else if (clock.now() - due > LATE_MS && !isGracePeriod) this.step(true);
      else this.expire(limitMs);
    });
  }
}

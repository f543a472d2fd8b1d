import type { Clock } from "../base/clock";
import { joinMessages, msg } from "../base/messages";
import { finalFault } from "./diagnose";
import { durationMessage } from "./duration-message";
import { type FaultKind, ModelFault } from "./fault";
import type { Provider } from "./provider";
import type { RateLimiter } from "./rate-limiter";

const MAX_ATTEMPTS = 4;
/** For a rate limit with no Retry-After: enough attempts to outlast a per-minute limit. */
const MAX_RATE_LIMIT_ATTEMPTS = 9;
const FIRST_BACKOFF_MS = 600;
const MAX_BACKOFF_MS = 60_000;
const MAX_WAIT_MS = 10 * 60_000;

export interface Retry {
  waitMs: number;
  /** What went wrong, and what follows. */
  message: string;
}

/** The retry policy for one call. Each method returns the next retry, or throws the final fault when none is left. */
export class Retries {
  readonly position: number;
  private faults = 0;

  constructor(
    private readonly provider: Provider,
    private readonly limiter: RateLimiter,
    private readonly clock: Clock,
  ) {
    this.position = limiter.join();
  }

  async afterFault(fault: ModelFault, signal: AbortSignal): Promise<Retry> {
    if (fault.consequence !== "retry") throw fault;
    if (++this.faults >= MAX_ATTEMPTS) {
      const final = await finalFault(fault, this.provider, signal);
      signal.throwIfAborted();
      throw final === fault ? gaveUpFault(fault, MAX_ATTEMPTS) : final;
    }
    if ((fault.detail.retryAfterMs ?? 0) > MAX_WAIT_MS) throw waitTooLongFault(fault, fault.kind);
    const waitMs = this.waitAfter(fault, this.faults);
    return { waitMs, message: joinMessages([fault.message, nextTryText(this.faults + 1, MAX_ATTEMPTS, waitMs)]) };
  }

  /** Pauses every call to the endpoint. It uses up an attempt only if no other call is in flight. */
  afterRateLimit(fault: ModelFault): Retry {
    const { limiter } = this;
    const { retryAfterMs } = fault.detail;
    const maxAttempts = retryAfterMs === undefined ? MAX_RATE_LIMIT_ATTEMPTS : MAX_ATTEMPTS;
    const attempts = limiter.recordRejected(this.position);
    if ((retryAfterMs ?? 0) > MAX_WAIT_MS) throw limiter.close(waitTooLongFault(fault, "quota"));
    // Even if this call gives up, Retry-After applies to the others.
    limiter.pauseFor(retryAfterMs ?? 0);
    if (attempts >= maxAttempts) {
      // The limit may hit only this call, as when it exceeds the tokens allowed per minute.
      if (!limiter.isRejectingAll) throw gaveUpFault(fault, maxAttempts);
      throw limiter.close(
        new ModelFault(
          "quota",
          msg("{cause} It lets no call through. Wait, or raise the limit there.", { cause: fault.message }),
        ),
      );
    }
    const waitMs = this.waitAfter(fault, Math.max(1, attempts));
    limiter.pauseFor(waitMs);
    const next =
      attempts > 0
        ? nextTryText(attempts + 1, maxAttempts, waitMs)
        : msg("Calls go on in {wait}, fewer at a time.", { wait: durationMessage(waitMs) });
    return { waitMs, message: joinMessages([fault.message, next]) };
  }

  private waitAfter({ detail: { retryAfterMs = 0 } }: ModelFault, attempts: number): number {
    const backoff = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (attempts - 1));
    return Math.max(retryAfterMs, backoff * (0.5 + this.clock.random() / 2));
  }
}

function waitTooLongFault({ message, detail: { retryAfterMs = 0 } }: ModelFault, kind: FaultKind): ModelFault {
  return new ModelFault(
    kind,
    msg("{message} It asks to wait {wait}. Try again then.", { message, wait: durationMessage(retryAfterMs) }),
  );
}

function nextTryText(attempt: number, total: number, waitMs: number): string {
  return msg("Try {attempt} of {total} follows in {wait}.", { attempt, total, wait: durationMessage(waitMs) });
}

function gaveUpFault({ kind, message }: ModelFault, tries: number): ModelFault {
  return new ModelFault(kind, msg("{message} It was tried {tries} times.", { message, tries }));
}

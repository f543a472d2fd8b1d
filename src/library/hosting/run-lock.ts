import { msg } from "../../base/messages";

/** Decides which process runs a plan. The system frees it however its holder ends, so it needs no heartbeat. */
export interface RunLock {
  /** Takes the lock and returns the function that frees it, or undefined if it is taken. */
  tryAcquire(): Promise<(() => void) | undefined>;
  /** Resolves once the lock may be free, or the signal is aborted. */
  whenFree(signal: AbortSignal): Promise<void>;
}

export const ALREADY_RUNNING = msg("This plan is already running elsewhere.");

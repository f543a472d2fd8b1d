import { Refusal } from "../plan/refusal";
import { endRun } from "../run/actions";
import type { LivePlan } from "../run/live-plan";
import { isRunning } from "../run/state";

// The tab that runs a plan holds a Web Lock for it, which the browser frees however that tab ends.

const lockFor = (key: string) => `planvas-run:${key}`;

export async function asOnlyRunner<Result>(key: string, run: () => Promise<Result>): Promise<Result> {
  // Long enough for a watcher to let go, too short to start unasked after another tab's run.
  const signal = AbortSignal.timeout(2000);
  try {
    return await navigator.locks.request(lockFor(key), { signal }, run);
  } catch (error) {
    throw error === signal.reason ? new Refusal("Another tab is already running this plan.") : error;
  }
}

/** Marks a run as interrupted when its tab is gone, whether by a reload, a close or a crash. */
export function watchRunner(key: string, live: LivePlan, onError: (error: unknown) => void): () => void {
  const closed = new AbortController();
  let waiting = false;
  const check = () => {
    if (waiting || !isRunning(live.state)) return;
    waiting = true;
    navigator.locks
      .request(lockFor(key), { signal: closed.signal }, async () => {
        await live.refresh();
        await endRun(live, "interrupted").finally(() => (waiting = false));
      })
      .catch((error: unknown) => closed.signal.aborted || onError(error));
  };
  const unsubscribe = live.subscribe(check);
  check();
  return () => {
    unsubscribe();
    closed.abort();
  };
}

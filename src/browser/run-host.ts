import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { LivePlan } from "../engine/journal/live-plan";
import { isRunning } from "../engine/journal/state";
import { endRun, failRun } from "../engine/scheduler/actions";
import { confirmLeavingDuring } from "./confirm-leaving";
import { unsavedWork, withPlan } from "./library";
import { libraryConnection } from "./library-connection";
import { isServedLocally, SERVER_UNREACHABLE } from "./local-server";
import { withLock } from "./locks";

/** Sees to it that a plan has one runner at a time, and decides what becomes of a run whose tab has gone. */
interface RunHost {
  /** Calls `run`, which starts a run and drives it. Refuses if the plan is running elsewhere. */
  host(key: string, live: LivePlan, run: () => Promise<void>): Promise<void>;
  /** Call this for as long as a plan is open. Returns a function that stops watching. */
  watch(key: string, live: LivePlan, onError: (error: unknown) => void): () => void;
  /** Like `watch`, for a running plan that is listed but not open. */
  watchListed(key: string): () => void;
}

/** The command grants the lease when it stores the run's start, and takes the run over when this page's socket closes. */
const withCommand: RunHost = {
  async host(key, live, run) {
    // Only the server can say whether the plan is running already, so no run may start without it.
    await libraryConnection.reconnected();
    if (unsavedWork.get(key)) {
      await unsavedWork.retry();
      await live.refresh();
      if (isRunning(live.state)) return;
    }
    // The lease is gone with the socket. If the command is still there, it has the run now.
    const onLost = () => void failRun(live, SERVER_UNREACHABLE).catch(() => {});
    return run().finally(libraryConnection.listen({ onLost }));
  },
  watch: () => () => {},
  watchListed: () => () => {},
};

/** The tab that runs a plan holds a lock for it, which the browser frees however that tab ends. */
const inTabsAlone: RunHost = {
  host: (key, live, run) => confirmLeavingDuring(withRunLock(key, live, run)),
  watch: watchRunner,
  watchListed(key) {
    const closed = new AbortController();
    const markInterrupted = () => withPlan(key, (live) => endRun(live, "interrupted"));
    // A failure is reported when the plan is opened.
    withLock(lockFor(key), markInterrupted, closed.signal).catch(() => {});
    return () => closed.abort();
  },
};

export const runHost: RunHost = isServedLocally() ? withCommand : inTabsAlone;

const lockFor = (key: string) => `planvas-run:${key}`;

/** Runs under the plan's lock. Refuses if another tab is running the plan, rather than start unasked afterwards. */
function withRunLock<Result>(key: string, live: LivePlan, run: () => Promise<Result>): Promise<Result> {
  const superseded = new AbortController();
  const abortIfRunning = () => {
    if (isRunning(live.state)) superseded.abort(new Refusal(msg("Another tab is already running this plan.")));
  };
  const unsubscribe = live.subscribe(abortIfRunning);
  abortIfRunning();
  const granted = () => {
    unsubscribe();
    return run();
  };
  return withLock(lockFor(key), granted, superseded.signal).finally(unsubscribe);
}

/** Marks a run as interrupted when its tab is gone, whether by a reload, a close or a crash. */
function watchRunner(key: string, live: LivePlan, onError: (error: unknown) => void): () => void {
  const closed = new AbortController();
  let waiting = false;
  const check = () => {
    if (waiting || !isRunning(live.state)) return;
    waiting = true;
    const markInterrupted = async () => {
      await live.refresh();
      await endRun(live, "interrupted").finally(() => (waiting = false));
    };
    withLock(lockFor(key), markInterrupted, closed.signal).catch(
      (error: unknown) => closed.signal.aborted || onError(error),
    );
  };
  const unsubscribe = live.subscribe(check);
  check();
  return () => {
    unsubscribe();
    closed.abort();
  };
}

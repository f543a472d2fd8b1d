import type { Clock } from "../base/clock";
import { msg } from "../base/messages";
import { errorFrom } from "./job-outcome";
import type { JobQueue, JobRequest } from "./job-queue";
import { type JobListener, JobWatch } from "./job-watch";
import type { Roster } from "./roster";

/** A job that was stopped gets this long to say what it has cost and committed. */
const STOP_MS = 4000;
/** Closing a job is work for the service and a worker, which would delay the start of the next. */
const CLOSE_AFTER_MS = 200;
const POLL_MS = 400;
/** With many jobs, each is asked less often, so that the service gets at most 50 of these requests a second. */
const POLL_MS_PER_JOB = 20;

/** Its work may have been done in part, or in full. */
export class WorkerLost extends Error {
  constructor({ worker, end }: Pick<JobWatch<unknown>, "worker" | "end">) {
    super(
      worker === undefined || end?.type === "forgotten" || end?.type === "cancelled"
        ? msg("Temporal no longer has this job. It was ended there, or Temporal was restarted without its database.")
        : msg("The worker {worker} stopped, or lost its connection, before it had finished.", { worker }),
    );
  }
}

interface Claim {
  /** Its caller still waits for it. */
  isWanted: boolean;
  /** Resolves when another job may take the id. It never rejects. */
  release(): Promise<unknown>;
}

/**
 * Has workers do jobs. A job is closed only once its caller's signal aborts, which the scheduler does after it has
 * stored the result. So a coordinator that is killed at any point finds the job again, and nothing is done twice.
 */
export class RemoteJobs {
  private readonly claims = new Map<string, Claim>();

  constructor(
    readonly queue: JobQueue,
    readonly roster: Roster,
    readonly clock: Clock,
  ) {}

  /** Rejects with the worker's error, with `WorkerLost`, or with the signal's reason. */
  async run<Report, Result>(request: JobRequest, listener: JobListener<Report>): Promise<Result> {
    const { signal } = listener;
    signal.throwIfAborted();
    // Two cards may ask the very same at once.
    let id = request.id;
    for (let number = 2; this.claims.get(id)?.isWanted; number++) id = `${request.id}-${number}`;
    const earlier = this.claims.get(id)?.release();

    const watch = new JobWatch(this, request.kind, listener);
    const work = Promise.resolve(earlier).then(() => watch.untilDone({ ...request, id }));
    let released: Promise<unknown> | undefined;
    let cancelTimer: (() => void) | undefined;
    const releaseSoon = () => {
      claim.isWanted = false;
      cancelTimer = this.clock.after(CLOSE_AFTER_MS, release);
    };
    const release = () => {
      signal.removeEventListener("abort", releaseSoon);
      cancelTimer?.();
      claim.isWanted = false;
      released ??= Promise.allSettled([work])
        .then(() => watch.close())
        .finally(() => this.claims.get(id) === claim && this.claims.delete(id));
      return released;
    };
    const claim: Claim = { isWanted: true, release };
    this.claims.set(id, claim);
    signal.addEventListener("abort", releaseSoon);

    const outcome = await this.unlessStopped(work, signal).finally(() => {
      claim.isWanted = false;
      watch.stopStatus();
    });
    signal.throwIfAborted();
    watch.isDelivered = true;
    if ("result" in outcome) return outcome.result as Result;
    if (!("error" in outcome)) throw new WorkerLost(watch);
    const values = { worker: watch.worker ?? "?", problem: outcome.error.message };
    throw errorFrom({ ...outcome.error, message: msg("On the worker {worker}: {problem}", values) });
  }

  /** Waits a moment for the service to hear of the jobs that were stopped or stored. */
  async settled(): Promise<void> {
    const unwanted = [...this.claims.values()].filter(({ isWanted }) => !isWanted);
    const releasing = Promise.all(unwanted.map(({ release }) => release()));
    await this.unlessStopped(releasing, AbortSignal.abort()).catch(() => {});
  }

  get pollMs(): number {
    return Math.max(POLL_MS, this.claims.size * POLL_MS_PER_JOB);
  }

  /** Like `work`, but it rejects `STOP_MS` after the signal aborts, as the service or the worker may be away. */
  private unlessStopped<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
    let cancelTimer: (() => void) | undefined;
    return new Promise((resolve, reject) => {
      const giveUp = () => (cancelTimer = this.clock.after(STOP_MS, () => reject(signal.reason)));
      if (signal.aborted) giveUp();
      else signal.addEventListener("abort", giveUp);
      void work.then(resolve, reject).finally(() => {
        signal.removeEventListener("abort", giveUp);
        cancelTimer?.();
      });
    });
  }
}

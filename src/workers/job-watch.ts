import { type Clock, sleep } from "../base/clock";
import type { WorkerWait } from "../llm/stream-reply";
import type { JobOutcome } from "./job-outcome";
import type { JobEnd, JobQueue, JobRequest, OpenJob } from "./job-queue";
import type { Roster } from "./roster";

/** A free worker takes a job sooner than this. */
const WAITING_AFTER_MS = 1500;

export interface JobListener<Report> {
  signal: AbortSignal;
  /** Called when the job has been started or joined, before any report. */
  onOpen?(job: OpenJob): void;
  onWorker(name: string): void;
  /** Called with no argument once a worker has the job. */
  onWaiting(why?: WorkerWait): void;
  /** The same report may come twice. One call ends before the next begins, and if one rejects, the job is cancelled. */
  onReport(report: Report): void | Promise<void>;
}

/** Follows one job to its end. */
export class JobWatch<Report> {
  worker?: string;
  end?: JobEnd;
  /** Its caller has got the outcome. */
  isDelivered = false;
  private job?: OpenJob;
  private hasResult = false;
  private isTaken = false;
  private reporting: Promise<unknown> = Promise.resolve();
  private cancelStatusTimer?: () => void;

  constructor(
    private readonly jobs: { queue: JobQueue; roster: Roster; clock: Clock; pollMs: number },
    private readonly kind: string,
    private readonly listener: JobListener<Report>,
  ) {
    this.showWaiting();
  }

  async untilDone(request: JobRequest): Promise<JobOutcome<Report, unknown>> {
    const { signal } = this.listener;
    for (;;) {
      signal.throwIfAborted();
      const job = await this.jobs.queue.open(request);
      this.job = job;
      this.isTaken = false;
      this.listener.onOpen?.(job);
      const end = await this.follow(job, request);
      this.end = end;
      if ("worker" in end && end.worker) this.setWorker(end.worker.name);
      const outcome = end.type === "returned" ? (end.value as JobOutcome<Report, unknown>) : { stopped: true as const };
      this.hasResult = "result" in outcome;
      if ("report" in outcome && outcome.report) await this.report(outcome.report);
      if (!("stopped" in outcome && startsAgain(request, job, end))) return outcome;
      await job.close();
    }
  }

  /** A result that came just as its job was stopped has been paid for, so it stays open for the next run. */
  async close(): Promise<void> {
    if (this.isDelivered || !this.hasResult) await this.job?.close().catch(() => {});
  }

  stopStatus(): void {
    this.cancelStatusTimer?.();
    this.listener.onWaiting();
  }

  private async follow(job: OpenJob, { repeatable }: JobRequest): Promise<JobEnd> {
    const { signal } = this.listener;
    const ended = new AbortController();
    const cancel = () => void job.cancel().catch(() => {});
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    const poll = async () => {
      for (;;) {
        await sleep(this.jobs.clock, this.jobs.pollMs, ended.signal);
        // The job's end says whatever has gone wrong.
        const progress = await job.progress().catch(() => undefined);
        ended.signal.throwIfAborted();
        // Only a repeatable job goes back to wait. Any other that no worker has any more is about to end.
        this.isTaken = progress !== undefined || (this.isTaken && !repeatable);
        if (progress) this.setWorker(progress.worker.name);
        if (progress?.report) await this.report(progress.report as Report);
      }
    };
    const polling = poll().catch((error: unknown): Promise<JobEnd> => {
      if (ended.signal.aborted) return job.ended;
      cancel();
      throw error;
    });
    try {
      return await Promise.race([job.ended, polling]);
    } finally {
      ended.abort(OVER);
      signal.removeEventListener("abort", cancel);
    }
  }

  private report(report: Report): Promise<unknown> {
    this.reporting = this.reporting.then(() => this.listener.onReport(report));
    return this.reporting;
  }

  private setWorker(name: string): void {
    if (name === this.worker) return;
    this.worker = name;
    this.listener.onWaiting();
    this.listener.onWorker(name);
  }

  private showWaiting(shown?: WorkerWait): void {
    this.cancelStatusTimer = this.jobs.clock.after(WAITING_AFTER_MS, () => {
      const why = this.jobs.roster.whyWaiting(this.kind);
      const next = !this.isTaken || why === "no-temporal" ? why : undefined;
      if (next !== shown) this.listener.onWaiting(next);
      this.showWaiting(next);
    });
  }
}

/** For a job that has ended with neither a result nor an error. */
function startsAgain({ repeatable }: JobRequest, { wasOver }: OpenJob, { type }: JobEnd): boolean {
  // The service has already tried a call on other workers, unless it was stopped before this run.
  if (repeatable) return type !== "lost" || wasOver;
  // Work with effects starts again only if it was stopped before this run, whose start is the user's say-so.
  return wasOver && type !== "lost" && type !== "forgotten";
}

/** Shared, because making an error for each job would take longer than the rest of its end. */
const OVER: unknown = AbortSignal.abort().reason;

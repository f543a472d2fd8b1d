import pLimit, { type LimitFunction } from "p-limit";
import { doAgentJob } from "./do-agent-job";
import { doCommandJob } from "./do-command-job";
import { doDelivery } from "./do-delivery";
import { doStep } from "./do-step";
import {
  type CodingJob,
  type CodingResult,
  type CodingRunner,
  DEFAULT_CODING_SLOTS,
  type JobHooks,
  type Success,
} from "./job";
import { JobFailed, JobInterrupted, JobRun } from "./job-run";
import type { Workspace } from "./workspace";

export type RepositoryRunner = CodingRunner & Pick<LocalRunner, "workspace" | "settled">;

/** Does coding jobs in this process. */
export class LocalRunner implements CodingRunner {
  /** The latest work on each key and owner. A stopped job takes a moment to end, and its successor must wait for that. */
  private readonly busy = new Map<string, Promise<unknown>>();
  /** The scheduler gives a stopped job's slot away at once, while its agent still runs. */
  private readonly inSlot: LimitFunction;

  constructor(
    readonly workspace: Workspace,
    slots = DEFAULT_CODING_SLOTS,
  ) {
    this.inSlot = pLimit(slots);
  }

  get slots(): number {
    return this.inSlot.concurrency;
  }

  onSlotsChanged(_listener: () => void): () => void {
    return () => {};
  }

  run(job: CodingJob, hooks: JobHooks): Promise<CodingResult> {
    const work = async () => {
      hooks.signal.throwIfAborted();
      hooks.onLocated({ transcript: job.transcript });
      return this.perform(job, hooks).catch((error: unknown) => {
        if (error instanceof JobInterrupted) return { failure: error.message, interrupted: true as const };
        if (error instanceof JobFailed) return { failure: error.message };
        throw error;
      });
    };
    return this.inTurn([job.key, job.owner], () => this.inSlot(work));
  }

  forget({ kind, key, owner }: CodingJob): void {
    const { repository } = this.workspace;
    const forget = async () => {
      if ((await repository.readProgress(key))?.result) await repository.writeProgress(key, undefined);
      if (kind === "delivery") await repository.writeProgress(owner, undefined);
    };
    // If this fails, a later run of the same job takes the saved result, which is still right.
    this.inTurn([key, owner], forget).catch(() => {});
  }

  diff(from: string, to: string): Promise<string> {
    return this.workspace.repository.diff(from, to);
  }

  /** Resolves when every job has ended, and so has every process that it started. Call it after the run. */
  async settled(): Promise<void> {
    while (this.busy.size > 0) await Promise.allSettled(this.busy.values());
  }

  protected async perform(job: CodingJob, hooks: JobHooks): Promise<Success> {
    if (job.kind === "agent") return doAgentJob(await this.start(job, hooks));
    if (job.kind === "command") return doCommandJob(await this.start(job, hooks));
    return job.kind === "delivery" ? doDelivery(await this.start(job, hooks)) : doStep(await this.start(job, hooks));
  }

  protected async start<Job extends CodingJob>(job: Job, hooks: JobHooks): Promise<JobRun<Job>> {
    const run = new JobRun(job, hooks, this.workspace);
    await run.load();
    return run;
  }

  private inTurn<Result>(keys: string[], work: () => Promise<Result>): Promise<Result> {
    const result: Promise<Result> = Promise.allSettled(keys.map((key) => this.busy.get(key)))
      .then(work)
      .finally(() => {
        for (const key of keys) if (this.busy.get(key) === result) this.busy.delete(key);
      });
    for (const key of keys) this.busy.set(key, result);
    return result;
  }
}

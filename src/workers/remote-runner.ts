import { joinMessages, msg } from "../base/messages";
import { sum } from "../base/statistics";
import { doDelivery } from "../engine/executors/coding/do-delivery";
import type { CodingJob, JobHooks, Success } from "../engine/executors/coding/job";
import { JobFailed, JobInterrupted, type JobRun } from "../engine/executors/coding/job-run";
import { LocalRunner } from "../engine/executors/coding/local-runner";
import { mergeSources, type ResolveConflict } from "../engine/executors/coding/merge-sources";
import type { Workspace } from "../engine/executors/coding/workspace";
import { digest } from "../engine/journal/fingerprint";
import type { WorkerWait } from "../llm/stream-reply";
import { noWorkerStatus, WAITING_TEXT } from "../llm/waiting";
import type { CodingInput, CodingReport, CommitTransfer, WorkerResult } from "./coding-exchange";
import { CodingLink } from "./coding-link";
import { kindOf, runsCommands } from "./job-kinds";
import { type RemoteJobs, WorkerLost } from "./remote-jobs";

const NO_PROGRAMS = { agent: undefined, command: undefined, setup: undefined, check: undefined };

/**
 * Has workers run every agent and command. Merges that need neither, and the branch, are made in the user's repository,
 * so all workers build on the same commits and a conflict is resolved once.
 */
export class RemoteRunner extends LocalRunner {
  constructor(
    workspace: Workspace,
    private readonly transfer: CommitTransfer,
    /** Keeps these jobs apart from those of someone who runs the same task in another clone. */
    private readonly clone: string,
    private readonly jobs: RemoteJobs,
    private readonly fixedSlots?: number,
  ) {
    // The agents are on the workers. A card says so if none has the one that it needs.
    super({ ...workspace, agents: { ...workspace.agents, check: async () => {} } }, Number.POSITIVE_INFINITY);
  }

  override get slots(): number {
    const offered = this.jobs.roster.workers.map(({ coding }) =>
      coding?.repository === this.transfer.identity ? coding.slots : 0,
    );
    return this.fixedSlots ?? Math.max(1, sum(offered));
  }

  override onSlotsChanged(listener: () => void): () => void {
    return this.jobs.roster.subscribe(listener);
  }

  protected override async perform(job: CodingJob, hooks: JobHooks): Promise<Success> {
    if (job.kind === "delivery") {
      return doDelivery(await this.start(job, hooks), {
        merge: (run) => mergeSources(run, this.resolveConflict),
        check: (run, commit) => this.checkCommit(run, commit),
      });
    }
    const { commit, caveats } = await mergeSources(await this.start(job, hooks), this.resolveConflict);
    const sources = job.sources.map((source) => ({ ...source, commit }));
    const success = await this.send({ ...job, sources, agent: job.kind === "agent" ? job.agent : undefined }, hooks);
    return { ...success, caveats: [...caveats, ...success.caveats] };
  }

  private readonly resolveConflict: ResolveConflict = async ({ job, hooks }, { key, ours, before, source }) => {
    const sources = [...before.map((one) => ({ ...one, commit: ours })), source];
    const step = { ...job, ...NO_PROGRAMS, kind: "merge", agent: job.agent, key, owner: key, sources } as const;
    const { change, caveats } = await this.send(step, hooks);
    return { ...change, caveats };
  };

  private async checkCommit({ job, hooks, repository }: JobRun, commit: string): Promise<void> {
    const key = digest([job.key, await repository.treeOf(commit)]);
    await this.send({ ...job, kind: "check", key, agent: undefined, base: commit, sources: [] }, hooks);
  }

  private async send(job: CodingJob, hooks: JobHooks): Promise<Success> {
    for (;;) {
      const result = await this.sendOnce(job, hooks).catch((error: unknown) => {
        if (!(error instanceof WorkerLost)) throw error;
        const advice = msg("Its agent or command may have had effects, so it was not started again. Retry when ready.");
        throw new JobInterrupted(joinMessages([error.message, advice]));
      });
      if ("failure" in result) throw new JobFailed(result.failure);
      if ("change" in result) return result;
      // This ends the job, unless the budget has been raised meanwhile.
      await hooks.admit();
    }
  }

  private sendOnce(job: CodingJob, hooks: JobHooks): Promise<WorkerResult> {
    const { jobs, workspace, transfer } = this;
    const { all: messages, heard } = hooks.messages();
    const input: CodingInput = { job, messages, heard };
    const request = {
      id: `${job.kind}-${digest([this.clone, job.key])}`,
      kind: kindOf(job, transfer.identity),
      input,
      repeatable: false,
    };
    let link: CodingLink | undefined;
    return jobs
      .run<CodingReport, WorkerResult>(request, {
        signal: hooks.signal,
        onOpen: (remote) => {
          link = new CodingLink(
            remote,
            job,
            hooks,
            { workspace, transfer, store: jobs.queue, clock: jobs.clock },
            messages,
          );
        },
        onWorker(worker) {
          if (link) link.worker = worker;
          hooks.onWorker?.(worker);
        },
        onWaiting: (why) => (why ? hooks.onStatus(waitingText(why, job)) : link?.showStatus()),
        onReport: (report) => link?.onReport(report),
      })
      .finally(() => link?.close());
  }
}

function waitingText(why: WorkerWait, job: CodingJob): string {
  if (why !== "no-worker") return WAITING_TEXT[why];
  const { agent } = job;
  if (!agent) return noWorkerStatus(msg("Start one with --repo and --allow execute."));
  return noWorkerStatus(
    runsCommands(job)
      ? msg("Start one that has {agent}, with --repo and --allow execute.", { agent })
      : msg("Start one that has {agent}, with --repo.", { agent }),
  );
}

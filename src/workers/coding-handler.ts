import type { Clock } from "../base/clock";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { CodingJob, JobHooks } from "../engine/executors/coding/job";
import { LocalRunner } from "../engine/executors/coding/local-runner";
import type { PermissionAnswer, Workspace } from "../engine/executors/coding/workspace";
import type { CodingInbox, CodingInput, CodingReport, CommitTransfer, WorkerResult } from "./coding-exchange";
import { CodingOutbox } from "./coding-outbox";
import { runsCommands } from "./job-kinds";
import { type JobOutcome, outcomeOf } from "./job-outcome";
import type { JobHandler, TakenJob } from "./job-queue";

export interface CodingMachine {
  workspace: Omit<Workspace, "record">;
  transfer: CommitTransfer;
  /** The kinds of tool that this worker's agents may use, and then only if the run allows them too. */
  allowed: readonly string[];
  slots: number;
  clock: Clock;
}

class OverBudget extends Error {}

/** A worker's side of coding jobs. It does them with the same runner as a run on one machine. */
export function codingHandler(machine: CodingMachine): JobHandler {
  const outboxes = new Map<string, CodingOutbox>();
  const record: Workspace["record"] = (transcript, update) => outboxes.get(transcript)?.record(update);
  const runner = new LocalRunner({ ...machine.workspace, record }, machine.slots);
  return async (taken): Promise<JobOutcome<CodingReport, WorkerResult>> => {
    const job = new WorkerJob(taken, machine);
    const { transcript } = job.input.job;
    outboxes.set(transcript, job.outbox);
    const outcome = await outcomeOf(job.run(runner), job.signal);
    if (outboxes.get(transcript) === job.outbox) outboxes.delete(transcript);
    // A result that comes too late stays saved here, so that a retry on this worker does not pay for it again.
    if (await taken.isStillHeld()) runner.forget(job.input.job);
    return { ...outcome, report: job.outbox.report() };
  };
}

class WorkerJob {
  readonly input: CodingInput;
  readonly outbox: CodingOutbox;
  readonly signal: AbortSignal;
  /** Commits that the coordinator has. */
  private readonly shared: string[];
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly taken: TakenJob,
    private readonly machine: CodingMachine,
  ) {
    this.input = taken.input as CodingInput;
    const { job, messages } = this.input;
    const abandoned = new AbortController();
    this.signal = AbortSignal.any([taken.signal, abandoned.signal]);
    const inbox = { acknowledged: 0, answers: {}, messages, isOverBudget: false };
    this.outbox = new CodingOutbox(inbox, machine.clock, () => abandoned.abort());
    this.shared = commitsNeededBy(job);
    taken.report(() => this.outbox.report());
    taken.onInbox((next) => this.outbox.receive(next as CodingInbox));
  }

  async run(runner: LocalRunner): Promise<WorkerResult> {
    const { job } = this.input;
    // The kind of a job is only what its sender says, so the job itself is checked too.
    if (runsCommands(job) && !this.machine.allowed.includes("execute"))
      throw new Refusal(msg("This worker was started without --allow execute."));
    await this.fetchCommits();
    await this.dropOlderProgress();
    try {
      const result = await runner.run(job, this.hooks());
      if ("change" in result) this.send(result.change.commit);
      return result;
    } catch (error) {
      if (error instanceof OverBudget) return { isOverBudget: true };
      throw error;
    } finally {
      await this.sending;
    }
  }

  private async fetchCommits(): Promise<void> {
    const { workspace, transfer } = this.machine;
    const wanted = await workspace.repository.missing(this.shared);
    if (wanted.length === 0) return;
    const has = [...this.shared.filter((commit) => !wanted.includes(commit)), ...(await transfer.recentCommits())];
    const answer = await this.outbox.ask({ type: "commits", wanted, has }, this.signal);
    this.signal.throwIfAborted();
    if (answer && "pack" in answer) await transfer.unpack(await this.taken.load(answer.pack), wanted);
  }

  /** Another worker may have gone on with this job since this one last had it. */
  private async dropOlderProgress(): Promise<void> {
    const { job } = this.input;
    const { repository } = this.machine.workspace;
    const latest = job.kind === "agent" && job.previous?.commit;
    const saved = latest && (await repository.readProgress(job.key));
    if (!saved || saved.commit === latest) return;
    await repository.writeProgress(job.key, undefined);
  }

  /** Sends a commit, and then calls `next`, so that the journal never names a commit that its repository lacks. */
  private send(commit: string, next?: () => void): void {
    this.sending = this.sending.then(async () => {
      if (!this.shared.includes(commit)) {
        const pack = await this.taken.store(await this.machine.transfer.pack([commit], this.shared));
        this.outbox.add({ type: "pack", commit, pack });
        this.shared.push(commit);
      }
      next?.();
    });
    // `run` reports a failure.
    this.sending.catch(() => {});
  }

  private hooks(): JobHooks {
    const { outbox, signal } = this;
    let { heard } = this.input;
    const inOrder = (next: () => void) => this.send(this.input.job.base, next);
    return {
      signal,
      onStatus: (status) => (outbox.status = status),
      onLocated: (place) => outbox.add({ type: "located", place }),
      onCommitted: (change) => this.send(change.commit, () => outbox.add({ type: "committed", change })),
      onChecked: (result) => inOrder(() => outbox.add({ type: "checked", result })),
      onCost: (agent, dollars) => outbox.add({ type: "cost", agent, dollars }),
      async admit() {
        await outbox.costsCounted(signal);
        if (outbox.inbox.isOverBudget) throw new OverBudget();
      },
      permit: async (request, turn) => {
        if (!this.machine.allowed.includes(request.kind)) return { allowed: false };
        const answer = await outbox.ask({ type: "permission", request }, AbortSignal.any([turn, signal]));
        return (answer as PermissionAnswer | undefined) ?? { allowed: false };
      },
      messages: () => ({ all: outbox.inbox.messages, heard }),
      async onHeard(count) {
        heard = count;
        outbox.add({ type: "heard", count });
      },
      subscribe: (listener) => outbox.subscribe(listener),
    };
  }
}

function commitsNeededBy(job: CodingJob): string[] {
  const previous = job.kind === "agent" && job.previous ? [job.previous.commit] : [];
  return [...new Set([job.base, ...job.sources.map(({ commit }) => commit), ...previous])];
}

import type { Clock } from "../base/clock";
import type { CommitTransfer } from "../workers/coding-exchange";
import { kindsOf, MODEL_KIND } from "../workers/job-kinds";
import {
  JOB_VERSION,
  type JobEnd,
  type JobHandler,
  type JobQueue,
  type JobRequest,
  type OpenJob,
  type Stored,
  type WorkerInfo,
} from "../workers/job-queue";
import type { MemoryRepository } from "./memory-repository";

/** The heartbeat's timeout, and the wait for a late result. */
export const LOST_AFTER_MS = 25_000;
const MAX_ATTEMPTS = 4;

const asJson = <Value>(value: Value): Value => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
const never = new Promise<never>(() => {});

export interface MemoryWorker {
  info: WorkerInfo;
  handlerFor(kind: string): JobHandler;
  isCutOff?: boolean;
}

interface Attempt {
  worker: MemoryWorker;
  controller: AbortController;
  report?: () => unknown;
  onInbox?: (inbox: unknown) => void;
}

interface Job extends JobRequest {
  attempts: number;
  attempt?: Attempt;
  inbox?: unknown;
  isCancelled?: boolean;
  end?: JobEnd;
  ended: Promise<JobEnd>;
  resolve(end: JobEnd): void;
}

/** What Temporal does for Planvas, in memory and on a test's clock. */
export class MemoryQueue {
  /** The open jobs, by id. */
  readonly jobs = new Map<string, Job>();
  private readonly workers = new Set<MemoryWorker>();
  private readonly lateAttempts: Attempt[] = [];
  private away?: Promise<void>;

  constructor(private readonly clock: Clock) {}

  add(worker: MemoryWorker): void {
    this.workers.add(worker);
    this.dispatch();
  }

  /** Its jobs go on, unheard. Returns a function that connects it again. */
  cutOff(worker: MemoryWorker): () => void {
    worker.isCutOff = true;
    for (const job of this.jobs.values()) {
      const { attempt } = job;
      if (attempt?.worker === worker)
        this.clock.after(LOST_AFTER_MS, () => worker.isCutOff && this.giveUp(job, attempt));
    }
    return () => {
      worker.isCutOff = false;
      for (const attempt of this.lateAttempts) if (attempt.worker === worker) attempt.controller.abort();
      this.dispatch();
    };
  }

  /** Coordinators get no answer until the returned function is called. */
  goAway(): () => void {
    let comeBack = () => {};
    this.away = new Promise((resolve) => (comeBack = resolve));
    return comeBack;
  }

  /** As a restart without a database does. */
  forget(): void {
    for (const job of [...this.jobs.values()]) {
      this.jobs.delete(job.id);
      job.attempt?.controller.abort();
      this.finish(job, { type: "forgotten" });
    }
  }

  /** A coordinator's view. After `kill`, none of its requests arrives or is answered. */
  connect(): JobQueue & { kill(): void } {
    let isDead = false;
    const request = async <Value>(answer: () => Value | Promise<Value>): Promise<Value> => {
      await this.away;
      const value = isDead ? never : await answer();
      await this.away;
      return isDead ? never : value;
    };
    return {
      kill: () => (isDead = true),
      store: async (text) => text,
      load: async (stored) => stored as string,
      workers: () => request(() => asJson([...this.workers].flatMap(({ info, isCutOff }) => (isCutOff ? [] : info)))),
      open: (wanted) =>
        request((): OpenJob => {
          const job = this.jobs.get(wanted.id) ?? this.start(asJson(wanted));
          return {
            wasOver: Boolean(job.end ?? job.isCancelled),
            inbox: job.inbox,
            ended: request(() => job.ended),
            progress: () => request(() => this.progressOf(job)),
            send: (inbox) => request(() => this.deliver(job, asJson(inbox))),
            cancel: () => request(() => this.cancel(job)),
            close: () => request(() => void (this.jobs.get(job.id) === job && this.jobs.delete(job.id))),
          };
        }),
    };
  }

  private start(request: JobRequest): Job {
    let resolve = (_: JobEnd) => {};
    const ended = new Promise<JobEnd>((settle) => (resolve = settle));
    const job = { ...request, attempts: 0, ended, resolve };
    this.jobs.set(job.id, job);
    this.dispatch();
    return job;
  }

  private progressOf({ attempt }: Job) {
    if (!attempt) return undefined;
    return { worker: attempt.worker.info, report: attempt.worker.isCutOff ? undefined : asJson(attempt.report?.()) };
  }

  private deliver(job: Job, inbox: unknown): void {
    job.inbox = inbox;
    if (!job.attempt?.worker.isCutOff) job.attempt?.onInbox?.(inbox);
  }

  private cancel(job: Job): void {
    job.isCancelled = true;
    if (!job.attempt) this.finish(job, { type: "cancelled" });
    else if (!job.attempt.worker.isCutOff) job.attempt.controller.abort();
  }

  private dispatch(): void {
    for (const job of this.jobs.values()) {
      const worker = !job.attempt && !job.end && [...this.workers].find((one) => this.canTake(one, job));
      if (worker) void this.attempt(job, worker);
    }
  }

  private canTake(worker: MemoryWorker, { kind }: Job): boolean {
    const { info, isCutOff } = worker;
    const busy = [...this.jobs.values()].filter((job) => job.attempt?.worker === worker && job.kind === kind);
    const { slots = 0 } = (kind === MODEL_KIND ? info.models : info.coding) ?? {};
    return !isCutOff && info.version === JOB_VERSION && kindsOf(info).includes(kind) && busy.length < slots;
  }

  private async attempt(job: Job, worker: MemoryWorker): Promise<void> {
    const attempt: Attempt = { worker, controller: new AbortController() };
    job.attempt = attempt;
    const isStillHeld = async () => {
      while (worker.isCutOff) await new Promise<void>((resolve) => this.clock.after(1000, resolve));
      return job.attempt === attempt;
    };
    const value = await worker.handlerFor(job.kind)({
      input: asJson(job.input),
      attempt: ++job.attempts,
      signal: attempt.controller.signal,
      store: async (text) => text,
      load: async (stored: Stored) => stored as string,
      report: (latest) => (attempt.report = latest),
      onInbox(listener) {
        attempt.onInbox = listener;
        if (job.inbox !== undefined) listener(job.inbox);
      },
      isStillHeld,
    });
    if (await isStillHeld()) this.finish(job, { type: "returned", worker: worker.info, value: asJson(value) });
  }

  private giveUp(job: Job, attempt: Attempt): void {
    if (job.attempt !== attempt) return;
    this.lateAttempts.push(attempt);
    job.attempt = undefined;
    if (job.repeatable && !job.isCancelled && job.attempts < MAX_ATTEMPTS) this.dispatch();
    else this.finish(job, { type: "lost", worker: attempt.worker.info });
  }

  private finish(job: Job, end: JobEnd): void {
    job.attempt = undefined;
    job.end ??= end;
    job.resolve(job.end);
    this.dispatch();
  }
}

export function memoryTransfer({ commits, headCommit }: MemoryRepository): CommitTransfer {
  const historyOf = (heads: readonly string[]) => {
    const reached = new Set(heads.filter((commit) => commits.has(commit)));
    for (const commit of reached) for (const parent of commits.get(commit)?.parents ?? []) reached.add(parent);
    return reached;
  };
  return {
    identity: [...historyOf([headCommit])].at(-1) ?? "",
    recentCommits: async () => [headCommit],
    async pack(wanted, except) {
      const known = historyOf(except);
      return JSON.stringify([...historyOf(wanted)].flatMap((id) => (known.has(id) ? [] : [[id, commits.get(id)]])));
    },
    async unpack(pack) {
      for (const [id, commit] of JSON.parse(pack)) commits.set(id, commit);
    },
  };
}

import { type Clock, sleep } from "../base/clock";
import type { WorkerWait } from "../llm/stream-reply";
import { kindsOf } from "./job-kinds";
import { JOB_VERSION, type JobQueue, type WorkerInfo } from "./job-queue";

const REFRESH_MS = 2000;
const UNREACHABLE_AFTER_MS = 5000;

/** The workers on a queue, as they come and go. */
export class Roster {
  private all: readonly WorkerInfo[] = [];
  private isUnreachable = false;
  private readonly listeners = new Set<() => void>();

  private constructor(
    private readonly queue: JobQueue,
    private readonly clock: Clock,
  ) {}

  /** It stays up to date until `closed` aborts. */
  static async watch(queue: JobQueue, clock: Clock, closed: AbortSignal): Promise<Roster> {
    const roster = new Roster(queue, clock);
    await roster.refresh();
    const keepFresh = async () => {
      for (;;) await sleep(clock, REFRESH_MS, closed).then(() => roster.refresh().catch(() => {}));
    };
    keepFresh().catch(() => {});
    return roster;
  }

  /** Those that can take this version's jobs. */
  get workers(): WorkerInfo[] {
    return this.all.filter(({ version }) => version === JOB_VERSION);
  }

  /** Why a job of this kind has not started. */
  whyWaiting(kind: string): WorkerWait {
    if (this.isUnreachable) return "no-temporal";
    if (this.workers.some((worker) => kindsOf(worker).includes(kind))) return "workers-busy";
    return this.workers.length < this.all.length ? "other-version" : "no-worker";
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private async refresh(): Promise<void> {
    const cancelTimer = this.clock.after(UNREACHABLE_AFTER_MS, () => (this.isUnreachable = true));
    const found = await this.queue.workers().finally(cancelTimer);
    this.isUnreachable = false;
    const all = found.toSorted((a, b) => a.name.localeCompare(b.name));
    if (JSON.stringify(all) === JSON.stringify(this.all)) return;
    this.all = all;
    for (const listener of this.listeners) listener();
  }
}

import type { Clock } from "../base/clock";
import type { CodingJob, JobHooks } from "../engine/executors/coding/job";
import type { Workspace } from "../engine/executors/coding/workspace";
import {
  type Answer,
  type CodingInbox,
  type CodingReport,
  type CommitTransfer,
  KEEP_ALIVE_MS,
  type WorkerEvent,
  type WorkerRequest,
} from "./coding-exchange";
import type { OpenJob, TextStore } from "./job-queue";

/** Each inbox is kept in the job's history, which has a limit, so a transcript alone is acknowledged only now and then. */
const ACKNOWLEDGE_MS = 20_000;
const ACKNOWLEDGE_SIZE = 50_000;

export interface CodingHost {
  workspace: Workspace;
  transfer: CommitTransfer;
  store: TextStore;
  clock: Clock;
}

/** The coordinator's side of the exchange. It passes a worker's reports to the job's hooks, and sends back the answers. */
export class CodingLink {
  worker = "";
  private inbox: CodingInbox;
  private sent: { text: string; at: number };
  private handled: number;
  private status = "";
  private readonly asking = new Map<string, AbortController>();
  private readonly answers: Record<string, Answer>;

  constructor(
    private readonly remote: OpenJob,
    private readonly job: CodingJob,
    private readonly hooks: JobHooks,
    private readonly host: CodingHost,
    messages: CodingInbox["messages"],
  ) {
    const earlier = remote.inbox as CodingInbox | undefined;
    this.inbox = earlier ?? { acknowledged: 0, answers: {}, messages, isOverBudget: false };
    this.sent = { text: JSON.stringify(this.inbox), at: host.clock.now() };
    this.handled = this.inbox.acknowledged;
    this.answers = { ...this.inbox.answers };
  }

  async onReport({ status, first, events, requests }: CodingReport): Promise<void> {
    for (const event of events.slice(Math.max(0, this.handled - first))) {
      await this.apply(event);
      this.handled++;
    }
    if (status !== this.status) this.hooks.onStatus(status);
    this.status = status;
    for (const [id, asking] of this.asking) if (!(id in requests)) asking.abort();
    for (const [id, request] of Object.entries(requests)) await this.answer(id, request);

    const quietMs = this.host.clock.now() - this.sent.at;
    const mustAcknowledge =
      quietMs > ACKNOWLEDGE_MS ||
      events.some(({ type }) => type !== "transcript") ||
      JSON.stringify(events).length > ACKNOWLEDGE_SIZE;
    this.inbox = {
      acknowledged: mustAcknowledge ? this.handled : this.inbox.acknowledged,
      answers: Object.fromEntries(Object.entries(this.answers).filter(([id]) => id in requests)),
      messages: this.hooks.messages().all,
      isOverBudget: await this.hooks.admit().then(
        () => false,
        () => true,
      ),
    };
    const text = JSON.stringify(this.inbox);
    if (text === this.sent.text && (quietMs < KEEP_ALIVE_MS || Object.keys(requests).length === 0)) return;
    this.sent = { text, at: this.host.clock.now() };
    await this.remote.send(this.inbox);
  }

  /** Shows the worker's own status again, after one about waiting. */
  showStatus(): void {
    this.hooks.onStatus(this.status);
  }

  /** Withdraws the requests that the user has not answered. */
  close(): void {
    for (const asking of this.asking.values()) asking.abort();
  }

  private async apply(event: WorkerEvent): Promise<void> {
    const { hooks, host } = this;
    switch (event.type) {
      case "transcript":
        return host.workspace.record(this.job.transcript, event.update);
      case "located": {
        const { folder } = event.place;
        return hooks.onLocated({ ...event.place, folder: folder && `${this.worker}:${folder}` });
      }
      case "pack":
        return host.transfer.unpack(await host.store.load(event.pack), [event.commit]);
      case "committed":
        return hooks.onCommitted(event.change);
      case "checked":
        return hooks.onChecked(event.result);
      case "cost":
        return hooks.onCost(event.agent, event.dollars);
      case "heard":
        if (!hooks.signal.aborted) await hooks.onHeard(event.count);
    }
  }

  private async answer(id: string, request: WorkerRequest): Promise<void> {
    if (id in this.answers || this.asking.has(id)) return;
    if (request.type === "commits") {
      const pack = await this.host.transfer.pack(request.wanted, request.has);
      this.answers[id] = { pack: await this.host.store.store(pack) };
      return;
    }
    const asking = new AbortController();
    this.asking.set(id, asking);
    // It rejects only when the job has been stopped.
    const answering = this.hooks.permit(request.request, asking.signal).then(
      (answer) => (this.answers[id] = answer),
      () => {},
    );
    // An answer that needs no user goes with this inbox, and not half a second later.
    await Promise.race([answering, new Promise<void>((resolve) => this.host.clock.after(0, resolve))]);
  }
}

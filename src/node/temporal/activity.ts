import type { JobHandler, TakenJob } from "../../workers/job-queue";
import { firstValue, type TemporalConnection } from "./connection";
import type { Encoded, Payloads } from "./payloads";
import type { ActivityContext } from "./sdk-types";
import { endsActivity } from "./temporal-queue";

/** How often a report that has changed is sent. */
export const REPORT_MS = 400;
/** An activity hears of Stop only in the reply to a heartbeat, so one goes this often even with nothing new. */
const HEARTBEAT_MS = 1200;

/** Does one job as a Temporal activity. `stopped` aborts when the worker must end at once. */
export async function runActivity(
  input: Encoded,
  handler: JobHandler,
  {
    context,
    connection,
    payloads,
    stopped,
  }: { context: ActivityContext; connection: TemporalConnection; payloads: Payloads; stopped: AbortSignal },
): Promise<Encoded> {
  const { attempt, taskToken, workflowExecution } = context.info;
  const heartbeats = new Heartbeats(context, payloads);
  const ended = new AbortController();
  for (const signal of [context.cancellationSignal, stopped]) {
    if (signal.aborted) ended.abort();
    signal.addEventListener("abort", () => ended.abort(), { signal: ended.signal });
  }

  async function followInbox(listener: (inbox: unknown) => void): Promise<void> {
    for await (const event of connection.history(workflowExecution, true)) {
      const signal = event.workflowExecutionSignaledEventAttributes;
      if (signal?.signalName === "inbox") listener(await payloads.decode(firstValue(signal.input)));
      if (endsActivity(event)) return;
    }
  }

  try {
    const job: TakenJob = {
      input: await payloads.decode(input),
      attempt,
      signal: ended.signal,
      store: payloads.store,
      load: payloads.load,
      report: (latest) => (heartbeats.latest = latest),
      // Without its inbox, the job could wait for ever.
      onInbox: (listener) => void followInbox(listener).catch(() => ended.abort()),
      isStillHeld: () =>
        connection.client.activity.heartbeat(taskToken, heartbeats.details).then(
          () => true,
          // A job that has been cancelled is still this worker's to end.
          (error: Error) => error.name === "ActivityCancelledError",
        ),
    };
    return await payloads.encode(await handler(job));
  } finally {
    heartbeats.stop();
    ended.abort();
  }
}

class Heartbeats {
  latest?: () => unknown;
  details?: Encoded;
  private text?: string;
  private sentAt = Date.now();
  private isEncoding = false;
  private readonly timer = setInterval(() => this.tick(), REPORT_MS);

  constructor(
    private readonly context: ActivityContext,
    private readonly payloads: Payloads,
  ) {}

  stop(): void {
    clearInterval(this.timer);
    this.latest = undefined;
  }

  private tick(): void {
    const report = this.isEncoding ? undefined : this.latest?.();
    const text = report === undefined ? this.text : JSON.stringify(report);
    if (text !== this.text) void this.sendNew(report, text);
    if (Date.now() - this.sentAt >= HEARTBEAT_MS) this.send();
  }

  private async sendNew(report: unknown, text?: string): Promise<void> {
    this.isEncoding = true;
    this.sentAt = Date.now();
    // If it cannot be stored, the next tick tries again.
    const details = await this.payloads.encode(report).catch(() => undefined);
    this.isEncoding = false;
    if (!details || !this.latest) return;
    [this.details, this.text] = [details, text];
    this.send();
  }

  private send(): void {
    this.sentAt = Date.now();
    this.context.heartbeat(this.details);
  }
}

import { hasResult } from "../../workers/job-outcome";
import type { JobHandler } from "../../workers/job-queue";
import { firstValue, type TemporalConnection } from "./connection";
import { leaveLateResult, waitForLateResult } from "./late-result";
import type { Encoded, Payloads } from "./payloads";
import type { ActivityContext } from "./sdk-types";
import { endsActivity } from "./temporal-queue";

/** How often a report that has changed is sent. */
export const REPORT_MS = 400;
/** An activity hears of Stop only in the reply to a heartbeat, so one goes this often even with nothing new. */
const HEARTBEAT_MS = 1200;

interface Surroundings {
  context: ActivityContext;
  connection: TemporalConnection;
  payloads: Payloads;
  /** Aborts when the worker must end at once. */
  stopped: AbortSignal;
}

/** The attempts under way in this process, by their workflows' run ids. */
const attempts = new Map<string, Promise<unknown>>();

/** Does one job as a Temporal activity. */
export function runActivity(input: Encoded, handler: JobHandler, surroundings: Surroundings): Promise<Encoded> {
  const { runId } = surroundings.context.info.workflowExecution;
  const running = runAttempt(input, handler, surroundings, attempts.get(runId));
  attempts.set(runId, running);
  return running.finally(() => attempts.get(runId) === running && attempts.delete(runId));
}

/** `earlier` is this worker's own attempt at the job, from before it was cut off. */
async function runAttempt(
  input: Encoded,
  handler: JobHandler,
  { context, connection, payloads, stopped }: Surroundings,
  earlier?: Promise<unknown>,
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

  let isHeld = true;
  async function isStillHeld(): Promise<boolean> {
    isHeld = await connection.client.activity.heartbeat(taskToken, heartbeats.details).then(
      () => true,
      // A job that has been cancelled is still this worker's to end.
      (error: Error) => error.name === "ActivityCancelledError",
    );
    return isHeld;
  }

  try {
    await earlier?.catch(() => {});
    const late = attempt > 1 && (await waitForLateResult(connection, workflowExecution, ended.signal));
    if (late) return late;
    const value = await handler({
      input: await payloads.decode(input),
      attempt,
      signal: ended.signal,
      store: payloads.store,
      load: payloads.load,
      report: (latest) => (heartbeats.latest = latest),
      // Without its inbox, the job could wait for ever.
      onInbox: (listener) => void followInbox(listener).catch(() => ended.abort()),
      isStillHeld,
    });
    const result = await payloads.encode(value);
    if (!isHeld && hasResult(value)) await leaveLateResult(connection, workflowExecution, result);
    return result;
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

import { setTimeout as delay } from "node:timers/promises";
import {
  JOB_VERSION,
  type JobEnd,
  type JobQueue,
  type JobRequest,
  type OpenJob,
  type WorkerInfo,
} from "../../workers/job-queue";
import { firstValue, isAlreadyStarted, type TemporalConnection, unlessGone } from "./connection";
import { taskQueueOf, workerWith } from "./identity";
import { waitForLateResult } from "./late-result";
import { type Encoded, Payloads } from "./payloads";
import { RecentPolls } from "./recent-polls";
import type { Execution, HistoryEvent } from "./sdk-types";
import type { JobArguments } from "./workflows";

const WORKFLOW_TASKS = 1;
/** The state of an activity that no worker has. */
const SCHEDULED = 1;
/** The state of a workflow task that a worker has. */
const STARTED = 2;
const WORKFLOW_TASK_MS = 50;

/** Each job is a workflow with one activity. Reports are the activity's heartbeats, and inboxes are signals. */
export class TemporalQueue implements JobQueue {
  private readonly payloads: Payloads;
  private readonly recentPolls = new RecentPolls();
  readonly store: JobQueue["store"];
  readonly load: JobQueue["load"];

  constructor(private readonly connection: TemporalConnection) {
    this.payloads = new Payloads(connection);
    ({ store: this.store, load: this.load } = this.payloads);
  }

  async workers(): Promise<WorkerInfo[]> {
    const { client, namespace, queue } = this.connection;
    const request = { namespace, taskQueue: { name: queue }, taskQueueType: WORKFLOW_TASKS };
    const { pollers } = await client.workflowService.describeTaskQueue(request);
    const recent = this.recentPolls.filter(pollers, Date.now() / 1000);
    return recent.map(({ identity }) => workerWith(identity));
  }

  async open({ id, kind, input, repeatable }: JobRequest): Promise<OpenJob> {
    const { client, queue } = this.connection;
    const workflowId = `${queue}/${JOB_VERSION}/${id}`;
    const args: [JobArguments] = [
      { taskQueue: taskQueueOf(queue, kind), input: await this.payloads.encode(input), repeatable },
    ];
    for (;;) {
      const started = await client.workflow
        .start("planvasJob", { workflowId, taskQueue: queue, args })
        .catch((error: unknown) => (isAlreadyStarted(error) ? undefined : Promise.reject(error)));
      if (started) return this.jobAt({ workflowId, runId: started.firstExecutionRunId }, { wasOver: false });
      const joined = await this.join(workflowId).catch(unlessGone);
      if (joined) return joined;
    }
  }

  /** Undefined if the job turns out to have been closed, and is only waiting for a worker to notice. */
  private async join(workflowId: string): Promise<OpenJob | undefined> {
    const execution = await this.flushed({ workflowId });
    let wasOver = false;
    let inbox: Encoded | undefined;
    for await (const event of this.connection.history(execution, false)) {
      const signal = event.workflowExecutionSignaledEventAttributes;
      if (signal?.signalName === "close") {
        await this.connection.client.workflow
          .getHandle(workflowId, execution.runId)
          .terminate("Its id is needed again.");
        return undefined;
      }
      if (signal?.signalName === "inbox") inbox = firstValue(signal.input);
      wasOver ||= endsActivity(event) || Boolean(event.workflowExecutionCancelRequestedEventAttributes);
    }
    return this.jobAt(execution, { wasOver, inbox: inbox && (await this.payloads.decode(inbox)) });
  }

  private jobAt(execution: Execution, earlier: Pick<OpenJob, "wasOver" | "inbox">): OpenJob {
    const handle = this.connection.client.workflow.getHandle(execution.workflowId, execution.runId);
    const activity = async () =>
      (await this.describe(execution)).pendingActivities.find(({ state }) => state !== SCHEDULED);
    const cancel = async () => {
      const hasBegun = (await activity()) || (await this.hasEnded(execution));
      // Only a worker can carry out a cancellation, and a job that waits may have none.
      await (hasBegun ? handle.cancel() : handle.terminate("It was stopped before a worker took it."));
    };
    return {
      ...earlier,
      ended: this.endOf(execution).catch((error: unknown) => unlessGone(error) ?? { type: "forgotten" }),
      progress: async () => {
        const { lastWorkerIdentity, heartbeatDetails } = (await activity()) ?? {};
        if (!lastWorkerIdentity) return undefined;
        // A heartbeat without a report has a payload too, which is empty.
        const report = heartbeatDetails?.payloads[0]?.data?.length
          ? await this.payloads.decode(firstValue(heartbeatDetails))
          : undefined;
        return { worker: workerWith(lastWorkerIdentity), report };
      },
      send: async (inbox) => handle.signal("inbox", await this.payloads.encode(inbox)).catch(unlessGone),
      cancel: () => cancel().catch(unlessGone),
      close: () => handle.signal("close").catch(unlessGone),
    };
  }

  private async hasEnded(execution: Execution): Promise<boolean> {
    await this.flushed(execution);
    for await (const event of this.connection.history(execution, false)) if (endsActivity(event)) return true;
    return false;
  }

  /** The history has the activity's result before any worker has run the workflow again. */
  private async endOf(execution: Execution): Promise<JobEnd> {
    let worker: WorkerInfo | undefined;
    let isScheduled = false;
    for await (const event of this.connection.history(execution, true)) {
      const { activityTaskStartedEventAttributes: started, activityTaskCompletedEventAttributes: completed } = event;
      if (started) worker = workerWith(started.identity);
      if (completed) {
        const value = await this.payloads.decode(firstValue(completed.result));
        return { type: "returned", worker: worker ?? workerWith(completed.identity), value };
      }
      isScheduled ||= Boolean(event.activityTaskScheduledEventAttributes);
      const neverStarts = event.workflowExecutionCancelRequestedEventAttributes && !isScheduled;
      if (neverStarts || event.activityTaskCanceledEventAttributes || event.workflowExecutionTerminatedEventAttributes)
        return { type: "cancelled" };
      if (endsActivity(event)) break;
    }
    const late = await waitForLateResult(this.connection, execution);
    return late && worker
      ? { type: "returned", worker, value: await this.payloads.decode(late) }
      : { type: "lost", worker };
  }

  /** Temporal keeps new events out of the history while a worker runs the workflow. This waits that out. */
  private async flushed(execution: Execution): Promise<Execution> {
    for (; ; await delay(WORKFLOW_TASK_MS)) {
      const { pendingWorkflowTask, workflowExecutionInfo } = await this.describe(execution);
      if (pendingWorkflowTask?.state !== STARTED) return workflowExecutionInfo.execution;
    }
  }

  private describe(execution: Execution) {
    const { client, namespace } = this.connection;
    return client.workflowService.describeWorkflowExecution({ namespace, execution });
  }
}

export function endsActivity(event: HistoryEvent): boolean {
  return Boolean(
    event.activityTaskCompletedEventAttributes ??
      event.activityTaskCanceledEventAttributes ??
      event.activityTaskFailedEventAttributes ??
      event.activityTaskTimedOutEventAttributes,
  );
}

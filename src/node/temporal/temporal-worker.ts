import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { excerpt, messageOf } from "../../base/text";
import { kindsOf, MODEL_KIND } from "../../workers/job-kinds";
import type { JobHandler, WorkerInfo } from "../../workers/job-queue";
import { REPORT_MS, runActivity } from "./activity";
import type { TemporalConnection } from "./connection";
import { identityOf, taskQueueOf } from "./identity";
import { type Encoded, Payloads } from "./payloads";
import { workflowBundle } from "./workflows";

/** A worker that is ending waits this long to tell Temporal, which may be away. */
const LAST_WORDS_MS = 4000;

/** Few, because each poll of a worker that has frozen, or been cut off, swallows a task. */
const POLLS = 2;

export interface WorkerOptions {
  info: WorkerInfo;
  handlerFor(kind: string): JobHandler;
  /** Values that must never reach Temporal. */
  secrets: readonly string[];
  /** When it aborts, no job is taken any more, and those under way are finished. */
  draining: AbortSignal;
  /** When it aborts too, they are stopped. */
  stopped: AbortSignal;
  onReady(): void;
  onProblem(message: string): void;
}

/** Takes jobs from Temporal until it has been drained. End the process after it, as the SDK's threads may stay. */
export async function work(connection: TemporalConnection, options: WorkerOptions): Promise<void> {
  const { info, draining, stopped, onProblem } = options;
  const { sdk, namespace, queue } = connection;
  const { Runtime, DefaultLogger, NativeConnection, Worker } = sdk.load("worker");
  const { Context } = sdk.load("activity");
  const logger = new DefaultLogger("ERROR", ({ message }) => onProblem(message));
  const logging = { filter: { core: "ERROR", other: "ERROR" }, forward: {} };
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging } });
  const bundle = await workflowBundle(sdk, logger);
  const native = await NativeConnection.connect(connection.options);
  const payloads = new Payloads(connection, options.secrets);
  const common = { connection: native, namespace, identity: identityOf(info) };

  const workflows = await Worker.create({
    ...common,
    taskQueue: queue,
    workflowBundle: bundle,
    maxCachedWorkflows: 200,
    // Stop must not wait long for the one worker that has a workflow cached, which may be dead.
    stickyQueueScheduleToStartTimeout: "1 second",
    maxConcurrentWorkflowTaskPolls: POLLS,
  });
  const activities = await Promise.all(
    kindsOf(info).map((kind) => {
      const { slots = 1 } = (kind === MODEL_KIND ? info.models : info.coding) ?? {};
      const handler = options.handlerFor(kind);
      return Worker.create({
        ...common,
        taskQueue: taskQueueOf(queue, kind),
        activities: {
          work: (input: Encoded) =>
            runActivity(input, handler, { context: Context.current(), connection, payloads, stopped }),
        },
        maxConcurrentActivityTaskExecutions: slots,
        maxConcurrentActivityTaskPolls: kind === MODEL_KIND ? Math.min(POLLS, slots) : 1,
        maxHeartbeatThrottleInterval: REPORT_MS / 2,
        shutdownGraceTime: "7 days",
      });
    }),
  );

  const givenUp = once(stopped, "abort").then(() => delay(LAST_WORDS_MS));
  const runningWorkflows = workflows.run();
  const runningActivities = Promise.all(activities.map((worker) => worker.run()));
  options.onReady();
  try {
    // A worker ends by itself only with an error.
    if (!draining.aborted) await Promise.race([once(draining, "abort"), runningWorkflows, runningActivities]);
    for (const worker of activities) worker.shutdown();
    await Promise.race([runningActivities, runningWorkflows, givenUp]);
    // This one ends last, because Stop reaches a job through its workflow.
    workflows.shutdown();
    await Promise.race([runningWorkflows, delay(LAST_WORDS_MS, undefined, { ref: false })]);
  } catch (cause) {
    throw new Error(`The worker cannot go on with Temporal (${excerpt(messageOf(cause), 300)}).`, { cause });
  }
}

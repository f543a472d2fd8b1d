import { setTimeout as delay } from "node:timers/promises";
import { firstValue, type TemporalConnection, unlessGone } from "./connection";
import type { Encoded } from "./payloads";
import type { Execution } from "./sdk-types";

// When Temporal has been away for long, it gives up every job as it comes back, before any worker can reach it. A worker
// that finished meanwhile then leaves its result in the job's history. That counts only if the job has not moved on.

const LATE_RESULT_MS = 5000;

export async function leaveLateResult({ client }: TemporalConnection, job: Execution, result: Encoded): Promise<void> {
  await client.workflow.getHandle(job.workflowId, job.runId).signal("late-result", result).catch(unlessGone);
}

/**
 * Gives a worker time to reconnect, and then looks. A pause in the retry policy would not do, as it counts from when the
 * heartbeat was due, and so has passed when Temporal comes back.
 */
export async function waitForLateResult(
  connection: TemporalConnection,
  job: Execution,
  signal?: AbortSignal,
): Promise<Encoded | undefined> {
  await delay(LATE_RESULT_MS, undefined, { ref: false, signal }).catch(() => {});
  for await (const event of connection.history(job, false)) {
    const signal = event.workflowExecutionSignaledEventAttributes;
    if (signal?.signalName === "late-result") return firstValue(signal.input);
  }
}

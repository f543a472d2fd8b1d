import { firstValue, type TemporalConnection, unlessGone } from "./connection";
import type { Encoded } from "./payloads";
import type { Execution } from "./sdk-types";

// When Temporal has been away for long, it gives up every job as it comes back, before any worker can reach it. A worker
// that finished meanwhile then leaves its result in the job's history. That counts only if the job has not moved on.

/** How long a job that was given up waits for this. The workflow's pause before a retry is the same. */
export const LATE_RESULT_MS = 5000;

export async function leaveLateResult({ client }: TemporalConnection, job: Execution, result: Encoded): Promise<void> {
  await client.workflow.getHandle(job.workflowId, job.runId).signal("late-result", result).catch(unlessGone);
}

export async function findLateResult(connection: TemporalConnection, job: Execution): Promise<Encoded | undefined> {
  for await (const event of connection.history(job, false)) {
    const signal = event.workflowExecutionSignaledEventAttributes;
    if (signal?.signalName === "late-result") return firstValue(signal.input);
  }
}

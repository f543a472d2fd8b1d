import type { Execution } from "./state";
import { afterInterruption } from "./tool-calls/reduce";

/** Ends an execution without a result, keeping its progress for the next one. */
export function interrupted(execution: Execution, at: string): Execution {
  if (execution.endedAt) return execution;
  return {
    ...execution,
    endedAt: at,
    resumable: hasProgress(execution),
    suspended: undefined,
    ...(execution.work && { work: { ...execution.work, requests: [] } }),
    toolCalls: execution.toolCalls.map((call) => afterInterruption(call, at)),
  };
}

function hasProgress({ draft, failure, sentBackBy, toolRounds }: Execution): boolean {
  return Boolean(draft ?? failure) || toolRounds > 0 || sentBackBy.includes("reviewer");
}

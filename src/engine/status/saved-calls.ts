import { without } from "../../plan/records";
import { type SavedToolCalls, savedCallsOf } from "../../plan/saved-tool-calls";
import type { Plan, Subtask } from "../../plan/schema";
import type { Execution } from "../journal/state";
import { hasUnknownEffect } from "../journal/tool-calls/calls";
import { afterInterruption } from "../journal/tool-calls/reduce";

/** The tool calls to save in a plan file. Running calls are saved as interrupted, in case the process then dies. */
export function callsToSave(execution: Execution): SavedToolCalls | undefined {
  const { fingerprint, accepted, resumable, endedAt, toolRounds, toolCalls } = execution;
  const calls = toolCalls.flatMap((call) => {
    const { id, round, tool, input, status, result, sources, caveats, said, echo, requestedAt, repeated } =
      afterInterruption(call);
    const ended = status === "returned" || status === "failed" || status === "denied" || status === "unknown";
    if (!ended || (accepted && !hasUnknownEffect({ status, repeated }))) return [];
    return { id, round, tool, input, status, result, sources, caveats, said, echo, requestedAt, repeated };
  });
  return calls.length > 0 ? { fingerprint, rounds: resumable || !endedAt ? toolRounds : 0, calls } : undefined;
}

/** The calls in a plan file that may or may not have taken effect. */
export function callsWithUnknownEffect(plan: Plan): { subtask: Subtask; call: SavedToolCalls["calls"][number] }[] {
  return plan.subtasks.flatMap((subtask) =>
    savedCallsOf(subtask)
      .filter(hasUnknownEffect)
      .map((call) => ({ subtask, call })),
  );
}

/** Forgets these subtasks' saved tool calls. In an unattended run, asking for a redo is the consent to repeat them. */
export function withoutSavedCalls(plan: Plan, ids: readonly string[]): Plan {
  const cleared = (subtask: Subtask) => without(subtask, ["toolCallsSoFar", "itemResults"]);
  return { ...plan, subtasks: plan.subtasks.map((subtask) => (ids.includes(subtask.id) ? cleared(subtask) : subtask)) };
}

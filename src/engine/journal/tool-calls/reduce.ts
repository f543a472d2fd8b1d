import type { SavedToolCalls } from "../../../plan/saved-tool-calls";
import type { Entry } from "../events";
import { directPartOf, fingerprintsMatch } from "../fingerprint";
import type { Execution } from "../state";
import { hasUnknownEffect, INTERRUPTED_RESULT, type ToolCall } from "./calls";
import type { ToolEvent } from "./events";

type ToolEntry = Extract<Entry, ToolEvent>;
type ToolUse = Pick<Execution, "toolCalls" | "toolRounds" | "suspended">;

export function reduceToolUse(execution: Execution, entry: ToolEntry): Partial<ToolUse> {
  const { toolCalls, toolRounds, attempt } = execution;
  const { at } = entry;
  if (entry.type === "tools-resumed") return { suspended: undefined };
  if (entry.type === "tools-requested") {
    const added = { round: (toolCalls.at(-1)?.round ?? 0) + 1, attempt, status: "requested", requestedAt: at } as const;
    return {
      toolCalls: [...toolCalls, ...entry.calls.map((call) => ({ ...call, ...added }))],
      toolRounds: toolRounds + 1,
    };
  }
  const withCall = (fields: Partial<ToolCall>, calls = toolCalls) => ({
    toolCalls: calls.map((call) => (call.id === entry.id ? { ...call, ...fields } : call)),
  });
  switch (entry.type) {
    case "tool-asked":
      return { ...withCall({ status: "asking", repeats: entry.repeats, concern: entry.concern }), suspended: true };
    case "tool-decided":
      return entry.allowed
        ? withCall({ status: "allowed", answeredAt: at })
        : withCall({ status: "denied", answeredAt: at, endedAt: at, attempt, result: denialText(entry.note) });
    case "tool-started": {
      const repeat = toolCalls.find(({ id, repeats }) => id === entry.id && repeats);
      const marked = toolCalls.map((call) =>
        call.tool === repeat?.tool && hasUnknownEffect(call) ? { ...call, repeated: true } : call,
      );
      return withCall({ status: "running", startedAt: at, attempt }, marked);
    }
    case "tool-returned": {
      const { result, sources, caveats, reused, failed, denied } = entry;
      return withCall({
        status: denied ? "denied" : failed ? "failed" : "returned",
        result,
        sources,
        caveats,
        reused,
        endedAt: at,
      });
    }
    case "tool-lost":
      return withCall({ status: "unknown", result: entry.result, endedAt: at });
  }
}

function denialText(note: string | undefined): string {
  const quote = note ? ` They say: ${note}` : "";
  return `The user did not allow this call, so it was not made. Do not ask for it again: do without it, and say what is missing.${quote}`;
}

export function afterInterruption(call: ToolCall, at?: string): ToolCall {
  if (call.status === "running" && !call.harmless)
    return { ...call, status: "unknown", result: INTERRUPTED_RESULT, endedAt: at };
  const notMade = call.status === "running" || call.status === "asking" || call.status === "allowed";
  return notMade
    ? { ...call, status: "requested", repeats: undefined, concern: undefined, startedAt: undefined }
    : call;
}

/**
 * The tool calls that a new execution starts with. Earlier calls are reused if no outcome was accepted and the
 * subtask's own inputs are unchanged, even if it has since become the answer's writer. A call whose effect is unknown is always carried over.
 */
export function carriedOverToolCalls(
  fingerprint: string,
  previous: Execution | undefined,
  saved: SavedToolCalls | undefined,
): ToolUse {
  const from = previous && (previous.toolCalls.length > 0 || !saved) ? savedCallsOf(previous) : saved;
  const calls = from?.calls.map((call) => ({ attempt: 0, ...call })) ?? [];
  if (!from || !fingerprintsMatch(directPartOf(from.fingerprint), directPartOf(fingerprint)))
    return { toolCalls: calls.filter(hasUnknownEffect), toolRounds: 0, suspended: undefined };
  const resumes = from.rounds > 0 || previous?.resumable;
  return { toolCalls: resumes ? calls : withoutFailures(calls), toolRounds: from.rounds, suspended: undefined };
}

/** A retry starts without the failed and denied calls, or the model would give up on them at once. */
function withoutFailures(calls: readonly ToolCall[]): ToolCall[] {
  const remaining = calls.filter(({ status }) => status !== "failed" && status !== "denied");
  return remaining.map((call, index) => {
    // The data that a provider needs sent back is on a round's first call, so move it if that call is dropped.
    const first = remaining[index - 1]?.round === call.round ? call : calls.find(({ round }) => round === call.round);
    return first === call ? call : { ...call, said: first?.said, echo: first?.echo };
  });
}

function savedCallsOf({ fingerprint, accepted, resumable, toolCalls, toolRounds }: Execution) {
  return { fingerprint: accepted ? "" : fingerprint, rounds: resumable ? toolRounds : 0, calls: toolCalls };
}

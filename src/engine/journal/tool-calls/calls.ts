import { msg } from "../../../base/messages";
import type { Echo } from "../../../llm/tool-calls";
import { canonicalJson } from "../../../plan/records";
import type { Source } from "../../../plan/sources";

/** The most model calls in one attempt's tool loop. The last one must answer. */
export const MAX_TOOL_ROUNDS = 8;

export const CALCULATOR = "calculator";
export const CALCULATOR_PROVIDER = "Planvas";

/** A call as the model asked for it. */
export interface RequestedCall {
  /** Unique among the subtask's calls. */
  id: string;
  /** The tool's real name, or whatever the model wrote if there is no such tool. */
  tool: string;
  input: Record<string, unknown>;
  /** The raw arguments, if they were not a JSON object. */
  unreadable?: string;
  provider?: string;
  harmless?: boolean;
  /** The model's text before the call. Only the first call of a round has this. */
  said?: string;
  echo?: Echo;
}

export type CallStatus =
  /** Not started yet, or the run stopped before it started. */
  | "requested"
  /** Waiting for the user's consent. */
  | "asking"
  /** The user consented, and the call waits for a slot. Stopping the run withdraws the consent. */
  | "allowed"
  | "running"
  | "returned"
  /** The tool reported an error, or the call could not be made. */
  | "failed"
  | "denied"
  /** It was started and never returned, so it may or may not have taken effect. */
  | "unknown";

/** Why a call needs consent even though its tool is allowed or read-only. */
export type Concern =
  /** The user has denied this call, or one like it. */
  | "denied before"
  /** It fetches an address that a model made up. */
  | "unknown address";

export interface ToolCall extends RequestedCall {
  /** Starts at 1. The calls in one reply share a round. */
  round: number;
  /** The `Execution.attempt` in which the call was requested or made. */
  attempt: number;
  status: CallStatus;
  /** It may repeat a call whose effect is unknown, so it needs consent even if its tool is allowed. */
  repeats?: boolean;
  concern?: Concern;
  /** Its effect is unknown, and the user has since allowed it to be repeated. */
  repeated?: boolean;
  /** The call was not made: its result is copied from the same call in an earlier attempt. */
  reused?: boolean;
  /** The text that the model reads. Every call that has ended has one. */
  result?: string;
  sources?: Source[];
  /** What the result lacks, for the reader of the outcome. */
  caveats?: string[];
  requestedAt: string;
  answeredAt?: string;
  startedAt?: string;
  endedAt?: string;
}

type Invocation = Pick<ToolCall, "tool" | "input">;

/**
 * Whether a call went to the built-in calculator, and not to a user's tool of that name. It only restates what the model
 * already had, so it is no source, and vouches for no link. A call from a plan file has no provider, and counts as one.
 */
export function isCalculation({ tool, provider }: Pick<ToolCall, "tool" | "provider">): boolean {
  return tool === CALCULATOR && (provider ?? CALCULATOR_PROVIDER) === CALCULATOR_PROVIDER;
}

export function isSameCall(one: Invocation, other: Invocation): boolean {
  return one.tool === other.tool && canonicalJson(one.input) === canonicalJson(other.input);
}

export function hasEnded({ status }: ToolCall): boolean {
  return status === "returned" || status === "failed" || status === "denied" || status === "unknown";
}

/** The call's effect is unknown, and the user has not yet allowed it to be repeated. */
export function hasUnknownEffect({ status, repeated }: Pick<ToolCall, "status" | "repeated">): boolean {
  return status === "unknown" && !repeated;
}

export function unknownEffectText(cause: string): string {
  return msg(
    "{cause} It may or may not have taken effect. Do not repeat it: find out another way, or say in your result that this is unknown.",
    { cause },
  );
}

export const INTERRUPTED_RESULT = unknownEffectText(msg("The run stopped before this call returned."));

/** The tools that failed every time that they were called, each with its last error. */
export function failedTools(execution: { toolCalls: readonly ToolCall[]; attempt: number }): Map<string, string> {
  const { toolCalls, attempt } = execution;
  const working = new Set(toolCalls.filter(({ status }) => status === "returned").map(({ tool }) => tool));
  // A call that was refused before it reached its tool, or was interrupted by Stop, says nothing about the tool.
  const hasFailed = (call: ToolCall) =>
    call.startedAt && (call.status === "failed" || (call.status === "unknown" && call.attempt === attempt));
  const failed = toolCalls.filter((call) => hasFailed(call) && !working.has(call.tool));
  return new Map(failed.map(({ tool, result = "" }) => [tool, result]));
}

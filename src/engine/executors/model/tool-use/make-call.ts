import type { Clock } from "../../../../base/clock";
import { count, excerpt, formatDuration, messageOf } from "../../../../base/text";
import { distinctSources, type Source } from "../../../../plan/sources";
import { type ToolCall, unknownEffectText } from "../../../journal/tool-calls/calls";
import type { ToolEvent } from "../../../journal/tool-calls/events";
import type { Tool, ToolResult } from "./tool";

const CALL_TIMEOUT_MS = 120_000;
/** In characters. */
export const MAX_RESULT_LENGTH = 16_000;
const MAX_SOURCES = 20;
const MAX_URL_LENGTH = 2000;

/** Calls a tool and returns the event for its result, error or timeout. Rejects only if the signal is aborted. */
export async function makeCall(
  tool: Tool,
  { id, input }: ToolCall,
  { target, clock, signal }: { target: string; clock: Clock; signal: AbortSignal },
): Promise<ToolEvent> {
  signal.throwIfAborted();
  // Not `AbortSignal.any`: Node never frees that signal while it has a listener.
  const controller = new AbortController();
  const callSignal = controller.signal;
  const forwardAbort = () => controller.abort(signal.reason);
  signal.addEventListener("abort", forwardAbort);
  const cancelTimeout = clock.after(CALL_TIMEOUT_MS, () => controller.abort());
  try {
    const result = await new Promise<ToolResult>((resolve, reject) => {
      // A tool may ignore its signal.
      callSignal.addEventListener("abort", () => reject(callSignal.reason));
      tool.call(structuredClone(input), callSignal).then(resolve, reject);
    });
    const sources = result.failed ? [] : boundedSources(result.sources ?? []);
    const { failed, caveats = [] } = result;
    const extras = {
      ...(failed && { failed: true }),
      ...(sources.length > 0 && { sources }),
      ...(caveats.length > 0 && { caveats }),
    };
    return { type: "tool-returned", target, id, result: boundedText(result), ...extras };
  } catch (error) {
    signal.throwIfAborted();
    const cause = callSignal.aborted
      ? `The tool did not answer in ${formatDuration(CALL_TIMEOUT_MS)}.`
      : `The call broke off: ${excerpt(messageOf(error), 500).replace(/\.$/, "")}.`;
    return tool.harmless
      ? { type: "tool-returned", target, id, result: `${cause} Try another way, or do without it.`, failed: true }
      : { type: "tool-lost", target, id, result: unknownEffectText(cause) };
  } finally {
    cancelTimeout();
    signal.removeEventListener("abort", forwardAbort);
  }
}

function boundedText({ text, failed }: ToolResult): string {
  if (text.trim() === "") return failed ? "The tool failed, and did not say why." : "The tool returned nothing.";
  if (text.length <= MAX_RESULT_LENGTH) return text.toWellFormed();
  const rest = count(text.length - MAX_RESULT_LENGTH, "more character");
  return `${text.slice(0, MAX_RESULT_LENGTH).toWellFormed()}\n[Cut here, before ${rest}. To see those, ask for a smaller part.]`;
}

function boundedSources(sources: readonly Source[]): Source[] {
  return distinctSources(sources)
    .slice(0, MAX_SOURCES)
    .map(({ title, url }) => ({ title: excerpt(title, 200), ...(url && url.length <= MAX_URL_LENGTH && { url }) }));
}

import type { Clock } from "../../../../base/clock";
import { english } from "../../../../base/format-message";
import { msg } from "../../../../base/messages";
import { excerpt, messageOf } from "../../../../base/text";
import { durationMessage } from "../../../../llm/duration-message";
import { distinctSources, type Source } from "../../../../plan/sources";
import { type ToolCall, unknownEffectText } from "../../../journal/tool-calls/calls";
import type { ToolEvent } from "../../../journal/tool-calls/events";
import type { Tool, ToolRegistry, ToolResult } from "./tool";

const CALL_TIMEOUT_MS = 120_000;
/** In characters. */
export const MAX_RESULT_LENGTH = 16_000;
const MAX_SOURCES = 20;
const MAX_URL_LENGTH = 2000;

interface CallContext {
  target: string;
  clock: Clock;
  signal: AbortSignal;
  registry?: ToolRegistry;
}

/** The same in every host, as it is made of what the journal says about a started call. */
function keyOf(target: string, { id, startedAt, tool, input }: ToolCall): string {
  return JSON.stringify([target, id, startedAt, tool, input]);
}

/** Ends a call that the run's last host started. It is made again only if that is harmless. */
export async function resumeCall(call: ToolCall, tools: readonly Tool[], context: CallContext): Promise<ToolEvent> {
  const { target, registry } = context;
  const adopted = registry?.adopt?.(keyOf(target, call));
  if (adopted) return makeCall({ call: adopted, harmless: call.harmless }, call, context);
  const cause = msg("The tab that made this call was closed before it returned.");
  if (!call.harmless) return { type: "tool-lost", target, id: call.id, result: unknownEffectText(cause) };
  const tool = tools.find(({ name, harmless }) => name === call.tool && harmless);
  return tool ? makeCall(tool, call, context) : harmlessFailure(target, call.id, cause);
}

/** Calls a tool and returns the event for its result, error or timeout. Rejects only if the signal is aborted. */
export async function makeCall(
  tool: Pick<Tool, "call" | "harmless">,
  call: ToolCall,
  { target, clock, signal }: CallContext,
): Promise<ToolEvent> {
  const { id, input } = call;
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
      tool.call(structuredClone(input), callSignal, keyOf(target, call)).then(resolve, reject);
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
      ? msg("The tool did not answer in {duration}.", { duration: durationMessage(CALL_TIMEOUT_MS) })
      : msg("The call broke off: {cause}.", { cause: excerpt(messageOf(error), 500).replace(/\.$/, "") });
    return tool.harmless
      ? harmlessFailure(target, id, cause)
      : { type: "tool-lost", target, id, result: unknownEffectText(cause) };
  } finally {
    cancelTimeout();
    signal.removeEventListener("abort", forwardAbort);
  }
}

function harmlessFailure(target: string, id: string, cause: string): ToolEvent {
  return {
    type: "tool-returned",
    target,
    id,
    result: msg("{cause} Try another way, or do without it.", { cause }),
    failed: true,
  };
}

function boundedText({ text, failed }: ToolResult): string {
  if (text.trim() === "")
    return failed ? msg("The tool failed, and did not say why.") : msg("The tool returned nothing.");
  if (text.length <= MAX_RESULT_LENGTH) return text.toWellFormed();
  const rest = english("{count, plural, one {# more character} other {# more characters}}", {
    count: text.length - MAX_RESULT_LENGTH,
  });
  return `${text.slice(0, MAX_RESULT_LENGTH).toWellFormed()}\n[Cut here, before ${rest}. To see those, ask for a smaller part.]`;
}

function boundedSources(sources: readonly Source[]): Source[] {
  return distinctSources(sources)
    .slice(0, MAX_SOURCES)
    .map(({ title, url }) => ({ title: excerpt(title, 200), ...(url && url.length <= MAX_URL_LENGTH && { url }) }));
}

import { english } from "../../../../base/format-message";
import { atMost } from "../../../../base/messages";
import { excerpt, quote } from "../../../../base/text";
import { callsOfItems } from "../../../journal/items/items";
import type { PlanState } from "../../../journal/state";
import { webAddress } from "../../../journal/tool-calls/addresses";
import { type Concern, hasUnknownEffect, isSameCall, type ToolCall } from "../../../journal/tool-calls/calls";
import { isDeniedCall, resemblesDeniedCall } from "../../../journal/tool-calls/denials";
import type { ToolEvent } from "../../../journal/tool-calls/events";
import { isKnownAddress } from "./known-addresses";
import type { Tool } from "./tool";
import type { ToolAccess } from "./tool-access";

interface GateContext extends ToolAccess {
  state: PlanState;
  target: string;
  /** The tools that this subtask may use. */
  tools: readonly Tool[];
}

/** Returns the tool if the call may be made now. Otherwise returns the event to record instead. */
export function gate(call: ToolCall, { state, target, tools, registry, attended }: GateContext): Tool | ToolEvent {
  const { id } = call;
  const refuse = (result: string): ToolEvent => ({ type: "tool-returned", target, id, result, failed: true });
  const tool = tools.find(({ name }) => name === call.tool);
  if (!tool) {
    const names = tools.map(({ name }) => quote(name));
    const others = english("{names}", { names: atMost(names, 20) });
    return refuse(`You have no tool ${quote(call.tool)}. ${others ? `Use one of ${others}, or do` : "Do"} without it.`);
  }
  const argumentError = argumentErrorIn(call, tool);
  if (argumentError) {
    const schema = excerpt(JSON.stringify(tool.parameters), 1000);
    return refuse(
      `${argumentError} The call was not made. Call again with a JSON object that fits this schema: ${schema}`,
    );
  }
  // Consent covers only the server that the user was shown, which may since have been replaced.
  if (call.status === "allowed" && call.provider === tool.provider) return tool;

  const { toolCalls = [], attempt = 0 } = state.executions.get(target) ?? {};
  const identical = toolCalls.filter((other) => other !== call && isSameCall(other, call));
  const completed = identical.findLast((other) => other.status === "returned" && other.attempt < attempt);
  if (completed) {
    const { result = "", sources, caveats } = completed;
    return { type: "tool-returned", target, id, result, sources, caveats, reused: true };
  }

  const denial = state.denials.findLast((one) => one.subtask === target && !one.retried && isDeniedCall(one, call));
  if (denial) {
    const result = `You have already been refused this call. ${denial.result ?? "The user did not allow it. Do without it, and say what is missing."}`;
    return { type: "tool-returned", target, id, result, failed: true, denied: true };
  }
  const concern = concernFor(call, tool, state, target);
  const repeats = !tool.harmless && mayRepeat(state, toolCalls, call);
  const reasonToAsk = repeats ? "repeat" : concern;
  if (!reasonToAsk) return tool.harmless || registry?.allows(tool) ? tool : { type: "tool-asked", target, id };
  return attended
    ? { type: "tool-asked", target, id, ...(repeats && { repeats }), ...(concern && { concern }) }
    : refuse(`This call was not made: ${WHY_REFUSED[reasonToAsk]} Do without it, and say so in your result.`);
}

/** What the model is told in an unattended run, where nobody can be asked. */
const WHY_REFUSED: Record<Concern | "repeat", string> = {
  repeat: "an earlier call to this tool may or may not have taken effect, and only the user can let it be repeated.",
  "denied before": "the user denied it, or one like it, and nobody is there to be asked again.",
  "unknown address":
    "only an address that the user wrote or a tool returned, exactly as it was given, is fetched without asking, and nobody is there to be asked.",
};

function concernFor(call: ToolCall, tool: Tool, state: PlanState, target: string): Concern | undefined {
  // A model rephrases the same action each time, so a call that resembles one denied to this subtask must ask too.
  const wasDenied = state.denials.some((denial) =>
    denial.subtask === target ? resemblesDeniedCall(denial, call) : isDeniedCall(denial, call),
  );
  const address = tool.fetchesUrl && webAddress(call.input.url);
  if (address && !isKnownAddress(state, address)) return "unknown address";
  return wasDenied ? "denied before" : undefined;
}

/** Whether the call may repeat one of unknown effect. Models rephrase, so in one subtask the same tool is enough. */
function mayRepeat({ executions, items, plan }: PlanState, own: readonly ToolCall[], call: ToolCall): boolean {
  const unknownCalls = own.filter((other) => other.status === "unknown" && other.tool === call.tool);
  if (unknownCalls.length > 0) return unknownCalls.some(hasUnknownEffect);
  const elsewhere = [
    ...[...executions.values()].flatMap(({ toolCalls }) => toolCalls),
    ...[...items.values()].flatMap((one) => callsOfItems(one)),
    ...plan.subtasks.flatMap((subtask) => subtask.toolCallsSoFar?.calls ?? []),
  ];
  return elsewhere.some((other) => hasUnknownEffect(other) && isSameCall(other, call));
}

/** Checks only for errors that any tool would reject. The tool validates the rest of its schema. */
function argumentErrorIn({ unreadable, input }: ToolCall, { parameters: { required } }: Tool): string | undefined {
  if (unreadable !== undefined) return `The arguments are not a whole JSON object: ${excerpt(unreadable, 200)}.`;
  const missing = Array.isArray(required) ? required.map(String).filter((name) => !Object.hasOwn(input, name)) : [];
  return missing.length > 0 ? english("The arguments lack {names}.", { names: atMost(missing.map(quote)) }) : undefined;
}

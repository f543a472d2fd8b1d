import { t, translate } from "../base/i18n";
import { msg } from "../base/messages";
import { quote } from "../base/text";
import { callsOfItems, itemsIn } from "../engine/journal/items/items";
import type { PlanState } from "../engine/journal/state";
import { hasUnknownEffect, type ToolCall } from "../engine/journal/tool-calls/calls";
import {
  argumentsExcerpt,
  CALL_STATUS_LABELS,
  formatCallCounts,
  toolLabel,
} from "../engine/journal/tool-calls/describe-call";
import { forEachOf } from "../plan/for-each";
import { type Subtask, titleOf } from "../plan/schema";

/** What one subtask did with its tools. */
export interface ToolUse {
  subtask: Subtask;
  /** The tools that it called. Empty if no call was made. */
  callCounts: string;
  /** The calls that were denied, failed or have an unknown effect. */
  problems: { status: ToolCall["status"]; title: string; args: string }[];
}

/** The tool calls of a subtask's latest execution or of its items, or else those saved in its file. */
export function callsOf(state: PlanState, subtask: Subtask): readonly ToolCall[] {
  if (forEachOf(subtask)) return callsOfItems(itemsIn(state, subtask.id));
  return (
    state.executions.get(subtask.id)?.toolCalls ??
    subtask.toolCallsSoFar?.calls.map((call) => ({ ...call, attempt: 0 })) ??
    []
  );
}

export function toolUseOf(state: PlanState, subtask: Subtask): ToolUse {
  const calls = callsOf(state, subtask);
  const problems = calls
    .filter((call) => call.status === "denied" || call.status === "failed" || hasUnknownEffect(call))
    .map((call) => ({
      status: call.status,
      title: t("{label}: {text}", { label: translate(CALL_STATUS_LABELS[call.status]), text: toolLabel(call.tool) }),
      args: argumentsExcerpt(call),
    }));
  return { subtask, callCounts: translate(formatCallCounts(calls)), problems };
}

export function toolUsesOf(state: PlanState): ToolUse[] {
  return state.plan.subtasks
    .filter((subtask) => callsOf(state, subtask).length > 0)
    .map((subtask) => toolUseOf(state, subtask))
    .filter(({ callCounts, problems }) => callCounts || problems.length > 0);
}

export function consentQuestionText(subtask: Subtask, { tool, repeats }: Pick<ToolCall, "tool" | "repeats">): string {
  const values = { asker: quote(titleOf(subtask)), tool: toolLabel(tool) };
  return repeats
    ? msg("{asker} asks to call {tool} again, after a call whose effect is unknown.", values)
    : msg("{asker} asks to call {tool}.", values);
}

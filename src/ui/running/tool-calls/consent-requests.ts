import { ShieldQuestionMark } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import type { Tool } from "../../../engine/executors/model/tool-use/tool";
import type { PlanState } from "../../../engine/journal/state";
import type { ToolCall } from "../../../engine/journal/tool-calls/calls";
import { type AwaitingCall, answerCall, callsAwaitingUser } from "../../../engine/scheduler/consent";
import { type OpenRequest, requestsAwaitingUser } from "../../../engine/status/coding-status";
import { itemLabel, itemListOf } from "../../../engine/status/item-list";
import { graphOf } from "../../../plan/graph";
import type { Command } from "../../editor/command";
import { focusField } from "../../editor/controls";
import type { Editor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";
import { showToast } from "../../kit/toast";
import { allowMcpTool } from "../../settings/mcp/mcp-tools";
import { loadToolRegistry } from "../../settings/tools/tool-registry";

/** The consent request on screen. It stays until it is answered, even if other requests arrive. */
export const [shownRequestStoreOf, useShownRequest] = editorStore<{ key?: string }>({});

export const awaitingCallsOf = memo((state: PlanState) => callsAwaitingUser(state));

/** A model's tool call, or a coding agent's request. */
export type Question = AwaitingCall | OpenRequest;

export const questionsOf = memo((state: PlanState): Question[] => [
  ...awaitingCallsOf(state),
  ...requestsAwaitingUser(state),
]);

export function consentKeyOf(question: Question): string {
  if ("request" in question) return JSON.stringify([question.target, question.request.id]);
  const { target, item, call } = question;
  return JSON.stringify([target, item, call.id, call.requestedAt]);
}

/** Which row or item asks, if the subtask runs for each. Its arguments can only be judged against that row. */
export function askingItemLabel({ plan }: PlanState, { target, item: key }: AwaitingCall): string | undefined {
  const subtask = graphOf(plan).get(target);
  const list = subtask && itemListOf(plan, subtask);
  const item = key === undefined ? undefined : list?.byKey.get(key);
  return list && item && translate(itemLabel(list, item));
}

export function showConsentRequest(editor: Editor, question: Question): void {
  shownRequestStoreOf(editor).setState({ key: consentKeyOf(question) });
}

export function goToQuestion(editor: Editor, question: Question): void {
  showConsentRequest(editor, question);
  editor.perform(CONSENT_COMMANDS.goToToolCall.run);
}

/** Allows this call, and waiting and future calls to its tool. A repeat, or a call like a denied one, still asks. */
export async function alwaysAllow({ live }: Editor, question: AwaitingCall): Promise<void> {
  const isCallTo = (tool: Tool, call: ToolCall) => call.tool === tool.name && call.provider === tool.provider;
  const tool = (await loadToolRegistry()).tools().find((other) => isCallTo(other, question.call));
  if (!tool) throw new Refusal(msg("That tool is not connected in this tab, so it can only be allowed once."));
  allowMcpTool(tool);
  showToast({
    text: t("{tool} no longer asks, in any plan.", { tool: tool.name }),
    actions: [{ label: t("Ask me again"), run: () => allowMcpTool(tool, false) }],
  });
  const isCovered = (other: AwaitingCall) => !other.call.concern || consentKeyOf(other) === consentKeyOf(question);
  const covered = callsAwaitingUser(live.state).filter(
    (other) => isCallTo(tool, other.call) && !other.call.repeats && isCovered(other),
  );
  await Promise.all(covered.map((other) => answerCall(live, other, true)));
}

// There is deliberately no command to allow a call: consent is given only where the arguments are visible.
export const CONSENT_COMMANDS = {
  goToToolCall: {
    label: t("Go to the tool call that waits for you"),
    icon: ShieldQuestionMark,
    section: "Go to",
    aliases: t("allow deny consent permission"),
    applies: ({ live }) => questionsOf(live.state).length > 0,
    run: () => focusField("[data-control=tool-question]"),
  },
} satisfies Record<string, Command>;

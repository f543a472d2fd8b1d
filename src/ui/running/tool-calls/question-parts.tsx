import type { ReactNode } from "react";
import { excerpt } from "../../../base/text";
import type { Tool } from "../../../engine/executors/model/tool-use/tool";
import type { PlanState } from "../../../engine/journal/state";
import type { Concern, RequestedCall } from "../../../engine/journal/tool-calls/calls";
import { allowKind, answerRequest, askAgainFor } from "../../../engine/scheduler/coding-actions";
import { type AwaitingCall, answerCall } from "../../../engine/scheduler/consent";
import type { OpenRequest } from "../../../engine/status/coding-status";
import { askerOf, kindText } from "../../../insights/permission-text";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";
import { claimsOf } from "../../settings/mcp/mcp-tools";
import { toolRegistry } from "../../settings/tools/tool-registry";
import { alwaysAllow, askingItemLabel } from "./consent-requests";
import { Verbatim } from "./Verbatim";

/** What differs, in the consent notice, between a model's tool call and an agent's request. */
export interface QuestionParts {
  asker: string;
  /** Follows "asks to". */
  action: ReactNode;
  warnings: string[];
  /** Its arguments are shown in full. */
  call: RequestedCall;
  footnote?: string;
  /** Who reads the note of a denial. */
  reader: string;
  answer(editor: Editor, allowed: boolean, note?: string): Promise<void>;
  always?: { label: string; allow(editor: Editor): Promise<void> };
}

const CONCERNS: Record<Concern, string> = {
  "denied before": "You denied this call, or one like it, earlier.",
  "unknown address":
    "The model wrote this address: it came neither from you nor from a tool. The site will see all of it, so check that it holds nothing private.",
};

const REPEATS =
  "An earlier call to this tool never returned, so its effect is unknown. If it did take effect, this one may do the same thing twice.";

export function callParts(state: PlanState, question: AwaitingCall, tools: readonly Tool[]): QuestionParts {
  const { target, call } = question;
  const item = askingItemLabel(state, question);
  const tool = tools.find(({ name }) => name === call.tool);
  // Some calls need consent even if their tool is always allowed, so that option would not help.
  const mayAlwaysAllow = !call.repeats && !call.harmless && !(call.concern && tool && toolRegistry.allows(tool));
  return {
    asker: askerOf(state.plan, target) + (item ? `, ${item},` : ""),
    action: (
      <>
        call{" "}
        <code className="font-semibold">
          <Verbatim text={call.tool} />
        </code>
        {call.provider && (
          <>
            {" on "}
            <bdi className="font-semibold">
              <Verbatim text={call.provider} />
            </bdi>
          </>
        )}
        {call.repeats ? " again. Repeat it?" : "."}
      </>
    ),
    warnings: [...(call.repeats ? [REPEATS] : []), ...(call.concern ? [CONCERNS[call.concern]] : [])],
    call,
    footnote: tool && claimsOf(tool),
    reader: "the model",
    answer: ({ live }, allowed, note) => answerCall(live, question, allowed, note),
    always: mayAlwaysAllow
      ? { label: "Always allow this tool", allow: (editor) => alwaysAllow(editor, question) }
      : undefined,
  };
}

export function requestParts({ plan }: PlanState, question: OpenRequest): QuestionParts {
  const { id, kind, title, detail } = question.request;
  const { action, subject, all } = kindText(kind);
  const allowAll = async (editor: Editor) => {
    await allowKind(editor.live, question);
    showToast({
      text: `This plan's agents no longer ask to ${action}.`,
      actions: [{ label: "Ask me again", run: () => editor.perform(({ live }) => askAgainFor(live, kind)) }],
    });
  };
  const input = {
    ...(detail && { [subject]: detail }),
    ...(title !== excerpt(detail ?? "", 200) && { "In the agent's words": title }),
  };
  return {
    asker: askerOf(plan, question.target),
    action: `${action}.`,
    warnings: [],
    call: { id, tool: kind, input },
    reader: "the agent",
    answer: ({ live }, allowed, note) => answerRequest(live, question, allowed, note),
    always: all ? { label: `Allow ${all} in this plan`, allow: allowAll } : undefined,
  };
}

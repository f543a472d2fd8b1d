import type { ReactNode } from "react";
import { t, translate } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import type { Tool } from "../../../engine/executors/model/tool-use/tool";
import type { PlanState } from "../../../engine/journal/state";
import type { Concern, RequestedCall } from "../../../engine/journal/tool-calls/calls";
import { allowKind, answerRequest, askAgainFor } from "../../../engine/scheduler/coding-actions";
import { type AwaitingCall, answerCall } from "../../../engine/scheduler/consent";
import type { OpenRequest } from "../../../engine/status/coding-status";
import { askerOf } from "../../../insights/permission-text";
import type { Editor } from "../../editor/editor";
import { rich } from "../../kit/rich";
import { showToast } from "../../kit/toast";
import { claimsOf } from "../../settings/mcp/mcp-tools";
import { toolRegistry } from "../../settings/tools/tool-registry";
import { alwaysAllow, askingItemLabel } from "./consent-requests";
import { requestTextOf } from "./request-text";
import { Verbatim } from "./Verbatim";

/** What differs, in the consent notice, between a model's tool call and an agent's request. */
export interface QuestionParts {
  /** Who asks to do what. */
  heading: ReactNode;
  warnings: string[];
  /** Its arguments are shown in full. */
  call: RequestedCall;
  footnote?: string;
  /** Names the field for the reason of a denial. */
  noteLabel: string;
  answer(editor: Editor, allowed: boolean, note?: string): Promise<void>;
  always?: { label: string; allow(editor: Editor): Promise<void> };
}

const CONCERNS: Record<Concern, string> = {
  "denied before": t("You denied this call, or one like it, earlier."),
  "unknown address": t(
    "The model wrote this address: it came neither from you nor from a tool. The site will see all of it, so check that it holds nothing private.",
  ),
};

const REPEATS = t(
  "An earlier call to this tool never returned, so its effect is unknown. If it did take effect, this one may do the same thing twice.",
);

function Asker({ name }: { name: string }) {
  return <bdi className="font-semibold">{translate(name)}</bdi>;
}

export function callParts(state: PlanState, question: AwaitingCall, tools: readonly Tool[]): QuestionParts {
  const { target, call } = question;
  const item = askingItemLabel(state, question);
  const tool = tools.find(({ name }) => name === call.tool);
  // Some calls need consent even if their tool is always allowed, so that option would not help.
  const mayAlwaysAllow = !call.repeats && !call.harmless && !(call.concern && tool && toolRegistry.allows(tool));
  const name = askerOf(state.plan, target);
  const asker = <Asker name={item ? t("{name}, {item},", { name, item }) : name} />;
  const code = (
    <code className="font-semibold">
      <Verbatim text={call.tool} />
    </code>
  );
  const provider = call.provider && (
    <bdi className="font-semibold">
      <Verbatim text={translate(call.provider)} />
    </bdi>
  );
  const named = provider ? rich("{tool} on {provider}", { tool: code, provider }) : code;
  return {
    heading: call.repeats
      ? rich("{asker} asks to call {tool} again. Repeat it?", { asker, tool: named })
      : rich("{asker} asks to call {tool}.", { asker, tool: named }),
    warnings: [...(call.repeats ? [REPEATS] : []), ...(call.concern ? [CONCERNS[call.concern]] : [])],
    call,
    footnote: tool && claimsOf(tool),
    noteLabel: t("If you deny it, tell the model why"),
    answer: ({ live }, allowed, note) => answerCall(live, question, allowed, note),
    always: mayAlwaysAllow
      ? { label: t("Always allow this tool"), allow: (editor) => alwaysAllow(editor, question) }
      : undefined,
  };
}

export function requestParts({ plan }: PlanState, question: OpenRequest): QuestionParts {
  const { id, kind, title, detail } = question.request;
  const { asks, subject, all } = requestTextOf(kind);
  const allowAll = async (editor: Editor) => {
    await allowKind(editor.live, question);
    showToast({
      text: t("This plan's agents no longer ask before they do this."),
      actions: [{ label: t("Ask me again"), run: () => editor.perform(({ live }) => askAgainFor(live, kind)) }],
    });
  };
  const input = {
    ...(detail && { [subject]: translate(detail) }),
    ...(title !== excerpt(detail ?? "", 200) && { [t("In the agent's words")]: translate(title) }),
  };
  return {
    heading: asks(<Asker name={askerOf(plan, question.target)} />),
    warnings: [],
    call: { id, tool: kind, input },
    noteLabel: t("If you deny it, tell the agent why"),
    answer: ({ live }, allowed, note) => answerRequest(live, question, allowed, note),
    always: all ? { label: all, allow: allowAll } : undefined,
  };
}

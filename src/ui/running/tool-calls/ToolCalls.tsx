import {
  Ban,
  ChevronRight,
  Circle,
  CircleCheck,
  CircleHelp,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  ShieldQuestionMark,
} from "lucide-react";
import { memo, useState } from "react";
import { t, translate } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { type CallStatus, hasUnknownEffect, type ToolCall } from "../../../engine/journal/tool-calls/calls";
import {
  CALL_STATUS_LABELS,
  callSummary,
  formatCallDuration,
  revealHiddenCharacters,
} from "../../../engine/journal/tool-calls/describe-call";
import { callsOf } from "../../../insights/tool-use-summary";
import { forEachOf } from "../../../plan/for-each";
import type { Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Section } from "../../views/inspector/fields";
import { awaitingCallsOf, goToQuestion } from "./consent-requests";
import { Arguments, CODE_BOX_CLASSES, Verbatim } from "./Verbatim";

const LOOKS: Record<CallStatus, { icon: LucideIcon; ink: string }> = {
  requested: { icon: Circle, ink: "text-muted" },
  asking: { icon: ShieldQuestionMark, ink: "text-notice" },
  allowed: { icon: Circle, ink: "text-muted" },
  running: { icon: LoaderCircle, ink: "text-running" },
  returned: { icon: CircleCheck, ink: "text-done" },
  failed: { icon: CircleX, ink: "text-failed" },
  denied: { icon: Ban, ink: "text-muted" },
  unknown: { icon: CircleHelp, ink: "text-notice" },
};

/** A subtask's tool calls as they happen. */
export function ToolCalls({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const editor = useEditor();
  // Each item lists its own calls, so only those that need the user's attention are repeated here.
  const calls = callsOf(state, subtask).filter((call) => !forEachOf(subtask) || hasUnknownEffect(call));
  if (calls.length === 0) return null;
  const question = awaitingCallsOf(state).find(({ target }) => target === subtask.id);
  return (
    <Section>
      <div className="-my-1 flex min-h-7 items-center justify-between">
        <h3 className="caption">{t("Tool calls")}</h3>
        {question && (
          <Button small onClick={() => goToQuestion(editor, question)}>
            {t("Allow or deny…")}
          </Button>
        )}
      </div>
      <CallList calls={calls} />
    </Section>
  );
}

export function CallList({ calls }: { calls: readonly ToolCall[] }) {
  return (
    <ol aria-label={t("Tool calls")} className="-mx-2 -mt-1">
      {calls.map((call) => (
        <Call key={`${call.round} ${call.id} ${call.requestedAt}`} call={call} />
      ))}
    </ol>
  );
}

const Call = memo(function Call({ call }: { call: ToolCall }) {
  const [open, setOpen] = useState(false);
  const { tool, provider, status, result, reused } = call;
  const { icon: Icon, ink } = LOOKS[status];
  // The duration of an interrupted call is unknown.
  const time = status !== "unknown" && formatCallDuration(call);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="grid w-full grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-1.5 rounded-md px-2 py-1 text-left text-xs -outline-offset-2 hover:bg-wash"
      >
        <ChevronRight className={`-ml-0.5 size-3.5 text-muted transition-transform ${open ? "rotate-90" : ""}`} />
        <code className="truncate font-semibold">{revealHiddenCharacters(tool)}</code>
        <span className={`flex items-center gap-1 font-medium tabular-nums ${ink}`}>
          <Icon className={`size-3.5 ${status === "running" ? "animate-spin" : ""}`} />
          {reused ? t("Reused") : CALL_STATUS_LABELS[status]}
          {time && <span className="font-normal text-muted">{time}</span>}
        </span>
        <span className="col-span-2 col-start-2 line-clamp-2 wrap-anywhere text-muted">
          {translate(callSummary(call))}
        </span>
      </button>
      {open && (
        <div className="flex flex-col gap-1.5 pt-1 pr-2 pb-3 pl-6.5">
          {provider && (
            <p className="text-xs text-muted wrap-anywhere">
              <Verbatim text={t("{tool} on {provider}", { tool, provider })} />
            </p>
          )}
          <Arguments call={call} />
          {result !== undefined && (
            <div>
              <h4 className="caption mb-0.5">
                {t("What the model was told")}{" "}
                <span className="font-normal">
                  · {t("{count, plural, one {# character} other {# characters}}", { count: result.length })}
                </span>
              </h4>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
              <pre tabIndex={0} className={`${CODE_BOX_CLASSES} max-h-72 overflow-y-auto`}>
                {result}
              </pre>
            </div>
          )}
        </div>
      )}
    </li>
  );
});

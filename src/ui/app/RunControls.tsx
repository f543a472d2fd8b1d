import { BookOpenText, Check, Pause, Play, RefreshCw, Square } from "lucide-react";
import { useId, useRef } from "react";
import { formatNumber } from "../../base/format";
import { joinTranslated, t, translate } from "../../base/i18n";
import { isRunning, type PlanState } from "../../engine/journal/state";
import { endRun, pauseRun } from "../../engine/scheduler/actions";
import { isMeantForAgent } from "../../engine/status/coding-setup";
import { awaitsReview } from "../../engine/status/coding-status";
import { keptOutcomesText } from "../../engine/status/fresh-run";
import { maxSubtasksToRun, previewRun, previewText } from "../../engine/status/run-preview";
import { resumesUpTo } from "../../engine/status/scope";
import { failedDeliveryCheck } from "../../engine/status/shown-change";
import { isCodingPlan } from "../../plan/coding";
import { type Editor, useEditor, useView } from "../editor/editor";
import { Button } from "../kit/Button";
import { shownProposal } from "../planning/proposals/proposal-preview";
import { runOptionsOf } from "../running/rerun/run-options";
import { approveAndRun, approveHeld, runApproved, runFresh } from "../running/run/run-commands";
import { questionsOf } from "../running/tool-calls/consent-requests";

/** The notice that asks for the decision has the screen's primary button. */
function awaitsDecision(state: PlanState): boolean {
  if (questionsOf(state).length > 0) return true;
  if (!isCodingPlan(state.plan)) return false;
  return failedDeliveryCheck(state) !== undefined || state.plan.subtasks.some(({ id }) => awaitsReview(state, id));
}

/** One primary button, whose action depends on the run's phase, and at most two secondary buttons. */
export function RunControls() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const description = useId();
  const answerButton = useRef<HTMLButtonElement>(null);
  const on = (command: (editor: Editor) => unknown) => () => editor.perform(command);
  const { held, answered, unjudged, approvedWork, mayApproveAndRun, mayResume, mayRunFresh } = runOptionsOf(state);
  const showsAnswer = useView(({ panel }) => panel === "answer" && answered);
  const showsProposal = useView((view) => view.panel === "default" && shownProposal(view) !== undefined);
  const tone = showsAnswer || showsProposal || awaitsDecision(state) ? "plain" : "primary";

  // The primary button has the same React key in every phase, so that it keeps the focus.
  if (isRunning(state)) {
    const pausing = state.run?.phase === "pausing";
    return [
      held.length > 0 && (
        <Button key="approve" icon={Check} iconOnlyWhenNarrow onClick={on(approveHeld)}>
          {t("Approve {count, plural, one {# held subtask} other {# held subtasks}}", { count: held.length })}
        </Button>
      ),
      <Button key="pause" icon={Pause} iconOnlyWhenNarrow disabled={pausing} onClick={on(({ live }) => pauseRun(live))}>
        {pausing ? t("Pausing…") : t("Pause")}
      </Button>,
      <Button key="primary" tone={tone} icon={Square} onClick={on(({ live }) => endRun(live, "stopped"))}>
        {t("Stop")}
      </Button>,
    ];
  }
  if (answered) {
    return [
      unjudged && (
        <Button key="judge" icon={Play} iconOnlyWhenNarrow onClick={on(runApproved)}>
          {mayResume ? t("Resume") : t("Check the answer")}
        </Button>
      ),
      mayRunFresh && (
        <Button
          key="again"
          icon={RefreshCw}
          iconOnlyWhenNarrow
          title={joinTranslated([t("Run everything again, and see what changed."), keptOutcomesText(state.plan)])}
          onClick={() => {
            // This button goes when the run starts, so hand the focus to the primary one, which becomes Stop.
            answerButton.current?.focus();
            editor.perform(runFresh);
          }}
        >
          {t("Run again")}
        </Button>
      ),
      <Button
        key="primary"
        ref={answerButton}
        tone={tone}
        icon={BookOpenText}
        onClick={() => editor.showPanel("answer")}
      >
        {t("Answer")}
      </Button>,
    ];
  }

  const resumes = mayResume && held.length === 0;
  const preview = previewRun(state, resumes ? resumesUpTo(state) : undefined);
  const [least, most] = [preview.certain.length, maxSubtasksToRun(preview)];
  const counted = most + preview.reused.length > 0 && !isMeantForAgent(state);
  const text = counted ? translate(previewText(preview)) : undefined;
  return [
    approvedWork && held.length > 0 && (
      <Button key="some" icon={Check} iconOnlyWhenNarrow onClick={on(runApproved)}>
        {mayResume ? t("Resume") : t("Run approved")}
      </Button>
    ),
    <Button
      key="primary"
      tone={tone}
      icon={Play}
      className={resumes ? "" : "max-sm:[&>svg]:hidden"}
      disabled={!mayApproveAndRun}
      title={text}
      aria-describedby={text && description}
      onClick={on(resumes ? runApproved : approveAndRun)}
    >
      {resumes ? t("Resume") : isMeantForAgent(state) ? t("Run with an agent") : t("Approve and run")}
      {/* The count is only a description, so that the button's accessible name stays the same. */}
      {counted && (
        <span
          aria-hidden
          className="rounded-md px-1.5 text-xs tabular-nums -mr-1 ml-2 bg-[#00000038] py-0.5 max-[22.5rem]:hidden"
        >
          {[...new Set([least, most])].map((amount) => formatNumber(amount)).join("–")}
        </span>
      )}
    </Button>,
    <span key="description" id={description} hidden>
      {text}
    </span>,
  ];
}

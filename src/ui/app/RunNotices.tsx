import { useState } from "react";
import { useStore } from "zustand";
import { joinTranslated, t, translate } from "../../base/i18n";
import { atMost } from "../../base/messages";
import { quote } from "../../base/text";
import { libraryConnection } from "../../browser/library-connection";
import { isServedLocally, SERVER_UNREACHABLE } from "../../browser/local-server";
import type { Decision } from "../../engine/journal/decisions";
import { type OutcomeRecord, rejectedAnswerOf } from "../../engine/journal/outcome-history";
import type { PlanState } from "../../engine/journal/state";
import { closingJob } from "../../engine/scheduler/decide";
import { keepMergedReply } from "../../engine/scheduler/outcome-edits";
import { answerOf } from "../../engine/status/answer";
import { TOO_LARGE_MESSAGE } from "../../engine/status/file-size";
import { finishedTrial, whyRunIsStuck } from "../../engine/status/progress";
import { failedDeliveryCheck } from "../../engine/status/shown-change";
import { hasFailed, needsModel, waitsForPerson } from "../../engine/status/subtask-status";
import { isCodingPlan } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import { type Subtask, shownTitleOf } from "../../plan/schema";
import { coverage } from "../../planning/policies/coverage";
import { useEditor, useView } from "../editor/editor";
import { Notice, type NoticeProps } from "../kit/Notice";
import { Notices, type Urgency } from "../kit/NoticeStack";
import { FileNotices } from "../library/list/FileNotices";
import { StorageWarning } from "../library/list/StorageWarning";
import { ComparisonNotice } from "../library/versions/ComparisonNotice";
import { useVersionComparison } from "../library/versions/use-comparison";
import { CODING_SETUP_COMMANDS } from "../running/coding/setup/setup-commands";
import { useIsRehearsing } from "../running/rehearsal/use-player-state";
import { runOptionsOf } from "../running/rerun/run-options";
import { PastNotice } from "../running/timeline/PastNotice";
import { FailureWithOutput } from "../running/tool-calls/ProgramOutput";
import { openSettings } from "../settings/models/model-settings";

interface RunMessage {
  tone: NoticeProps["tone"];
  urgency?: Urgency;
  text: string;
  /** The subtask to look at. */
  about?: Subtask;
  /** A subtask that failed while the run waits for `about`. */
  failed?: Subtask;
  inSettings?: boolean;
  /** A reply of the merge that a check rejected. */
  rejected?: OutcomeRecord;
}

function runMessageOf(state: PlanState): RunMessage | undefined {
  const { plan, run } = state;
  const unjudged = closingJob(state, { policies: [coverage] }) !== undefined;
  if (!run || (answerOf(plan) !== undefined && !unjudged)) return undefined;
  if (run.phase !== "ended") {
    const about = plan.subtasks.find((subtask) => waitsForPerson(plan, subtask));
    if (!about) return undefined;
    // The run does not end while it waits for a person, so a failure has to be told here too.
    const failed = plan.subtasks.filter(hasFailed);
    const text = joinTranslated([
      t("{name} is waiting for you to enter its outcome.", { name: quote(shownTitleOf(about)) }),
      failed.length > 0 &&
        t("{names} failed.", {
          names: atMost(
            failed.map((one) => quote(shownTitleOf(one))),
            3,
          ),
        }),
    ]);
    return { tone: failed.length > 0 ? "error" : "info", urgency: "question", text, about, failed: failed[0] };
  }
  const { ending } = run;
  switch (ending.why) {
    case "finished":
    case "over-budget":
    case "paused":
    case "stopped":
      return undefined;
    case "fault": {
      // It has a notice of its own, with the check's output.
      if (failedDeliveryCheck(state)) return undefined;
      if (lostItsServer(state))
        return { tone: "warning", text: t("The run stopped when the local server went away. Finished work is kept.") };
      const rejected = rejectedAnswerOf(state.outcomes, plan);
      return {
        tone: "error",
        text: t("The run stopped. {reason}", { reason: translate(ending.message) }),
        inSettings: true,
        rejected,
      };
    }
    case "too-large":
      return { tone: "warning", text: t("The run is paused. {reason}", { reason: translate(TOO_LARGE_MESSAGE) }) };
    case "interrupted":
      return {
        tone: "warning",
        text: isServedLocally()
          ? t("The run was interrupted when Planvas stopped. Finished work is kept.")
          : t("The run was interrupted when its tab closed or reloaded. Finished work is kept."),
      };
    case "unfinished": {
      const trial = finishedTrial(state);
      const reason = translate(whyRunIsStuck(state));
      if (trial) {
        const resumes = runOptionsOf(state).mayResume && t("Resume runs the rest.");
        return { tone: "info", text: joinTranslated([reason, resumes]), about: trial.subtask };
      }
      const about = plan.subtasks.find(hasFailed);
      if (!reason) return undefined;
      return { tone: about ? "error" : "info", text: t("The plan is not finished. {reason}", { reason }), about };
    }
  }
}

function lostItsServer({ run }: PlanState): boolean {
  return run?.phase === "ended" && run.ending.why === "fault" && run.ending.message.includes(SERVER_UNREACHABLE);
}

export function RunNotices() {
  const isAway = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const stoppedRun = useView(({ state }) => lostItsServer(state));
  const past = useView((view) => view.past !== undefined);
  const comparing = useVersionComparison() !== undefined;
  return (
    <>
      <Notices urgency="question">
        <StorageWarning stoppedRun={stoppedRun} />
      </Notices>
      <FileNotices />
      {!(isAway && stoppedRun) && <RunStatusNotice />}
      <UnjudgedNotice />
      {past && (comparing ? <ComparisonNotice /> : <PastNotice />)}
    </>
  );
}

function RunStatusNotice() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const [dismissed, setDismissed] = useState<{ run: PlanState["run"]; text: string }>();
  const message = runMessageOf(state);
  // A message about the last run would be mistaken for one about the rehearsal.
  const rehearsing = useIsRehearsing();
  if (!message || rehearsing) return null;
  const { tone, urgency, text, about, failed, inSettings, rejected } = message;
  if (dismissed?.text === text && dismissed.run === state.run) return null;
  const isCoding = isCodingPlan(state.plan);
  const needsModelSettings = !isCoding || needsModel(state.plan);
  const keep = async () => {
    if (rejected && (await editor.edit(keepMergedReply(rejected)))) editor.showPanel("answer");
  };
  const actions = [
    about && { label: t("Show"), onClick: () => editor.show(about.id) },
    failed && { label: t("Show the failure"), onClick: () => editor.show(failed.id) },
    rejected && { label: t("Keep the reply"), onClick: () => editor.perform(keep) },
    inSettings && needsModelSettings && { label: t("Open Settings"), onClick: openSettings },
    inSettings &&
      isCoding && {
        label: t("Change what may run"),
        onClick: () => editor.perform(CODING_SETUP_COMMANDS.changeGrant.run),
      },
  ];
  return (
    <Notice banner {...{ tone, urgency, actions }} onDismiss={() => setDismissed({ run: state.run, text })}>
      {isCoding ? <FailureWithOutput text={text} /> : text}
    </Notice>
  );
}

/** Warns that work continued without a review: once for drift and once for verdicts, however many subtasks it affects. */
function UnjudgedNotice() {
  const editor = useEditor();
  const decisions = useView(({ state }) => state.decisions);
  // Warnings from before the plan was opened are in the run's report.
  const [known] = useState(decisions.length);
  const [dismissed, setDismissed] = useState<readonly Decision["by"][]>([]);
  const rehearsing = useIsRehearsing();
  const flagged = decisions.slice(known).find(({ by, warning }) => warning && !dismissed.includes(by));
  if (!flagged?.warning || rehearsing) return null;
  const { by, target, warning } = flagged;
  const about = by === "drift" ? undefined : graphOf(editor.plan).get(target ?? "");
  const actions = [
    about && { label: t("Show"), onClick: () => editor.show(about.id) },
    by === "drift" && { label: t("Open Settings"), onClick: openSettings },
  ];
  return (
    <Notice
      banner
      tone="warning"
      urgency="warning"
      actions={actions}
      onDismiss={() => setDismissed([...dismissed, by])}
    >
      {about ? t("{name}: {text}", { name: quote(shownTitleOf(about)), text: translate(warning) }) : translate(warning)}
    </Notice>
  );
}

import { useState } from "react";
import { useStore } from "zustand";
import { quote } from "../../base/text";
import { libraryConnection } from "../../browser/library-connection";
import { isServedLocally, SERVER_UNREACHABLE } from "../../browser/local-server";
import type { Decision } from "../../engine/journal/decisions";
import { MERGE } from "../../engine/journal/events";
import { type OutcomeRecord, rejectedAnswerOf } from "../../engine/journal/outcome-history";
import { isActive, type PlanState } from "../../engine/journal/state";
import { closingJob } from "../../engine/scheduler/decide";
import { keepMergedReply } from "../../engine/scheduler/outcome-edits";
import { answerOf } from "../../engine/status/answer";
import { awaitsReview } from "../../engine/status/coding-status";
import { TOO_LARGE_MESSAGE } from "../../engine/status/file-size";
import { finishedTrial, whyRunIsStuck } from "../../engine/status/progress";
import { failedDeliveryCheck } from "../../engine/status/shown-change";
import { hasFailed, needsModel, waitsForPerson } from "../../engine/status/subtask-status";
import { isCodingPlan } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import { type Subtask, titleOf } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { coverage } from "../../planning/policies/coverage";
import { useEditor, useView } from "../editor/editor";
import { Notice, type NoticeProps } from "../kit/Notice";
import { FileNotices } from "../library/list/FileNotices";
import { StorageWarning } from "../library/list/StorageWarning";
import { ComparisonNotice } from "../library/versions/ComparisonNotice";
import { useVersionComparison } from "../library/versions/use-comparison";
import { CODING_SETUP_COMMANDS } from "../running/coding/setup/setup-commands";
import { useIsRehearsing } from "../running/rehearsal/use-player-state";
import { PastNotice } from "../running/timeline/PastNotice";
import { FailureWithOutput } from "../running/tool-calls/ProgramOutput";
import { openSettings } from "../settings/models/model-settings";

interface RunMessage {
  tone: NoticeProps["tone"];
  text: string;
  /** The subtask to look at. */
  about?: Subtask;
  inSettings?: boolean;
  /** A reply of the merge that a check rejected. */
  rejected?: OutcomeRecord;
}

function runMessageOf(state: PlanState): RunMessage | undefined {
  const { plan, run, executions } = state;
  const unjudged = closingJob(state, { policies: [coverage] }) !== undefined;
  if (!run || (answerOf(plan) !== undefined && !unjudged)) return undefined;
  if (run.phase !== "ended") {
    if (unjudged) return { tone: "info", text: "Judging how much of the goal the answer covers…" };
    if (isActive(executions.get(MERGE))) {
      if (isCodingPlan(plan)) return { tone: "info", text: "Putting the subtasks' work together on one branch…" };
      const isJoined = joinedParts(plan).length > 0;
      return {
        tone: "info",
        text: isJoined ? "Writing the opening and the conclusion…" : "Merging the outcomes into one answer…",
      };
    }
    const about = plan.subtasks.find((subtask) => waitsForPerson(plan, subtask));
    return about && { tone: "info", text: `${quote(titleOf(about))} is waiting for you to enter its outcome.`, about };
  }
  const { ending } = run;
  switch (ending.why) {
    case "finished":
    case "over-budget":
      return undefined;
    case "fault": {
      // It has a notice of its own, with the check's output.
      if (failedDeliveryCheck(state)) return undefined;
      if (lostItsServer(state))
        return { tone: "warning", text: "The run stopped when the local server went away. Finished work is kept." };
      const rejected = rejectedAnswerOf(state.outcomes, plan);
      return { tone: "error", text: `The run stopped. ${ending.message}`, inSettings: true, rejected };
    }
    case "too-large":
      return { tone: "warning", text: `The run is paused. ${TOO_LARGE_MESSAGE}` };
    case "interrupted":
      return {
        tone: "warning",
        text: `The run was interrupted when ${isServedLocally() ? "Planvas stopped" : "its tab closed or reloaded"}. Finished work is kept.`,
      };
    case "paused":
    case "stopped":
      // The notice about the review has the way on.
      if (plan.subtasks.some(({ id }) => awaitsReview(state, id))) return undefined;
      return { tone: "info", text: `The run is ${ending.why}. Finished work is kept.` };
    case "unfinished": {
      const trial = finishedTrial(state);
      if (trial) return { tone: "info", text: whyRunIsStuck(state), about: trial.subtask };
      const about = plan.subtasks.find(hasFailed);
      const left = whyRunIsStuck(state);
      return left ? { tone: about ? "error" : "info", text: `The plan is not finished. ${left}`, about } : undefined;
    }
  }
}

function lostItsServer({ run }: PlanState): boolean {
  return run?.phase === "ended" && run.ending.why === "fault" && run.ending.message.includes(SERVER_UNREACHABLE);
}

export function RunNotice() {
  const isAway = useStore(libraryConnection.state, ({ status }) => status === "lost");
  const stoppedRun = useView(({ state }) => lostItsServer(state));
  const past = useView((view) => view.past !== undefined);
  const comparing = useVersionComparison() !== undefined;
  return (
    <>
      <StorageWarning stoppedRun={stoppedRun} />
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
  const [dismissed, setDismissed] = useState<PlanState["run"]>();
  const message = runMessageOf(state);
  // A message about the last run would be mistaken for one about the rehearsal.
  const rehearsing = useIsRehearsing();
  if (!message || rehearsing || dismissed === state.run) return null;
  const { tone, text, about, inSettings, rejected } = message;
  const isCoding = isCodingPlan(state.plan);
  const needsModelSettings = !isCoding || needsModel(state.plan);
  const keep = async () => {
    if (rejected && (await editor.edit(keepMergedReply(rejected)))) editor.showPanel("answer");
  };
  const actions = [
    about && { label: "Show", onClick: () => editor.show(about.id) },
    rejected && { label: "Keep the reply", onClick: () => editor.perform(keep) },
    inSettings && needsModelSettings && { label: "Open Settings", onClick: openSettings },
    inSettings &&
      isCoding && {
        label: "Change what may run",
        onClick: () => editor.perform(CODING_SETUP_COMMANDS.changeGrant.run),
      },
  ];
  return (
    <Notice banner tone={tone} actions={actions} onDismiss={() => setDismissed(state.run)}>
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
  if (!flagged || rehearsing) return null;
  const { by, target, warning } = flagged;
  const about = by === "drift" ? undefined : graphOf(editor.plan).get(target ?? "");
  const actions = [
    about && { label: "Show", onClick: () => editor.show(about.id) },
    by === "drift" && { label: "Open Settings", onClick: openSettings },
  ];
  return (
    <Notice banner tone="warning" actions={actions} onDismiss={() => setDismissed([...dismissed, by])}>
      {about && `${quote(titleOf(about))}: `}
      {warning}
    </Notice>
  );
}

/** Suggests what to try on an example with sample outcomes, until it has been run. */
export function SampleNotice() {
  const wanted = useView(({ state }) => !state.run && state.plan.subtasks.some(({ sampleOutcome }) => sampleOutcome));
  const rehearsing = useIsRehearsing();
  const [dismissed, setDismissed] = useState(false);
  if (!wanted || rehearsing || dismissed) return null;
  return (
    <Notice banner tone="info" onDismiss={() => setDismissed(true)}>
      These outcomes are samples, written for this example. Edit a card to see what would run again.
    </Notice>
  );
}

import { joinTranslated, t, translate } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { currentOutcomeRecord } from "../../../engine/journal/outcome-history";
import type { PlanState } from "../../../engine/journal/state";
import { mayPin } from "../../../engine/scheduler/outcome-edits";
import { bareReason } from "../../../engine/status/caveats";
import { whyNotAllowed } from "../../../engine/status/coding-setup";
import { previewRun } from "../../../engine/status/run-preview";
import { hasFailed, statusOf } from "../../../engine/status/subtask-status";
import { isNotNeeded } from "../../../insights/run-summary";
import { type Subtask, shownTitleOf } from "../../../plan/schema";
import { worksInRepository } from "../../../plan/subtask-kind";
import { Notice } from "../../kit/Notice";
import { FailureWithOutput } from "../../running/tool-calls/ProgramOutput";

/** Explains why a subtask is abandoned, blocked or stale, and what to do next. */
export function StatusNotice({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const { blockedBy, stale, open } = statusOf(state.plan, subtask);
  if (isNotNeeded(subtask)) {
    return (
      <Notice tone="info">
        <span className="font-medium">{t("Not needed.")}</span>{" "}
        {joinTranslated([t("The reviewer found the goal met without it."), bareReason(subtask)])}
      </Notice>
    );
  }
  if (subtask.state === "ABANDONED") {
    const { reason } = subtask;
    if (!reason) return null;
    if (!hasFailed(subtask)) return <Notice tone="info">{translate(reason)}</Notice>;
    return (
      <Notice tone="error">
        {worksInRepository(subtask) ? <FailureWithOutput text={reason} /> : translate(reason)}
      </Notice>
    );
  }
  if (blockedBy) {
    return (
      <Notice tone="warning">
        {t("It waits for {name}, which failed. Retry or abandon that one.", { name: quote(shownTitleOf(blockedBy)) })}
      </Notice>
    );
  }
  const notAllowed = whyNotAllowed(state, subtask);
  if (notAllowed)
    return (
      <Notice tone="warning">{joinTranslated([notAllowed, t("Press Approve to see every command first.")])}</Notice>
    );
  if (!stale) return null;
  const next = open ? nextRunText(state, subtask) : whyItStays(state, subtask);
  return <Notice tone="warning">{joinTranslated([t("What this outcome was made from has changed."), next])}</Notice>;
}

function nextRunText(state: PlanState, subtask: Subtask): string {
  return previewRun(state).reused.includes(subtask.id)
    ? t("The next run brings back an earlier one, at no cost.")
    : t("The next run does it again.");
}

function whyItStays({ outcomes }: PlanState, subtask: Subtask): string {
  if (mayPin(subtask)) return t("It is pinned, so it stays. Unpin it to have it done again.");
  return currentOutcomeRecord(outcomes, subtask)?.source === "person"
    ? t("A person wrote it, so it stays.")
    : t("This subtask is given to a person, so no run does it again.");
}

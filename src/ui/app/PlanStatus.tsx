import { t } from "../../base/i18n";
import { MERGE } from "../../engine/journal/events";
import { isActive, type PlanState } from "../../engine/journal/state";
import { closingJob } from "../../engine/scheduler/decide";
import { answerOf } from "../../engine/status/answer";
import { awaitsReview } from "../../engine/status/coding-status";
import { progressOf } from "../../engine/status/progress";
import { isCodingPlan } from "../../plan/coding";
import { joinedParts } from "../../plan/sections";
import { isTemplate } from "../../plan/template";
import { coverage } from "../../planning/policies/coverage";
import { useView } from "../editor/editor";
import { ProgressBar } from "../kit/ProgressBar";
import { useIsRehearsing } from "../running/rehearsal/use-player-state";

/** How far the plan has got, and what is going on if no card shows it. None of this needs the user, so it is no notice. */
export function PlanStatus() {
  const plan = useView(({ state }) => state.plan);
  const hasRun = useView(({ state }) => state.run !== undefined);
  const status = useView(({ state }) => statusOf(state));
  const rehearsing = useIsRehearsing();
  const progress = progressOf(plan);
  const hasBegun = hasRun || progress.done > 0;
  return (
    <>
      {hasBegun && progress.total > 0 && !isTemplate(plan) && <ProgressBar {...progress} />}
      <div className="min-w-0 flex-1">
        <p role="status" title={status} className="truncate text-xs text-muted @max-md:sr-only">
          {!rehearsing && status}
        </p>
      </div>
    </>
  );
}

function statusOf(state: PlanState): string | undefined {
  const { plan, run, executions } = state;
  if (!run) {
    const hasSamples = plan.subtasks.some(({ sampleOutcome }) => sampleOutcome);
    return hasSamples ? t("Edit a card to see what would run again.") : undefined;
  }
  const unjudged = closingJob(state, { policies: [coverage] }) !== undefined;
  if (answerOf(plan) !== undefined && !unjudged) return undefined;
  if (run.phase !== "ended") {
    if (unjudged) return t("Checking the answer against the goal…");
    if (!isActive(executions.get(MERGE))) return undefined;
    if (isCodingPlan(plan)) return t("Putting the subtasks' work together on one branch…");
    return joinedParts(plan).length > 0 ? t("Writing the opening and the conclusion…") : t("Writing the answer…");
  }
  // The notice about the review has the way on.
  if (plan.subtasks.some(({ id }) => awaitsReview(state, id))) return undefined;
  if (run.ending.why === "paused") return t("The run is paused. Finished work is kept.");
  return run.ending.why === "stopped" ? t("The run is stopped. Finished work is kept.") : undefined;
}

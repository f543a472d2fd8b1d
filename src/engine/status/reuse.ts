import { isCodingPlan } from "../../plan/coding";
import type { Plan, Subtask } from "../../plan/schema";
import { MERGE } from "../journal/events";
import { answerFingerprint, isFingerprintCurrent, type Substitution, wroteAnswer } from "../journal/fingerprint";
import type { OutcomeRecord } from "../journal/outcome-history";
import type { PlanState } from "../journal/state";
import { writesAnswer } from "./answer";

/** The newest past outcome whose fingerprint still matches, unless the user asked for a redo. */
export function reusableOutcome(
  state: PlanState,
  subtask: Subtask,
  substitute?: Substitution,
): OutcomeRecord | undefined {
  const { plan, outcomes, redos } = state;
  if (redos.has(subtask.id)) return undefined;
  return outcomes.get(subtask.id)?.findLast(
    ({ fingerprint, rejected, expired }) =>
      fingerprint !== undefined &&
      !rejected &&
      !expired &&
      // An outcome that was written as an intermediate step cannot serve as the answer.
      (wroteAnswer(fingerprint) || !writesAnswer(plan, subtask)) &&
      isFingerprintCurrent(plan, subtask, fingerprint, substitute),
  );
}

export function reusableAnswer({ outcomes }: PlanState, plan: Plan): OutcomeRecord | undefined {
  // An earlier delivery's branch may since have been moved.
  if (isCodingPlan(plan)) return undefined;
  return outcomes
    .get(MERGE)
    ?.findLast(
      ({ fingerprint, rejected, expired }) => !rejected && !expired && fingerprint === answerFingerprint(plan),
    );
}

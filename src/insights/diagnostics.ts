import { t, translate } from "../base/i18n";
import { memo } from "../base/memo";
import { quote } from "../base/text";
import { wroteAnswer } from "../engine/journal/fingerprint";
import type { PlanState } from "../engine/journal/state";
import { answerOf, lastSubtasks } from "../engine/status/answer";
import { isCoverageCurrent } from "../engine/status/caveats";
import { graphOf } from "../plan/graph";
import { type Plan, shownTitleOf } from "../plan/schema";
import { strategyOf } from "../plan/strategy";
import { missingTerms } from "./key-terms";
import { overrulingLimits } from "./run-summary";

/** A single replan may just reflect new information, and says nothing about the plan. */
const MIN_REPLANS = 2;
/** More than an ordinary plan has subtasks. */
const MIN_IDLE_REVIEWS = 8;

/** Advice on how well a run's strategy suited it, in a sentence or two each. */
export function diagnosticsOf(state: PlanState): string[] {
  return [...reviewAdvice(state), ...answerAdvice(state.plan), ...lostEndingAdvice(state), ...limitAdvice(state)];
}

function reviewAdvice({ plan, decisions }: PlanState): string[] {
  const verdicts = decisions.filter(({ by, warning }) => by === "review" && !warning);
  const replans = verdicts.filter(({ action }) => action === "replan").length;
  if (replans >= MIN_REPLANS && replans > verdicts.length / 2) {
    return [
      t(
        "The reviewer asked to change the plan in {replans, number} of {reviews, number} reviews. Next time, try smaller subtasks or more detail in the goal.",
        { replans, reviews: verdicts.length },
      ),
    ];
  }
  const { review } = strategyOf(plan);
  const idle = verdicts.length >= MIN_IDLE_REVIEWS && verdicts.every(({ action }) => action === "continue");
  if (!idle || review === "never") return [];
  return [
    t("{count, number} reviews changed nothing. Reviewing fewer subtasks would cost less.", { count: verdicts.length }),
  ];
}

const answerAdvice = memo((plan: Plan): string[] => {
  const missing = missingTerms(plan.description ?? "", answerOf(plan) ?? "");
  if (missing.length === 0) return [];
  const examples = missing.slice(0, 3).map(quote);
  return [t("The answer may have strayed from the goal: it does not mention {examples}.", { examples })];
});

/** Warns if a replan removed the last subtask, because the outcome that remains was not written as an answer. */
function lostEndingAdvice({ plan, proposals }: PlanState): string[] {
  const [last, ...others] = lastSubtasks(plan);
  if (!last?.fingerprint || others.length > 0 || wroteAnswer(last.fingerprint) || answerOf(plan) !== last.outcome)
    return [];
  const removed = proposals
    .flatMap(({ cause, fate, seen }) => (cause === "replan" && fate?.accepted ? seen : []))
    .find(({ id, dependsOn }) => !graphOf(plan).get(id) && dependsOn.includes(last.id));
  if (!removed) return [];
  return [
    t("A replan removed {removed}, so the answer is only the outcome of {last}.", {
      removed: quote(shownTitleOf(removed)),
      last: quote(shownTitleOf(last)),
    }),
  ];
}

function limitAdvice(state: PlanState): string[] {
  const { plan, run } = state;
  const round = plan.coverageRounds?.at(-1);
  const limits = [
    ...overrulingLimits(state),
    round?.atLimit && isCoverageCurrent(plan) && translate(round.reason),
    run?.phase === "ended" &&
      run.ending.why === "over-budget" &&
      t("The run reached its budget before its end. Fewer reviews or a smaller plan would cost less."),
  ];
  return limits.flatMap((limit) => limit || []);
}

import { joinMessages, msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import { answerFingerprint } from "../../engine/journal/fingerprint";
import type { Transaction } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import { CALCULATOR } from "../../engine/journal/tool-calls/calls";
import { goalOf } from "../../engine/reading/goal";
import type { Policy } from "../../engine/scheduler/policy";
import { answerOf, lastSubtasks } from "../../engine/status/answer";
import { propose, setAnswerOps } from "../../engine/status/proposals";
import { isCodingPlan } from "../../plan/coding";
import { byModel } from "../../plan/edits";
import { forEachOf } from "../../plan/for-each";
import type { Op } from "../../plan/ops";
import { proposalFor } from "../../plan/proposal";
import type { CoverageRound } from "../../plan/provenance";
import { omitUndefined } from "../../plan/records";
import { repairGraph } from "../../plan/repair-graph";
import type { Plan, Subtask } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { MAX_NEW_SUBTASKS, type Strategy, strategyOf } from "../../plan/strategy";
import { hasSameWords } from "../../plan/words";
import { catchFault } from "../prompts/catch-fault";
import { withFreeIds } from "../replies/free-ids";
import { askForEvaluation, type Evaluation } from "./evaluation";

const LOW_COVERAGE = 0.5;
const LOW_CONFIDENCE = { coverage: 0.7, characters: 500 };

/** Once a plan has an answer, asks the reviewer what the answer lacks, and proposes subtasks for the gaps. */
export const coverage: Policy = {
  name: "coverage",
  onAnswer(state) {
    const { plan } = state;
    if (!strategyOf(plan).coverage || isCodingPlan(plan) || isEvaluated(state)) return undefined;
    const answer = answerOf(plan) ?? "";
    const fingerprint = answerFingerprint(plan);
    return async (context) => {
      const judged = await catchFault(askForEvaluation(plan, answer, context));
      if ("value" in judged) return (transaction) => recordRound(transaction, judged.value, answer, context.tools);
      const reason = msg("The answer could not be checked against the goal, so it stands as it is. {problem}", {
        problem: judged.problem,
      });
      return { type: "evaluated", round: { criticalGaps: [], optionalGaps: [], goesOn: false, reason, fingerprint } };
    };
  },
};

function isEvaluated({ plan, proposals }: PlanState): boolean {
  const last = plan.coverageRounds?.at(-1);
  // A plan that was exported while a round's proposal was open has lost the proposal, so it is evaluated again.
  const lost = last?.goesOn && !proposals.some(({ cause }) => cause === "coverage");
  return last?.fingerprint === answerFingerprint(plan) && !lost;
}

function recordRound(
  transaction: Transaction,
  evaluation: Evaluation,
  answer: string,
  tools: readonly KnownTool[],
): void {
  const { plan } = transaction.state;
  const { coverage: covered, criticalGaps, optionalGaps } = evaluation;
  const { coverageRounds: earlier = [] } = plan;
  const number = earlier.at(-1)?.goesOn ? earlier.length + 1 : 1;
  const additions = subtasksFor(evaluation, plan, number + 1, tools);
  const { short, ...ruled } = decideNextRound(evaluation, number, strategyOf(plan), additions.length > 0);
  const round: CoverageRound = {
    ...{ coverage: covered, criticalGaps, optionalGaps, ...ruled },
    ...(covered > LOW_CONFIDENCE.coverage && answer.length < LOW_CONFIDENCE.characters && { lowConfidence: true }),
    fingerprint: answerFingerprint(plan),
  };
  transaction.record({ type: "evaluated", round });

  const gaps = [...criticalGaps, ...optionalGaps];
  if (round.goesOn) {
    const ops = additions.map((subtask): Op => ({ type: "add-subtask", subtask }));
    propose(transaction, proposalFor(plan, { cause: "coverage", change: byModel(round.reason, ops) }));
  } else if (short && gaps.length > 0) {
    const list = gaps.map((gap) => `- ${excerpt(gap, 400)}`).join("\n");
    const withGaps = `${answer}\n\n## ${phrasesFor(plan).gaps}\n\n${list}`;
    transaction.record({ type: "changed", change: byModel(round.reason, setAnswerOps(plan, withGaps)) });
  }
}

/** Code, not the model, decides whether another round follows. `short` means that the loop ends below its target. */
function decideNextRound(
  { coverage: covered, criticalGaps }: Evaluation,
  round: number,
  strategy: Strategy,
  anyNew: boolean,
) {
  const { coverageTarget: target, coverageRounds: rounds } = strategy;
  const gaps = criticalGaps.length;
  const tooLittle = round === 1 && covered < LOW_COVERAGE;
  if (covered >= target && gaps === 0 && !tooLittle) {
    const reason = msg(
      "The answer covers {covered, number, percent} of the goal, with no critical gap, which meets the aim of {target, number, percent}.",
      { covered, target },
    );
    return { goesOn: false, reason };
  }
  const lack =
    gaps > 0 && !tooLittle
      ? msg(
          "The answer covers {covered, number, percent} of the goal, with {gaps, plural, one {# critical gap} other {# critical gaps}}.",
          { covered, gaps },
        )
      : tooLittle
        ? msg(
            "The first answer covers {covered, number, percent} of the goal, which is under {least, number, percent}.",
            { covered, least: LOW_COVERAGE },
          )
        : msg("The answer covers {covered, number, percent} of the goal, under the aim of {target, number, percent}.", {
            covered,
            target,
          });
  const followedBy = (next: string) => joinMessages([lack, next]);
  if (round >= rounds) {
    const limit = msg("The limit of {rounds, plural, one {# round} other {# rounds}} is reached.", { rounds });
    return { goesOn: false, short: true, atLimit: true, reason: followedBy(limit) };
  }
  if (!anyNew) return { goesOn: false, short: true, reason: followedBy(msg("There is nothing new to try.")) };
  return { goesOn: true, reason: followedBy(msg("Another round follows.")) };
}

/** The model's suggestions, if any is new. Otherwise subtasks are generated from the gaps, so that the loop can go on. */
function subtasksFor(
  { coverage: covered, criticalGaps, optionalGaps, suggestions }: Evaluation,
  plan: Plan,
  round: number,
  tools: readonly KnownTool[],
) {
  const phrases = phrasesFor(plan);
  // Nobody chose tools for a generated subtask, so it gets the approved read-only ones. Naming the calculator alone
  // would cost it the tools that an unattended run gives to a subtask that names none.
  const reading = tools.filter(({ name, harmless }) => harmless && name !== CALCULATOR).map(({ name }) => name);
  const forGaps = (gaps: readonly string[], lead: string): Evaluation["suggestions"] =>
    gaps.map((gap, index) => ({
      gap,
      subtask: {
        id: `gap-${round}-${index + 1}`,
        name: excerpt(lead + gap, 80),
        description: gap,
        dependsOn: [],
        state: "TODO",
        ...(reading.length > 0 && { tools: reading }),
      },
    }));
  const choices = [
    suggestions,
    forGaps([...criticalGaps, ...optionalGaps], phrases.cover),
    forGaps(criticalGaps, phrases.again),
    forGaps(round === 2 && covered < LOW_COVERAGE ? [phrases.rest] : [], phrases.cover),
  ];
  const fresh = (choice: Evaluation["suggestions"]) =>
    choice.filter(({ subtask: { name } }, index) => {
      const before = [...plan.subtasks, ...choice.slice(0, index).map(({ subtask }) => subtask)];
      return !before.some((other) => hasSameWords(other.name, name));
    });
  const chosen = (choices.map(fresh).find(({ length }) => length > 0) ?? []).slice(0, MAX_NEW_SUBTASKS);
  // No model rewrites sections or a table, so what fills a gap in them is a section of its own.
  const isJoined = joinedParts(plan).length > 0 || lastSubtasks(plan).some(forEachOf);
  const marked = chosen.map(({ subtask, gap }): Subtask => {
    const reason =
      gap ??
      (criticalGaps.join("; ") ||
        optionalGaps.join("; ") ||
        msg("The answer covered {covered, number, percent} of the goal.", { covered }));
    const section = isJoined ? (subtask.section ?? asHeading(gap ?? subtask.name)) : undefined;
    return omitUndefined({
      ...subtask,
      section,
      partOfAnswer: true,
      addedBecause: { cause: "coverage", reason, round },
    });
  });
  // A dependency on a suggestion that was left out, or on nothing, is dropped: the work is still worth doing.
  return repairGraph([...plan.subtasks, ...withFreeIds(marked, plan)]).subtasks.slice(plan.subtasks.length);
}

function asHeading(phrase: string): string {
  return excerpt(phrase, 80).replace(/^./, (first) => first.toUpperCase());
}

/** These join the model's own words, in a run that may have no reader, so they follow the language of the goal. */
function phrasesFor(plan: Plan) {
  const goal = goalOf(plan);
  return /\p{sc=Han}/u.test(goal) && !/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(goal)
    ? { gaps: "尚未覆盖的内容", cover: "补充：", again: "换一种途径：", rest: "目标中尚未回答的部分" }
    : {
        gaps: "Gaps that remain",
        cover: "Cover: ",
        again: "Try another route: ",
        rest: "what the goal asks and is still unanswered",
      };
}

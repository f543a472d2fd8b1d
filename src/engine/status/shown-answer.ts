import { t, translate } from "../../base/i18n";
import { memo } from "../../base/memo";
import { forEachOf } from "../../plan/for-each";
import type { PreviousAnswer } from "../../plan/previous-answer";
import { labelledOutcome } from "../../plan/sample";
import type { Plan } from "../../plan/schema";
import { wroteAnswer } from "../journal/fingerprint";
import { answerOf, answerWriter } from "./answer";
import { answerCaveats } from "./caveats";

export interface ShownAnswer {
  text: string;
  caveats: readonly string[];
  outOfDate: boolean;
}

const OUT_OF_DATE = t("This answer is out of date: the plan has changed since it was written.");
const SET_ASIDE = t("This is the previous answer: the plan was run again, and has no new answer yet.");

/** The plan's answer with its caveats. After an edit, this is the previous answer until there is a new one. */
export const shownAnswerOf = memo((plan: Plan): ShownAnswer | undefined => {
  const text = answerOf(plan);
  if (text !== undefined) return { text, caveats: answerCaveats(plan), outOfDate: false };
  const earlier = lastWrittenAnswer(plan);
  if (earlier === undefined) return undefined;
  const why = earlier === plan.previousAnswer ? SET_ASIDE : OUT_OF_DATE;
  const caveats = new Set([why, ...(earlier.caveats?.map(translate) ?? answerCaveats(plan))]);
  return { text: earlier.text, caveats: [...caveats], outOfDate: true };
});

/** The newest answer that a plan still holds, whether or not it is up to date. */
export function lastWrittenAnswer(plan: Plan): PreviousAnswer | undefined {
  const writers = plan.subtasks.filter(
    (subtask) => wroteAnswer(subtask.fingerprint ?? "") || (forEachOf(subtask) && subtask === answerWriter(plan)),
  );
  const written: PreviousAnswer[] = [
    ...writers.map((writer) => ({ text: labelledOutcome(writer) ?? "", finishedAt: writer.finishedAt })),
    { text: plan.outcome ?? "", finishedAt: plan.finishedAt },
    plan.previousAnswer ?? { text: "" },
  ];
  return written
    .filter(({ text }) => text)
    .sort((one, other) => (one.finishedAt ?? "").localeCompare(other.finishedAt ?? ""))
    .at(-1);
}

import { memo } from "../../base/memo";
import { forEachOf } from "../../plan/for-each";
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

const OUT_OF_DATE = "This answer is out of date: the plan has changed since it was written.";

/** The plan's answer with its caveats. After an edit, this is the previous answer until there is a new one. */
export const shownAnswerOf = memo((plan: Plan): ShownAnswer | undefined => {
  const text = answerOf(plan);
  if (text !== undefined) return { text, caveats: answerCaveats(plan), outOfDate: false };
  const earlier = lastWrittenAnswer(plan);
  if (earlier === undefined) return undefined;
  return { text: earlier, caveats: [OUT_OF_DATE, ...answerCaveats(plan)], outOfDate: true };
});

function lastWrittenAnswer(plan: Plan): string | undefined {
  const writers = plan.subtasks.filter(
    (subtask) => wroteAnswer(subtask.fingerprint ?? "") || (forEachOf(subtask) && subtask === answerWriter(plan)),
  );
  const written = [
    ...writers.map((writer) => ({ text: labelledOutcome(writer), at: writer.finishedAt })),
    { text: plan.outcome, at: plan.finishedAt },
  ];
  return written
    .filter(({ text }) => text)
    .sort((one, other) => (one.at ?? "").localeCompare(other.at ?? ""))
    .at(-1)?.text;
}

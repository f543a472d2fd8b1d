import { MERGE } from "../../engine/journal/events";
import type { EndedRun } from "../../engine/scheduler/run-to-end";
import { answerWriter } from "../../engine/status/answer";
import { previousAnswerOf } from "../../engine/status/previous-answer";
import { omitUndefined } from "../../plan/records";
import { compareAnswers } from "./compare-answers";
import { describeChanges } from "./describe-changes";

/** Whether an unattended run wrote the answer, as opposed to finding it in the plan. */
export function wroteNewAnswer({ plan, entries }: EndedRun): boolean {
  const writer = answerWriter(plan)?.id ?? MERGE;
  return entries.some((entry) => entry.type === "accepted" && entry.target === writer);
}

/** How the answer that an unattended run wrote differs from the one that it replaced. */
export function changesOfRun(ended: EndedRun) {
  const previous = wroteNewAnswer(ended) && previousAnswerOf(ended.state);
  if (!previous) return undefined;
  const { text, finishedAt } = previous;
  const sections = compareAnswers(text, ended.plan.outcome ?? "");
  return { previous: omitUndefined({ text, finishedAt }), summary: describeChanges(sections), sections };
}

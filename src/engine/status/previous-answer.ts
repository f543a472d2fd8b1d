import { forEachOf } from "../../plan/for-each";
import type { PreviousAnswer } from "../../plan/previous-answer";
import { omitUndefined } from "../../plan/records";
import type { Plan } from "../../plan/schema";
import { MERGE } from "../journal/events";
import { wroteAnswer } from "../journal/fingerprint";
import type { PlanState } from "../journal/state";
import { answerOf, answerWriter, withDerivedState } from "./answer";
import { storedAnswerCaveats } from "./caveats";
import { lastWrittenAnswer } from "./shown-answer";

/** The answer that a fresh run must set aside: the current one, or else the last that the plan had. */
export function answerToSetAside(plan: Plan): PreviousAnswer | undefined {
  const text = answerOf(plan);
  if (!text) return lastWrittenAnswer(plan);
  const caveats = storedAnswerCaveats(plan);
  const { finishedAt } = withDerivedState(plan);
  return omitUndefined({ text, finishedAt, caveats: caveats.length > 0 ? caveats : undefined });
}

/** The answer that the current one replaced, in a fresh run or after an edit. */
export function previousAnswerOf({ plan, outcomes, run }: PlanState): PreviousAnswer | undefined {
  const current = answerOf(plan);
  if (!current) return undefined;
  const last = answerWriter(plan);
  const writer = last && forEachOf(last) ? last : undefined;
  let previous = plan.previousAnswer;
  for (const [target, records] of outcomes) {
    for (const { text, fingerprint = "", source, rejected, expired, at = "" } of records) {
      const wasAnswer =
        (target === MERGE || target === writer?.id || wroteAnswer(fingerprint)) && !rejected && source !== "sample";
      // The coverage loop writes several answers in one run, and only the last of them counts.
      if (!wasAnswer || expired || text === current || !run || at >= run.startedAt) continue;
      if (!previous || at > (previous.finishedAt ?? "")) previous = { text, ...(at && { finishedAt: at }) };
    }
  }
  return previous;
}

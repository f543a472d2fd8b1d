import { atMost, msg } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import type { Subtask } from "../../plan/schema";
import { isRefusal } from "../executors/model/refusal-check";
import { type Draft, subtaskOf } from "../journal/events";
import { CUT_OFF_REPLY } from "../journal/rejected-replies";
import type { AttemptResult, Policy } from "./policy";

/** The phrases that a reply must include and does not. */
export function missingPhrases({ mustInclude = [] }: Pick<Subtask, "mustInclude">, reply: string): string[] {
  return mustInclude.filter((phrase) => !reply.toLowerCase().includes(phrase.toLowerCase()));
}

export function missingPhrasesText(missing: readonly string[]): string {
  return msg("The reply lacks {phrases}, which it must include.", { phrases: atMost(missing.map(quote)) });
}

function flawOf({ state, target }: AttemptResult, draft: Draft): { reason: string; feedback: string } | undefined {
  if (draft.cutOff) {
    return {
      reason: CUT_OFF_REPLY,
      feedback: "Your last reply was cut off for being too long. Give a complete one at half the length or less.",
    };
  }
  if (draft.outcome === "") {
    return { reason: msg("The reply was empty."), feedback: "Your last reply was empty. Write the result itself." };
  }
  if (isRefusal(draft.outcome)) {
    return {
      reason: msg("The model said that it could not do it: {reply}", { reply: excerpt(draft.outcome, 400) }),
      feedback: "You gave up last time. Do the best that what you have allows, and state what you had to assume.",
    };
  }
  const subtask = subtaskOf(state.plan, target);
  const missing = subtask ? missingPhrases(subtask, draft.outcome) : [];
  if (missing.length === 0) return undefined;
  return {
    reason: missingPhrasesText(missing),
    feedback: `Your last reply lacked these exact phrases, which it must include: ${JSON.stringify(missing)}.`,
  };
}

/** Rejects an empty, truncated, refused or incomplete reply. The model gets one retry with feedback, then fails. */
export const outcomeCheck: Policy = {
  name: "outcome-check",
  onAttempt(attempt) {
    const { target, execution } = attempt;
    const flaw = execution.draft && !execution.failure ? flawOf(attempt, execution.draft) : undefined;
    if (!flaw) return undefined;
    return async () =>
      execution.sentBackBy.at(-1) === "check"
        ? { type: "faltered", target, failure: { reason: flaw.reason, onMerits: true } }
        : { type: "sent-back", target, ...flaw };
  },
};

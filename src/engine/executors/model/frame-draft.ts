import { t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import type { Plan } from "../../../plan/schema";
import type { Draft } from "../../journal/events";
import { emptySectionCaveats, joinAnswer } from "../../status/joined-answer";
import { isRefusal } from "./refusal-check";

/**
 * Turns the reply with the opening and the conclusion into a draft of the whole answer. A flawed first reply is left
 * for the outcome check to send back. After a second, the sections stand alone, since they are the work that matters.
 */
export function frameDraft(plan: Plan, reply: Draft, isRetry: boolean): Draft {
  const isUnusable = reply.outcome === "" || isRefusal(reply.outcome);
  if (isUnusable && !isRetry) return reply;
  if (isUnusable || (reply.cutOff && isRetry)) {
    return joinedDraft(plan, "", [
      msg("The model could not write an opening and a conclusion, so the answer has none."),
    ]);
  }
  return { ...joinedDraft(plan, reply.outcome, reply.caveats), cutOff: reply.cutOff };
}

export function joinedDraft(plan: Plan, frame = "", known: readonly string[] = []): Draft {
  const caveats = [...known, ...emptySectionCaveats(plan)];
  return { outcome: joinAnswer(plan, frame) || t("Done."), cutOff: false, ...(caveats.length > 0 && { caveats }) };
}

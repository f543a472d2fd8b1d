import { translate } from "../../base/i18n";
import { joinMessages, msg } from "../../base/messages";
import type { Target } from "./events";

/** A policy's verdict on a draft or a failure, and the reason. */
export interface Decision {
  by: "drift" | "review" | "split";
  target: Target;
  /**
   * For `review`, the reviewer's verdict. For `drift`, whether a `review` is needed. For `split`, whether to `split`,
   * accept a `best-effort` outcome, or `continue` unsplit.
   */
  action: "continue" | "retry" | "replan" | "final" | "review" | "split" | "best-effort";
  reason: string;
  /** Why code did not do what the model asked, such as a limit that was reached. */
  overruled?: string;
  /** Set when a limit was what overruled the model. */
  atLimit?: boolean;
  /** Why no verdict was reached, such as a reply that could not be parsed. */
  warning?: string;
  /** How similar the outcome is to the expected one, from 0 to 1. */
  similarity?: number;
  /** The reviewer wanted a retry that will not happen, which makes the subtask a candidate for splitting. */
  inadequate?: boolean;
  /** How many executions this decision adds to those of the approved plan. */
  executions?: number;
  /** The id of the proposal that this decision made. */
  proposal?: string;
}

export function bestEffort(flaw: string): string {
  return joinMessages([msg("Best effort."), flaw.trimEnd()]);
}

/** A decision in a sentence or two, for the terminal, a card or a screen reader. */
export function decisionText(decision: Decision): string {
  return translate(storedDecisionText(decision));
}

export function storedDecisionText({ by, action, reason, overruled, warning }: Decision): string {
  return warning || joinMessages([by === "review" && reviewerSaid(action), reason, overruled]);
}

function reviewerSaid(action: Decision["action"]): string | undefined {
  if (action === "continue") return msg("The reviewer said to go on.");
  if (action === "retry") return msg("The reviewer asked for another try.");
  if (action === "replan") return msg("The reviewer asked to change the plan.");
  return action === "final" ? msg("The reviewer found the goal met.") : undefined;
}

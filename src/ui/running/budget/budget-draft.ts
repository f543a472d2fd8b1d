import { t } from "../../../base/i18n";
import { Refusal } from "../../../base/refusal";
import { quote } from "../../../base/text";
import type { Budget } from "../../../engine/journal/events";
import type { PlanState } from "../../../engine/journal/state";
import { formatMeasure, limitsReached, refusedCall, spentOf } from "../../../engine/status/budget";
import { formatAmount, parseDollars, parseTokens } from "../../../plan/amount";

export const UNITS = ["tokens", "dollars"] as const;
export type Unit = (typeof UNITS)[number];

/** The text in the two fields. */
export type BudgetDraft = Record<Unit, string>;

/** The fields that must be raised for the run to resume. A token budget replaces the default for unpriced tokens. */
export function unitsToRaise(state: PlanState): Unit[] {
  const reached = limitsReached(state, refusedCall(state));
  return [...new Set(reached.map((measure) => (measure === "dollars" ? measure : "tokens")))];
}

export function waitsForBudget({ run }: PlanState): boolean {
  return run?.phase === "ended" && run.ending.why === "over-budget";
}

/** The amount spent, plus the call that the budget refused. */
function needed(state: PlanState, unit: Unit): number {
  return spentOf(state)[unit] + (refusedCall(state)?.[unit] ?? 0);
}

/** The form's initial text: the user's budget or, for a limit that paused the run, about twice what is needed. */
export function suggestedBudget(state: PlanState): BudgetDraft {
  const raised = waitsForBudget(state) ? unitsToRaise(state) : [];
  const text = (unit: Unit) => {
    const amount = raised.includes(unit) ? Number((2 * needed(state, unit)).toPrecision(2)) : state.budget?.[unit];
    return amount === undefined ? "" : formatAmount(amount);
  };
  return { tokens: text("tokens"), dollars: text("dollars") };
}

/** An empty field means the default limit. */
export function parseBudget(typed: BudgetDraft, state: PlanState): Budget {
  const [tokens, dollars] = [parseTokens(typed.tokens), parseDollars(typed.dollars)];
  if (typed.tokens.trim() && !tokens) {
    throw new Refusal(
      t("{typed} is not a whole number of tokens above 0. Try 50,000 or 1.5M.", { typed: quote(typed.tokens) }),
    );
  }
  if (typed.dollars.trim() && !dollars) {
    throw new Refusal(
      t("{typed} is not an amount of dollars above 0. Try 2.50, or leave it empty.", { typed: quote(typed.dollars) }),
    );
  }
  const budget = { ...(tokens && { tokens }), ...(dollars && { dollars }) };
  const [short] = waitsForBudget(state) ? unitsToRaise({ ...state, budget }) : [];
  if (!short) return budget;
  const amount = formatMeasure(short, needed(state, short));
  throw new Refusal(
    refusedCall(state)
      ? t("To go on, enter more than the {amount} that it takes with the next call.", { amount })
      : t("To go on, enter more than the {amount} already spent.", { amount }),
  );
}

import { formatDollars } from "../../../base/format";
import { joinTranslated, t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import type { Amounts } from "../../../engine/journal/events";
import type { PlanState } from "../../../engine/journal/state";
import { formatMeasure, limitsOf, type Measure, spentOf, tokenLimitInSettings } from "../../../engine/status/budget";
import { tokensIn } from "../../../llm/prompt";
import { formatAmount } from "../../../plan/amount";
import { runsAgent } from "../../../plan/coding";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { LabelledField } from "../../settings/models/LabelledField";
import { openSettingsAt } from "../../settings/models/model-settings";
import { hasWorkers } from "../../settings/models/use-workers";
import { UNITS, waitsForBudget } from "./budget-draft";
import { useBudgetForm } from "./use-budget-form";

interface BudgetFormProps {
  state: PlanState;
  unpriced: readonly string[];
  onDone(): void;
}

export function BudgetForm({ state, unpriced, onDone }: BudgetFormProps) {
  const { typed, field, problem, onSubmit } = useBudgetForm(onDone);
  const hasUnpriced = unpriced.length > 0 || spentOf(state).unpricedTokens > 0;
  const defaultLimits = limitsOf({ plan: state.plan });
  const placeholders = {
    tokens: defaultLimits[tokenMeasure(defaultLimits, hasUnpriced)],
    dollars: defaultLimits.dollars,
  };
  const measures = { tokens: tokenMeasure(limitsOf(state), hasUnpriced), dollars: "dollars" } as const;
  return (
    <form onSubmit={onSubmit} className="flex flex-col gap-3 border-t pt-4">
      <div className="flex gap-3">
        {UNITS.map((unit) => (
          <LabelledField
            key={unit}
            label={unit === "tokens" ? t("Budget in tokens") : t("Budget in dollars")}
            hint={<SpentMeter state={state} measure={measures[unit]} />}
          >
            {(ids) => (
              <input
                {...ids}
                {...field(unit)}
                placeholder={Number.isFinite(placeholders[unit]) ? formatAmount(placeholders[unit]) : t("No limit")}
                className="field tabular-nums"
              />
            )}
          </LabelledField>
        ))}
      </div>
      {typed.dollars.trim() !== "" && unpriced.length > 0 && (
        <Notice tone="warning">
          <p className="text-xs leading-5">
            {t("A budget in dollars cannot count {models}, because no price is set.", { models: atMost(unpriced) })}
          </p>
          {hasWorkers() ? (
            <p className="text-xs leading-5">{t("A worker takes its prices from the settings on its own machine.")}</p>
          ) : (
            <Button small className="mt-1.5" onClick={() => openSettingsAt("prices")}>
              {t("Enter prices")}
            </Button>
          )}
        </Notice>
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="flex items-end gap-3">
        <p className="flex-1 text-xs text-muted">{explanation(state, measures.tokens)}</p>
        <Button type="submit">{waitsForBudget(state) ? t("Raise and go on") : t("Set budget")}</Button>
      </div>
    </form>
  );
}

/** Which token limit the field shows: the lower of the limits that apply (all tokens, or unpriced tokens). */
function tokenMeasure(limits: Amounts, hasUnpriced: boolean): Measure {
  return hasUnpriced && limits.unpricedTokens < limits.tokens ? "unpricedTokens" : "tokens";
}

function SpentMeter({ state, measure }: { state: PlanState; measure: Measure }) {
  const [spent, allowed] = [spentOf(state)[measure], limitsOf(state)[measure]];
  if (!Number.isFinite(allowed))
    return spent > 0 ? t("{amount} spent", { amount: formatMeasure(measure, spent) }) : null;
  const format = measure === "dollars" ? formatDollars : formatAmount;
  // The count starts again when a plan finishes, and "0 spent" would contradict the total above it.
  if (spent === 0 && tokensIn(state.baseline.usageBefore) > 0)
    return t("{allowed} for further work", { allowed: format(allowed) });
  return (
    <>
      <span aria-hidden className="mb-1 block h-1 overflow-hidden rounded-full bg-line-strong/70">
        <span
          className={`block h-full origin-left ${spent < allowed ? "bg-accent" : "bg-critical"}`}
          style={{ transform: `scaleX(${Math.min(1, spent / allowed)})` }}
        />
      </span>
      {t("{spent} of {allowed} spent", { spent: format(spent), allowed: format(allowed) })}
    </>
  );
}

function explanation(state: PlanState, tokens: Measure): string {
  const asked = state.budget?.tokens === undefined ? tokenLimitInSettings(state.plan) : undefined;
  return joinTranslated([
    t("A run pauses when either is spent."),
    state.plan.subtasks.some(runsAgent) &&
      t("An agent's tokens are not counted, and its dollars only if it reports them."),
    tokensIn(state.baseline.usageBefore) > 0 && t("They count the calls since the plan last finished."),
    tokens === "unpricedTokens" &&
      t("The default token budget applies only to models with no price. One that you set applies to all."),
    asked !== undefined &&
      (tokens === "tokens"
        ? t("The plan's file set the budget in tokens.")
        : t("The file asks for {asked, plural, one {# token} other {# tokens}}, which only you can allow.", { asked })),
  ]);
}

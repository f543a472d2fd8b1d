import { formatDollars } from "../../base/format";
import { translate } from "../../base/i18n";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Models } from "../../llm/model";
import { tokensIn, type Usage, unpricedTokensIn } from "../../llm/prompt";
import { parseTokens } from "../../plan/amount";
import type { Plan } from "../../plan/schema";
import type { Amounts, Budget } from "../journal/events";
import type { PlanState, RunBudget } from "../journal/state";
import { unpricedLimit } from "./unpriced-limit";

const DEFAULT_BUDGET_DOLLARS = 10;
/** A call is not started if it is expected to take the spending past this multiple of the budget. */
const MAX_OVERRUN = 1.25;

export const MEASURES = ["tokens", "unpricedTokens", "dollars"] as const satisfies (keyof Amounts)[];
export type Measure = (typeof MEASURES)[number];

/** A run's own limits end with it, however it ends, so they never raise the budget of a later run. */
function budgetOfRun(run: PlanState["run"]): RunBudget | undefined {
  return run?.phase === "ended" ? undefined : run?.budget;
}

/** The limits in force, with Infinity for none. A plan's own settings can add a limit, but never raise one. */
export function limitsOf({ budget, plan, run }: Pick<PlanState, "budget" | "plan" | "run">): Amounts {
  const own = budgetOfRun(run);
  const tokens = own?.tokens ?? budget?.tokens;
  return {
    tokens: tokens ?? tokenLimitInSettings(plan) ?? Number.POSITIVE_INFINITY,
    unpricedTokens: tokens === undefined ? unpricedLimit(plan) : Number.POSITIVE_INFINITY,
    dollars: own?.dollars ?? budget?.dollars ?? DEFAULT_BUDGET_DOLLARS,
  };
}

export function tokenLimitInSettings({ settings }: Plan): number | undefined {
  const asked = settings?.budgetTokens;
  const tokens = typeof asked === "string" ? parseTokens(asked) : asked;
  return typeof tokens === "number" && tokens > 0 ? tokens : undefined;
}

/** Validates an unattended run's budget: one in dollars needs every model's price. */
export function validateBudget(budget: Budget, models: Models | undefined): Budget {
  const unpriced = models && [models.planner, models.executor, models.reviewer].find(({ price }) => !price);
  if (budget.dollars !== undefined && unpriced) {
    throw new Refusal(
      msg("A budget in dollars needs the price of {model}. Enter it in the editor's Settings.", {
        model: unpriced.name,
      }),
    );
  }
  return budget;
}

export function amountsOf(usage: Usage): Amounts {
  return { tokens: tokensIn(usage), unpricedTokens: unpricedTokensIn(usage), dollars: usage.cost ?? 0 };
}

/**
 * What counts against the budget: every call since the plan last finished, through any stop or pause. Against a run's
 * own limit, only that run's calls count.
 */
export function spentOf({ usage, baseline, run }: PlanState): Amounts {
  const own = budgetOfRun(run);
  const before = (limit?: keyof Budget) =>
    amountsOf((limit && own?.[limit] !== undefined ? own : baseline).usageBefore);
  const now = amountsOf(usage);
  return {
    tokens: now.tokens - before("tokens").tokens,
    unpricedTokens: now.unpricedTokens - before().unpricedTokens,
    dollars: now.dollars - before("dollars").dollars,
  };
}

/** The expected cost of the call that paused the run by being too large for the remaining budget. */
export function refusedCall({ run }: PlanState): Amounts | undefined {
  return run?.phase === "ended" && run.ending.why === "over-budget" ? run.ending.nextCall : undefined;
}

/** The limits that are used up, or that the next call would overrun. */
export function limitsReached(state: PlanState, nextCall?: Amounts): Measure[] {
  const [limits, spent] = [limitsOf(state), spentOf(state)];
  return MEASURES.filter(
    (measure) =>
      spent[measure] >= limits[measure] || spent[measure] + (nextCall?.[measure] ?? 0) > limits[measure] * MAX_OVERRUN,
  );
}

/** A message that names the limit which blocks the run, if one does. */
export function budgetLimitMessage(state: PlanState, nextCall = refusedCall(state)): string | undefined {
  const [measure] = limitsReached(state, nextCall);
  return measure && translate(limitText(state, measure, nextCall));
}

/** Like `budgetLimitMessage`, for a run that has ended, by the limits that were in force while it ran. */
export function whyRunWasOverBudget(state: PlanState): string | undefined {
  return state.run && budgetLimitMessage({ ...state, run: { ...state.run, phase: "running" } }, refusedCall(state));
}

function limitText(state: PlanState, measure: Measure, nextCall?: Amounts): string {
  const limit = limitsOf(state)[measure];
  const budget =
    measure === "unpricedTokens"
      ? msg("{limit, plural, one {# token} other {# tokens}} for models with no price", { limit })
      : amountText(measure, limit);
  if (!nextCall || spentOf(state)[measure] >= limit) return msg("The budget of {budget} is spent.", { budget });
  const cost = amountText(measure, Number(nextCall[measure].toPrecision(2)));
  return msg("The next call, at about {cost}, would pass the budget of {budget}.", { cost, budget });
}

export function formatMeasure(measure: Measure, amount: number): string {
  return translate(amountText(measure, amount));
}

function amountText(measure: Measure, amount: number): string {
  return measure === "dollars"
    ? formatDollars(amount)
    : msg("{amount, plural, one {# token} other {# tokens}}", { amount });
}

export class BudgetSpent extends Refusal {
  constructor(
    message: string,
    /** Set when some budget is left, but too little for this call. */
    readonly nextCall?: Amounts,
  ) {
    super(msg("{message} Raise it to go on.", { message }));
  }
}

/** The error to throw if the budget is spent, or too little is left for `nextCall`. */
export function budgetRefusal(state: PlanState, nextCall?: Amounts): BudgetSpent | undefined {
  const [spent] = limitsReached(state);
  if (spent) return new BudgetSpent(limitText(state, spent));
  const [insufficient] = limitsReached(state, nextCall);
  return insufficient && new BudgetSpent(limitText(state, insufficient, nextCall), nextCall);
}

import { memo } from "../../base/memo";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Critique, Finding, Rule, RuleFinding } from "../../engine/journal/finding";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import { openProposals } from "../../engine/status/open-proposals";
import { propose, whyNotApplicable } from "../../engine/status/proposals";
import { isWatched } from "../../engine/status/watched";
import type { Plan } from "../../plan/schema";
import { haveSameFindings, NO_TOOLS, runRuleChecks } from "./checks";
import { applicableFindings } from "./critique";

/** Rules about writing a plan for a model to run. Nearly every imported task list breaks them all. */
const STYLE_RULES: readonly Rule[] = ["no-expected-outcome", "too-many", "unused"];

interface Checked {
  plan: Plan;
  critique?: Critique;
  knownTools: readonly string[];
  lenient: boolean;
  byRule: readonly RuleFinding[];
  shown: readonly Finding[];
}

/** A cache keyed by the list of dismissals, which successive states of one plan share. */
const lastChecked = new WeakMap<PlanState["dismissed"], Checked>();
const setOf = memo((keys: readonly string[]) => new Set(keys));

/**
 * The rule findings and the critic's findings that still apply, without those that the user dismissed. The result is
 * cached, and keeps its identity until something that the rules read changes.
 */
export function findingsOf(state: PlanState, knownTools = NO_TOOLS): readonly Finding[] {
  const { plan, critique, dismissed, foreign } = state;
  const lenient = foreign ?? isWatched(state);
  const last = lastChecked.get(dismissed);
  const isCacheValid =
    last?.knownTools === knownTools &&
    last.lenient === lenient &&
    (last.plan === plan || haveSameFindings(last.plan, plan));
  if (isCacheValid && last.plan === plan && last.critique === critique) return last.shown;

  const byRule = isCacheValid
    ? last.byRule
    : runRuleChecks(plan, knownTools).filter(({ check }) => !lenient || !STYLE_RULES.includes(check));
  const byCritic = critique ? applicableFindings(critique, plan) : [];
  const now = [...byCritic, ...byRule].filter(({ key }) => !setOf(dismissed).has(key));
  const same = last?.shown.length === now.length && now.every((finding, index) => finding === last.shown[index]);
  const shown = same ? last.shown : now;
  lastChecked.set(dismissed, { plan, critique, knownTools, lenient, byRule, shown });
  return shown;
}

export function dismissFinding(live: LivePlan, key: string): Promise<void> {
  return live.transact(({ state, record }) => {
    if (!state.dismissed.includes(key)) record({ type: "finding-dismissed", key });
  });
}

/** Proposes the critic's fix for a finding, and returns the proposal's id. Throws if the fix no longer applies. */
export function proposeFix(live: LivePlan, key: string): Promise<string> {
  return live.transact((transaction) => {
    const { state } = transaction;
    const { plan, critique } = state;
    const fix = critique && applicableFindings(critique, plan).find((finding) => finding.key === key)?.fix;
    if (!fix) throw new Refusal(msg("The plan has changed since it was checked. Check it again."));
    const obstacle = whyNotApplicable(plan, fix);
    if (obstacle) throw new Refusal(msg("That fix cannot be used. {obstacle}", { obstacle }));
    const change = JSON.stringify(fix.change);
    return openProposals(state).find((open) => JSON.stringify(open.change) === change)?.id ?? propose(transaction, fix);
  });
}

import { formatDollars, formatNumber } from "../base/format";
import { t, tc } from "../base/i18n";
import type { PlanState } from "../engine/journal/state";
import { ROLES, type Role } from "../llm/meter";
import type { Usage } from "../llm/prompt";

const TITLES: Record<Role, string> = {
  planner: tc("spending", "Planning"),
  executor: t("Doing subtasks"),
  reviewer: t("Reviewing"),
  embedder: t("Comparing texts"),
};

export const SPENDING_HEADINGS = [t("Used for"), t("Calls"), t("Tokens in"), t("Tokens out"), t("Cost")];

export interface SpendingRow {
  title: string;
  calls: string;
  input: string;
  output: string;
  cost?: string;
}

/** Every call that the plan has taken, by role, with a total if there are several. */
export function spendingOf(state: PlanState): { rows: SpendingRow[]; total?: SpendingRow } {
  const rows = ROLES.flatMap((role) => {
    const spent = state.spending[role];
    return spent ? rowOf(TITLES[role], spent.calls, spent.usage) : [];
  });
  const calls = Object.values(state.spending).reduce((sum, role) => sum + role.calls, 0);
  return { rows, total: rows.length > 1 ? rowOf(t("In all"), calls, state.usage) : undefined };
}

/** Formats a cost, if any of the calls had a price. A trailing plus means that some had none. */
export function costText({ cost, estimated, unpricedTokens }: Usage): string | undefined {
  if (cost === undefined) return undefined;
  if (cost === 0 && !unpricedTokens) return t("free");
  return `${estimated ? "~" : ""}${formatDollars(cost)}${unpricedTokens ? "+" : ""}`;
}

/** Footnotes for the "~" and "+" in these figures. */
export function spendingNotes({ estimated, unpricedTokens }: Usage): string[] {
  return [
    ...(estimated ? [t("~ Estimated from the text, where the provider gave no count.")] : []),
    ...(unpricedTokens
      ? [
          t("+ Leaves out {count, plural, one {# token} other {# tokens}} that had no price at the time.", {
            count: unpricedTokens,
          }),
        ]
      : []),
  ];
}

function rowOf(title: string, calls: number, usage: Usage): SpendingRow {
  const cost = costText(usage);
  const tokens = (amount: number) => `${usage.estimated ? "~" : ""}${formatNumber(amount)}`;
  return { title, calls: formatNumber(calls), input: tokens(usage.input), output: tokens(usage.output), cost };
}

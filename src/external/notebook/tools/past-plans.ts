import { english } from "../../../base/format-message";
import { msg } from "../../../base/messages";
import { excerpt } from "../../../base/text";
import type { Transaction } from "../../../engine/journal/live-plan";
import { literal } from "../../supervision/feedback";
import { CallRefused } from "../call-refused";
import type { PastPlan } from "../history";
import { formatPlan, nameOf } from "../plan-text";
import { fields, nonEmptyText, wholeNumber } from "./arguments";
import { makeCurrent } from "./create-plan";
import { type AgentOptions, tool } from "./tool";

const DEFAULT_LIMIT = 10;
const MAX_LISTED = 1000;

export const viewHistoricalPlans = tool({
  name: "view_historical_plans",
  description: "List plans that were finished, abandoned or replaced, newest first, each with its plan_id.",
  readOnly: true,
  input: fields({ limit: wholeNumber.optional().describe(`How many to list, by default ${DEFAULT_LIMIT}.`) }),
  async run({ limit = DEFAULT_LIMIT }, { store }) {
    if (limit < 1) throw new CallRefused("limit must be 1 or more. Leave it out for the latest ten.");
    const all = [...(await store.history.read()).values()].filter(({ id }) => id !== store.current?.id);
    const { damaged } = store.history;
    const skipped =
      damaged > 0
        ? [
            `Left out: ${english("{count, plural, one {# damaged line} other {# damaged lines}}", { count: damaged })} of the history.`,
          ]
        : [];
    if (all.length === 0) return ["The history is empty.", ...skipped].join("\n");
    const latest = all.slice(-Math.min(limit, MAX_LISTED)).reverse();
    return [
      `The latest ${latest.length} of ${all.length} in the history:`,
      ...latest.flatMap(formatPastPlan),
      ...skipped,
    ].join("\n");
  },
});

function formatPastPlan({ id, name, description, how, outcome, done, subtasks, at }: PastPlan): string[] {
  return [
    `plan_id ${id}: ${literal(name)}, ${how} at ${at}, ${done} of ${subtasks} done`,
    ...(description ? [`   description: ${literal(description)}`] : []),
    ...(outcome ? [`   outcome: ${literal(outcome)}`] : []),
  ];
}

export const recoverHistoricalPlan = tool({
  name: "recover_historical_plan",
  description: "Make a plan from the history current again, with its progress. The current plan goes to the history.",
  input: fields({ plan_id: nonEmptyText.describe("From view_historical_plans.") }, { id: "plan_id" }),
  async run({ plan_id }, call) {
    const { store, options } = call;
    const id = plan_id.trim().toLowerCase();
    if (id === store.current?.id) return "That is the current plan already.";
    let plan = (await store.history.read()).has(id) ? await store.open(id) : undefined;
    if (!plan) {
      throw new CallRefused(
        `The history has no plan ${literal(excerpt(plan_id, 100))}. Call view_historical_plans for the ids.`,
      );
    }
    const isFree = await plan.live.transact((transaction) => {
      const { closed } = transaction.state.supervision ?? {};
      if (closed) reopen(transaction, options);
      return closed !== undefined;
    });
    if (!isFree) {
      plan.live.close();
      plan = await store.create({ ...plan.live.state.plan, id: options.newId() });
      await plan.live.transact((transaction) => reopen(transaction, options));
    }
    const what = `${isFree ? "the plan" : "a copy, as another agent works on it, of the plan"} ${nameOf(plan.live.state.plan)}`;
    return [`Recovered ${what}.${await makeCurrent(plan, call)}`, ...formatPlan(plan.live.state.plan)].join("\n");
  },
});

/** The earlier approval no longer applies, so the user is asked again. */
function reopen({ state, record }: Transaction, { agent, confirm }: AgentOptions): void {
  const fields = { state: "TODO", outcome: null, fingerprint: null, finishedAt: null } as const;
  record({
    type: "changed",
    change: { author: "agent", reason: msg("Recover the plan"), ops: [{ type: "set-plan", fields }] },
  });
  record({ type: "submitted", agent, confirm, text: state.supervision?.text });
}

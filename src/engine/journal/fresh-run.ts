import type { Op } from "../../plan/ops";
import type { PreviousAnswer } from "../../plan/previous-answer";
import { without } from "../../plan/records";
import type { Plan, Subtask } from "../../plan/schema";
import type { ItemRecord } from "./items/items";
import type { Execution, PlanState } from "./state";
import { hasUnknownEffect } from "./tool-calls/calls";

const ANSWER_FIELDS = [
  "outcome",
  "fingerprint",
  "finishedAt",
  "recordedCaveats",
  "rejectedReply",
  "coverageRounds",
  "notesSoFar",
] as const;

/**
 * The state at the start of a fresh run: nothing that a model or a tool produced earlier can be reused, and limits count
 * from here. Calls of unknown effect are kept, so that they still cannot be repeated without consent.
 */
export function withoutReusableWork(state: PlanState, previousAnswer: PreviousAnswer | undefined): PlanState {
  const { plan, executions, items, outcomes, decisions, usage } = state;
  return {
    ...state,
    plan: {
      ...without(plan, ANSWER_FIELDS),
      ...(previousAnswer && { previousAnswer }),
      subtasks: plan.subtasks.map(withoutSavedResults),
    },
    executions: mapValues(executions, withoutProgress),
    items: mapValues(items, (ofCard) => ({ ...ofCard, records: mapValues(ofCard.records, itemWithoutProgress) })),
    outcomes: mapValues(outcomes, (records) => records.map((record) => ({ ...record, expired: true as const }))),
    baseline: { decisionsBefore: decisions.length, usageBefore: usage },
  };
}

function mapValues<Key, Value>(map: ReadonlyMap<Key, Value>, change: (value: Value) => Value): Map<Key, Value> {
  return new Map(Array.from(map, ([key, value]) => [key, change(value)]));
}

function withoutSavedResults<Owner extends Pick<Subtask, "toolCallsSoFar">>(owner: Owner): Owner {
  const { toolCallsSoFar: saved } = owner;
  if (!saved) return owner;
  const calls = saved.calls.filter(hasUnknownEffect);
  if (calls.length === 0) return without(owner, ["toolCallsSoFar"]);
  return { ...owner, toolCallsSoFar: { ...saved, rounds: 0, calls } };
}

function itemWithoutProgress(record: ItemRecord): ItemRecord {
  const { execution } = record;
  return withoutSavedResults(execution ? { ...record, execution: withoutProgress(execution) } : record);
}

function withoutProgress(execution: Execution): Execution {
  return {
    ...execution,
    draft: undefined,
    failure: undefined,
    resumable: undefined,
    notes: [],
    ...(execution.work && { work: undefined }),
    toolCalls: execution.toolCalls.filter(hasUnknownEffect),
    toolRounds: 0,
  };
}

const QUOTABLE_FIELDS = ["description", "assumptions", "inputs", "attachedDocuments"] as const;

/** Keeps the previous answer out of exports once an edit removes something that it may quote. */
export function withholdPreviousAnswer(plan: Plan, ops: readonly Op[]): Plan {
  const { previousAnswer } = plan;
  const removesText = (op: Op) =>
    op.type === "remove-subtask" || (op.type === "set-plan" && QUOTABLE_FIELDS.some((field) => field in op.fields));
  return previousAnswer && ops.some(removesText)
    ? { ...plan, previousAnswer: { ...previousAnswer, withheld: true } }
    : plan;
}

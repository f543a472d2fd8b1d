import { memo } from "../../base/memo";
import { isCodingPlan } from "../../plan/coding";
import { deriveIncrementally } from "../../plan/derive-incrementally";
import { forEachOf } from "../../plan/for-each";
import { omitUndefined, without } from "../../plan/records";
import { labelledOutcome } from "../../plan/sample";
import type { Plan, State, Subtask } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { MERGE } from "../journal/events";
import { notesToSave } from "../journal/execution-notes";
import { answerFingerprint, isDropped } from "../journal/fingerprint";
import { type OutcomeRecord, rejectedAnswerOf, rejectedReplyOf } from "../journal/outcome-history";
import type { Execution, PlanState } from "../journal/state";
import { withItemResults } from "./item-progress";
import { callsToSave } from "./saved-calls";
import { allSettled, hasFailed } from "./subtask-status";

const roles = deriveIncrementally<"dead end" | "last" | "followed">({
  from: "dependents",
  valueFor(subtask, after) {
    if (after.some((role) => role !== "dead end")) return "followed";
    return isDropped(subtask) ? "dead end" : "last";
  },
});

const lastIndexes = memo((all: readonly string[]) => all.flatMap((role, index) => (role === "last" ? index : [])));

/** The subtasks with no dependents, ignoring any that were abandoned on purpose. */
export function lastSubtasks(plan: Plan): Subtask[] {
  return lastIndexes(roles(plan)).map((index) => plan.subtasks[index] as Subtask);
}

/** The subtask whose outcome is the plan's answer, if there is one. */
export function answerWriter(plan: Plan): Subtask | undefined {
  const indexes = lastIndexes(roles(plan));
  const only = indexes.length === 1 ? plan.subtasks[indexes[0] as number] : undefined;
  return only?.partOfAnswer || joinedParts(plan).length > 0 || isCodingPlan(plan) ? undefined : only;
}

/** Whether the subtask is asked for the answer, and given every upstream outcome. A table that code builds never is. */
export function writesAnswer(plan: Plan, subtask: Subtask): boolean {
  return answerWriter(plan) === subtask && !forEachOf(subtask);
}

/** Whether the answer needs a separate call, which merges the last subtasks' outcomes or frames the joined ones. */
export function endsInMerge(plan: Plan): boolean {
  return lastIndexes(roles(plan)).length > 0 && !answerWriter(plan);
}

/** The plan's outcome, if it has one that is up to date. */
export function answerOf(plan: Plan): string | undefined {
  if (!allSettled(plan)) return undefined;
  if (plan.outcome !== undefined && plan.fingerprint === answerFingerprint(plan)) return plan.outcome;
  const writer = answerWriter(plan);
  return writer && (labelledOutcome(writer) ?? "");
}

/** Whether the stored answer is stale only because it was written before the plan had assumptions. */
export function answerLacksAssumptions(plan: Plan): boolean {
  if (!plan.assumptions?.length || plan.outcome === undefined || answerOf(plan) !== undefined) return false;
  return plan.fingerprint === answerFingerprint(without(plan, ["assumptions"]));
}

export function needsMerge(plan: Plan): boolean {
  return allSettled(plan) && endsInMerge(plan) && answerOf(plan) === undefined;
}

/** Gives an imported plan's answer a fingerprint, so that it is trusted until a subtask's outcome changes. */
export function withTrustedAnswer(plan: Plan): Plan {
  return plan.outcome && !plan.fingerprint ? { ...plan, fingerprint: answerFingerprint(plan) } : plan;
}

/** The plan with its own state and outcome derived from its subtasks, as a file stores them. */
export function withDerivedState(plan: Plan): Plan {
  const outcome = answerOf(plan);
  const { finishedAt, ...unfinished } = plan;
  if (outcome === undefined) return { ...unfinished, state: unfinishedState(plan) };
  const times = [finishedAt, ...plan.subtasks.map((subtask) => subtask.finishedAt)].filter(Boolean);
  // Caveats recorded for an earlier merge do not apply to this answer.
  const current = plan.recordedCaveats && outcome !== plan.outcome ? without(plan, ["recordedCaveats"]) : plan;
  return { ...current, state: "DONE", outcome, fingerprint: answerFingerprint(plan), finishedAt: times.sort().at(-1) };
}

/** The plan in its file form, with unreviewed drafts, rejected replies, notes and tool calls, so that none is lost. */
export function toFilePlan(state: PlanState): Plan {
  const { plan, executions, outcomes } = state;
  const subtasks = plan.subtasks.map((inPlan) => {
    const stored = withItemResults(state, inPlan);
    const latest = executions.get(stored.id);
    if (!latest) return stored;
    const { draft, failure, fingerprint } = latest;
    const toolCallsSoFar = callsToSave(latest);
    const subtask = withNotes(toolCallsSoFar ? { ...stored, toolCallsSoFar } : stored, latest);
    const hasWaitingDraft = draft && !draft.cutOff && !failure && subtask.state !== "ABANDONED";
    return hasWaitingDraft
      ? {
          ...subtask,
          draftOutcome: omitUndefined({
            text: draft.outcome,
            fingerprint,
            caveats: draft.caveats,
            change: draft.change,
          }),
        }
      : subtask;
  });
  const withReplies = subtasks.map((subtask) => withRejected(subtask, rejectedReplyOf(outcomes, subtask)));
  const changed = withReplies.some((subtask, index) => subtask !== plan.subtasks[index]);
  const whole = withNotes(changed ? { ...plan, subtasks: withReplies } : plan, executions.get(MERGE));
  return withDerivedState(withRejected(whole, rejectedAnswerOf(outcomes, plan)));
}

function withNotes<Item extends Pick<Plan, "notesSoFar">>(item: Item, execution: Execution | undefined): Item {
  if (!execution) return item;
  const notesSoFar = notesToSave(execution);
  if (notesSoFar) return { ...item, notesSoFar };
  return item.notesSoFar ? without(item, ["notesSoFar"]) : item;
}

function withRejected<Item extends Pick<Plan, "rejectedReply">>(item: Item, reply: OutcomeRecord | undefined): Item {
  if (!reply) return item.rejectedReply ? without(item, ["rejectedReply"]) : item;
  const { text, rejected: reason = "", fingerprint = "", caveats } = reply;
  return { ...item, rejectedReply: omitUndefined({ text, reason, fingerprint, caveats }) };
}

function unfinishedState({ subtasks }: Plan): State {
  if (subtasks.every(({ state }) => state === "TODO")) return "TODO";
  if (subtasks.some(({ state }) => state === "IN_PROGRESS")) return "IN_PROGRESS";
  return subtasks.some(hasFailed) || subtasks.every(isDropped) ? "ABANDONED" : "IN_PROGRESS";
}

import { applyChange } from "../../plan/change";
import type { Edit } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import { omitUndefined } from "../../plan/records";
import type { Plan, Subtask } from "../../plan/schema";
import type { UndoRecord } from "../../plan/undo";
import type { Budget } from "../journal/events";
import { approvalHash } from "../journal/fingerprint";
import { hasEnded, itemsIn } from "../journal/items/items";
import type { LivePlan } from "../journal/live-plan";
import { isRunning } from "../journal/state";
import { redoneInFreshRun } from "../status/fresh-run";
import { answerToSetAside } from "../status/previous-answer";
import type { UpTo } from "../status/scope";
import { hasFailed } from "../status/subtask-status";

// What a person can do to an open plan. The page and the command line both go through these.

/** Validates and stores an edit. Returns what is needed to undo it, or undefined if it changed nothing. */
export function change(live: LivePlan, edit: Edit): Promise<UndoRecord | undefined> {
  return live.transact(({ state, record }) => {
    const edited = edit(state.plan);
    if (edited.ops.length === 0) return undefined;
    const { plan, inverse } = applyChange(state.plan, edited);
    record({ type: "changed", change: edited });
    // Hold a subtask that loses a dependency during a run, or it would start at once without that outcome.
    const detached = isRunning(state) ? losingDependencies(state.plan, plan) : [];
    if (detached.length > 0) record({ type: "approved", approvals: detached.map(({ id }) => [id, null]) });
    return { reason: edited.reason, inverse, after: plan };
  });
}

function losingDependencies(before: Plan, after: Plan): Subtask[] {
  return after.subtasks.filter(({ id, dependsOn }) =>
    graphOf(before)
      .get(id)
      ?.dependsOn.some((dependency) => !dependsOn.includes(dependency)),
  );
}

/** Approves subtasks as the user saw them in `seen`. One that another tab has changed since then stays held. */
export function approve(
  live: LivePlan,
  seen: Plan,
  subtasks: readonly Subtask[] = seen.subtasks,
  by?: "rule",
): Promise<void> {
  return live.transact(({ state, record }) => {
    const currentHash = (id: string) => {
      const subtask = graphOf(state.plan).get(id);
      return subtask && approvalHash(state.plan, subtask);
    };
    const approvals = subtasks
      .map((subtask): [string, string] => [subtask.id, approvalHash(seen, subtask)])
      .filter(([id, hash]) => state.approvals.get(id) !== hash && currentHash(id) === hash);
    if (approvals.length > 0) record({ type: "approved", approvals, ...(by && { by }) });
  });
}

export function withdrawApproval(live: LivePlan, ids: readonly string[]): Promise<void> {
  return live.transact(({ record }) => record({ type: "approved", approvals: ids.map((id) => [id, null]) }));
}

/** Returns subtasks to TODO, by default the failed ones, so that the next run retries them. */
export function reopen(live: LivePlan, which: (subtask: Subtask) => boolean = hasFailed): Promise<void> {
  return live.transact(({ state, record }) => {
    const ids = state.plan.subtasks.filter(which).map(({ id }) => id);
    if (ids.length > 0) record({ type: "reopened", ids });
  });
}

/** Makes the next run redo these subtasks, even if they are pinned or an earlier outcome could be reused. */
export function redo(live: LivePlan, ids: readonly string[], feedback = ""): Promise<void> {
  return live.transact(({ record }) => record({ type: "reopened", ids: [...ids], feedback: feedback.trim() }));
}

/** Makes the next run do one item of a `forEach` subtask again, and no other. */
export function reopenItem(live: LivePlan, target: string, key: string): Promise<void> {
  return live.transact(({ state, record }) => {
    if (hasEnded(itemsIn(state, target).records.get(key))) record({ type: "item-reopened", target, key });
  });
}

/** Makes the next run redo everything but pinned and people's outcomes. Does nothing during a run. */
export function redoAll(live: LivePlan): Promise<void> {
  return live.transact(({ state, record }) => {
    if (isRunning(state)) return;
    const ids = redoneInFreshRun(state.plan).map(({ id }) => id);
    record({ type: "reopened", ids, feedback: "", fresh: { previousAnswer: answerToSetAside(state.plan) } });
  });
}

export function allow(live: LivePlan, grants: { budget?: Budget; autoAccept?: boolean }): Promise<void> {
  return live.transact(({ record }) => record({ type: "allowed", ...grants }));
}

/** Whoever calls this must then `drive` the run, unless it is `inCommand`. */
export function startRun(
  live: LivePlan,
  upTo?: UpTo,
  trial?: string,
  budget?: Budget,
  inCommand?: true,
): Promise<void> {
  const options = omitUndefined({ upTo, trial, budget, inCommand });
  return live.transact(({ record }) => record({ type: "run-started", ...options }));
}

/** Adds subtasks to a partial run's `upTo`. */
export function widenRun(live: LivePlan, upTo: readonly string[]): Promise<void> {
  return live.transact(({ state, record }) => {
    if (isRunning(state) && state.run?.upTo) record({ type: "run-widened", upTo });
  });
}

export function pauseRun(live: LivePlan): Promise<void> {
  return live.transact(({ state, record }) => {
    if (state.run?.phase === "running") record({ type: "run-paused" });
  });
}

export function endRun(live: LivePlan, why: "stopped" | "interrupted"): Promise<void> {
  return live.transact(({ state, record }) => {
    if (isRunning(state)) record({ type: "run-ended", ending: { why } });
  });
}

/** Ends a run that its host cannot go on with. */
export function failRun(live: LivePlan, message: string): Promise<void> {
  return live.transact(({ state, record }) => {
    if (isRunning(state)) record({ type: "run-ended", ending: { why: "fault", message } });
  });
}

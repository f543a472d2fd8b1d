import { DEFAULT_CODING_SLOTS } from "../engine/executors/coding/job";
import { EVENT_VERSION, MERGE, type PlanEvent, type Target } from "../engine/journal/events";
import { approvalHash, isDropped } from "../engine/journal/fingerprint";
import { reduce } from "../engine/journal/reduce";
import { initialState, type PlanState } from "../engine/journal/state";
import { decide } from "../engine/scheduler/decide";
import { type DurationOf, guessedDurations } from "../engine/status/estimates";
import { allSettled, readySubtasks, statusOf } from "../engine/status/subtask-status";
import { byUser, setSubtaskOp } from "../plan/edits";
import type { Plan, Subtask } from "../plan/schema";
import { isManual } from "../plan/subtask-kind";
import { criticalPath } from "./critical-path";

/** When something is worked on, in milliseconds from the start. */
export interface Interval {
  start: number;
  end: number;
}

/** How a run would go if everything were approved, took as long as estimated and succeeded. */
export interface Rehearsal {
  slots: number;
  /** In the order in which they start. Abandoned and settled subtasks have none. */
  intervals: ReadonlyMap<Target, Interval>;
  criticalPath: readonly Target[];
  /** How long it takes as scheduled, one thing at a time, and with no limit on slots. */
  ms: { scheduled: number; inSequence: number; critical: number };
}

export function mayRehearse({ subtasks }: Plan): boolean {
  return !subtasks.every(isDropped);
}

/**
 * Runs the rest of a plan, or all of it if it is finished, through the scheduler on a virtual clock. It yields at each
 * tick, so that the caller can let the page render.
 */
export function* rehearse(real: Plan, slots: number, durationOf = guessedDurations(real)): Generator<void, Rehearsal> {
  const plan = skeletonOf(real);
  const intervals = yield* schedule(plan, slots, durationOf);
  const lengthOf = (targets: Iterable<Target>) => [...targets].reduce((sum, target) => sum + durationOf(target), 0);
  const path = criticalPath(plan, intervals.has(MERGE), durationOf);
  const scheduled = Math.max(0, ...Array.from(intervals.values(), ({ end }) => end));
  const ms = { scheduled, inSequence: lengthOf(intervals.keys()), critical: lengthOf(path) };
  return { slots, intervals, criticalPath: path, ms };
}

/** The plan's graph without any text or outcomes, with every subtask that might run set to TODO. */
export function skeletonOf(plan: Plan): Plan {
  const isFinished = allSettled(plan);
  const subtasks = plan.subtasks.map((subtask): Subtask => {
    const { id, dependsOn, complexity, assignee } = subtask;
    const stays = isFinished ? isDropped(subtask) : statusOf(plan, subtask).settled;
    return { id, name: "", dependsOn, complexity, assignee, state: stays ? subtask.state : "TODO" };
  });
  return { id: plan.id, name: "", state: "TODO", subtasks };
}

/** Replaces `drive` and the user: starts what `decide` lists, and ends each subtask after its estimated duration. */
function* schedule(plan: Plan, slots: number, durationOf: DurationOf): Generator<void, Map<Target, Interval>> {
  const intervals = new Map<Target, Interval>();
  const running = new Map<Target, number>();
  let state: PlanState = initialState(plan);
  let now = 0;
  const record = (event: PlanEvent) => {
    state = reduce(state, { ...event, version: EVENT_VERSION, at: new Date(now).toISOString() });
  };
  const begin = (target: Target) => {
    const end = now + durationOf(target);
    intervals.set(target, { start: now, end });
    running.set(target, end);
  };

  record({ type: "approved", approvals: plan.subtasks.map((subtask) => [subtask.id, approvalHash(plan, subtask)]) });
  record({ type: "coding-allowed", grant: { repository: "", agents: [], commands: [], kinds: [] } });
  record({ type: "run-started" });
  for (;;) {
    for (const subtask of readySubtasks(state.plan)) {
      if (isManual(subtask) && !intervals.has(subtask.id)) begin(subtask.id);
    }
    for (const event of decide(state, { slots, codingSlots: DEFAULT_CODING_SLOTS, policies: [], attended: true })
      .events) {
      record(event);
      if (event.type === "started") begin(event.target);
    }
    // The merge is always the last step, so its end need not be simulated.
    if (running.size === 0 || running.has(MERGE)) return intervals;
    yield;

    now = Math.min(...running.values());
    const ended = [...running].flatMap(([id, end]) => (id !== MERGE && end === now ? [id] : []));
    // DONE with no fingerprint is trusted, so no outcome has to be made up for it.
    const ops = ended.map((id) => setSubtaskOp(id, { state: "DONE" }));
    record({ type: "changed", change: byUser("Rehearse", ops) });
    for (const id of ended) running.delete(id);
    for (const id of ended) record({ type: "released", target: id });
  }
}

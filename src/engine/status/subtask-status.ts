import { memo } from "../../base/memo";
import { changeOf } from "../../plan/code-change";
import { deriveIncrementally } from "../../plan/derive-incrementally";
import { graphOf } from "../../plan/graph";
import type { Plan, Subtask } from "../../plan/schema";
import { callsModel, isManual, worksInRepository } from "../../plan/subtask-kind";
import { handsOnCommits } from "../journal/coding/code-sources";
import {
  approvalHash,
  contextOf,
  fingerprintOf,
  isDropped,
  isFingerprintCurrent,
  wroteAnswer,
} from "../journal/fingerprint";
import type { PlanState } from "../journal/state";
import { mayStartPrograms } from "./coding-status";

/** A subtask's place in the run. It is derived from the plan and never stored, so it cannot be out of date. */
export interface SubtaskStatus {
  /** The subtask will not run again, so its dependents may start. */
  settled: boolean;
  /** All its dependencies are settled. */
  ready: boolean;
  /** The subtask is DONE, but its fingerprint no longer matches. */
  stale: boolean;
  /** The subtask has work left: it is TODO or IN_PROGRESS, or stale and due to run again. */
  open: boolean;
  /** The failed upstream subtask that prevents it from starting. */
  blockedBy?: Subtask;
  /** While it is IN_PROGRESS, its current fingerprint, without the part that the answer's writer gets. */
  directFingerprint?: string;
}

export function hasFailed({ state, abandonedBy }: Subtask): boolean {
  return state === "ABANDONED" && abandonedBy === "failure";
}

/** DONE, and never rerun unless the user asks: the outcome is pinned, a person's, or has no fingerprint to check. */
export function hasFixedOutcome(subtask: Subtask): boolean {
  const { state, fingerprint, pinned } = subtask;
  return state === "DONE" && (fingerprint === undefined || pinned === true || isManual(subtask));
}

/** What a subtask hands on to those that build on its code, perhaps through subtasks that write none. */
interface HandedOn {
  /** A subtask whose commit is still to come. */
  awaitedCode?: Subtask;
  /** The trees of the commits, which are here so that a change in one reaches those subtasks. */
  trees?: string;
}

const STATUS_FIELDS = [
  "subtask",
  "settled",
  "ready",
  "stale",
  "open",
  "blockedBy",
  "directFingerprint",
  "awaitedCode",
  "trees",
] as const;

function handedOn(subtask: Subtask, settled: boolean, dependencies: readonly HandedOn[]): HandedOn {
  if (worksInRepository(subtask) && !settled) return { awaitedCode: subtask };
  const own = changeOf(subtask)?.tree;
  if (!handsOnCommits(subtask)) return { trees: own };
  const inherited = dependencies.flatMap(({ trees }) => trees?.split(" ") ?? []);
  return {
    awaitedCode: dependencies.find(({ awaitedCode }) => awaitedCode)?.awaitedCode,
    trees: [...new Set(own ? [own, ...inherited] : inherited)].join(" ") || undefined,
  };
}

/** Every subtask's status, in the order of `plan.subtasks`. */
export const statuses = deriveIncrementally<SubtaskStatus & HandedOn & { subtask: Subtask }>({
  from: "dependencies",
  context: contextOf,
  isVolatile: ({ state, fingerprint }) => state === "DONE" && fingerprint !== undefined && wroteAnswer(fingerprint),
  equals: (one, other) => STATUS_FIELDS.every((field) => one[field] === other[field]),
  valueFor(subtask, dependencies, plan) {
    const awaited = worksInRepository(subtask)
      ? dependencies.find((other) => other.awaitedCode)?.awaitedCode
      : undefined;
    const ready = !awaited && dependencies.every((dependency) => dependency.settled);
    const { state, fingerprint } = subtask;
    const stale = state === "DONE" && fingerprint !== undefined && !isFingerprintCurrent(plan, subtask, fingerprint);
    const fixed = hasFixedOutcome(subtask);
    // Even a valid outcome is not settled while an upstream outcome may still change.
    const settled = isDropped(subtask) || (state === "DONE" && (fixed || (ready && !stale)));
    const open = state === "TODO" || state === "IN_PROGRESS" || (stale && !fixed);
    const blockedBy =
      settled || ready
        ? undefined
        : (dependencies.find((other) => hasFailed(other.subtask))?.subtask ??
          dependencies.find((other) => other.blockedBy)?.blockedBy ??
          (awaited && hasFailed(awaited) ? awaited : undefined));
    const directFingerprint = state === "IN_PROGRESS" ? fingerprintOf(plan, subtask, false) : undefined;
    const { awaitedCode, trees } = handedOn(subtask, settled, dependencies);
    return { subtask, settled, ready, stale, open, blockedBy, directFingerprint, awaitedCode, trees };
  },
});

export function statusOf(plan: Plan, { id }: Subtask): SubtaskStatus {
  return graphOf(plan).at(statuses(plan), id) ?? { settled: false, ready: false, stale: false, open: false };
}

/** The open subtasks whose dependencies are settled, including manual and unapproved ones. */
export const readySubtasks = memo((plan: Plan): Subtask[] =>
  statuses(plan)
    .filter(({ open, ready }) => open && ready)
    .map(({ subtask }) => subtask),
);

/** An outside agent's plan is approved as a whole. Its later changes are proposals, and user edits need no approval. */
export function isApproved(state: PlanState, subtask: Subtask): boolean {
  const { plan, approvals, supervision } = state;
  if (supervision) return supervision.verdict === "approved";
  return approvals.get(subtask.id) === approvalHash(plan, subtask) && mayStartPrograms(state, subtask);
}

/** The subtask has work left for a model, but its current text is not approved. */
export function isHeld(state: PlanState, subtask: Subtask): boolean {
  return !isManual(subtask) && statusOf(state.plan, subtask).open && !isApproved(state, subtask);
}

export function waitsForPerson(plan: Plan, subtask: Subtask): boolean {
  const { open, ready } = statusOf(plan, subtask);
  return isManual(subtask) && open && ready;
}

export function mayRun(state: PlanState, subtask: Subtask): boolean {
  const { open, ready } = statusOf(state.plan, subtask);
  return open && ready && !isManual(subtask) && isApproved(state, subtask);
}

export function allSettled(plan: Plan): boolean {
  return statuses(plan).findLastIndex((status) => !status?.settled) < 0;
}

/** Whether a run, which also retries what failed, would call a model for one of these subtasks. */
export function needsModel(plan: Plan, subtasks: readonly Subtask[] = plan.subtasks): boolean {
  return subtasks.some((subtask) => callsModel(subtask) && (statusOf(plan, subtask).open || hasFailed(subtask)));
}

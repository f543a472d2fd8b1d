import { utf8ToBytes } from "@noble/hashes/utils.js";
import { t } from "../../base/i18n";
import { memo } from "../../base/memo";
import { sum } from "../../base/statistics";
import { deriveIncrementally } from "../../plan/derive-incrementally";
import { LIMITS, megabytes } from "../../plan/limits";
import type { Plan, Subtask } from "../../plan/schema";
import { type Ending, MERGE } from "../journal/events";
import type { Execution, PlanState } from "../journal/state";
import { answerWriter } from "./answer";
import { withCaveats } from "./caveats";

// A run must not make its plan too large to be read back from a file, so it pauses short of the limit.

/** Reserved for what is not counted in advance: states, times, caveats and replans. */
const MARGIN = 256 * 1024;
/** The size assumed for each pending reply once a file is half full, so that parallel calls cannot overfill it. */
const LARGE_REPLY = 1024 * 1024;

export const TOO_LARGE: Ending = { why: "too-large" };
export const TOO_LARGE_MESSAGE = t(
  "More outcomes would take the plan past {limit}, the limit for a plan file. Finished work is kept. To go on, shorten or remove outcomes, inputs or documents, or move the remaining subtasks to another plan.",
  { limit: megabytes(LIMITS.bytes) },
);

/** A value's size as indented JSON, nested two levels deep in a file. */
function bytesOf(value: unknown): number {
  return utf8ToBytes(JSON.stringify(value ?? null, null, 2).replaceAll("\n", "\n    ")).length + ",\n    ".length;
}

const bytesOfObject = memo<object, number>(bytesOf);

// Incremental, because the scheduler asks after every event, which usually changes only one subtask.
const subtaskBytes = deriveIncrementally<number>({
  from: "dependencies",
  valueFor: (subtask) => bytesOfObject(subtask),
});

function bytesOfFields({ subtasks: _, ...fields }: Plan): number {
  return sum(Object.values(fields).map((value) => (value instanceof Object ? bytesOfObject(value) : bytesOf(value))));
}

const bytesOfPlan = memo((plan: Plan): number => {
  const bytes = bytesOfFields(plan) + sum(subtaskBytes(plan));
  // Caveats are slow to compute and could not fill three quarters of a file, so skip them for a small plan.
  if (bytes < LIMITS.bytes / 4) return bytes;
  const saved = withCaveats(plan);
  return bytesOfFields(saved) + sum(saved.subtasks.map(bytesOfObject));
});

function unfinishedBytes(execution: Execution | undefined): number {
  if (!execution || execution.accepted) return 0;
  const { draft, toolCalls } = execution;
  return (draft ? bytesOfObject(draft) : 0) + (toolCalls.length > 0 ? bytesOfObject(toolCalls) : 0);
}

/** A lower bound on the bytes left in the plan's file once its drafts become outcomes. */
function roomIn({ plan, executions }: PlanState): number {
  let bytes = bytesOfPlan(plan) + unfinishedBytes(executions.get(MERGE));
  for (const { id, state } of plan.subtasks) if (state !== "DONE") bytes += unfinishedBytes(executions.get(id));
  const last = answerWriter(plan);
  // A file repeats the outcome of a single last subtask as the plan's own.
  if (last) bytes += bytesOf(executions.get(last.id)?.draft?.outcome ?? last.outcome);
  return LIMITS.bytes - MARGIN - bytes;
}

/** Whether the drafts that the plan has would take its file past the limit. */
export function exceedsFileLimit(state: PlanState): boolean {
  return roomIn(state) < 0;
}

/** How many calls may run at once, if each reply is as large as the largest outcome from a run so far. */
export function maxRepliesThatFit(state: PlanState): number {
  const room = roomIn(state);
  const sizes = subtaskBytes(state.plan);
  const largest = state.plan.subtasks.reduce((max, subtask, index) => {
    const bytes = sizes[index] as number;
    return bytes > max && isFromRun(subtask) ? bytes : max;
  }, 1);
  if (room < largest) return 0;
  return Math.max(1, Math.floor(room / Math.max(largest, room < LIMITS.bytes / 2 ? LARGE_REPLY : 0)));
}

function isFromRun({ fingerprint, pinned }: Subtask): boolean {
  return fingerprint !== undefined && !pinned;
}

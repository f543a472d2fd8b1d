import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Entry } from "../../engine/journal/events";
import { reduce } from "../../engine/journal/reduce";
import { initialState } from "../../engine/journal/state";
import { needsRebase, rebaseOver } from "../../external/following/rebase-undo";
import type { Change } from "../../plan/change";
import { applyOps } from "../../plan/ops";
import type { Plan } from "../../plan/schema";
import { type UndoRecord, undoChange } from "../../plan/undo";
import { TimeSlice } from "../kit/time-slice";

export type UndoStep = UndoRecord & Pick<Change, "gesture" | "reverses">;
export type Direction = "undo" | "redo";
export type UndoStacks = Record<Direction, readonly UndoStep[]>;
type Changed = Extract<Entry, { type: "changed" }>;

export const EMPTY_STACKS: UndoStacks = { undo: [], redo: [] };
const MAX_STEPS = 200;

/** The stacks after a new change. A change that continues the last gesture is merged into that step. */
export function withStep(stacks: UndoStacks, step: UndoStep): UndoStacks {
  if (step.inverse.length === 0) return stacks;
  const { undo } = stacks;
  const last = undo.at(-1);
  const steps =
    step.gesture && last?.gesture === step.gesture
      ? undo.with(-1, { ...last, inverse: [...step.inverse, ...last.inverse], after: step.after })
      : [...undo, step];
  return { undo: steps.slice(-MAX_STEPS), redo: [] };
}

/** The stacks after `step` was undone or redone. Without `back`, its inverse, the step is just dropped. */
export function withReversed(
  stacks: UndoStacks,
  from: Direction,
  step: UndoStep | undefined,
  back?: UndoStep,
): UndoStacks {
  const to = from === "undo" ? "redo" : "undo";
  return {
    ...stacks,
    [from]: stacks[from].filter((other) => other !== step),
    ...(back && { [to]: [...stacks[to], back] }),
  };
}

/** The stacks after a followed file renumbered cards, or was saved. */
export function rebased({ undo, redo }: UndoStacks, before: Plan, change: Change): UndoStacks {
  const rebase = rebaseOver(before, change);
  return { undo: undo.map(rebase), redo: redo.map(rebase) };
}

export function stepFor(before: Plan, { change, proposal }: Changed): UndoStep {
  const { plan: after, inverse } = applyOps(before, change.ops);
  const reason = proposal === undefined ? change.reason : msg("Accept a proposal");
  return { reason, inverse, after, gesture: change.gesture, reverses: proposal ?? change.reverses };
}

/** Rebuilds the stacks from a journal: the user's changes in any tab, and the accepted proposals. */
export async function stacksAfter(journal: readonly Entry[]): Promise<UndoStacks> {
  const [first] = journal;
  if (first?.type !== "created") return EMPTY_STACKS;
  const slice = new TimeSlice();
  let stacks = EMPTY_STACKS;
  let state = initialState(first.plan);
  const last = journal.some(isUndoable) ? journal.findLastIndex((entry) => isUndoable(entry) || isRebase(entry)) : -1;
  for (const entry of journal.slice(0, last + 1)) {
    if (isRebase(entry)) stacks = rebased(stacks, state.plan, entry.change);
    if (isUndoable(entry)) {
      const { plan } = state;
      const { change } = entry;
      const step = stepFor(plan, entry);
      // The reversed step may not be the top one, which could be another tab's or have been dropped.
      const reversed = change.via && stacks[change.via].findLast((earlier) => reverses(change, earlier, plan));
      stacks = change.via ? withReversed(stacks, change.via, reversed, step) : withStep(stacks, step);
    }
    state = reduce(state, entry);
    if (slice.isOver) await slice.next();
  }
  return stacks;
}

export function isRebase(entry: Entry): entry is Changed & { change: { author: "file" } } {
  return entry.type === "changed" && needsRebase(entry.change);
}

function isUndoable(entry: Entry): entry is Changed {
  return entry.type === "changed" && (entry.change.author === "user" || entry.proposal !== undefined);
}

function reverses({ reason, ops }: Change, step: UndoStep, plan: Plan): boolean {
  try {
    return step.reason === reason && JSON.stringify(undoChange(plan, step).ops) === JSON.stringify(ops);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

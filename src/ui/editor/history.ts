import pLimit from "p-limit";
import { createStore } from "zustand";
import { memo } from "../../base/memo";
import { Refusal } from "../../base/refusal";
import { newId } from "../../browser/new-id";
import type { Entry } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";
import { reduce } from "../../engine/journal/reduce";
import type { PlanState } from "../../engine/journal/state";
import { change } from "../../engine/scheduler/actions";
import type { Edit } from "../../plan/edits";
import { type UndoRecord, undoChange } from "../../plan/undo";
import {
  type Direction,
  EMPTY_STACKS,
  isRebase,
  rebased,
  stacksAfter,
  stepFor,
  type UndoStacks,
  type UndoStep,
  withReversed,
  withStep,
} from "./undo-stacks";

const idOf = memo((_gesture: object) => newId());

/** Undo and redo. Covers the journal as it was on opening, then this tab's edits and accepted proposals. */
export class History {
  readonly stacks = createStore<UndoStacks>(() => EMPTY_STACKS);
  /** Edits that are not yet written to the journal. */
  readonly pendingEdits = new Set<Edit>();
  /** Settles once the steps from the journal are in the stacks. The plan can be edited meanwhile. */
  readonly restored: Promise<void>;
  private readonly queue = pLimit(1);
  /** Rebases caused by a followed file while the earlier steps were being restored. */
  private missedRebases: ((stacks: UndoStacks) => UndoStacks)[] | undefined = [];

  readonly close: () => void;

  /** `onMove` is called after each new step, undo and redo. */
  constructor(
    private readonly live: LivePlan,
    private readonly onMove = () => {},
  ) {
    this.restored = this.restore(live.length);
    // Undo reports a journal that cannot be read.
    this.restored.catch(() => {});
    // A policy may accept a proposal in the middle of a run, so those undo steps are derived from the journal.
    let { state, length } = live;
    this.close = live.subscribe((latest, entries) => {
      const contiguous = length + entries.length === live.length;
      for (const step of contiguous ? acceptedIn(state, entries) : []) this.move((stacks) => withStep(stacks, step));
      for (const rebase of contiguous ? rebasesIn(state, entries) : []) {
        this.stacks.setState(rebase);
        this.missedRebases?.push(rebase);
      }
      [state, length] = [latest, live.length];
    });
  }

  /** Consecutive edits with the same `gesture`, such as typing in one field, are a single undo step. */
  apply(edit: Edit, gesture?: object): Promise<void> {
    const mark = gesture && { gesture: idOf(gesture) };
    const marked: Edit = (plan) => ({ ...edit(plan), ...mark });
    this.pendingEdits.add(marked);
    return this.queue(async () => {
      const made = await change(this.live, marked).finally(() => this.pendingEdits.delete(marked));
      if (made) this.move((stacks) => withStep(stacks, { ...made, ...mark }));
    });
  }

  /** Resolves to the change that it made, if any, as does `redo`. */
  undo(): Promise<UndoRecord | undefined> {
    return this.reverseTop("undo");
  }

  redo(): Promise<UndoRecord | undefined> {
    return this.reverseTop("redo");
  }

  /** Resolves once every queued edit has been stored or refused. */
  settled(): Promise<unknown> {
    return this.queue(() => {});
  }

  private async restore(length: number): Promise<void> {
    let earlier = await stacksAfter((await this.live.entries()).slice(0, length));
    for (const rebase of this.missedRebases ?? []) earlier = rebase(earlier);
    this.missedRebases = undefined;
    const { undo, redo } = this.stacks.getState();
    const isUntouched = undo.length + redo.length === 0;
    this.stacks.setState(isUntouched ? earlier : { undo: [...earlier.undo, ...undo] });
  }

  private move(update: (stacks: UndoStacks) => UndoStacks): void {
    this.stacks.setState(update);
    this.onMove();
  }

  private reverseTop(from: Direction): Promise<UndoRecord | undefined> {
    const top = () => this.stacks.getState()[from].at(-1);
    return this.queue(async () => {
      if (!top()) await this.restored;
      const step = top();
      if (!step) return undefined;
      try {
        const link = step.reverses !== undefined && { reverses: step.reverses };
        const back = await change(this.live, (plan) => ({ ...undoChange(plan, step), via: from, ...link }));
        this.move((stacks) => withReversed(stacks, from, step, back && { ...back, ...link }));
        return back;
      } catch (error) {
        // Drop a step that no longer applies. It never will, and it would block all earlier steps.
        if (error instanceof Refusal) this.move((stacks) => withReversed(stacks, from, step));
        throw error;
      }
    });
  }
}

function rebasesIn(before: PlanState, entries: readonly Entry[]) {
  return entries.flatMap((entry, index) => {
    if (!isRebase(entry)) return [];
    const { plan } = entries.slice(0, index).reduce(reduce, before);
    return (stacks: UndoStacks) => rebased(stacks, plan, entry.change);
  });
}

function acceptedIn(before: PlanState, entries: readonly Entry[]): UndoStep[] {
  return entries.flatMap((entry, index) =>
    entry.type === "changed" && entry.proposal !== undefined
      ? stepFor(entries.slice(0, index).reduce(reduce, before).plan, entry)
      : [],
  );
}

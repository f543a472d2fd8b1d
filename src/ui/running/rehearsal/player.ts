import { createStore } from "zustand";
import { type Clock, sleep } from "../../../base/clock";
import type { Entry } from "../../../engine/journal/events";
import { allSettled } from "../../../engine/status/subtask-status";
import { knowsTime } from "../../../insights/estimate/describe-estimate";
import { estimateFor } from "../../../insights/estimate/estimate";
import { type Forecast, stepDurationsOf } from "../../../insights/estimate/forecast";
import { type Rehearsal, rehearse, skeletonOf } from "../../../insights/rehearsal";
import { isCodingPlan } from "../../../plan/coding";
import type { Plan } from "../../../plan/schema";
import { playback } from "./playback";

/** A rehearsal at one moment of its virtual clock. */
export interface Frame {
  rehearsal: Rehearsal;
  moment: number;
  /** The source of the rehearsal's slot count and durations. */
  forecast: Forecast;
  /** Whether the durations are sure enough to show. If not, they only set the order and the proportions. */
  withTimes: boolean;
}

export type PlayerState =
  { phase: "off" | "preparing"; frame?: undefined } | { phase: "playing" | "over"; frame: Frame };

const SLICE_MS = 80;
const TICK_MS = 50;
/** A frame of a large plan is slow to render, and the page needs time between frames to handle input. */
const TICK_MS_PER_SUBTASK = 0.15;

/** Plays rehearsals of one plan. Its state is in memory only, and never enters the journal. */
export class Player {
  readonly store = createStore<PlayerState>(() => ({ phase: "off" }));
  private current?: AbortController;

  constructor(private readonly clock: Clock) {}

  /** Resolves at the last frame, which stays on screen, or as soon as the rehearsal is ended. */
  async play(plan: Plan, pendingForecast: Promise<Forecast>): Promise<void> {
    this.current?.abort();
    this.current = new AbortController();
    const { signal } = this.current;
    const requestedAt = this.clock.now();
    this.store.setState({ phase: "preparing" }, true);
    try {
      const forecast = await pendingForecast;
      const rehearsal = await this.runInSlices(rehearse(plan, forecast.slots, stepDurationsOf(plan, forecast)), signal);
      // A finished plan has nothing left to estimate, and is played from its beginning.
      const estimate = estimateFor(allSettled(plan) && !isCodingPlan(plan) ? skeletonOf(plan) : plan, forecast);
      const withTimes = estimate !== undefined && knowsTime(estimate);
      const startedAt = this.clock.now();
      const momentAt = playback(rehearsal, startedAt - requestedAt);
      for (;;) {
        signal.throwIfAborted();
        // Read the clock instead of counting ticks, which a hidden tab or a slow frame would delay.
        const moment = momentAt(this.clock.now() - startedAt);
        const phase = moment === rehearsal.ms.scheduled ? "over" : "playing";
        if (moment !== this.store.getState().frame?.moment) {
          this.store.setState({ phase, frame: { rehearsal, moment, forecast, withTimes } }, true);
        }
        if (phase === "over") return;
        await sleep(this.clock, Math.max(TICK_MS, plan.subtasks.length * TICK_MS_PER_SUBTASK), signal);
      }
    } catch (error) {
      if (signal.aborted) return;
      this.end();
      throw error;
    }
  }

  end(): void {
    if (!this.current) return;
    this.current.abort();
    this.current = undefined;
    this.store.setState({ phase: "off" }, true);
  }

  /** Ends the rehearsal on any journal entry except a card move, which the user may make to see better. */
  follow(entries: readonly Entry[]): void {
    if (!entries.every(isMove)) this.end();
  }

  private async runInSlices<Result>(work: Generator<void, Result>, signal: AbortSignal): Promise<Result> {
    for (;;) {
      const until = this.clock.now() + SLICE_MS;
      do {
        const step = work.next();
        if (step.done) return step.value;
      } while (this.clock.now() < until);
      await sleep(this.clock, 0, signal);
    }
  }
}

function isMove(entry: Entry): boolean {
  return (
    entry.type === "changed" &&
    entry.change.ops.every((op) => op.type === "set-subtask" && Object.keys(op.fields).join() === "position")
  );
}

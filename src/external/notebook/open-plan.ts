import type { Snapshot } from "../../engine/journal/journal";
import type { LivePlan } from "../../engine/journal/live-plan";
import { reduce } from "../../engine/journal/reduce";
import { initialState, type PlanState } from "../../engine/journal/state";
import type { AgentState } from "../../engine/journal/supervision/events";
import type { Plan } from "../../plan/schema";
import type { Language } from "../supervision/feedback-texts";
import { CallRefused } from "./call-refused";
import { describeUpdates, isAgentAction, isRejection, type Step } from "./updates";

export function supervisionOf({ supervision }: PlanState): AgentState {
  if (!supervision) throw new CallRefused("This plan was never submitted by an agent. Call create_plan.");
  return supervision;
}

export function sameList(one: Plan, other: Plan): boolean {
  return (
    one.subtasks.length === other.subtasks.length && one.subtasks.every(({ id }, at) => id === other.subtasks[at]?.id)
  );
}

/** An agent's plan, and how much of its journal the agent has seen. That is journaled too, to survive a restart. */
export class OpenPlan {
  /** Only the steps that may still have to be reported. */
  private steps: Step[] = [];
  private heard = 1;
  private lastAction = 1;
  private shown: Plan;
  /** As of opening: the plan that the agent had last been sent, or else the one that it had last submitted. */
  shownAtFirst: Plan;
  head: Snapshot;

  private constructor(
    readonly id: string,
    readonly live: LivePlan,
    private readonly language: Language,
  ) {
    this.head = { length: 0, state: initialState(live.state.plan) };
    this.shown = live.state.plan;
    this.shownAtFirst = live.state.plan;
  }

  static async follow(id: string, live: LivePlan, language: Language): Promise<OpenPlan> {
    const plan = new OpenPlan(id, live, language);
    await plan.catchUp();
    plan.shownAtFirst = plan.shown;
    return plan;
  }

  async catchUp(): Promise<void> {
    const isFirst = this.head.length === 0;
    if (this.live.length === this.head.length) return;
    let listed = 0;
    for (const entry of await this.live.entries(this.head.length)) {
      this.head = { length: this.head.length + 1, state: reduce(this.head.state, entry) };
      this.steps.push({ ...this.head, entry });
      if (isAgentAction(entry)) this.lastAction = this.head.length;
      if (entry.type === "heard") this.heard = Math.max(this.heard, entry.length);
      if (entry.type === "shown") listed = entry.length;
      if (entry.type === "submitted") listed = this.head.length;
    }
    if (isFirst) this.shown = this.steps[listed - 1]?.state.plan ?? this.shown;
    this.steps = this.since(Math.min(this.heard, this.lastAction));
  }

  /** The user's changes after the first `length` entries. By default, those that the agent has not yet received. */
  updates(length = this.heard): string[] {
    return describeUpdates(this.since(length), this.language);
  }

  /** All changes since the agent's last action, received or not, so that a repeated wait gets the same reply. */
  updatesSinceLastAction(): string[] {
    return this.updates(Math.min(this.heard, this.lastAction));
  }

  /** Whether the user has rejected any of the agent's latest changes. */
  wasRejected(): boolean {
    return this.since(this.lastAction).some(({ entry, state }) => isRejection(entry, state));
  }

  async markShown({ length, state }: Snapshot, withUpdates: boolean): Promise<void> {
    if (withUpdates || !sameList(state.plan, this.shown))
      await this.live.transact(({ record }) => record({ type: "shown", length }));
    this.shown = state.plan;
  }

  async markHeard({ length, state }: Snapshot, withUpdates: boolean): Promise<void> {
    if (length <= this.heard) return;
    const notes = supervisionOf(state).notes.length;
    if (withUpdates) await this.live.transact(({ record }) => record({ type: "heard", length, notes }));
    this.heard = length;
  }

  private since(length: number): Step[] {
    return this.steps.filter((step) => step.length >= length);
  }
}

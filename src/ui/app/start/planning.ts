import { create } from "zustand";
import { preferences } from "../../../browser/preferences";
import type { Model } from "../../../llm/model";
import type { Waiting } from "../../../llm/stream-reply";
import type { Plan } from "../../../plan/schema";
import type { Exploration } from "../../../plan/thoughts";

const GOAL = "planvas.goal";

/** The id of the goal's text area. */
export const GOAL_FIELD = "goal";

export interface PlanningProgress {
  goal: string;
  model: Pick<Model, "name" | "small">;
  exploration?: Exploration;
  preview?: Plan;
  setback?: string;
  waiting?: Waiting;
  /** What the agent that plans is doing. */
  status?: string;
  cancel(): void;
}

interface Planning {
  goal: string;
  error?: string;
  progress?: PlanningProgress;
}

export const usePlanning = create<Planning>(() => ({ goal: preferences.get(GOAL) ?? "" }));

/** The goal is saved, to survive failures and reloads, until a plan for it is stored. */
export function setGoal(goal: string): void {
  usePlanning.setState({ goal, error: undefined });
  preferences.set(GOAL, goal);
}

export function focusGoal(): void {
  document.getElementById(GOAL_FIELD)?.focus();
}

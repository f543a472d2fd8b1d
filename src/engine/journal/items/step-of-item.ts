import type { PlanEvent } from "../events";
import type { ItemStep } from "./events";

/** Wraps an event, so that it applies to one item of a `forEach` subtask and not to the subtask. */
export function stepOfItem({ target, key }: { target: string; key: string }, step: PlanEvent): PlanEvent {
  return { type: "item-step", target, key, step: step as ItemStep };
}

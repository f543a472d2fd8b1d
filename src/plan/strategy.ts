import * as z from "zod";
import { memo } from "../base/memo";
import { LENGTHS } from "./length";
import { REVIEW_MODES } from "./review-modes";
import type { Plan, Subtask } from "./schema";

/** How many subtasks a round of the coverage loop may add. */
export const MAX_NEW_SUBTASKS = 3;

const fraction = z.number().min(0).max(1);

/** A plan's `settings` may hold anything, so an invalid value falls back to the default. */
const strategySchema = z.object({
  length: z.enum(LENGTHS).catch("standard"),
  review: z.enum(REVIEW_MODES).catch("hard"),
  maxReplans: z.int().min(0).catch(3),
  /** In `drift` mode, the reviewer is called when similarity is below this. */
  driftBelow: fraction.catch(0.6),
  coverage: z.boolean().catch(false),
  coverageTarget: fraction.catch(0.85),
  coverageRounds: z.int().min(1).max(10).catch(3),
  split: z.boolean().catch(false),
  splitLevels: z.int().min(1).max(5).catch(3),
});

/** How a plan is run. This is stored in the plan file, so it must never include a permission. */
export type Strategy = z.output<typeof strategySchema>;

export const DEFAULT_STRATEGY: Strategy = strategySchema.parse({});

const strategyIn = memo((settings: object) => strategySchema.parse(settings));

export function strategyOf({ settings }: Pick<Plan, "settings">): Strategy {
  return settings ? strategyIn(settings) : DEFAULT_STRATEGY;
}

/** Whether the review mode sends the subtask's outcome to the reviewer, however good it looks. */
export function isUpForReview(plan: Pick<Plan, "settings">, { complexity }: Subtask): boolean {
  const { review } = strategyOf(plan);
  return review === "always" || (review === "hard" && complexity === "high");
}

/** Merges the defined fields of `strategy` into the plan's settings. */
export function withStrategy(plan: Plan, strategy: Partial<Strategy>): Plan {
  const given = Object.entries(strategy).filter(([, value]) => value !== undefined);
  return given.length > 0 ? { ...plan, settings: { ...plan.settings, ...Object.fromEntries(given) } } : plan;
}

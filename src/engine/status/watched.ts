import { msg } from "../../base/messages";
import type { PlanState } from "../journal/state";

/** An outside agent or program does the work, so the page neither runs the plan nor asks a model about it. */
export function isWatched({ supervision, followed }: PlanState): boolean {
  return supervision !== undefined || followed !== undefined;
}

export const ONLY_WATCHED = msg("This plan is only watched here. Copy it to your plans to run it.");

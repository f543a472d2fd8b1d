import { createStore } from "zustand/vanilla";
import { tryParseJson } from "../base/try-parse-json";
import type { PlanSummary } from "../library/plan-summary";
import { preferences } from "./preferences";

/** A plan in this browser's storage as it was when it last went to disk, and the key that it has there. */
export interface MoveMark extends Pick<PlanSummary, "key" | "length" | "deletedAt"> {
  checksum: string;
}

const markName = (key: string) => `planvas.moved.${key}`;

export function moveMarkOf(key: string): MoveMark | undefined {
  return (tryParseJson(preferences.get(markName(key)) ?? "") ?? undefined) as MoveMark | undefined;
}

export function setMoveMark(key: string, mark: MoveMark | undefined): void {
  preferences.set(markName(key), mark ? JSON.stringify(mark) : null);
}

export interface MoveState {
  /** How many plans are still to be sent. */
  left: number;
  /** The plans that could not be moved, and why. */
  stuck: readonly { plan: PlanSummary; reason: string }[];
  /** Plans that wait for the user's word, because the library is on another machine or account than the last time. */
  offered?: { plans: number; folder: string };
  /** What the latest move stored. */
  moved?: { added: number; continued: number; copied: number; folder: string };
}

export const moveState = createStore<MoveState>(() => ({ left: 0, stuck: [] }));

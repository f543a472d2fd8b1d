import type { Prompt, Usage } from "../llm/prompt";
import type { Change } from "../plan/change";
import type { Plan } from "../plan/schema";

/** What a model works on: a subtask by its id, or the merge of several last outcomes into the answer. */
export type Target = string | typeof MERGE;
export const MERGE = null;

export interface Draft {
  outcome: string;
  cutOff: boolean;
}

export type Ending =
  | { why: "finished" | "unfinished" | "stopped" | "paused" | "interrupted" }
  /** A fault that no single subtask is to blame for, such as a bad key. */
  | { why: "fault"; message: string };

/**
 * Everything that can happen to a plan. Stored journals hold these for good: add kinds and optional
 * fields freely, but never change what an existing one means.
 */
export type PlanEvent =
  | { type: "created"; plan: Plan; usage?: Usage }
  | { type: "changed"; change: Change }
  /** Each id with the digest of the brief that was approved, or null to withdraw its approval. */
  | { type: "approved"; approvals: [id: string, brief: string | null][] }
  | { type: "reopened"; ids: string[] }
  | { type: "run-started" }
  | { type: "run-paused" }
  | { type: "run-ended"; ending: Ending }
  | { type: "started"; target: Target; fingerprint: string }
  | { type: "asked"; target: Target; model: string; prompt: Prompt }
  | { type: "set-back"; target: Target; message: string }
  | { type: "released"; target: Target }
  | { type: "drafted"; target: Target; draft: Draft; usage: Usage }
  | { type: "sent-back"; target: Target; reason: string; feedback: string }
  | { type: "accepted"; target: Target }
  | { type: "failed"; target: Target; reason: string };

export const EVENT_VERSION = 1;

/** An event as a journal holds it. Time arrives with it, so that a live run and a replay agree. */
export type Entry = PlanEvent & { version: number; at: string };

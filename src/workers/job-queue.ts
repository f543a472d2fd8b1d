import type { Model } from "../llm/model";

// What a run and its workers need from the service between them. `node/temporal` implements it with Temporal, and the
// tests in memory. Everything that passes through is JSON, of any size.

/** Change it when a job, a report or a result changes shape. A worker takes only the jobs of its own version. */
export const JOB_VERSION = "jobs-v1";

export type ChatRole = "planner" | "executor" | "reviewer";

/** `room` is how many tokens a prompt may have, if that is known. */
export type ModelFacts = Omit<Model, "ask"> & { room?: number };

/** What a worker says of itself. */
export interface WorkerInfo {
  name: string;
  version: string;
  models?: { slots: number } & Record<ChatRole, ModelFacts>;
  /** `repository` is the first commit, which all clones share. */
  coding?: { slots: number; repository: string; agents: string[]; runsCommands: boolean };
}

export interface JobRequest {
  /** The same for the same work, in any process. */
  id: string;
  /** Only a worker that has this among its kinds takes it. */
  kind: string;
  input: unknown;
  /** It has no effects, so the service may give it to another worker when one is lost. */
  repeatable: boolean;
}

export type JobEnd =
  | { type: "returned"; worker: WorkerInfo; value: unknown }
  /** Its worker fell silent. */
  | { type: "lost"; worker?: WorkerInfo }
  /** The service no longer has it, as after a restart without its database. */
  | { type: "forgotten" }
  | { type: "cancelled" };

/** A job as its coordinator sees it. It stays open, with its result, until it is closed. */
export interface OpenJob {
  /** An earlier coordinator started it, and it had ended or been cancelled by the time that this one joined it. */
  wasOver: boolean;
  /** The last inbox that an earlier coordinator sent. */
  inbox?: unknown;
  ended: Promise<JobEnd>;
  /** Who has it, and their latest report. Undefined while no worker has it. */
  progress(): Promise<{ worker: WorkerInfo; report?: unknown } | undefined>;
  /** Replaces the job's inbox. */
  send(inbox: unknown): Promise<void>;
  cancel(): Promise<void>;
  /** Frees its id. */
  close(): Promise<void>;
}

/** Text, or where to find it. */
export type Stored = string | { parts: string[] };

/** Keeps a large text once, so that it is not sent again with every report. */
export interface TextStore {
  store(text: string): Promise<Stored>;
  load(stored: Stored): Promise<string>;
}

/** While the service is away, each of these waits for it. */
export interface JobQueue extends TextStore {
  /** Starts the job, or joins the open one with its id. */
  open(request: JobRequest): Promise<OpenJob>;
  /** The workers that have been seen lately, of any version. */
  workers(): Promise<WorkerInfo[]>;
}

/** A job as its worker sees it. */
export interface TakenJob extends TextStore {
  input: unknown;
  /** Counts from 1. */
  attempt: number;
  /** Aborts when the job is cancelled, or has been given up for lost. */
  signal: AbortSignal;
  /** `latest` is called whenever a report is due, so a coordinator may miss any report but the last. */
  report(latest: () => unknown): void;
  onInbox(listener: (inbox: unknown) => void): void;
  /** Whether the job is still this worker's. If not, its result counts only until the job has moved on. */
  isStillHeld(): Promise<boolean>;
}

/** Never rejects. What it returns becomes the job's value. */
export type JobHandler = (job: TakenJob) => Promise<unknown>;

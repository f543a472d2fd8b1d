import type { Models, Question } from "../llm/model";
import { type Prompt, promptTokens, type Usage } from "../llm/prompt";
import type { Reply, Waiting } from "../llm/stream-reply";
import { type JobOutcome, outcomeOf } from "./job-outcome";
import type { ChatRole, JobHandler, ModelFacts, WorkerInfo } from "./job-queue";

/** One call to a model. Prompts are built and tools are called by the coordinator, which has the plan and the user. */
export interface ModelCall {
  role: ChatRole;
  prompt: Prompt;
  json?: Question["json"];
  /** The tokens that the prompt was written for, unless there was no limit. */
  room?: number;
}

/** All that has happened in one worker's attempt at a call. */
export interface CallReport {
  attempt: number;
  text?: string;
  waiting?: Waiting;
  setbacks: { message: string; waitMs?: number }[];
  wasted: Usage[];
}

/** The reply, or how many tokens the prompt must be rewritten for. */
export type CallResult = { reply: Reply } | { room: number };

/**
 * Each report holds the whole text so far, so a longer one is shown only when it is complete. At three bytes a
 * character, a report must still fit in one payload.
 */
const MAX_STREAMED = 60_000;

class HasRoomFor extends Error {
  constructor(readonly room: number) {
    super();
  }
}

function roomOf(error: unknown): { room: number } {
  if (error instanceof HasRoomFor) return { room: error.room };
  throw error;
}

/** A worker's side of a call: the same client, with its retries and rate limits, as in a run on one machine. */
export function modelHandler(models: Models): JobHandler {
  return async (job): Promise<JobOutcome<CallReport, CallResult>> => {
    const { role, prompt, json, room: writtenFor = Number.POSITIVE_INFINITY } = job.input as ModelCall;
    const report: CallReport = { attempt: job.attempt, setbacks: [], wasted: [] };
    job.report(() => report);
    const model = models[role];
    const asking = model.ask({
      json,
      signal: job.signal,
      prompt(room) {
        if (room < writtenFor && promptTokens(prompt) > room) throw new HasRoomFor(room);
        return prompt;
      },
      onText(text) {
        report.text = text.slice(0, MAX_STREAMED);
        return undefined;
      },
      onWaiting: (waiting) => (report.waiting = waiting),
      onWasted: (usage) => report.wasted.push(usage),
      onSetback(message, waitMs) {
        report.setbacks.push({ message, waitMs });
        report.text = undefined;
      },
    });
    const replying = asking.then((reply): CallResult => ({ reply: { ...reply, model: model.name } }), roomOf);
    const outcome = await outcomeOf(replying, job.signal);
    // If the service is away, this waits for it, so that a reply that has been paid for is not dropped.
    await job.isStillHeld();
    return { ...outcome, report: { ...report, text: undefined } };
  };
}

/** What a coordinator must know of a worker's models to write their prompts and to reserve their cost. */
export async function describeModels(models: Models, signal: AbortSignal): Promise<WorkerInfo["models"]> {
  const factsOf = async (role: ChatRole): Promise<ModelFacts> => {
    // A model tells its room only to a prompt, and this one ends the call before anything is sent.
    const prompt = (room: number) => {
      throw new HasRoomFor(room);
    };
    const asked = await models[role].ask({ prompt, signal }).catch(roomOf);
    const { name, small, callsTools, price } = models[role];
    const room = "room" in asked && Number.isFinite(asked.room) ? asked.room : undefined;
    return {
      name: name.slice(0, 60),
      small,
      callsTools,
      room,
      price: price && { input: price.input, output: price.output },
    };
  };
  const [planner, executor, reviewer] = await Promise.all([
    factsOf("planner"),
    factsOf("executor"),
    factsOf("reviewer"),
  ]);
  return { slots: models.slots, planner, executor, reviewer };
}

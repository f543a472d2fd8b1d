import { msg } from "../base/messages";
import { sum } from "../base/statistics";
import { ModelFault } from "../llm/fault";
import type { Model, Models, Question } from "../llm/model";
import { estimateTokens, type Prompt, promptTokens } from "../llm/prompt";
import type { Reply } from "../llm/stream-reply";
import type { ChatRole, ModelFacts, WorkerInfo } from "./job-queue";
import type { JobListener } from "./job-watch";
import type { CallReport, CallResult, ModelCall } from "./model-call";

/** Has a worker make a call. */
export type SendCall = (call: ModelCall, listener: JobListener<CallReport>) => Promise<CallResult>;

/** Any worker may take any call, so a prompt must suit the weakest model, and the budget the dearest. */
function factsOf(workers: readonly WorkerInfo[], role: ChatRole): ModelFacts {
  const all = workers.flatMap(({ models }) => models?.[role] ?? []);
  const prices = all.flatMap(({ price }) => price ?? []).sort((a, b) => b.output - a.output);
  return {
    name: [...new Set(all.map(({ name }) => name))].join(", ") || "worker",
    small: all.some(({ small }) => small),
    callsTools: all.every(({ callsTools }) => callsTools !== false),
    price: prices[0],
    room: Math.min(...all.flatMap(({ room }) => room ?? [])),
  };
}

/** The models of these workers, as one. With no worker, there is still one slot, so that a card can say what it waits for. */
export function remoteModels(workers: readonly WorkerInfo[], send: SendCall): Models {
  const modelFor = (role: ChatRole): Model => {
    let { room = Number.POSITIVE_INFINITY, ...facts } = factsOf(workers, role);
    async function ask(question: Question): Promise<Reply> {
      let writtenFor = room;
      let prompt = question.prompt(room);
      await question.reserve?.(prompt);
      for (let isShortest = false; ; ) {
        question.onPrompt?.(prompt);
        await question.admit?.();
        const call = { role, prompt, json: question.json, ...(Number.isFinite(writtenFor) && { room: writtenFor }) };
        const result = await makeCall(call, question, send);
        if ("reply" in result) return result.reply;
        room = Math.min(room, result.room);
        const shorter = question.prompt(room);
        const cannotShrink = promptTokens(shorter) >= promptTokens(prompt);
        // The first time, the worker went by an estimate. The second time, its model has refused the prompt.
        if (cannotShrink && isShortest)
          throw new ModelFault("too-long", msg("The prompt is too long for the worker's model."));
        [prompt, writtenFor, isShortest] = [shorter, room, cannotShrink];
      }
    }
    return { ...facts, ask };
  };
  const slots = Math.max(1, sum(workers.map(({ models }) => models?.slots ?? 0)));
  return { planner: modelFor("planner"), executor: modelFor("executor"), reviewer: modelFor("reviewer"), slots };
}

/** Passes each report on to the question's callbacks, as if the call were made here. */
async function makeCall(call: ModelCall, question: Question, send: SendCall): Promise<CallResult> {
  const stop = new AbortController();
  // This listener stays after the reply, because the job is closed only when the caller is done with it.
  question.signal.addEventListener("abort", () => stop.abort(question.signal.reason), { once: true });
  question.signal.throwIfAborted();
  let seen: CallReport = { attempt: 1, setbacks: [], wasted: [] };
  let enough: string | undefined;
  const onReport = (report: CallReport) => {
    if (report.attempt !== seen.attempt) {
      question.onSetback?.(msg("A worker was lost, so another makes the call again."));
      seen = { attempt: report.attempt, setbacks: [], wasted: [] };
    }
    for (const { message, waitMs } of report.setbacks.slice(seen.setbacks.length))
      question.onSetback?.(message, waitMs);
    if (enough === undefined) for (const usage of report.wasted.slice(seen.wasted.length)) question.onWasted?.(usage);
    if (report.waiting !== seen.waiting) question.onWaiting?.(report.waiting);
    const isNew = report.text && report.text !== seen.text && !stop.signal.aborted;
    seen = report;
    if (!isNew || question.onText?.(report.text ?? "") !== "enough") return;
    enough = report.text;
    stop.abort();
  };
  try {
    const result = await send(call, {
      signal: stop.signal,
      // A job that starts again counts its attempts from 1.
      onOpen: () => (seen = { attempt: 1, setbacks: [], wasted: [] }),
      onWorker: (name) => question.onWorker?.(name),
      onWaiting: (why) => question.onWaiting?.(why),
      onReport,
    });
    if ("reply" in result && result.reply.text) question.onText?.(result.reply.text);
    return result;
  } catch (error) {
    question.signal.throwIfAborted();
    if (enough === undefined) throw error;
    return { reply: cutShort(call.prompt, enough, seen) };
  }
}

function cutShort(prompt: Prompt, text: string, { wasted }: CallReport): Reply {
  const usage = wasted.at(-1) ?? { input: promptTokens(prompt), output: estimateTokens(text), estimated: true };
  return { text, cutOff: true, usage };
}

import type { Clock } from "../base/clock";
import { msg } from "../base/messages";
import { excerpt, quote } from "../base/text";
import { ChatReader, chatRequest } from "./chat-completions";
import { requestEvents } from "./client";
import { diagnose } from "./diagnose";
import { withRoundsAsText } from "./dialect";
import { ModelFault } from "./fault";
import { classifyFinish } from "./finish-reason";
import { estimateTokens, promptTokens, type Usage } from "./prompt";
import type { Provider } from "./provider";
import type { ModelRequest, ReplyReader } from "./reply-reader";
import { leftNoRoom, wasTruncated } from "./reported-usage";
import { ResponsesReader, responsesRequest } from "./responses";
import type { FunctionCall } from "./tool-calls";
import { watchdog } from "./watchdog";

export interface Reply {
  text: string;
  /** The model was stopped before it finished. */
  cutOff: boolean;
  /** Set regardless of the finish reason: some providers end a reply that has tool calls with "stop". */
  calls?: FunctionCall[];
  usage: Usage;
  /** The model that replied, where that could be any of several. */
  model?: string;
}

/** Why a live call has produced no text. */
export type Waiting = "queued" | "thinking" | WorkerWait;

/** Why no worker on another machine has taken a job. */
export type WorkerWait = "workers-busy" | "no-worker" | "other-version" | "no-temporal";

export interface Call extends ModelRequest {
  signal: AbortSignal;
  /** The model's context size, if it is known or has been learned. */
  contextTokens?: number;
  /** Gets the whole text so far. Answering "enough" ends the reply there, as cut off. */
  onText?: (text: string) => "enough" | undefined;
  /** Called when the call starts waiting, and with no argument when it stops. */
  onWaiting?: (waiting?: Waiting) => void;
  /** Called with the usage of an attempt that gave no reply, since the provider bills it anyway. */
  onWasted?: (usage: Usage) => void;
}

/** Makes one attempt at a call. Throws a `ModelFault`, or the signal's reason once it is aborted. */
export async function streamReply(provider: Provider, clock: Clock, call: Call): Promise<Reply> {
  const { prompt, dialect, signal } = call;
  const reader = prompt.tools && dialect.toolsApi === "responses" ? new ResponsesReader() : new ChatReader();
  const { finishReason, failure, begun } = await readStream(provider, clock, call, reader);
  const fault = faultIn(finishReason, reader, failure) ?? truncationFault(call, reader);
  const { text, reasoning, refusal, calls, usage: reported } = reader;
  const written = text.whole + reasoning + refusal + calls.map((made) => made.name + made.arguments).join("");
  const usage: Usage = reported?.usage ?? {
    input: promptTokens(prompt),
    output: estimateTokens(written),
    estimated: true,
  };
  if (signal.aborted) {
    if (begun) call.onWasted?.(usage);
    throw signal.reason;
  }
  if (fault) {
    // A request that the provider refused, or never got, costs nothing.
    if (finishReason || reported || written || INTERRUPTED.includes(fault.kind)) call.onWasted?.(usage);
    throw fault;
  }
  const cutOff = classifyFinish(finishReason ?? "") === "cut-off";
  // Empty arguments would parse as {}, and a truncated call would run without them. "{" fails to parse instead.
  const last = calls.at(-1);
  if (cutOff && last) last.arguments ||= "{";
  return { ...(calls.length > 0 && { calls }), text: answerIn(reader, call).trim(), cutOff, usage };
}

const INTERRUPTED = ["dropped", "stalled", "no-answer"];

async function readStream(provider: Provider, clock: Clock, call: Call, reader: ReplyReader) {
  const watch = watchdog(provider, clock, call.signal);
  // A model caught in a loop never ends, and a local server lets it run on past its context. This is in characters,
  // and about twice the context, since a preset only guesses at its size.
  const maxLength = (provider.contextTokens ?? 250_000) * 8;
  let begun = false;
  let waiting: Waiting | undefined;
  const wait = (next?: Waiting) => {
    if (next !== waiting) call.onWaiting?.(next);
    waiting = next;
  };
  const onBytes = (bytes: Uint8Array) => {
    watch.onBytes();
    // A provider keeps a waiting call alive with comments, or before the first event with empty lines.
    const start = String.fromCharCode(bytes[0] ?? 0);
    if (start === ":" || (start === "\n" && !begun)) wait(begun ? "thinking" : "queued");
  };
  const request = call.dialect.roundsAsText ? { ...call, prompt: withRoundsAsText(call.prompt) } : call;
  let failure: ModelFault | undefined;
  try {
    const events = await (reader instanceof ResponsesReader
      ? requestEvents(provider, "/responses", responsesRequest(request), watch.controller, onBytes)
      : requestEvents(provider, "/chat/completions", chatRequest(request), watch.controller, onBytes));
    for await (const event of events) {
      begun = true;
      const added = reader.add(event);
      if (!added) continue;
      const answer = answerIn(reader, call);
      // Text inside think tags is not part of the answer, but JSON that arrives as reasoning is.
      const answering = reader.text.whole ? added === "answer" && answer !== "" : added === "answer" || answer !== "";
      watch.onProgress(answering);
      wait(answering ? undefined : "thinking");
      const isEnough = answering && answer !== "" && call.onText?.(answer) === "enough";
      const size = Math.max((answer || reader.text.whole).length, reader.nonTextLength);
      if (isEnough || size > maxLength) return { finishReason: "length", begun };
    }
  } catch (error) {
    failure = diagnose(error, provider, clock, call);
  } finally {
    watch.end();
    wait(undefined);
  }
  const { reason } = watch.controller.signal;
  if (reason instanceof ModelFault) failure = reason;
  return { finishReason: reader.finishReason, failure, begun };
}

function answerIn({ text, reasoning }: ReplyReader, { json, dialect }: ModelRequest): string {
  // LM Studio applies the schema to a reasoning model's thoughts, so the JSON arrives as reasoning with no text.
  const cameAsReasoning = json && dialect.jsonFormat !== "none" && /^\s*\{/.test(reasoning) && !/\S/.test(text.whole);
  return cameAsReasoning ? reasoning : text.answer;
}

/**
 * The parser ends a stream silently on an abort or an early close, so only a finish reason proves the reply complete. A
 * failure after the finish reason loses only the usage.
 */
function faultIn(reason: string | undefined, { refusal }: ReplyReader, failure?: ModelFault): ModelFault | undefined {
  if (!reason) return failure ?? new ModelFault("dropped", msg("The reply broke off early."));
  const finish = classifyFinish(reason);
  const named = quote(excerpt(reason, 60));
  if (finish === "broken")
    return failure ?? new ModelFault("dropped", msg("The provider ended the reply with {named}.", { named }));
  if (!refusal && finish !== "filtered") return undefined;
  const message = refusal
    ? msg("The model declined to answer: {refusal}", { refusal })
    : msg("The model declined to answer: a content filter stopped it ({named}).", { named });
  return new ModelFault("rejected", message);
}

function truncationFault({ model, prompt, contextTokens }: Call, reader: ReplyReader): ModelFault | undefined {
  const { usage: reported, finishReason = "" } = reader;
  if (!reported) return undefined;
  const { input } = reported.usage;
  const tooLong = (cause: string, size: number) =>
    new ModelFault("too-long", msg("{cause} Shorten it, or give the model a larger context.", { cause }), {
      contextTokens: size,
    });
  const name = quote(model);
  if (wasTruncated(prompt, reported, contextTokens)) {
    return tooLong(
      msg("The prompt is too long for {name}: the server read only {input, number} tokens of it.", { name, input }),
      input,
    );
  }
  const ranOut = contextTokens && classifyFinish(finishReason) === "cut-off" && leftNoRoom(reported, contextTokens);
  return ranOut
    ? tooLong(msg("The prompt is too long for {name}: it left no room for the reply.", { name }), contextTokens)
    : undefined;
}

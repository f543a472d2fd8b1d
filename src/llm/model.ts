import { type Clock, sleep } from "../base/clock";
import { msg } from "../base/messages";
import { ENGINE_URL, modelTitle } from "./built-in";
import { adaptDialect, type Dialect, initialDialect } from "./dialect";
import { type Embedder, embedderAt } from "./embed";
import { ModelFault } from "./fault";
import { modelFactsOf } from "./model-facts";
import { sizedByOllama } from "./ollama";
import { type Price, type Prompt, promptTokens, type Usage, withCost } from "./prompt";
import { type Endpoint, endpointOf, type Provider } from "./provider";
import { RateLimiter } from "./rate-limiter";
import { Retries, type Retry } from "./retries";
import { PROMPT_SHARE, roomAfterRefusal } from "./room";
import type { ModelSettings } from "./settings";
import { type Call, type Reply, streamReply } from "./stream-reply";

export interface Question extends Pick<Call, "json" | "signal" | "onText" | "onWaiting" | "onWasted"> {
  /** Builds the prompt within `room` tokens. An error that it throws ends the call and reaches the caller unchanged. */
  prompt: (room: number) => Prompt;
  /** Labels a plain-text call in the spending records. The default is "outcome". */
  purpose?: string;
  /** The call repeats a request whose reply could not be parsed. */
  repair?: boolean;
  /** Runs once, with the first prompt, before the call joins the endpoint's queue. May wait, or throw to reject it. */
  reserve?: (prompt: Prompt) => Promise<void>;
  /** Runs just before each attempt, which may be after a long wait in the queue. May throw to reject it. */
  admit?: () => Promise<void>;
  /** Called for each distinct prompt that is sent, and not for retries of the same one. */
  onPrompt?: (prompt: Prompt) => void;
  /** Called before a retry, with why the last attempt failed and the delay, if any. */
  onSetback?: (message: string, waitMs?: number) => void;
  /** Called when a worker on another machine takes the call. */
  onWorker?: (name: string) => void;
}

export interface Model {
  /** The display name. */
  name: string;
  /** A small model gets lost in a long prompt, and needs a schema to constrain its JSON. */
  small?: boolean;
  /** False for the built-in engine, which takes only plain messages. For other models, only a real call can tell. */
  callsTools?: boolean;
  price?: Price;
  /** Rejects with a `ModelFault`, or with the signal's reason once it is aborted. */
  ask(question: Question): Promise<Reply>;
}

export interface Models {
  planner: Model;
  executor: Model;
  reviewer: Model;
  embedder?: Embedder;
  slots: number;
}

export function modelsFor(settings: ModelSettings, providerAt: (endpoint: Endpoint) => Provider, clock: Clock): Models {
  const { plannerModel, executorModel, reviewerModel, embeddingModel } = settings;
  const providerOf = (model: string) => providerAt(endpointOf(settings, model));
  // Roles that share a model share what is learned about it.
  const byName = new Map<string, Model>();
  const limiters = new Map<string, RateLimiter>();
  const named = (name: string) => {
    const { price, contextTokens } = modelFactsOf(settings, name);
    const provider = { ...providerOf(name), contextTokens };
    const limiter = limiters.get(provider.baseUrl) ?? new RateLimiter(clock);
    limiters.set(provider.baseUrl, limiter);
    const modelWith = (size?: number) => modelAt({ ...provider, contextTokens: size }, name, clock, price, limiter);
    const asksOllama = provider.preset?.id === "ollama" && settings.contextTokens === undefined;
    const model =
      byName.get(name) ?? (asksOllama ? sizedByOllama(provider, name, modelWith) : modelWith(contextTokens));
    byName.set(name, model);
    return model;
  };
  return {
    planner: named(plannerModel),
    executor: named(executorModel),
    reviewer: named(reviewerModel || plannerModel),
    embedder: embeddingModel
      ? embedderAt(providerOf(embeddingModel), embeddingModel, clock, modelFactsOf(settings, embeddingModel).price)
      : undefined,
    slots: providerOf(executorModel).slots,
  };
}

export function modelAt(
  provider: Provider,
  name: string,
  clock: Clock,
  price?: Price,
  limiter = new RateLimiter(clock),
): Model {
  // Learned from the provider's errors, and reused by later calls.
  let { contextTokens } = provider;
  let room = (contextTokens ?? Number.POSITIVE_INFINITY) * PROMPT_SHARE;
  let learned = initialDialect(provider);

  async function ask(question: Question): Promise<Reply> {
    const { prompt: write, json, signal, reserve, admit, onText, onWaiting, onPrompt, onSetback } = question;
    const onWasted = (usage: Usage) => question.onWasted?.(withCost(usage, price));
    const retries = new Retries(provider, limiter, clock);
    let adapted: Partial<Dialect> = {};
    let writtenFor = room;
    let prompt = write(room);
    const rewrite = () => {
      writtenFor = room;
      prompt = write(room);
    };
    if (reserve) await reserve(prompt);
    onPrompt?.(prompt);
    for (;;) {
      let retry: Promise<Retry> | undefined;
      await limiter.begin(retries.position, signal);
      const dialect = { ...learned, ...adapted };
      try {
        await admit?.();
        // Another call was told to wait while this one was being admitted.
        if (limiter.isPaused) continue;
        // Another call learned of a smaller context while this one was queued.
        if (room < writtenFor && promptTokens(prompt) > room) {
          rewrite();
          onPrompt?.(prompt);
        }
        const call = { model: name, prompt, json, dialect, contextTokens, signal, onText, onWaiting, onWasted };
        const reply = await streamReply(provider, clock, call);
        limiter.recordAccepted();
        // `roundsAsText` depends on this call's own tool history, so it is not remembered for later calls.
        learned = { ...learned, ...adapted, roundsAsText: false };
        return { ...reply, usage: withCost(reply.usage, price) };
      } catch (fault) {
        if (!(fault instanceof ModelFault)) throw fault;
        if (fault.kind === "rate-limit") {
          // The call waits in the limiter's queue, so that no newer call overtakes it.
          const { message, waitMs } = retries.afterRateLimit(fault);
          onSetback?.(message, waitMs);
          continue;
        }
        limiter.recordAccepted();
        const change = adaptDialect({ dialect, prompt, json }, fault);
        if (change) {
          adapted = { ...adapted, ...change };
          if (change.roundsAsText)
            onSetback?.(msg("{cause} The earlier tool calls are sent again as text.", { cause: fault.message }));
        } else if (fault.kind === "too-long") {
          contextTokens = fault.detail.contextTokens ?? contextTokens;
          const size = promptTokens(prompt);
          const less = roomAfterRefusal(Math.min(size, writtenFor), fault.detail.contextTokens);
          if (less === undefined) throw fault;
          // Stored before rewriting, so that a caller whose material no longer fits can split it by the new size.
          room = Math.min(room, less);
          rewrite();
          if (promptTokens(prompt) >= size) throw fault;
          onSetback?.(msg("The prompt was too long for the model, so its material is read in parts."));
          onPrompt?.(prompt);
        } else {
          retry = retries.afterFault(fault, signal);
        }
      } finally {
        limiter.end();
      }
      if (!retry) continue;
      const { message, waitMs } = await retry;
      onSetback?.(message, waitMs);
      await sleep(clock, waitMs, signal);
    }
  }

  const callsTools = provider.baseUrl !== ENGINE_URL;
  return { name: modelTitle(provider, name), small: provider.preset?.small, callsTools, price, ask };
}

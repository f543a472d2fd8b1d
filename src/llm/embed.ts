import type OpenAI from "openai";
import type { Clock } from "../base/clock";
import { msg } from "../base/messages";
import { requestJson } from "./client";
import { diagnose } from "./diagnose";
import { ModelFault } from "./fault";
import { estimateTokens, type Price, type Usage, withCost } from "./prompt";
import type { Provider } from "./provider";

export interface Embedder {
  name: string;
  price?: Price;
  /** One vector for each text, with no retry. Rejects with a `ModelFault`, or with the signal's reason. */
  embed(texts: string[], signal: AbortSignal): Promise<{ vectors: number[][]; usage: Usage }>;
}

export function embedderAt(provider: Provider, name: string, clock: Clock, price?: Price): Embedder {
  return {
    name,
    price,
    async embed(input, signal) {
      const request = { model: name, input, encoding_format: "float" } as const;
      const options = { request, signal, timeoutMs: provider.timeouts.firstTokenMs };
      const { data, usage } = await requestJson<OpenAI.CreateEmbeddingResponse>(provider, "/embeddings", options).catch(
        (error: unknown) => {
          signal.throwIfAborted();
          throw diagnose(error, provider, clock, { model: name });
        },
      );
      const vectors = Array.isArray(data) ? data.map(({ embedding }) => embedding) : [];
      if (vectors.length !== input.length || !vectors.every(Array.isArray)) {
        throw new ModelFault("unreadable", msg("{name} did not answer with an embedding for each text.", { name }));
      }
      const tokens = usage?.prompt_tokens
        ? { input: usage.prompt_tokens, output: 0 }
        : { input: estimateTokens(input.join("")), output: 0, estimated: true };
      return { vectors, usage: withCost(tokens, price) };
    },
  };
}

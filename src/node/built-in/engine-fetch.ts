import * as z from "zod";
import { withMessages } from "../../base/messages";
import { messageOf } from "../../base/text";
import { ENGINE_FAULT } from "../../llm/built-in";
import type { Fetch } from "../../llm/provider";
import type { Engine } from "./engine";

const requestSchema = z.object({
  model: z.string(),
  messages: z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })),
  response_format: z.object({ json_schema: z.object({ schema: z.looseObject({}) }).optional() }).optional(),
});

/** Presents the engine as a streaming chat-completions endpoint, so that the usual model client can call it. */
export function engineFetch(engine: Engine, pathOf: (model: string) => Promise<string>): Fetch {
  return async (_url, { body, signal: given }) => {
    const cancelled = new AbortController();
    const signal = given ? AbortSignal.any([given, cancelled.signal]) : cancelled.signal;

    async function answer(send: (chunk: object) => void) {
      const { model, messages, response_format: format } = requestSchema.parse(JSON.parse(String(body)));
      const result = await engine.complete({
        modelPath: await pathOf(model),
        messages,
        schema: format?.json_schema?.schema,
        signal,
        onText: (content) => send({ choices: [{ delta: { content } }] }),
      });
      if (result.type === "too-long") {
        const { contextTokens: n_ctx } = result;
        return send({ error: { code: 400, message: `it exceeds the context of ${n_ctx} tokens`, n_ctx } });
      }
      send({
        choices: [{ delta: {}, finish_reason: result.finish }],
        usage: { prompt_tokens: result.input, completion_tokens: result.output },
      });
    }

    const stream = new ReadableStream<Uint8Array>({
      cancel: () => cancelled.abort(),
      start(controller) {
        const send = (chunk: object) => {
          if (!signal.aborted) controller.enqueue(Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`));
        };
        const fail = () => controller.error(signal.reason);
        signal.addEventListener("abort", fail);
        void answer(send)
          .catch((error: unknown) => send({ error: withMessages({ code: ENGINE_FAULT, message: messageOf(error) }) }))
          .then(() => signal.aborted || controller.close())
          // Node 20 never collects an `AbortSignal.any` signal that has a listener, which would leak the prompt.
          .finally(() => signal.removeEventListener("abort", fail));
      },
    });
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  };
}

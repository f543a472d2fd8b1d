import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai/core/error";
import { Stream } from "openai/core/streaming";
import { systemClock } from "../base/clock";
import { msg } from "../base/messages";
import { messageOf } from "../base/text";
import { isRecord } from "../plan/schema";
import { wrongUrl } from "./diagnose";
import { findErrorObject } from "./error-body";
import type { Provider } from "./provider";
import { chunksWithinLimit } from "./reply-limit";

// Only the `openai` package's errors and event parser are used. Its client adds headers that fail some providers' CORS
// preflight, and retries and timeouts that Planvas does itself, at a cost of about a millisecond a call.

type Chunks = AsyncIterable<Uint8Array>;
type OnBytes = (bytes: Uint8Array) => void;

/**
 * Posts a request and returns the events of its reply. Leaving them early aborts `controller`. `onBytes` sees every raw
 * chunk, including the keep-alive comments that the parser drops.
 */
export async function requestEvents(
  provider: Provider,
  path: keyof typeof AS_EVENT,
  request: object,
  controller: AbortController,
  onBytes: OnBytes,
): Promise<AsyncIterable<unknown>> {
  const { headers, chunks } = await send(provider, path, request, controller.signal, onBytes);
  const isWhole = headers.get("content-type")?.startsWith("application/json");
  const body = isWhole ? asStream(chunks, AS_EVENT[path]) : chunks;
  // The parser only iterates over the body. In Node, a second `ReadableStream` would cost more than the parsing.
  return Stream.fromSSEResponse({ headers, body } as unknown as Response, controller);
}

/** A POST, or with no `request` a GET, whose reply is one JSON value. */
export async function requestJson<Reply>(
  provider: Provider,
  path: string,
  { request, signal, timeoutMs }: { request?: object; signal: AbortSignal; timeoutMs: number },
): Promise<Reply> {
  const late = new AbortController();
  const cancel = systemClock.after(timeoutMs, () => late.abort());
  try {
    const { chunks } = await send(provider, path, request, AbortSignal.any([signal, late.signal]));
    return JSON.parse(await textOf(chunks));
  } catch (error) {
    throw late.signal.aborted ? new APIConnectionTimeoutError() : error;
  } finally {
    cancel();
  }
}

async function send(
  provider: Provider,
  path: string,
  request: object | undefined,
  signal: AbortSignal,
  onBytes?: OnBytes,
) {
  const init = {
    method: request ? "POST" : "GET",
    headers: { ...(request && { "content-type": "application/json" }), ...provider.preset?.headers },
    body: request && JSON.stringify(request),
    signal,
  };
  const disconnected = (cause: Error) => Promise.reject(new APIConnectionError({ message: messageOf(cause), cause }));
  signal.throwIfAborted();
  const response = await provider.fetch(provider.baseUrl + path, init).catch(disconnected);
  const { ok, status, headers } = response;
  const chunks = chunksWithinLimit(response, onBytes);
  if (!ok) {
    const text = await textOf(chunks).catch(disconnected);
    throw new APIError(status, findErrorObject(text), text, headers);
  }
  if (headers.get("content-type")?.startsWith("text/html")) {
    await response.body?.cancel();
    throw wrongUrl(provider, msg("it sent a web page"));
  }
  return { headers, chunks };
}

async function textOf(chunks: Chunks): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const bytes of chunks) text += decoder.decode(bytes, { stream: true });
  return text + decoder.decode();
}

type AsEvent = (body: Record<string, unknown>) => object;

const AS_EVENT = {
  "/chat/completions": ({ choices, ...rest }) => ({
    ...rest,
    choices: (Array.isArray(choices) ? choices : []).filter(isRecord).map(({ message, ...choice }) => ({
      ...choice,
      delta: message,
      // A body that parses as JSON is complete.
      finish_reason: choice.finish_reason ?? "stop",
    })),
  }),
  "/responses": (response) => ({ type: `response.${response.status ?? "failed"}`, response }),
} satisfies Record<string, AsEvent>;

/** Some gateways ignore `stream` and answer all at once, or with an error under HTTP 200. */
async function* asStream(chunks: Chunks, asEvent: AsEvent): Chunks {
  const text = await textOf(chunks);
  const [body]: unknown[] = /^\s*[{[]/.test(text) ? [JSON.parse(text)].flat() : [];
  yield new TextEncoder().encode(isRecord(body) ? `data: ${JSON.stringify(asEvent(body))}\n\n` : text);
}

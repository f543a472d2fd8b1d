import type { WebSocket } from "ws";
import { withMessages } from "../base/messages";
import type { KeptCalls } from "../library/handover/kept-calls";
import { rootCause } from "../llm/diagnose";
import type { Fetch } from "../llm/provider";
import { readBaseUrl } from "../llm/settings";
import { type PageMessage, pageMessageSchema, type ServerMessage } from "../protocol/relay";
import { PageCalls } from "./page-calls";
import { proxiedFetch } from "./proxy";
import { onMessage } from "./server-part";

const RETURNED_HEADERS = ["content-type", "retry-after", "retry-after-ms"];
/** A page draws streamed text no more often than this. */
const BATCH_MS = 80;
const MAX_BATCH_LENGTH = 16_384;

/** Makes model calls on behalf of a page, each with the `fetch` for its endpoint. */
export function relay(socket: WebSocket, page: string, kept: KeptCalls, fetchFor: (baseUrl: string) => Fetch): void {
  const calls = new PageCalls(socket);
  const send = (message: ServerMessage) => new Promise((sent) => socket.send(JSON.stringify(message), sent));

  async function call({ id, path, headers, body, ...request }: Extract<PageMessage, { type: "request" }>) {
    try {
      const baseUrl = readBaseUrl(request.baseUrl);
      // The page brings a key of its own only to test one that is not saved yet.
      const authenticatedFetch = headers.authorization ? proxiedFetch : fetchFor(baseUrl);
      const init = { method: body === undefined ? "GET" : "POST", headers, body };
      const response = await calls.add(id, kept.fetchForPage(page, authenticatedFetch, baseUrl + path, init));
      const returned = [...response.headers].filter(([name]) => RETURNED_HEADERS.includes(name));
      send({ id, type: "head", status: response.status, headers: Object.fromEntries(returned) });
      if (response.body) await forward(response.body, (text) => send({ id, type: "text", text }));
      send({ id, type: "end" });
    } catch (error) {
      send(withMessages({ id, type: "error", message: rootCause(error) }));
    }
  }

  onMessage(socket, pageMessageSchema, "Not a relay message", (message) => {
    if (message.type === "request") void call(message);
    else calls.end(message);
  });
}

/**
 * Forwards a response in batches, since a message costs the page the same for one token as for ten. The first chunk and
 * the end are sent without delay.
 */
async function forward(body: AsyncIterable<Uint8Array>, send: (text: string) => Promise<unknown>): Promise<void> {
  const decoder = new TextDecoder();
  let batch = "";
  // Some bytes yield no text yet, as while a possible key is withheld. The page must still see that data arrived.
  let received = false;
  let sending: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const flush = () => {
    clearTimeout(timer);
    timer = received ? setTimeout(flush, BATCH_MS) : undefined;
    if (received) sending = send(batch);
    received = false;
    batch = "";
  };
  try {
    for await (const bytes of body) {
      batch += decoder.decode(bytes, { stream: true });
      received = true;
      if (!timer || batch.length > MAX_BATCH_LENGTH) flush();
      // Backpressure: a reply that is faster than the page would otherwise pile up here.
      await sending;
    }
  } finally {
    flush();
    clearTimeout(timer);
  }
}

import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { msg } from "../base/messages";
import { plainHeaders } from "../llm/provider";

/** What `fetch` sends. Some firewalls refuse a request with no user agent. */
const DEFAULT_HEADERS = { accept: "*/*", "accept-encoding": "identity", "user-agent": "node" };
/** As in `fetch`. It covers the connection only: a model may think for minutes before it sends a byte. */
const CONNECT_MS = 10_000;
const REDIRECTS = [301, 302, 303, 307, 308];

/**
 * `fetch` for the calls of a run, on `node:http`, which takes a fraction of the CPU time. Anything but a POST of text,
 * and whatever follows a redirect, is left to `fetch` itself.
 */
export function httpFetch(url: string, init: RequestInit): Promise<Response> {
  const { method, body, signal } = init;
  const target = new URL(url);
  if (method !== "POST" || typeof body !== "string" || target.username || target.password) return fetch(url, init);
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const headers = { ...DEFAULT_HEADERS, ...plainHeaders(init.headers) };
    const send = target.protocol === "https:" ? secureRequest : plainRequest;
    const request = send(target, { method, headers, timeout: CONNECT_MS });
    let reply: IncomingMessage | undefined;
    const abort = () => (reply ?? request).destroy(signal?.reason);
    signal?.addEventListener("abort", abort);
    request.on("close", () => signal?.removeEventListener("abort", abort));
    request.on("error", reject);
    request.on(
      "timeout",
      () => request.socket?.connecting && request.destroy(new Error(msg("the connection timed out"))),
    );
    request.on("response", (message) => {
      reply = message;
      const isRedirect = REDIRECTS.includes(message.statusCode ?? 0) && message.headers.location;
      resolve(isRedirect ? follow(message, target, init) : responseOf(message));
    });
    request.end(body);
  });
}

/** By the rules of `fetch`: only 307 and 308 repeat the POST, and the key stays with its origin. */
async function follow(redirect: IncomingMessage, from: URL, init: RequestInit): Promise<Response> {
  redirect.destroy();
  const to = new URL(redirect.headers.location ?? "", from);
  if (!/^https?:$/.test(to.protocol)) throw new TypeError(msg("it redirects to an address that is not on the web"));
  const headers = new Headers(init.headers);
  if (to.origin !== from.origin) headers.delete("authorization");
  if (redirect.statusCode === 307 || redirect.statusCode === 308) return fetch(to, { ...init, headers });
  headers.delete("content-type");
  return fetch(to, { headers, signal: init.signal });
}

/** Asynchronous, so that a status that `Response` refuses fails the call and not the process. */
async function responseOf(message: IncomingMessage): Promise<Response> {
  const { statusCode: status, headersDistinct } = message;
  const headers = Object.entries(headersDistinct).map(([name, values]): [string, string] => [name, `${values}`]);
  // Some gateways compress whatever they are asked for.
  const plain = message.headers["content-encoding"] === "gzip" ? pipeline(message, createGunzip(), () => {}) : message;
  const chunks: AsyncIterator<Uint8Array> = plain[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(output) {
      const { done, value } = await chunks.next();
      if (done) output.close();
      else output.enqueue(value);
    },
    cancel: () => void message.destroy(),
  });
  return new Response(status === 204 ? null : body, { status, headers });
}

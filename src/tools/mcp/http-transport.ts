import {
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { joinMessages, msg } from "../../base/messages";
import { rootCause } from "../../llm/diagnose";
import { limitBytes } from "../limit-bytes";
import { MAX_MESSAGE_MB, type TransportLink } from "./connection";

export interface HttpAddress {
  url: string;
  headers: Record<string, string>;
  /** Uses the legacy SSE transport. By default, true for an address that ends in /sse. */
  sse?: boolean;
}

type Send = (url: string | URL, init?: RequestInit) => Promise<Response>;

const NOT_MCP = msg("Check the address, which often ends in /mcp.");

/** `whyUnreachable` is for browsers, whose errors look the same for a server that is down and one that CORS blocks. */
export function httpTransportLink(
  address: HttpAddress,
  send: Send,
  whyUnreachable?: () => Promise<string>,
): TransportLink {
  const url = new URL(address.url);
  /** The underlying network failure, which the SDK reports inconsistently or not at all. */
  let failure: { unreachable: unknown } | "lost" | "overflowed" | undefined;

  const watched: Send = async (target, init) => {
    const response = await send(target, init).catch((error: unknown) => {
      if (!init?.signal?.aborted) failure = { unreachable: error };
      throw error;
    });
    if (typeof failure === "object") failure = undefined;
    if (init?.method !== "POST" || response.status !== 200 || !response.body) return response;
    const { readable, writable } = limitBytes(MAX_MESSAGE_MB * 1e6);
    response.body.pipeTo(writable).catch((error: unknown) => {
      if (init.signal?.aborted || error === undefined) return;
      failure = error instanceof RangeError ? "overflowed" : "lost";
      // Otherwise the call would wait for the rest of its reply until it timed out.
      void transport.close();
    });
    return new Response(readable, response);
  };
  const options = { fetch: watched, requestInit: { headers: address.headers } };
  const transport =
    (address.sse ?? /\/sse\/?$/.test(url.pathname))
      ? new SSEClientTransport(url, options)
      : new StreamableHTTPClientTransport(url, options);

  // With SSE, all replies arrive on one stream, and reconnecting it would start a different session.
  transport.onerror = (error) => {
    if (error instanceof SseError) void transport.close();
  };

  return {
    transport,
    overflowed: () => failure === "overflowed",
    // Not 408, which a proxy may send while the call is still running.
    wasRejected: (error) => [400, 401, 403, 404, 405, 413, 429].includes(statusOf(error) ?? 0),
    explain(error) {
      const status = statusOf(error);
      if (status === 401 || status === 403) {
        return Object.keys(address.headers).length > 0
          ? msg("It refused the token (HTTP {status}).", { status })
          : msg("It wants a token (HTTP {status}). Planvas cannot sign in with OAuth.", { status });
      }
      if (status === 404 && "sessionId" in transport && transport.sessionId) {
        return msg("It has ended the session. The next call begins a new one.");
      }
      if (status) return joinMessages([msg("It answered with HTTP {status}.", { status }), status < 500 && NOT_MCP]);
      if (typeof failure === "string") return msg("The connection was lost.");
      if (failure)
        return whyUnreachable?.() ?? msg("It cannot be reached: {cause}.", { cause: rootCause(failure.unreachable) });
      return isNotMcp(error)
        ? msg("What answers there is not an MCP server. {advice}", { advice: NOT_MCP })
        : undefined;
    },
  };
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  if (error instanceof SseError) return error.code;
  return error instanceof SdkHttpError ? error.status : undefined;
}

function isNotMcp(error: unknown): boolean {
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent) return true;
  return error instanceof Error && (/^(Syntax|Zod)Error$/.test(error.name) || isNotMcp(error.cause));
}

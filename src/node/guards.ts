import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { every } from "hono/combine";
import { WebSocket, WebSocketServer } from "ws";
import { msg } from "../base/messages";
import { messageOf } from "../base/text";
import { checkJsonLimits, ENVELOPE_JSON_LIMITS } from "../plan/json-limits";
import { LIMITS, megabytes } from "../plan/limits";
import { MESSAGE_TOO_BIG, ROUTES, relayProtocol } from "../protocol/api";

const TOO_LARGE = msg("It is larger than {size}, the limit for a request.", { size: megabytes(LIMITS.bytes) });

export const ownPageOnly: MiddlewareHandler = async (c, next) =>
  isOwnPage(c.req.header("host"), c.req.header("origin")) ? next() : c.text("Planvas answers only its own page.", 403);

/** The checks in front of every API route. The body is read only after the token has been verified. */
export function apiGuards(token: string): MiddlewareHandler {
  return every(
    async (c, next) =>
      matches(c.req.header("authorization"), `Bearer ${token}`)
        ? next()
        : c.text("The token is missing or wrong.", 401),
    (c, next) => {
      // Without a content length `bodyLimit` clones the request, which fails on the Node adapter's own Request class.
      const { url, method, headers, body, signal } = c.req.raw;
      const init = { method, headers, body, signal, duplex: "half" };
      c.req.raw = new Request(url, init);
      return next();
    },
    bodyLimit({ maxSize: LIMITS.bytes, onError: (c) => c.text(TOO_LARGE, 413) }),
    async (c, next) => {
      // A plan file need not be JSON, and its reader has limits of its own.
      if (c.req.path !== ROUTES.file) checkJsonLimits(await c.req.text(), ENVELOPE_JSON_LIMITS);
      return next();
    },
  );
}

export function mayOpenSocket({ headers }: IncomingMessage, token: string): boolean {
  return isOwnPage(headers.host, headers.origin) && matches(headers["sec-websocket-protocol"], relayProtocol(token));
}

export function limitedSockets(): WebSocketServer {
  return new WebSocketServer({ noServer: true, maxPayload: LIMITS.bytes, WebSocket: LimitedSocket });
}

/** A message over the limits reaches no listener, and closes the socket with the reason. */
class LimitedSocket extends WebSocket {
  override emit(event: string | symbol, ...details: unknown[]): boolean {
    // `ws` is already closing the socket, and an unhandled error event would end the process.
    if (event === "error") return true;
    try {
      if (event === "message") checkJsonLimits(String(details[0]), ENVELOPE_JSON_LIMITS);
    } catch (refusal) {
      this.close(MESSAGE_TOO_BIG, messageOf(refusal));
      return true;
    }
    return super.emit(event, ...details);
  }

  override close(code?: number, reason?: string | Buffer): void {
    super.close(code, reason ?? (code === MESSAGE_TOO_BIG ? TOO_LARGE : undefined));
  }
}

/**
 * A foreign host name means DNS rebinding, and a foreign origin means another site's script.
 * Any port will do, so that a forwarded one works.
 */
function isOwnPage(host = "", origin?: string): boolean {
  return (
    /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`)
  );
}

function matches(given = "", secret: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

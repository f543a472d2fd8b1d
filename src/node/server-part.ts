import type { Context, Hono } from "hono";
import type { WebSocket } from "ws";
import type { ZodType } from "zod";
import { Refusal } from "../base/refusal";
import { tryParseJson } from "../base/try-parse-json";

/** One feature of the local server. The server checks the host, origin, token and limits before calling it. */
export interface ServerPart {
  /** Must all be under `/api/`, or the server does not start. A thrown `Refusal` reaches the page as its message. */
  routes?: Hono;
  /** WebSocket handlers, by path. These sockets emit no error events: they close instead. `page` is the page's id. */
  sockets?: Record<string, (socket: WebSocket, page: string) => void>;
  close?(): void | Promise<void>;
}

/** Parses a request's JSON body, and refuses an invalid one with `message`. */
export async function readBody<Body>(c: Context, schema: ZodType<Body>, message: string): Promise<Body> {
  const body = schema.safeParse(await c.req.json().catch(() => undefined));
  if (!body.success) throw new Refusal(message);
  return body.data;
}

const POLICY_VIOLATION = 1008;

/** Parses each JSON message of a socket for `handle`. An invalid one closes the socket with `reason`. */
export function onMessage<Message>(
  socket: WebSocket,
  schema: ZodType<Message>,
  reason: string,
  handle: (message: Message) => void,
): void {
  socket.on("message", (data) => {
    const message = schema.safeParse(tryParseJson(String(data)));
    if (message.success) handle(message.data);
    else socket.close(POLICY_VIOLATION, reason);
  });
}

import type { MiddlewareHandler } from "hono";
import { messagesIn } from "../base/messages";
import { tryParseJson } from "../base/try-parse-json";
import { ENVELOPE_TYPE, type Envelope } from "../protocol/envelope";

/** A longer reply is a whole plan or diff, which is not worth searching. */
const MAX_LENGTH = 4 * 2 ** 20;

/** Adds the code and values of each message in an error or a JSON reply, so that no route has to. */
export const envelopeReplies: MiddlewareHandler = async (c, next) => {
  await next();
  const { ok, status, headers } = c.res;
  const isJson = headers.get("content-type")?.startsWith("application/json");
  if (c.req.header("accept") !== ENVELOPE_TYPE || (ok && !isJson)) return;
  const body = await c.res.clone().text();
  const messages = body.length > MAX_LENGTH ? [] : messagesIn(isJson ? tryParseJson(body) : body);
  if (messages.length === 0) return;
  const envelope: Envelope = { body, messages };
  c.res = new Response(JSON.stringify(envelope), { status, headers: { "content-type": ENVELOPE_TYPE } });
};

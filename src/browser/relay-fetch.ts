import { addMessages, joinMessages, msg } from "../base/messages";
import { ModelFault } from "../llm/fault";
import type { Fetch } from "../llm/provider";
import { MESSAGE_TOO_BIG, ROUTES } from "../protocol/api";
import { type PageMessage, RELAYED_PATHS, type ServerMessage } from "../protocol/relay";
import { openSocket, SERVER_UNREACHABLE, unlessUnloading } from "./local-server";

interface PendingCall {
  receive(message: ServerMessage): void;
  fail(error: unknown): void;
}

const calls = new Map<number, PendingCall>();
let lastId = 0;
let connection: Promise<WebSocket> | undefined;

export function connectRelay(): Promise<WebSocket> {
  connection ??= new Promise((resolve, reject) => {
    const socket = openSocket(ROUTES.relay);
    socket.onopen = () => resolve(socket);
    socket.onmessage = ({ data }) => {
      const message: ServerMessage = JSON.parse(data);
      if (message.type === "error") addMessages(message.messages);
      calls.get(message.id)?.receive(message);
    };
    socket.onclose = ({ code, reason }) => {
      connection = undefined;
      const fault = new ModelFault(
        "relay-gone",
        code === MESSAGE_TOO_BIG ? joinMessages([msg("The local server refused a call."), reason]) : SERVER_UNREACHABLE,
      );
      const lost = [...calls];
      void unlessUnloading().then(() => {
        reject(fault);
        for (const [id, call] of lost) if (calls.has(id)) call.fail(fault);
      });
    };
  });
  return connection;
}

/** A `fetch` for one endpoint that goes through the local server. */
export function relayFetch(baseUrl: string): Fetch {
  return async (url, { headers, body, signal }) => {
    const path = RELAYED_PATHS.find((candidate) => url === baseUrl + candidate);
    if (!path) throw new Error(`The local server does not relay ${url}.`);
    const socket = await connectRelay();
    signal?.throwIfAborted();
    const id = ++lastId;
    const send = (message: PageMessage) => socket.send(JSON.stringify(message));

    return new Promise((resolve, reject) => {
      const encoder = new TextEncoder();
      const abandon = () => calls.delete(id) && socket.readyState === socket.OPEN && send({ type: "abort", id });
      const stream = new ReadableStream<Uint8Array>({
        cancel: () => void abandon(),
        start(controller) {
          const fail = (error: unknown) => {
            abandon();
            reject(error);
            controller.error(error);
          };
          const receive = (message: ServerMessage) => {
            if (message.type === "head") resolve(new Response(message.status === 204 ? null : stream, message));
            else if (message.type === "text") controller.enqueue(encoder.encode(message.text));
            else if (message.type === "error") fail(new TypeError(message.message));
            else if (calls.delete(id)) {
              controller.close();
              send({ type: "received", id });
            }
          };
          calls.set(id, { receive, fail });
          signal?.addEventListener("abort", () => calls.has(id) && fail(signal.reason), { once: true });
        },
      });
      send({
        type: "request",
        id,
        baseUrl,
        path,
        headers: Object.fromEntries(new Headers(headers)),
        body: typeof body === "string" ? body : undefined,
      });
    });
  };
}

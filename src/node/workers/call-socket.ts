import type { WebSocket } from "ws";
import { msg, withMessages } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { WAITING_TEXT } from "../../llm/waiting";
import { type CallUpdate, callMessageSchema } from "../../protocol/workers";
import { plainError } from "../../workers/job-outcome";
import type { ModelCall } from "../../workers/model-call";
import type { SendCall } from "../../workers/remote-models";
import { onMessage } from "../server-part";

/** Carries one call from a page to the workers. Its job is closed with the socket, however that ends. */
export function serveCall(socket: WebSocket, sendCall: SendCall): void {
  const over = new AbortController();
  const send = (update: CallUpdate) => socket.send(JSON.stringify(withMessages(update)));
  let hasCall = false;

  const makeCall = async (call: ModelCall) => {
    let lastReport = "";
    try {
      const result = await sendCall(call, {
        signal: over.signal,
        onWorker: (name) => send({ type: "worker", name }),
        onWaiting(why) {
          // Unlike a run, the user sits and waits for this call, so it does not wait for a worker to be started.
          if (why === "no-worker" || why === "other-version") over.abort(new Refusal(WAITING_TEXT[why]));
          else send({ type: "waiting", why });
        },
        onReport(report) {
          const text = JSON.stringify(report);
          if (text !== lastReport) send({ type: "report", report });
          lastReport = text;
        },
      });
      send({ type: "result", result });
    } catch (error) {
      send({ type: "error", error: plainError(error) });
    }
    socket.close();
  };

  socket.on("close", () => over.abort());
  onMessage(socket, callMessageSchema, msg("That is not a call to a model."), (message) => {
    if (message.type === "stop") over.abort();
    else if (!hasCall) void makeCall(message.call);
    hasCall = true;
  });
}

import { addMessages, joinMessages, msg } from "../base/messages";
import { ModelFault } from "../llm/fault";
import type { Models } from "../llm/model";
import type { WorkersView } from "../protocol/api";
import { type CallMessage, type CallUpdate, WORKER_ROUTES } from "../protocol/workers";
import { errorFrom } from "../workers/job-outcome";
import { remoteModels, type SendCall } from "../workers/remote-models";
import { openSocket, SERVER_UNREACHABLE } from "./local-server";

/** Each call has a socket, and a browser allows about 200 of those. */
const MAX_SLOTS = 32;

/** The workers' models, for calls that the page makes outside a run. */
export function workerModels({ list, slots }: WorkersView): Models {
  const models = remoteModels(list, sendCall);
  return { ...models, slots: Math.min(slots ?? models.slots, MAX_SLOTS) };
}

const sendCall: SendCall = (call, listener) =>
  new Promise((resolve, reject) => {
    const { signal } = listener;
    signal.throwIfAborted();
    const socket = openSocket(WORKER_ROUTES.call);
    const send = (message: CallMessage) => socket.send(JSON.stringify(message));
    // The caller is let go at once, while the socket stays open for the cost of the stopped call.
    const stop = () => {
      if (socket.readyState === socket.OPEN) send({ type: "stop" });
      else socket.close();
      reject(signal.reason);
    };
    signal.addEventListener("abort", stop);
    socket.onopen = () => send({ type: "call", call });
    socket.onmessage = ({ data }) => {
      const update: CallUpdate = JSON.parse(data);
      addMessages(update.messages);
      if (update.type === "worker") listener.onWorker(update.name);
      else if (update.type === "waiting") listener.onWaiting(update.why);
      else if (update.type === "report") void listener.onReport(update.report);
      else if (update.type === "result") resolve(update.result);
      else reject(errorFrom(update.error));
    };
    socket.onclose = ({ reason }) => {
      signal.removeEventListener("abort", stop);
      const message = reason ? joinMessages([msg("The local server refused a call."), reason]) : SERVER_UNREACHABLE;
      reject(new ModelFault("relay-gone", message));
    };
  });

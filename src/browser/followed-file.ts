import { addMessages } from "../base/messages";
import { messageOf } from "../base/text";
import { type FileUpdate, FOLLOWED_ROUTE, type SaveReply, type SaveRequest } from "../protocol/followed";
import { fetchFromServer, openSocket } from "./local-server";

const RETRY_MS = 1000;

const routeTo = (id: string) => `${FOLLOWED_ROUTE}/${encodeURIComponent(id)}`;

export async function readFollowed(id: string, part?: string, knownVersion?: string): Promise<FileUpdate> {
  const query = new URLSearchParams({
    ...(part !== undefined && { part }),
    ...(knownVersion && { known: knownVersion }),
  });
  const update: FileUpdate = await (await fetchFromServer(`${routeTo(id)}?${query}`)).json();
  if ("report" in update) addMessages(update.report.messages);
  return update;
}

export async function saveFollowed(id: string, request: SaveRequest): Promise<SaveReply> {
  return (await fetchFromServer(routeTo(id), { method: "PUT", body: JSON.stringify(request) })).json();
}

/** Tells the server to accept a file that looks truncated. */
export async function acceptTruncatedFile(id: string): Promise<void> {
  await fetchFromServer(`${routeTo(id)}/believe`, { method: "POST" });
}

/**
 * Calls `refresh` now and whenever the file may have changed, across server restarts, until `signal` aborts. `refresh`
 * must reject if the server cannot be reached.
 */
export async function watchFollowed(
  id: string,
  signal: AbortSignal,
  refresh: () => Promise<void>,
  onLost: (why: string) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      // Browsers delay a WebSocket by seconds after several failures, so probe with a request first.
      await refresh();
      await listen(id, signal, refresh);
    } catch (error) {
      onLost(messageOf(error));
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function listen(id: string, signal: AbortSignal, refresh: () => Promise<void>): Promise<unknown> {
  if (signal.aborted) return Promise.resolve();
  const socket = openSocket(FOLLOWED_ROUTE);
  const close = () => socket.close();
  signal.addEventListener("abort", close);
  socket.onopen = () => socket.send(id);
  socket.onmessage = () => refresh().catch(close);
  return new Promise((resolve) => (socket.onclose = resolve)).finally(() => signal.removeEventListener("abort", close));
}

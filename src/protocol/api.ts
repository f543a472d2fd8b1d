import type { ModelSettings } from "../llm/settings";
import type { WorkerInfo } from "../workers/job-queue";

/** The local server's routes. Each needs the token; only the page's static files do not. */
export const ROUTES = {
  settings: "/api/settings",
  file: "/api/file",
  relay: "/api/relay",
  builtIn: "/api/built-in",
  download: "/api/built-in/download",
} as const;

/** The name of the `<meta>` tag by which a page knows that the local server sent it. */
export const SERVER_MARK = "planvas-server";

/** All that the page learns of the model settings: which endpoints have a key, never the key. */
export interface SettingsView {
  settings?: ModelSettings;
  keyedUrls: string[];
  /** Present if the server sends the work of every run to workers, even while there is none. */
  workers?: WorkersView;
}

export interface WorkersView {
  /** Temporal's. */
  address: string;
  queue: string;
  list: WorkerInfo[];
  /** How many jobs run at once, if --concurrency says so. */
  slots?: number;
}

/** The WebSocket close code for a message over a limit. The close reason names the limit. */
export const MESSAGE_TOO_BIG = 1009;

/** The query parameter by which the server knows which sockets are the same page's. */
export const PAGE_ID = "page";

/** A browser cannot put a header on a WebSocket, so the token travels as its subprotocol. */
export function relayProtocol(token: string): string {
  return `planvas.${token}`;
}

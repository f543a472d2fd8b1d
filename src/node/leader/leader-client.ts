import { once } from "node:events";
import { WebSocket } from "ws";
import * as z from "zod";
import { relayProtocol } from "../../protocol/api";
import { LIBRARY_ROUTES } from "../../protocol/library-routes";

const TIMEOUT_MS = 5000;

/** A client of the leader: the Planvas process that holds the port. Use it only once `findRunningEditor` says `ours`. */
export class LeaderClient {
  constructor(
    private readonly port: number,
    private readonly token: string,
  ) {}

  /** Whether the leader is an agent's command, which exits when the agent does. */
  async exitsWithAgent(): Promise<boolean> {
    return z.object({ passing: z.literal(true) }).safeParse(await this.request("GET", LIBRARY_ROUTES.holder)).success;
  }

  /** Whether any page has been open since that time. */
  async wasWatchedSince(time: number): Promise<boolean> {
    return z.object({ watchedAt: z.number().min(time) }).safeParse(await this.request("GET", LIBRARY_ROUTES.holder))
      .success;
  }

  /** Returns whether a page shows the plan, or is about to. `opening` says that the caller opens one if not. */
  async show(key: string, opening: boolean): Promise<boolean> {
    const path = `${LIBRARY_ROUTES.show}?${new URLSearchParams({ key, opening: String(opening) })}`;
    return z.object({ shown: z.literal(true) }).safeParse(await this.request("POST", path)).success;
  }

  /** Opens a socket that closes when the leader exits, however it exits. Returns none if it already has. */
  async connect(): Promise<WebSocket | undefined> {
    const socket = new WebSocket(`ws://127.0.0.1:${this.port}${LIBRARY_ROUTES.guest}`, relayProtocol(this.token), {
      handshakeTimeout: TIMEOUT_MS,
    }).on("error", () => {});
    return once(socket, "open").then(
      () => socket,
      () => undefined,
    );
  }

  private request(method: string, path: string): Promise<unknown> {
    const headers = { authorization: `Bearer ${this.token}` };
    return fetch(`http://127.0.0.1:${this.port}${path}`, { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) })
      .then((response) => response.json())
      .catch(() => undefined);
  }
}

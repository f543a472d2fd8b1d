import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { PAGE_ID, relayProtocol, SERVER_MARK } from "../protocol/api";
import { ENVELOPE_TYPE, openEnvelope } from "../protocol/envelope";
import { newId } from "./new-id";
import { preferences } from "./preferences";

const TOKEN = "planvas.token";
const UNLOAD_MS = 250;
const pageId = newId();

export const SERVER_UNREACHABLE = msg(
  "The local Planvas server does not answer. Start it again with planvas or npm start.",
);
export const UNKNOWN_BROWSER = msg(
  "The local server does not know this browser. Open the link that planvas printed, or run planvas for it.",
);

export function isServedLocally(): boolean {
  return document.querySelector(`meta[name="${SERVER_MARK}"]`) !== null;
}

export function rememberToken(token: string): void {
  // On a static host the token is useless, and every other page of that origin could read it.
  if (isServedLocally()) preferences.set(TOKEN, token);
}

function serverToken(): string {
  return preferences.get(TOKEN) ?? "";
}

export function openSocket(route: string): WebSocket {
  return new WebSocket(`ws://${location.host}${route}?${PAGE_ID}=${pageId}`, relayProtocol(serverToken()));
}

/**
 * Await this before failing a call whose connection has closed. A page that unloads loses its connections one by one,
 * and must not record that as the call's failure, since the command is about to take the call over.
 */
export function unlessUnloading(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, UNLOAD_MS));
}

export async function fetchFromServer(route: string, init?: RequestInit): Promise<Response> {
  if (!isServedLocally()) {
    throw new Refusal(msg("That needs Planvas running on your computer. Open the link that planvas printed."));
  }
  const headers = { authorization: `Bearer ${serverToken()}`, accept: ENVELOPE_TYPE };
  const response = await fetch(route, { ...init, headers })
    .then(openEnvelope)
    .catch((cause: unknown) => {
      throw new Refusal(SERVER_UNREACHABLE, { cause });
    });
  if (response.status === 401) {
    throw new Refusal(UNKNOWN_BROWSER);
  }
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

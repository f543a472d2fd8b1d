import { type Preset, presetOf } from "./presets";
import type { ModelSettings } from "./settings";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** A way to reach models. Direct calls and the local server's relay differ only in `fetch`, which adds the key. */
export interface Provider {
  baseUrl: string;
  fetch: Fetch;
  preset?: Preset;
  /** How many calls it takes at once. */
  slots: number;
  contextTokens?: number;
  patience: { firstTokenMs: number; betweenTokensMs: number };
  /** Where the user changes the key, the URL or the model, for errors to point at. */
  advice: Advice;
}

export type Advice = Record<"key" | "url" | "model", string>;

export type Endpoint = Omit<ModelSettings, "plannerModel" | "executorModel">;

export const DEFAULT_SLOTS = 4;

export function providerFor(endpoint: Endpoint, fetch: Fetch, advice: Advice): Provider {
  const preset = presetOf(endpoint);
  const stallMs = endpoint.stallSeconds && endpoint.stallSeconds * 1000;
  return {
    baseUrl: endpoint.baseUrl,
    fetch,
    preset,
    slots: endpoint.slots ?? preset?.slots ?? DEFAULT_SLOTS,
    contextTokens: endpoint.contextTokens ?? preset?.contextTokens,
    patience: {
      // A reasoning model may think unseen for minutes, and a local one must first be loaded.
      firstTokenMs: stallMs ?? (preset && !preset.local ? 180_000 : 290_000),
      betweenTokensMs: stallMs ?? 60_000,
    },
    advice,
  };
}

/** Signs requests with a key, and blots it out of error replies, since some providers quote it back. */
export function withKey(fetch: Fetch, key: string | undefined): Fetch {
  if (!key) return fetch;
  return async (url, init) => {
    const headers = new Headers(init.headers);
    headers.set("authorization", `Bearer ${key}`);
    const response = await fetch(url, { ...init, headers });
    // A short key is a placeholder such as "ollama", and would blot out ordinary words.
    if (response.status < 400 || key.length < 8) return response;
    return new Response((await response.text()).replaceAll(key, "[key]") || null, response);
  };
}

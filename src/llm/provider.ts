import { msg } from "../base/messages";
import { ENGINE_URL, NO_EMBEDDINGS, runsOnEngine } from "./built-in";
import { ModelFault } from "./fault";
import { filterText, type TextFilter } from "./filter-text";
import { type Preset, presetOf } from "./presets";
import { splitKeyFilter } from "./redact-split-key";
import type { ModelSettings } from "./settings";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** A connection to one endpoint. Direct calls and the local server's relay differ only in `fetch`, which adds the key. */
export interface Provider {
  baseUrl: string;
  fetch: Fetch;
  preset?: Preset;
  /** How many concurrent calls it accepts. */
  slots: number;
  contextTokens?: number;
  timeouts: { firstTokenMs: number; betweenTokensMs: number };
  /** Sentences for error messages, saying where to change the key, the URL or the model. */
  advice: SettingsHints;
}

export type SettingsHints = Record<"key" | "url" | "model", string>;

/** For a user who works in the editor. */
export const SETTINGS_HINTS: SettingsHints = {
  key: msg("Check the key in Settings."),
  url: msg("Check the base URL in Settings."),
  model: msg("Choose another in Settings."),
};

export type Endpoint = Omit<ModelSettings, "plannerModel" | "executorModel">;

export const DEFAULT_SLOTS = 4;

/** The endpoint that serves one of the models in these settings. */
export function endpointOf(settings: ModelSettings, model: string): Endpoint {
  const isMixedIn = runsOnEngine(settings, model) && settings.baseUrl !== ENGINE_URL;
  return isMixedIn ? { baseUrl: ENGINE_URL, stallSeconds: settings.stallSeconds } : settings;
}

export function providerFor(endpoint: Endpoint, fetch: Fetch, advice: SettingsHints): Provider {
  const preset = presetOf(endpoint);
  const stallMs = endpoint.stallSeconds && endpoint.stallSeconds * 1000;
  return {
    baseUrl: endpoint.baseUrl,
    fetch: endpoint.baseUrl === ENGINE_URL ? withoutEmbeddings(fetch) : fetch,
    preset,
    slots: endpoint.slots ?? preset?.slots ?? DEFAULT_SLOTS,
    contextTokens: endpoint.contextTokens ?? preset?.contextTokens,
    timeouts: {
      // A reasoning model may think unseen for minutes, and a local one must first be loaded.
      firstTokenMs: stallMs ?? preset?.firstTokenMs ?? (preset && !preset.local ? 180_000 : 290_000),
      betweenTokensMs: stallMs ?? 60_000,
    },
    advice,
  };
}

function withoutEmbeddings(fetch: Fetch): Fetch {
  return (url, init) =>
    url.endsWith("/embeddings") ? Promise.reject(new ModelFault("engine", NO_EMBEDDINGS)) : fetch(url, init);
}

/** With names in lower case. Node takes 20 ms to load `Headers`, which would delay a run's first call. */
export function plainHeaders(headers: RequestInit["headers"] = {}): Record<string, string> {
  if (Symbol.iterator in headers) return Object.fromEntries(new Headers(headers));
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), `${value}`]));
}

/** Adds the API key to requests and redacts it from replies, since some providers quote it in errors. */
export function withKey(fetch: Fetch, key: string | undefined): Fetch {
  if (!key) return fetch;
  return async (url, init) => {
    const headers = { ...plainHeaders(init.headers), authorization: `Bearer ${key}` };
    const response = await fetch(url, { ...init, headers });
    return isSecret(key) ? filterText(response, keyFilter(key), splitKeyFilter(key)) : response;
  };
}

export function withoutKey(response: Response, key = ""): Response {
  return isSecret(key) ? filterText(response, keyFilter(key)) : response;
}

/** A short key is a placeholder such as "ollama", and redacting it would remove ordinary words. */
function isSecret(key: string): boolean {
  return key.length >= 8;
}

/** Buffers any tail that could be the start of the key, so that a key split across chunks is still redacted. */
function keyFilter(key: string): TextFilter {
  // JSON can escape a key in several ways: PHP also escapes each slash.
  const escaped = JSON.stringify(key).slice(1, -1);
  const spellings = [...new Set([escaped.replaceAll("/", "\\/"), escaped, key])];
  const longest = Math.max(...spellings.map(({ length }) => length));
  let unfinished = "";
  return {
    add(piece) {
      const arrived = unfinished + piece;
      const text = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, "[key]"), arrived);
      let end = Math.max(0, text.length - longest);
      while (!spellings.some((spelling) => spelling.startsWith(text.slice(end)))) end++;
      unfinished = text.slice(end);
      return text.slice(0, end);
    },
    end: () => unfinished,
  };
}

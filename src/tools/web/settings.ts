import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { parseHttpUrl } from "../../llm/parse-http-url";
import { readKey } from "../../llm/settings";
import type { SearchAccount } from "./search-service";

export const SERVICE_TITLES = { wikipedia: "Wikipedia", tavily: "Tavily", brave: "Brave", searxng: "SearXNG" } as const;
export const serviceSchema = z.enum(["wikipedia", "tavily", "brave", "searxng"]);
export type ServiceName = z.infer<typeof serviceSchema>;

const KEYED = ["tavily", "brave"] as const;
type KeyedService = (typeof KEYED)[number];

const webSettingsSchema = z.object({
  search: z.enum(["off", ...serviceSchema.options]).optional(),
  searxngUrl: z.string().optional(),
  /** Defaults to true when search is on. */
  readPages: z.boolean().optional(),
  privateAddresses: z.boolean().optional(),
});

/** An absent field is left unchanged, and an empty key removes the stored one. */
export const webUpdateSchema = webSettingsSchema.extend({
  keys: z.object({ tavily: z.string().optional(), brave: z.string().optional() }).optional(),
});
export type WebSettings = z.infer<typeof webUpdateSchema>;

export const storedWebSchema = webUpdateSchema.extend({ version: z.literal(1) });
export type StoredWeb = z.infer<typeof storedWebSchema>;
export const NO_WEB_SETTINGS: StoredWeb = { version: 1 };

/** The settings as the page sees them: which services have a key, but never the key. */
export interface WebView {
  chosen?: ServiceName;
  /** The chosen service, once it has the key or address that it needs. */
  search?: ServiceName;
  searxngUrl?: string;
  readPages: boolean;
  privateAddresses: boolean;
  keyed: KeyedService[];
}

export function webViewOf({ search, searxngUrl, readPages, privateAddresses = false, keys }: WebSettings): WebView {
  const chosen = search === "off" ? undefined : search;
  const lacking = (chosen === "brave" && !keys?.brave) || (chosen === "searxng" && !searxngUrl);
  const service = lacking ? undefined : chosen;
  return {
    chosen,
    search: service,
    searxngUrl,
    readPages: readPages ?? service !== undefined,
    privateAddresses,
    keyed: KEYED.filter((name) => keys?.[name]),
  };
}

/** Only that service's own key, so that none can be sent to another. */
export function searchAccountOf(service: ServiceName, { keys, searxngUrl }: WebSettings): SearchAccount {
  if (service === "wikipedia") return {};
  return service === "searxng" ? { url: searxngUrl } : { key: keys?.[service] };
}

export function updateWebSettings<Settings extends WebSettings>(before: Settings, update: WebSettings): Settings {
  const keys = { ...before.keys };
  for (const name of KEYED) {
    const typed = update.keys?.[name];
    if (typed !== undefined) keys[name] = readKey(typed) || undefined;
  }
  const searxngUrl = update.searxngUrl === undefined ? before.searxngUrl : readInstanceUrl(update.searxngUrl);
  return { ...before, ...update, searxngUrl, keys };
}

/** Normalises a SearXNG address copied from the browser, even from a page of results. */
export function readInstanceUrl(typed: string): string {
  const text = typed.trim();
  const url = parseHttpUrl(text);
  if (!url) {
    throw new Refusal(
      msg("{text} is not a search service's address. One looks like http://localhost:8080.", { text: quote(text) }),
    );
  }
  if (url.username || url.password) throw new Refusal(msg("A search service's address cannot hold a password."));
  return url.origin + url.pathname.replace(/(\/search)?\/*$/, "");
}

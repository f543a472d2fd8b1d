import type { Tool } from "../engine/executors/model/tool-use/tool";
import { WEB_ROUTES } from "../protocol/web";
import {
  NO_WEB_SETTINGS,
  type StoredWeb,
  searchAccountOf,
  storedWebSchema,
  updateWebSettings,
  type WebSettings,
  type WebView,
  webViewOf,
} from "../tools/web/settings";
import { fetchTool, searchTool } from "../tools/web/web-tools";
import { fetchFromServer, isServedLocally, unlessUnloading } from "./local-server";
import { preferences } from "./preferences";

/** Where the web settings are stored, and how the page makes a search. */
interface WebAccess {
  /** Only the local server can read pages and reach Brave. */
  relayed: boolean;
  load(): Promise<WebView>;
  save(update: WebSettings): Promise<void>;
  tools(view: WebView): Tool[];
}

function callAt(route: string): Tool["call"] {
  return async (input, signal) => {
    try {
      return await (await fetchFromServer(route, { method: "POST", body: JSON.stringify(input), signal })).json();
    } catch (error) {
      await unlessUnloading();
      throw error;
    }
  };
}

const throughServer: WebAccess = {
  relayed: true,
  load: async () => (await fetchFromServer(WEB_ROUTES.settings)).json(),
  save: async (update) =>
    void (await fetchFromServer(WEB_ROUTES.settings, { method: "PUT", body: JSON.stringify(update) })),
  tools: ({ search, readPages }) => [
    ...(search ? [searchTool(search, callAt(WEB_ROUTES.search))] : []),
    ...(readPages ? [fetchTool(callAt(WEB_ROUTES.fetch))] : []),
  ],
};

const SETTINGS = "planvas.web";

function stored(): StoredWeb {
  return storedWebSchema.safeParse(JSON.parse(preferences.get(SETTINGS) ?? "null")).data ?? NO_WEB_SETTINGS;
}

const direct: WebAccess = {
  relayed: false,
  load: async () => ({ ...webViewOf(stored()), readPages: false }),
  save: async (update) => preferences.set(SETTINGS, JSON.stringify(updateWebSettings(stored(), update))),
  tools({ search: service }) {
    if (!service) return [];
    return [
      searchTool(service, async (input, signal) => {
        const { search } = await import("../tools/web/search");
        const account = searchAccountOf(service, stored());
        return search({ service, account, fetch: (url, init) => fetch(url, init), fromPage: true }, input, signal);
      }),
    ];
  },
};

export const webAccess: WebAccess = isServedLocally() ? throughServer : direct;

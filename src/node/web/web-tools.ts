import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import { type Tool, WEB_FETCH, WEB_SEARCH } from "../../engine/executors/model/tool-use/tool";
import { searchAccountOf, webViewOf } from "../../tools/web/settings";
import { fetchTool, searchTool } from "../../tools/web/web-tools";
import type { Home } from "../home";
import { proxiedFetch } from "../proxy";
import { WebSetup } from "./web-setup";

const MISSING_SETUP: Record<string, string> = {
  off: "a service. Set PLANVAS_SEARCH to wikipedia, tavily, brave or searxng",
  brave: "a key for Brave. Set BRAVE_API_KEY",
  searxng: "the address of a SearXNG instance. Set SEARXNG_URL",
};

/**
 * The enabled web tools. `named` lists the tools given to `--allow-tool`. Naming `web_fetch` enables it, and naming
 * `web_search` is refused unless a search service is set up.
 */
export async function webTools(home: Home, env = process.env, named: readonly string[] = []): Promise<Tool[]> {
  const setup = new WebSetup(home, env);
  const { chosen, search } = webViewOf(await setup.settings());
  if (named.includes(WEB_SEARCH) && !search) {
    throw new Refusal(
      english("{tool} needs {setup}, or set that in the editor, under Tools.", {
        tool: WEB_SEARCH,
        setup: `${MISSING_SETUP[chosen ?? "off"]}`,
      }),
    );
  }
  return toolsOf(setup, named.includes(WEB_FETCH));
}

/** Each tool imports its code at its first call, since most commands never make one. */
export async function toolsOf(setup: WebSetup, alsoFetch = false): Promise<Tool[]> {
  const settings = await setup.settings();
  const { search: service, readPages, privateAddresses } = webViewOf(settings);
  const tools: Tool[] = [];
  if (service) {
    const account = { url: setup.mirrorUrlFor(service), ...searchAccountOf(service, settings) };
    const call: Tool["call"] = async (input, signal) =>
      (await import("../../tools/web/search")).search({ service, account, fetch: proxiedFetch }, input, signal);
    tools.push(searchTool(service, call));
  }
  if (readPages || alsoFetch) {
    const call: Tool["call"] = async (input, signal) =>
      (await import("./read-page")).READERS[privateAddresses ? "anywhere" : "public"].read(input, signal);
    tools.push(fetchTool(call));
  }
  return tools;
}

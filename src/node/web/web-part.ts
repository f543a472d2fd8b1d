import { type Context, Hono } from "hono";
import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { type Tool, WEB_FETCH, WEB_SEARCH } from "../../engine/executors/model/tool-use/tool";
import { WEB_ROUTES } from "../../protocol/web";
import { webUpdateSchema, webViewOf } from "../../tools/web/settings";
import type { Home } from "../home";
import { readBody, type ServerPart } from "../server-part";
import { WebSetup } from "./web-setup";
import { toolsOf } from "./web-tools";

const argumentsSchema = z.record(z.string(), z.unknown());

/** The web tools, for a run in the command. */
export interface WebTools {
  /** Those that were on at the last `refresh`, or when a page last saved the settings. */
  tools(): readonly Tool[];
  refresh(): Promise<void>;
}

/** Stores the web settings, and runs searches and fetches for the page, so that the page never holds a key. */
export async function webPart(home: Home, env = process.env): Promise<ServerPart & WebTools> {
  const setup = new WebSetup(home, env);
  /** Looked up for each call, since another Planvas with the same home may have turned it off. */
  const toolNamed = async (name: string) => {
    const tool = (await toolsOf(setup)).find((each) => each.name === name);
    if (!tool) throw new Refusal(msg("{name} is off. The user can turn it on in Tools.", { name }));
    return tool;
  };
  let tools: Tool[] = [];
  const refresh = async () => {
    // As in a page, a run goes on without tools whose settings cannot be read.
    tools = (await toolsOf(setup).catch(() => [])).map((tool) => ({
      ...tool,
      call: async (input, signal) => (await toolNamed(tool.name)).call(input, signal),
    }));
  };

  const routes = new Hono();
  routes.get(WEB_ROUTES.settings, async (c) => c.json(webViewOf(await setup.settings())));
  routes.put(WEB_ROUTES.settings, async (c) => {
    await setup.save(await readBody(c, webUpdateSchema, "Those are not web settings."));
    await refresh();
    return c.body(null, 204);
  });

  const toolRoute = (name: string) => async (c: Context) => {
    const tool = await toolNamed(name);
    const input = await readBody(c, argumentsSchema, "Those are not a tool's arguments.");
    return c.json(await tool.call(input, c.req.raw.signal));
  };
  routes.post(WEB_ROUTES.search, toolRoute(WEB_SEARCH));
  routes.post(WEB_ROUTES.fetch, toolRoute(WEB_FETCH));
  return { routes, tools: () => tools, refresh };
}

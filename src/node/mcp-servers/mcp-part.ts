import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { WebSocket } from "ws";
import { msg, withMessages } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import type { KeptCalls } from "../../library/handover/kept-calls";
import {
  type LocalServersView,
  MCP_SOCKET,
  type McpReply,
  type McpRequest,
  mcpRequestSchema,
} from "../../protocol/mcp";
import type { McpServer } from "../../tools/mcp/server";
import type { Home } from "../home";
import { PageCalls } from "../page-calls";
import { onMessage, type ServerPart } from "../server-part";
import { type ConfiguredServer, readMcpConfig } from "./config";

/**
 * Gives the page access to the MCP servers in the user's config files, which are read once, here. The servers start
 * when a page first connects, so a command that only hands a file to a running editor starts nothing.
 */
export async function mcpPart(
  home: Home,
  configFile: string | undefined,
  calls: KeptCalls,
): Promise<ServerPart & { servers: readonly McpServer[] }> {
  const file = resolve(home.path, "mcp.json");
  const fromFlag = configFile === undefined ? [] : await readMcpConfig(configFile, process.cwd());
  // These programs run in PLANVAS_HOME, so that a file in the working directory cannot take their place.
  const fromHome = existsSync(file) ? await readMcpConfig(file, resolve(home.path)).catch(asRefusal) : [];
  const problem = fromHome instanceof Refusal ? fromHome.message : undefined;
  const configured = new Map(
    [...(fromHome instanceof Refusal ? [] : fromHome), ...fromFlag].map((each) => [each.name, each]),
  );

  const pages = new Set<WebSocket>();
  const view = (): LocalServersView => ({
    servers: servers.map(({ id, name, status }) => ({ id, name, status })),
    file,
    problem,
  });
  const servers = await serversFor([...configured.values()], home, () => {
    for (const page of pages) send(page, { type: "servers", view: view() });
  });

  return {
    servers,
    sockets: {
      [MCP_SOCKET](page, pageId) {
        for (const server of servers) if (server.status.state === "idle") void server.connect();
        pages.add(page.on("close", () => pages.delete(page)));
        send(page, { type: "servers", view: view() });
        handleRequests(page, pageId, servers, calls);
      },
    },
    close: async () => void (await Promise.all(servers.map((server) => server.close()))),
  };
}

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}

/** Imports the MCP SDK only if there are servers, since it is slow to load. */
async function serversFor(configured: ConfiguredServer[], home: Home, onChange: () => void) {
  if (configured.length === 0) return [];
  const [{ serverFor }, salt] = await Promise.all([import("./configured-servers"), home.token()]);
  return configured.map((each) => serverFor(each, { salt, onChange }));
}

function send(page: WebSocket, reply: McpReply): void {
  page.send(JSON.stringify(withMessages(reply)));
}

function handleRequests(page: WebSocket, pageId: string, servers: readonly McpServer[], kept: KeptCalls): void {
  const calls = new PageCalls(page);

  async function call({ id, tool, input, key }: Extract<McpRequest, { type: "call" }>, server: McpServer | undefined) {
    const make = async (signal: AbortSignal) =>
      server?.call(tool, input, signal) ?? { text: msg("That server is no longer set up."), failed: true };
    try {
      send(page, { type: "result", id, result: await calls.add(id, kept.callToolForPage(pageId, key, make)) });
    } catch (error) {
      send(page, { type: "lost", id, cause: messageOf(error) });
    }
  }

  onMessage(page, mcpRequestSchema, "Not a request for an MCP server", (request) => {
    if (request.type === "abort" || request.type === "received") return calls.end(request);
    const server = servers.find(({ id }) => id === request.server);
    if (request.type === "call") void call(request, server);
    else void server?.connect();
  });
}

import { z } from "zod";
import { tryParseJson } from "../../../base/try-parse-json";
import { preferences } from "../../../browser/preferences";
import { type AddedServer, addedServerSchema } from "../../../tools/mcp/added-server";
import type { McpSettings } from "../../../tools/mcp/browser-settings";

// MCP settings in browser storage. They are read on every use, so that another tab's change applies at once.

export const STORAGE_PREFIX = "planvas.mcp.";

function readList<Item>(key: string, schema: z.ZodType<Item>): Item[] {
  return z.array(schema).safeParse(tryParseJson(preferences.get(STORAGE_PREFIX + key) ?? "[]")).data ?? [];
}

function writeList(key: string, list: readonly unknown[]): void {
  preferences.set(STORAGE_PREFIX + key, list.length > 0 ? JSON.stringify(list) : null);
}

export const addedServers = {
  get: () => readList("servers", addedServerSchema),
  set: (servers: readonly AddedServer[]) => writeList("servers", servers),
};

/** Tools that run without asking. Keyed by server id, so that another server's tool of the same name still asks. */
export const allowedTools = {
  get: (serverId: string) => readList(`allowed.${serverId}`, z.string()),
  set: (serverId: string, tools: readonly string[]) => writeList(`allowed.${serverId}`, tools),
};

export function storedMcpSettings(): McpSettings {
  const prefix = `${STORAGE_PREFIX}allowed.`;
  const servers = preferences.names(prefix).map((name) => name.slice(prefix.length));
  const allowed = servers.flatMap((server) => allowedTools.get(server).map((tool) => ({ server, tool })));
  return { added: addedServers.get(), allowed };
}

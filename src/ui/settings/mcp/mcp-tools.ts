import { useEffect } from "react";
import { useStore } from "zustand";
import { t, translate } from "../../../base/i18n";
import type { Tool } from "../../../engine/executors/model/tool-use/tool";
import { isMcpTool, type McpTool } from "../../../tools/mcp/offered-tools";
import { isSettled } from "../../../tools/mcp/server";
import { shareMcpChange } from "./hosted-runs";
import { connectServers, publish, serversStore } from "./servers";
import { allowedTools } from "./stored-settings";

let connectStarted = false;

/** Settles, and never rejects, once every server has listed its tools or failed. Await it before planning or running. */
export function mcpToolsReady(): Promise<void> {
  connectStarted = true;
  return connectServers();
}

/** The same array until something changes. */
export function mcpTools(): readonly McpTool[] {
  return serversStore.getState().tools;
}

/** The names of the servers that have yet to list their tools. */
export function startingServers({ local, added } = serversStore.getState()): string[] {
  return [...(local?.servers ?? []), ...added].filter((server) => !isSettled(server)).map(({ name }) => name);
}

/** True while servers are still starting, so a missing tool may yet appear. */
export function useServersStarting(): boolean {
  return useStore(serversStore, (servers) => !servers.loaded || startingServers(servers).length > 0);
}

export function useMcpTools(): readonly McpTool[] {
  useEffect(() => {
    if (!connectStarted) void mcpToolsReady();
  }, []);
  return useStore(serversStore, ({ tools }) => tools);
}

export function isMcpToolAllowed(tool: Tool): boolean {
  return isMcpTool(tool) && allowedTools.get(tool.server.id).includes(tool.listed.name);
}

/** Allows the tool to run without asking, in every plan, or revokes that. */
export function allowMcpTool(tool: Tool, allowed = true): void {
  if (!isMcpTool(tool)) return;
  const others = allowedTools.get(tool.server.id).filter((name) => name !== tool.listed.name);
  allowedTools.set(tool.server.id, allowed ? [...others, tool.listed.name] : others);
  shareMcpChange({ type: "allow", server: tool.server.id, tool: tool.listed.name, allowed });
  publish();
}

/** A sentence with the server's own claims about the tool, if it makes any. */
export function claimsOf(tool: Tool): string | undefined {
  const claims = isMcpTool(tool) ? tool.listed.claims : [];
  return claims.length > 0 ? t("The server says that it {claims}.", { claims: claims.map(translate) }) : undefined;
}

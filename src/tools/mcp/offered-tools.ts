import { countOccurrences } from "../../base/statistics";
import { uniqueNamer } from "../../base/unique-namer";
import { RESERVED_TOOL_NAMES } from "../../engine/executors/model/tool-use/engine-tools";
import type { Tool } from "../../engine/executors/model/tool-use/tool";
import type { ListedTool, McpServer } from "./server";

export interface McpTool extends Tool {
  server: McpServer;
  listed: ListedTool;
}

const RESERVED = RESERVED_TOOL_NAMES.map(normaliseName);

/** The tool's name with its server as a prefix, for when its own name is ambiguous. */
export function qualifiedName(server: McpServer, listed: ListedTool): string {
  return `${server.name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}__${listed.name}`;
}

/** Names that differ only in case or punctuation look the same to a user, and to a provider that allows no dots. */
function normaliseName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** A tool keeps its own name if that is unique. Otherwise every tool with that name is qualified, whatever their order. */
export function offeredTools(servers: readonly McpServer[]): McpTool[] {
  const all = servers.flatMap((server) =>
    server.status.state === "ready" ? server.status.tools.map((listed) => ({ server, listed })) : [],
  );
  // A qualified name is reserved even when unused, or another server's tool could impersonate it.
  const uses = countOccurrences(all.flatMap(({ server, listed }) => [listed.name, qualifiedName(server, listed)]));
  const isFree = (name: string) => uses.get(name) === 1 && !RESERVED.includes(normaliseName(name));

  const makeUnique = uniqueNamer(new Set(), (name, number) => `${name}_${number}`);
  return all.map(({ server, listed }) => ({
    name: makeUnique(isFree(listed.name) ? listed.name : qualifiedName(server, listed)),
    description: listed.description,
    parameters: listed.parameters,
    provider: server.name,
    call: (input, signal, key) => server.call(listed.name, input, signal, key),
    server,
    listed,
  }));
}

export function isMcpTool(tool: Tool): tool is McpTool {
  return "listed" in tool;
}

import { english } from "../base/format-message";
import { formatList } from "../base/i18n";
import { atMost } from "../base/messages";
import { Refusal } from "../base/refusal";
import { BUILT_IN_TOOL_NAMES, isEngineTool } from "../engine/executors/model/tool-use/engine-tools";
import type { KnownTool, Tool, ToolRegistry } from "../engine/executors/model/tool-use/tool";
import { usableTools, whyNoTools } from "../engine/executors/model/tool-use/tool-access";
import type { Models } from "../llm/model";
import { Home } from "../node/home";
import type { ClosableServer } from "../node/mcp-servers/configured-servers";
import { webTools } from "../node/web/web-tools";
import { isMcpTool, offeredTools, qualifiedName } from "../tools/mcp/offered-tools";
import { printStatus } from "./terminal";

export interface ToolFlags {
  mcpConfig?: string;
  allowTool?: string[];
}

const MAX_LISTED = 60;

/**
 * Loads the tools, and allows the ones named by `--allow-tool`. `close` stops the MCP servers. Planning calls no tool,
 * so there `--mcp-config` without any `--allow-tool` allows every tool.
 */
export async function openToolRegistry(
  { mcpConfig, allowTool: named = [] }: ToolFlags,
  use: "running" | "planning" | "checking",
): Promise<ToolRegistry & { close(): Promise<void> }> {
  const web = named.length > 0 || use === "checking" ? await webTools(new Home(), process.env, named) : [];
  const servers = mcpConfig === undefined ? [] : await startServers(mcpConfig);
  const close = async () => void (await Promise.all(servers.map((server) => server.close())));
  try {
    const existing = [...web, ...offeredTools(servers)];
    // The engine adds its own tools once it has the plan.
    const wanted = named.filter((name) => !isEngineTool(name, existing));
    const allowed = [...new Set(wanted.map((name) => requireTool(name, existing, mcpConfig)))];
    const allowedNames = new Set([...named, ...allowed.map(({ name }) => name)]);
    const allowsAll = use === "planning" && named.length === 0;
    const offered = allowsAll ? existing : allowed;
    if (offered.length > 0) printStatus(`Tools for subtasks: ${byProvider(offered)}.`);
    for (const { name, listed, provider } of existing.filter(isMcpTool)) {
      if (named.includes(listed.name) && !allowedNames.has(name)) {
        printStatus(`${listed.name} means Planvas's own tool. That of ${provider} is called ${name}.`);
      }
    }
    if (named.length === 0 && existing.length > 0 && use !== "checking") {
      printStatus(
        use === "planning"
          ? "To run the plan, name each tool that it may call with --allow-tool."
          : `No tool will be called. Allow each with --allow-tool NAME: ${byProvider(existing)}.`,
      );
    }
    return { tools: () => existing, allows: ({ name }) => allowsAll || allowedNames.has(name), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The tools that the planner or the reviser may give to subtasks. MCP servers are stopped again at once. */
export async function knownTools(flags: ToolFlags, models: Models): Promise<readonly KnownTool[]> {
  const registry = await openToolRegistry(flags, "planning");
  await registry.close();
  const tools = registry.tools().filter(registry.allows);
  const unable = tools.length > 0 && whyNoTools(models);
  if (unable) printStatus(`warning: ${unable}`);
  return usableTools(models, tools);
}

/** Every available tool, allowed or not. */
export async function existingTools(flags: ToolFlags): Promise<readonly KnownTool[]> {
  const registry = await openToolRegistry(flags, "checking");
  await registry.close();
  return registry.tools();
}

/** A server that fails is only reported. That becomes an error if `--allow-tool` names one of its tools. */
async function startServers(file: string): Promise<ClosableServer[]> {
  const [{ readMcpConfig }, { serverFor }] = await Promise.all([
    import("../node/mcp-servers/config"),
    import("../node/mcp-servers/configured-servers"),
  ]);
  const servers = (await readMcpConfig(file, process.cwd())).map((configured) => serverFor(configured));
  if (servers.every(({ status }) => status.state === "disabled"))
    printStatus(`${file} has no MCP server that is in use.`);
  await Promise.all(
    servers.map(async (server) => {
      await server.connect();
      const { name, status } = server;
      if (status.state === "failed")
        printStatus(`The MCP server ${name} failed. ${status.problem.replaceAll("\n", "\n  ")}`);
      if (status.state === "ready" && status.warning) printStatus(`The MCP server ${name}: ${status.warning}`);
    }),
  );
  return servers;
}

function requireTool(name: string, existing: readonly Tool[], file: string | undefined): Tool {
  const fromServers = existing.filter(isMcpTool);
  const found =
    existing.find((tool) => tool.name === name) ??
    fromServers.find(({ server, listed }) => qualifiedName(server, listed) === name);
  if (found) return found;

  const candidates = fromServers.filter(({ listed }) => listed.name === name).map((tool) => tool.name);
  if (candidates.length > 0) {
    throw new Refusal(
      `--allow-tool ${name} could mean more than one tool. Name it with its server: ${candidates.join(" or ")}.`,
    );
  }
  const others =
    fromServers.length > 0
      ? english("The MCP servers have {count, plural, one {# tool} other {# tools}}: {tools}.", {
          count: fromServers.length,
          tools: byProvider(fromServers),
        })
      : "";
  const hint = file === undefined ? "For an MCP server's tools, add --mcp-config FILE." : others;
  throw new Refusal(
    english("No tool is called {name}. Planvas has {tools}. {hint}", { name, tools: BUILT_IN_TOOL_NAMES, hint }).trim(),
  );
}

function byProvider(tools: readonly Tool[]): string {
  const namesFrom = (provider: string) => tools.filter((tool) => tool.provider === provider).map(({ name }) => name);
  const providers = [...new Set(tools.map(({ provider }) => provider))];
  return providers.map((provider) => `${formatList(atMost(namesFrom(provider), MAX_LISTED))} (${provider})`).join("; ");
}

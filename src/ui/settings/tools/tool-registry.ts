import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { t } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { atMost } from "../../../base/messages";
import { webAccess } from "../../../browser/web-access";
import { RESERVED_TOOL_NAMES } from "../../../engine/executors/model/tool-use/engine-tools";
import type { KnownTool, Tool, ToolRegistry } from "../../../engine/executors/model/tool-use/tool";
import { usableTools } from "../../../engine/executors/model/tool-use/tool-access";
import type { Models } from "../../../llm/model";
import type { Plan } from "../../../plan/schema";
import type { WebView } from "../../../tools/web/settings";
import { queryClient } from "../../kit/query-client";
import { dismissToast, showError, showToast, type Toast } from "../../kit/toast";
import { isMcpToolAllowed, mcpTools, mcpToolsReady, startingServers, useMcpTools } from "../mcp/mcp-tools";
import { webSettingsQuery, webSettingsSaved } from "./web-settings";

const webToolsFor = memo((view: WebView) => webAccess.tools(view));

function allTools(view: WebView | undefined, others: readonly Tool[]): readonly Tool[] {
  return [...(view ? webToolsFor(view) : []), ...others];
}

/** The tools available at any moment: the web tools and those of the MCP servers. */
export const toolRegistry: ToolRegistry = {
  tools: () => allTools(queryClient.getQueryData(webSettingsQuery.queryKey), mcpTools()),
  allows: (tool) => tool.harmless === true || isMcpToolAllowed(tool),
};

/** Waits for every tool to load. It never rejects: a tool that fails to load is reported and left out. */
export async function loadToolRegistry(signal?: AbortSignal): Promise<ToolRegistry> {
  await Promise.all([webReady(), serversReady(signal)]);
  return toolRegistry;
}

/** A run waits for no MCP server unless a subtask could need it. */
export async function toolRegistryFor({ subtasks }: Plan): Promise<ToolRegistry> {
  const isReserved = (name: string) => RESERVED_TOOL_NAMES.includes(name);
  await Promise.all([webReady(), subtasks.every(({ tools = [] }) => tools.every(isReserved)) || serversReady()]);
  return toolRegistry;
}

async function webReady(): Promise<void> {
  await webSettingsSaved();
  await queryClient.fetchQuery(webSettingsQuery).catch(showError);
}

const TOAST_DELAY_MS = 1000;

/** A server may take half a minute to start or to fail, so a toast explains the wait and lets the user skip it. */
function serversReady(signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let toast: Toast | undefined;
    const timer = setTimeout(() => {
      const names = startingServers();
      if (names.length === 0) return;
      const text = t("Waiting for the MCP {count, plural, one {server} other {servers}} {names} to start.", {
        count: names.length,
        names: atMost(names),
      });
      toast = { text, persistent: true, actions: [{ label: t("Do not wait"), run: end }] };
      showToast(toast);
    }, TOAST_DELAY_MS);
    function end() {
      clearTimeout(timer);
      if (toast) dismissToast(toast);
      resolve();
    }
    if (signal?.aborted) end();
    signal?.addEventListener("abort", end);
    void mcpToolsReady().then(end);
  });
}

export function useTools(): readonly Tool[] {
  const { data: view } = useQuery({ ...webSettingsQuery, refetchOnMount: false }, queryClient);
  const others = useMcpTools();
  return useMemo(() => allTools(view, others), [view, others]);
}

/** The tools that a model may assume are available when it plans or checks subtasks. */
export async function loadPlanningTools(models: Models): Promise<readonly KnownTool[]> {
  return usableTools(models, (await loadToolRegistry()).tools());
}

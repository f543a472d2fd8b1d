import { messageOf } from "../../base/text";
import { RESERVED_TOOL_NAMES } from "../../engine/executors/model/tool-use/engine-tools";
import type { ToolRegistry } from "../../engine/executors/model/tool-use/tool";
import type { Plan } from "../../plan/schema";
import type { AddedServer } from "../../tools/mcp/added-server";
import { isMcpTool, offeredTools } from "../../tools/mcp/offered-tools";
import { isSettled, type McpServer } from "../../tools/mcp/server";
import type { ClosableServer } from "../mcp-servers/configured-servers";
import type { LiveSettings, RunResources } from "./hosted-runs";

const POLL_MS = 50;

/** The tools of a run in the command: those that its page had, allowed as they were there. */
export class RunTools {
  /** The connections to the servers that were added in the editor, by URL and token. */
  private readonly added = new Map<string, ClosableServer>();
  private syncing: Promise<void> = Promise.resolve();
  private closed = false;

  readonly registry: ToolRegistry = {
    tools: () => [...(this.resources.web?.tools() ?? []), ...offeredTools(this.servers())],
    allows: (tool) =>
      tool.harmless === true ||
      (isMcpTool(tool) &&
        this.settings.current.allowed.some((one) => one.server === tool.server.id && one.tool === tool.listed.name)),
    adopt: (key) => this.resources.calls.adoptToolCall(this.page, key),
  };

  constructor(
    private readonly resources: RunResources,
    private readonly page: string,
    private readonly settings: LiveSettings,
  ) {
    settings.onChange = () => this.sync();
    this.sync();
  }

  /** Like a page, it waits for no MCP server unless a subtask could need it. */
  async ready({ subtasks }: Plan, signal: AbortSignal): Promise<void> {
    await this.resources.web?.refresh();
    if (subtasks.every(({ tools = [] }) => tools.every((name) => RESERVED_TOOL_NAMES.includes(name)))) return;
    await this.syncing;
    for (const server of this.servers()) if (server.status.state === "idle") void server.connect();
    while (!signal.aborted && !this.servers().every(isSettled)) await new Promise((next) => setTimeout(next, POLL_MS));
  }

  async close(): Promise<void> {
    this.closed = true;
    this.sync();
    await this.syncing;
  }

  private wanted(): AddedServer[] {
    return this.closed ? [] : this.settings.current.added;
  }

  /** A server that the user has removed is left out at once, though its connection closes later. */
  private servers(): McpServer[] {
    return [...this.resources.servers, ...this.wanted().flatMap((server) => this.added.get(keyOf(server)) ?? [])];
  }

  private sync(): void {
    const { report } = this.resources;
    const syncOnce = async () => {
      const wanted = this.wanted();
      const unwanted = [...this.added].filter(([key]) => !wanted.some((server) => keyOf(server) === key));
      for (const [key] of unwanted) this.added.delete(key);
      for (const server of wanted.filter((each) => !this.added.has(keyOf(each)))) {
        const connection = (await import("../mcp-servers/configured-servers")).serverAddedInEditor(server);
        this.added.set(keyOf(server), connection);
        void connection.connect().then(() => {
          const { status, name } = connection;
          if (status.state === "failed" && !this.closed) report(`The MCP server ${name} failed. ${status.problem}`);
        });
      }
      await Promise.all(unwanted.map(([, connection]) => connection.close()));
    };
    this.syncing = this.syncing.then(syncOnce).catch((error: unknown) => report(messageOf(error)));
  }
}

function keyOf({ url, token }: AddedServer): string {
  return JSON.stringify([url, token]);
}

import { addMessages, joinMessages, msg } from "../base/messages";
import type { ToolResult } from "../engine/executors/model/tool-use/tool";
import { type LocalServersView, MCP_SOCKET, type McpReply, type McpRequest } from "../protocol/mcp";
import type { McpServer } from "../tools/mcp/server";
import { openSocket, SERVER_UNREACHABLE, unlessUnloading } from "./local-server";

export interface LocalServers extends Omit<LocalServersView, "servers"> {
  servers: McpServer[];
}

/** The MCP servers that the local server calls on behalf of this page. */
export class LocalMcpServers {
  private view?: LocalServersView;
  private connection?: Promise<WebSocket | undefined>;
  private readonly calls = new Map<number, (outcome: ToolResult | Error) => void>();
  private lastId = 0;

  constructor(private readonly onChange: (local: LocalServers) => void) {}

  /** Connects, and resolves once the servers are listed. Resolves to undefined if the local server is down. */
  connect(): Promise<WebSocket | undefined> {
    this.connection ??= new Promise((resolve) => {
      const socket = openSocket(MCP_SOCKET);
      socket.onmessage = ({ data }) => {
        const reply: McpReply = JSON.parse(data);
        addMessages(reply.messages);
        if (reply.type === "result") this.calls.get(reply.id)?.(reply.result);
        else if (reply.type === "lost") this.calls.get(reply.id)?.(new Error(reply.cause));
        else this.publish(reply.view);
        resolve(socket);
      };
      socket.onclose = () => {
        this.connection = undefined;
        this.onDisconnected();
        resolve(undefined);
      };
    });
    return this.connection;
  }

  /** The tools stay listed, because the next call reconnects if the local server has restarted. */
  private onDisconnected(): void {
    for (const settle of this.calls.values()) void unlessUnloading().then(() => settle(new Error(SERVER_UNREACHABLE)));
    if (!this.view?.servers.length) return;
    const servers = this.view.servers.filter(({ status }) => status.state !== "connecting");
    this.publish({ ...this.view, servers, problem: SERVER_UNREACHABLE });
  }

  private publish(view: LocalServersView): void {
    this.view = view;
    const servers = view.servers.map(
      (server): McpServer => ({
        ...server,
        connect: async () => send(await this.connect(), { type: "retry", server: server.id }),
        call: (...request) => this.call(server.id, ...request),
      }),
    );
    this.onChange({ ...view, servers });
  }

  private async call(server: string, tool: string, input: Record<string, unknown>, signal: AbortSignal, key?: string) {
    const socket = await this.connect();
    signal.throwIfAborted();
    if (!socket) return { text: joinMessages([msg("The call was not made."), SERVER_UNREACHABLE]), failed: true };
    const id = ++this.lastId;
    return new Promise<ToolResult>((resolve, reject) => {
      const abort = () => {
        this.calls.delete(id);
        send(socket, { type: "abort", id });
        reject(signal.reason);
      };
      signal.addEventListener("abort", abort, { once: true });
      this.calls.set(id, (outcome) => {
        this.calls.delete(id);
        signal.removeEventListener("abort", abort);
        send(socket, { type: "received", id });
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      });
      send(socket, { type: "call", id, server, tool, input, key });
    });
  }
}

function send(socket: WebSocket | undefined, request: McpRequest): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

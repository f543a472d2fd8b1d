import { createStore } from "zustand";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { LocalMcpServers, type LocalServers } from "../../../browser/local-mcp-servers";
import { isServedLocally } from "../../../browser/local-server";
import { type AddedServer, readAddedServer } from "../../../tools/mcp/added-server";
import type { McpConnection } from "../../../tools/mcp/connection";
import { type McpTool, offeredTools } from "../../../tools/mcp/offered-tools";
import { isSettled, type McpServer } from "../../../tools/mcp/server";
import { shareMcpChange } from "./hosted-runs";
import { addedServers, allowedTools, STORAGE_PREFIX } from "./stored-settings";

interface Servers {
  local?: LocalServers;
  added: readonly McpServer[];
  tools: readonly McpTool[];
  /** Whether the list of servers has loaded. */
  loaded?: boolean;
}

export const serversStore = createStore<Servers>(() => ({ added: [], tools: [] }));

const localServers = new LocalMcpServers((local) => publish({ local }));
/** Keyed by URL and token, so that a new token makes a new connection. */
const connections = new Map<string, McpConnection>();
const keyOf = ({ url, token }: AddedServer) => JSON.stringify([url, token]);
const loadClient = () => import("../../../browser/mcp-from-page");
let listensToStorage = false;

export function publish(change: Partial<Servers> = {}): void {
  const { local, added } = { ...serversStore.getState(), ...change };
  serversStore.setState({ local, added, tools: offeredTools([...(local?.servers ?? []), ...added]) });
}

/** Connects to any server that is not yet connected. Settles once every server has listed its tools or failed. */
export async function connectServers(): Promise<void> {
  if (!listensToStorage)
    addEventListener("storage", ({ key }) => (key ?? STORAGE_PREFIX).startsWith(STORAGE_PREFIX) && syncAddedServers());
  listensToStorage = true;
  await Promise.all([isServedLocally() && localServers.connect(), syncAddedServers()]);
  serversStore.setState({ loaded: true });
  const settled = ({ local, added }: Servers) => [...(local?.servers ?? []), ...added].every(isSettled);
  if (settled(serversStore.getState())) return;
  await new Promise<void>((resolve) => {
    const stop = serversStore.subscribe((servers) => {
      if (!settled(servers)) return;
      stop();
      resolve();
    });
  });
}

async function syncAddedServers(): Promise<void> {
  const client = addedServers.get().length > 0 ? await loadClient().catch(() => undefined) : undefined;
  const wanted = addedServers.get();
  for (const [key, connection] of connections) {
    if (wanted.some((server) => keyOf(server) === key)) continue;
    connections.delete(key);
    void connection.close();
  }
  const added = wanted.map((server) => {
    const connection = connections.get(keyOf(server)) ?? client?.connectionTo(server, publish);
    if (!connection) return failedToLoad(server);
    connections.set(keyOf(server), connection);
    if (connection.status.state === "idle") void connection.connect();
    return connection;
  });
  if (added.length + serversStore.getState().added.length > 0) publish({ added });
  else if (serversStore.getState().tools.length > 0) publish();
}

function failedToLoad({ url, name }: AddedServer): McpServer {
  const problem = msg("The part of Planvas that speaks MCP could not be loaded. Reload the page.");
  const call = async () => ({ text: problem, failed: true });
  return { id: url, name, status: { state: "failed", problem }, connect: syncAddedServers, call };
}

/** Saves the server only if it connects. Adding an existing URL replaces its token. */
export async function addServer(url: string, token: string): Promise<McpServer> {
  const server = readAddedServer(url, token, addedServers.get());
  const connection = (await loadClient()).connectionTo(server, publish);
  await connection.connect();
  if (connection.status.state === "failed") throw new Refusal(connection.status.problem);
  void connections.get(keyOf(server))?.close();
  connections.set(keyOf(server), connection);
  addedServers.set([...addedServers.get().filter((other) => other.url !== server.url), server]);
  shareMcpChange({ type: "add", server });
  await syncAddedServers();
  return connection;
}

export function removeServer({ id }: McpServer): Promise<void> {
  addedServers.set(addedServers.get().filter(({ url }) => url !== id));
  allowedTools.set(id, []);
  shareMcpChange({ type: "remove", url: id });
  return syncAddedServers();
}

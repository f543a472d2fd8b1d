import { createHmac } from "node:crypto";
import { msg } from "../../base/messages";
import { addedServerConnection } from "../../tools/mcp/added-connection";
import type { AddedServer } from "../../tools/mcp/added-server";
import { McpConnection } from "../../tools/mcp/connection";
import { httpTransportLink } from "../../tools/mcp/http-transport";
import type { McpServer, ServerStatus } from "../../tools/mcp/server";
import { proxiedFetch } from "../proxy";
import type { ConfiguredServer } from "./config";
import { keysIn } from "./keys-in";
import { stdioTransportLink } from "./stdio-transport";

export type ClosableServer = McpServer & { close(): Promise<void> };

interface Options {
  /** Prevents an id from revealing the command or address that it is derived from. */
  salt?: string;
  startTimeoutMs?: number;
  onChange?(): void;
}

/** The server is not started or contacted until `connect` is called. */
export function serverFor(configured: ConfiguredServer, { salt = "", ...options }: Options = {}): ClosableServer {
  const { name } = configured;
  const idOf = (...what: unknown[]) =>
    createHmac("sha256", salt)
      .update(JSON.stringify([name, ...what]))
      .digest("hex")
      .slice(0, 32);

  if ("program" in configured) {
    const { program, secrets } = configured;
    const open = () => stdioTransportLink(program, secrets);
    return new McpConnection({
      ...options,
      id: idOf(program),
      name,
      secrets,
      keys: keysIn(program),
      open,
      legacyHandshakeFirst: true,
    });
  }
  if ("address" in configured) {
    const { address, secrets } = configured;
    const open = () => httpTransportLink(address, proxiedFetch);
    return new McpConnection({ ...options, id: idOf(address.url), name, secrets, keys: keysIn(address), open });
  }
  const status: ServerStatus =
    "problem" in configured ? { state: "failed", problem: configured.problem } : { state: "disabled" };
  return {
    id: idOf(),
    name,
    status,
    connect: async () => options.onChange?.(),
    call: async () => ({ text: msg("The server {name} is not in use.", { name }), failed: true }),
    close: async () => {},
  };
}

/** A server that the user added in the editor, for a run that the command has taken over. */
export function serverAddedInEditor(server: AddedServer): ClosableServer {
  return addedServerConnection(server, proxiedFetch);
}

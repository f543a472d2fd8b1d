import { joinMessages, msg } from "../base/messages";
import { addedServerConnection } from "../tools/mcp/added-connection";
import type { AddedServer } from "../tools/mcp/added-server";
import type { McpConnection } from "../tools/mcp/connection";
import { confirmLeavingDuring } from "./confirm-leaving";

const HEADERS = [
  "Content-Type",
  "Authorization",
  "MCP-Protocol-Version",
  "Mcp-Session-Id",
  "Last-Event-ID",
  "Mcp-Method",
  "Mcp-Name",
];

/** Connects to a server directly from the page. Import this file lazily: it pulls in the MCP SDK. */
export function connectionTo(server: AddedServer, onChange: () => void): McpConnection {
  const connection = addedServerConnection(server, fetch.bind(window), {
    whyUnreachable: () => whyUnreachable(server.url),
    onChange,
  });
  const call = connection.call.bind(connection);
  // The page makes these calls itself, so the local command could not learn how one ended.
  connection.call = (...request) => confirmLeavingDuring(call(...request));
  return connection;
}

async function whyUnreachable(url: string): Promise<string> {
  // A no-cors response cannot be read, but it shows whether the server is up.
  const asked = fetch(url, { method: "HEAD", mode: "no-cors", credentials: "omit", signal: AbortSignal.timeout(5000) });
  if (await asked.catch(() => undefined)) {
    return msg(
      "It does not let this page call it (CORS). It must answer OPTIONS, allow the origin {origin}, the methods POST, GET and DELETE and the headers {headers}, and expose Mcp-Session-Id. A server in the local mcp.json needs none of this.",
      { origin: location.origin, headers: HEADERS },
    );
  }
  const mixed = location.protocol === "https:" && url.startsWith("http:");
  return joinMessages([
    msg("It cannot be reached. Check the address, and that it is running."),
    mixed && msg("A page on HTTPS may call only HTTPS addresses."),
  ]);
}

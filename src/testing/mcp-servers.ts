import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { cors } from "hono/cors";
import { bundledScript } from "./bundled-script";
import { type McpCall, type Mode, testServer } from "./mcp-server.js";

// The test server's tools: echo(text), save_note(text), look_up(topic), fail, hang and flood. On stdio also die and whoami.

const SCRIPT = await bundledScript(new URL("mcp-server.js", import.meta.url));

/** An entry of an `mcpServers` file. `log` is a file for `callsIn`, and `names` replaces its tools with echoes. */
export function stdioServer({ mode, log, names }: { mode?: Mode; log?: string; names?: string[] } = {}) {
  return {
    command: process.execPath,
    args: mode ? [SCRIPT, mode] : [SCRIPT],
    env: { ...(log && { CALL_LOG: log }), ...(names && { TOOL_NAMES: names.join(",") }) },
  };
}

export function writeMcpConfig(path: string, mcpServers: Record<string, unknown>): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ mcpServers }));
  return path;
}

export function callsIn(log: string): McpCall[] {
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

interface HttpOptions {
  mode?: Mode;
  names?: string[];
  token?: string;
}

/** The test server over Streamable HTTP, on a free loopback port. */
export class HttpMcpServer {
  url = "";
  readonly calls: McpCall[] = [];
  /** Whether it answers with the CORS headers that a page needs. */
  allowsPages = true;
  /** The sessions of the old protocol generation. Clear this to simulate a server restart. */
  readonly sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  private readonly server;

  private constructor({ mode, names, token }: HttpOptions) {
    const make = () => testServer({ mode, names, onCall: (call) => this.calls.push(call) });
    const handler = createMcpHandler(make, { legacy: mode === "new" ? "reject" : "stateless" });
    const forPages = cors({ exposeHeaders: ["Mcp-Session-Id", "WWW-Authenticate"] });
    const app = new Hono()
      .use((c, next) => (this.allowsPages ? forPages(c, next) : next()))
      .all("/mcp", async (c) => {
        if (token && c.req.header("authorization") !== `Bearer ${token}`) return c.text("Unauthorized", 401);
        if (mode !== "old") return handler.fetch(c.req.raw);
        const session = c.req.header("mcp-session-id");
        if (session) return this.sessions.get(session)?.handleRequest(c.req.raw) ?? c.text("No such session", 404);
        const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          onsessioninitialized: (id) => void this.sessions.set(id, transport),
        });
        await make().connect(transport);
        return transport.handleRequest(c.req.raw);
      });
    this.server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  }

  static async start(options: HttpOptions = {}): Promise<HttpMcpServer> {
    const started = new HttpMcpServer(options);
    await once(started.server.listen(0, "127.0.0.1"), "listening");
    started.url = `http://127.0.0.1:${(started.server.address() as AddressInfo).port}/mcp`;
    return started;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}

import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { WebSocketServer } from "ws";
import { settingsUpdateSchema } from "../llm/settings";
import { LIMITS } from "../plan/limits";
import { Refusal } from "../plan/refusal";
import { ROUTES, relayProtocol, SERVER_MARK } from "../protocol/api";
import type { ModelSetup } from "./model-setup";
import { relay } from "./relay";

export interface ServerOptions {
  port: number;
  token: string;
  setup: ModelSetup;
  /** The folder of the built page. */
  pageDir: string;
  /** A plan file for the page to open. */
  file?: Uint8Array<ArrayBuffer>;
}

export async function startServer(options: ServerOptions): Promise<{ port: number; close(): void }> {
  const { port, token, setup } = options;
  const server = createServer(getRequestListener(routes(options).fetch, { overrideGlobalObjects: false }));
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 * LIMITS.bytes });
  server.on("upgrade", (request, socket, head) => {
    const { host, origin, "sec-websocket-protocol": protocol } = request.headers;
    if (request.url === ROUTES.relay && isOwnPage(host, origin) && matches(protocol, relayProtocol(token))) {
      sockets.handleUpgrade(request, socket, head, (opened) => relay(opened, (url) => setup.keyFor(url)));
    } else {
      socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    }
  });

  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: NodeJS.ErrnoException) => {
    const why =
      cause.code === "EADDRINUSE" ? "is in use, perhaps by another Planvas" : `cannot be used (${cause.code})`;
    throw new Refusal(`Port ${port} ${why}. Choose another with --port.`, { cause });
  });
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}

function routes({ token, setup, pageDir, file }: ServerOptions): Hono {
  const app = new Hono();
  app.use(secureHeaders({ strictTransportSecurity: false }));
  app.use(async (c, next) =>
    isOwnPage(c.req.header("host"), c.req.header("origin"))
      ? next()
      : c.text("Planvas answers only its own page.", 403),
  );
  app.use("/api/*", async (c, next) =>
    matches(c.req.header("authorization"), `Bearer ${token}`) ? next() : c.text("The token is missing or wrong.", 401),
  );

  app.get(ROUTES.settings, (c) => c.json(setup.view));
  app.put(ROUTES.settings, async (c) => {
    const update = settingsUpdateSchema.safeParse(await c.req.json().catch(() => undefined));
    if (!update.success) throw new Refusal("Those are not model settings.");
    await setup.save(update.data);
    return c.json(setup.view);
  });
  app.get(ROUTES.file, (c) => (file ? c.body(file) : c.text("This Planvas was not started with a file.", 404)));

  app.on("GET", ["/", "/index.html"], async (c) => {
    const page = await readFile(join(pageDir, "index.html"), "utf8");
    c.header("cache-control", "no-store");
    return c.html(page.replace("<head>", `<head><meta name="${SERVER_MARK}">`));
  });
  app.use(serveStatic({ root: pageDir }));
  app.onError((error, c) => c.text(error.message, error instanceof Refusal ? 400 : 500));
  return app;
}

/**
 * A foreign host name means DNS rebinding, and a foreign origin means another site's script.
 * Any port will do, so that a forwarded one works.
 */
function isOwnPage(host = "", origin?: string): boolean {
  return (
    /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`)
  );
}

function matches(given = "", secret: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

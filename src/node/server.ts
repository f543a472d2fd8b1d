import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { english } from "../base/format-message";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { KeptCalls } from "../library/handover/kept-calls";
import { BUILT_IN } from "../llm/built-in";
import { settingsUpdateSchema } from "../llm/settings";
import { PAGE_ID, ROUTES, SERVER_MARK, type SettingsView, type WorkersView } from "../protocol/api";
import type { Downloads } from "./built-in/downloads";
import { readModelName } from "./built-in/model-file";
import { contentPolicyHeader } from "./content-policy";
import { envelopeReplies } from "./envelope-replies";
import { apiGuards, limitedSockets, mayOpenSocket, ownPageOnly } from "./guards";
import type { ModelSetup } from "./model-setup";
import { relay } from "./relay";
import { CHALLENGE_HEADER, proofOf } from "./running-editor";
import { readBody, type ServerPart } from "./server-part";

export interface ServerOptions {
  port: number;
  token: string;
  setup: ModelSetup;
  downloads: Downloads;
  calls: KeptCalls;
  /** The folder of the built page. */
  pageDir: string;
  /** A plan file for the page to open. */
  file?: Uint8Array<ArrayBuffer>;
  parts?: readonly ServerPart[];
  /** The workers as they are now, if the work goes to any. */
  workers?: () => WorkersView;
}

const API = "/api/";
const POLICY = "content-security-policy";

export class PortInUse extends Refusal {}

interface LocalServer {
  port: number;
  /** Every route that it serves, apart from the page's files. */
  routes: { method: string; path: string }[];
  sockets: string[];
  close(): void;
}

export async function startServer(options: ServerOptions): Promise<LocalServer> {
  const { port, token, setup, calls, parts = [] } = options;
  const handlers = new Map(parts.flatMap(({ sockets = {} }) => Object.entries(sockets)));
  handlers.set(ROUTES.relay, (opened, page) => relay(opened, page, calls, (url) => setup.fetchFor(url)));
  const api = apiRoutes(options);
  const server = createServer(getRequestListener(createApp(options, api).fetch, { overrideGlobalObjects: false }));
  const sockets = limitedSockets();
  server.on("upgrade", (request, socket, head) => {
    const [path = "", query] = (request.url ?? "").split("?");
    const handle = handlers.get(path);
    if (handle && mayOpenSocket(request, token)) {
      sockets.handleUpgrade(request, socket, head, (opened) =>
        handle(opened, new URLSearchParams(query).get(PAGE_ID) ?? ""),
      );
    } else {
      socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    }
  });

  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === "EADDRINUSE")
      throw new PortInUse(`Port ${port} is in use by another program. Choose another with --port.`);
    throw new Refusal(
      english("Port {port} cannot be used ({code}). Choose another with --port.", { port, code: `${cause.code}` }),
      { cause },
    );
  });
  return {
    port: (server.address() as AddressInfo).port,
    routes: api.routes.map(({ method, path }) => ({ method, path })),
    sockets: [...handlers.keys()],
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      calls.close();
      for (const part of parts) void part.close?.();
    },
  };
}

function apiRoutes({ setup, downloads, file: first, parts = [], workers }: ServerOptions) {
  let file = first;
  const app = new Hono();
  for (const part of parts) if (part.routes) app.route("/", part.routes);
  const settingsView = (): SettingsView => ({ ...setup.view, workers: workers?.() });
  app.get(ROUTES.settings, (c) => c.json(settingsView()));
  app.put(ROUTES.settings, async (c) => {
    await setup.save(await readBody(c, settingsUpdateSchema, msg("Those are not model settings.")));
    return c.json(settingsView());
  });
  app.get(ROUTES.file, (c) => (file ? c.body(file) : c.text(msg("This Planvas was not started with a file."), 404)));
  // For a second `planvas FILE`, which finds the port taken and hands its file over.
  app.put(ROUTES.file, async (c) => {
    file = new Uint8Array(await c.req.arrayBuffer());
    return c.body(null, 204);
  });

  const modelIn = (c: Context) => readModelName(c.req.query("model") ?? BUILT_IN);
  app.get(ROUTES.builtIn, async (c) => c.json(await downloads.status(modelIn(c))));
  app.delete(ROUTES.builtIn, async (c) => {
    await downloads.cancel();
    await setup.removeBuiltIn();
    return c.body(null, 204);
  });
  app.post(ROUTES.download, async (c) => {
    await downloads.start(modelIn(c), setup.switchingTo(modelIn(c)));
    return c.json(await downloads.status(modelIn(c)));
  });
  app.delete(ROUTES.download, async (c) => {
    await downloads.cancel();
    return c.body(null, 204);
  });
  return app;
}

/** Serves the page's files without a token, and the API behind the guards. */
function createApp({ token, pageDir }: ServerOptions, api: Hono) {
  const unguarded = api.routes.find(({ path }) => !path.startsWith(API));
  if (unguarded) throw new Error(`The route ${unguarded.path} is outside ${API}, where the token is not asked for.`);

  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }));
  app.use((c, next) => {
    c.header(POLICY, contentPolicyHeader());
    return next();
  });
  app.use(ownPageOnly);
  app.use(`${API}*`, envelopeReplies, apiGuards(token));
  app.route("/", api);
  app.on("GET", ["/", "/index.html"], async (c) => {
    const page = await readFile(join(pageDir, "index.html"), "utf8");
    const challenge = c.req.header(CHALLENGE_HEADER);
    if (challenge) c.header(CHALLENGE_HEADER, proofOf(token, c.env.incoming.socket.localPort, challenge));
    c.header("cache-control", "no-store");
    c.header(POLICY, contentPolicyHeader(page));
    return c.html(page.replace("<head>", `<head><meta name="${SERVER_MARK}">`));
  });
  app.use(serveStatic({ root: pageDir }));
  app.onError((error, c) => c.text(error.message, error instanceof Refusal ? 400 : 500));
  return app;
}

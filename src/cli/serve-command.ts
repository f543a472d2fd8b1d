import { once } from "node:events";
import { fileURLToPath } from "node:url";
import open from "open";
import { Home } from "../node/home";
import { type ModelFlags, ModelSetup } from "../node/model-setup";
import { startServer } from "../node/server";
import { readPlanFile } from "./plan-files";
import { EXIT, onInterrupt, say } from "./terminal";

/** Relative to the bundled command, which the build puts beside the page. */
const PAGE_DIR = fileURLToPath(new URL("../dist", import.meta.url));

export async function serveCommand(path: string | undefined, flags: ModelFlags & { port: number; open: boolean }) {
  const file = path === undefined ? undefined : (await readPlanFile(path)).bytes;
  const home = new Home();
  const [token, setup] = await Promise.all([home.token(), ModelSetup.load(home, flags)]);
  const server = await startServer({ port: flags.port, token, setup, pageDir: PAGE_DIR, file });
  const interrupt = onInterrupt();

  const url = `http://127.0.0.1:${server.port}/#token=${token}${file ? "&file" : ""}`;
  say(`Planvas is at ${url}`);
  const { plannerModel, baseUrl } = setup.settings ?? {};
  say(
    `${plannerModel ? `It plans with ${plannerModel} at ${baseUrl}.` : "Choose a model in its Settings."} Ctrl-C stops it.`,
  );
  if (flags.open) await open(url).catch(() => say("No browser could be opened. Open that link in one."));

  if (!interrupt.aborted) await once(interrupt, "abort");
  server.close();
  return EXIT.interrupted;
}

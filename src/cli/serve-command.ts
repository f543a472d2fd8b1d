import { once } from "node:events";
import { dirname, resolve } from "node:path";
import { Refusal } from "../base/refusal";
import { messageOf } from "../base/text";
import type { PlanSummary } from "../library/plan-summary";
import { modelsOnEngine, modelTitle, runsOnEngine } from "../llm/built-in";
import type { ModelSettings } from "../llm/settings";
import { Downloads } from "../node/built-in/downloads";
import { registerFile } from "../node/followed/registered-files";
import { Home } from "../node/home";
import { LeaderClient } from "../node/leader/leader-client";
import { LeaderElection } from "../node/leader/leader-election";
import { type ModelFlags, ModelSetup } from "../node/model-setup";
import { findRunningEditor } from "../node/running-editor";
import { PortInUse } from "../node/server";
import type { Workers } from "../node/temporal/connect-workers";
import { missingBytes } from "../protocol/built-in";
import { announceDownload } from "./download-progress";
import { type EditorFlags, linkTo, openBrowser, serverStarter, sharedToken } from "./host-editor";
import { findPlan, withLibrary } from "./library-plans";
import { type PlanSource, readPlanFile } from "./plan-files";
import { EXIT, interruptSignal, printStatus } from "./terminal";
import { describeWorkers, type WorkerFlags, workersFromFlags } from "./workers";

type Flags = ModelFlags & EditorFlags & WorkerFlags & { mcpConfig?: string };
/** A file with an `id` is followed. Without one, as for standard input, it opens as an import. */
type PlanFile = { bytes: Uint8Array<ArrayBuffer>; id?: string } | undefined;
/** What the editor opens on. With neither, that is the start page. */
type Opening = {
  file: PlanFile;
  plan?: PlanSummary;
  /** Where to look for the repository that the page offers. */
  folders?: string[];
};

export async function serveCommand(source: PlanSource | undefined, flags: Flags) {
  const workers = await workersFromFlags(flags);
  return serve(source, flags, workers).finally(() => workers?.close());
}

async function serve(source: PlanSource | undefined, flags: Flags, workers?: Workers) {
  const path = typeof source === "string" ? source : undefined;
  const plan = typeof source === "object" ? await withLibrary((store) => findPlan(store, source.key)) : undefined;
  const { bytes, hasJournal } = path === undefined ? {} : await readPlanFile(path);
  if (hasJournal) printStatus(`The editor shows them once they are in the file: planvas convert ${path} -o ${path}`);
  const home = new Home();
  const [token, setup] = await Promise.all([sharedToken(home), ModelSetup.load(home, flags)]);
  // A model named by the user downloads without confirmation. A bad model file is refused here.
  const models = setup.modelWasNamed && setup.settings ? modelsOnEngine(setup.settings) : [];
  const [model] = models;
  const [missing] = await Promise.all(models.map((each) => setup.builtIn.missing(each)));

  const file: PlanFile = bytes && path !== undefined ? { bytes, id: await registerFile(home, path) } : undefined;
  const folders = [...(path && file?.id ? [dirname(resolve(path))] : []), process.cwd()];
  const downloads = new Downloads(setup.builtIn, printStatus);
  const listen = serverStarter(
    home,
    { token, setup, downloads, file: bytes },
    { exitsWithAgent: false, folders, mcpConfig: flags.mcpConfig, concurrency: flags.concurrency, workers },
  );
  const server = await listen(flags.port).catch((error: unknown) =>
    error instanceof PortInUse ? error : Promise.reject(error),
  );
  if (server instanceof PortInUse) {
    const ours = await openRunningEditor(server, token, { file, plan, folders }, flags, setup);
    if (!ours || !(await new LeaderClient(flags.port, token).exitsWithAgent())) return EXIT.done;
    await waitToTakeOver(flags.port, token, listen);
    await downloads.cancel();
    return EXIT.interrupted;
  }
  const interrupt = interruptSignal();

  const url = linkFor(server.port, token, { file, plan });
  printStatus(`Planvas is at ${url}`);
  if (file?.id) printStatus(`It follows ${path}, and writes to it only if you press Save.`);
  if (workers) printStatus(describeWorkers(workers));
  const planner = workers && !setup.settings ? "It plans with the workers' models." : describeModel(setup.settings);
  printStatus(`${planner} Ctrl-C stops it.`);
  if (model && missing && missingBytes({ missing }) > 0) {
    announceDownload(missing, setup.builtIn.folder);
    await downloads.start(model);
  }
  await openBrowser(url, flags);

  if (!interrupt.aborted) await once(interrupt, "abort");
  await server.close();
  await downloads.cancel();
  return EXIT.interrupted;
}

/** Opens the editor that already has the port. Returns whether it uses the same PLANVAS_HOME. */
async function openRunningEditor(inUse: PortInUse, token: string, opening: Opening, flags: Flags, setup: ModelSetup) {
  const { file, plan } = opening;
  const { port } = flags;
  const editor = await findRunningEditor(port, token);
  if (!editor) throw inUse;
  if (flags.temporal !== undefined)
    throw new Refusal(
      `Port ${port} is in use by a Planvas that is already running. Stop it, or choose another --port.`,
    );
  if (plan && !editor.ours) {
    throw new Refusal(`Port ${port} is in use by a Planvas with another library. Choose another with --port.`);
  }
  if (file && !(await editor.handOver(file.bytes))) {
    throw new Refusal(`Port ${port} is in use by a Planvas that cannot be given the file. Choose another with --port.`);
  }
  await editor.offerFolders(opening.folders ?? []);
  // A server with another home has another token. Send none, so that the browser keeps the one it has stored.
  const url = editor.ours ? linkFor(port, token, opening) : `http://127.0.0.1:${port}/`;
  printStatus(
    `Port ${port} is in use by a Planvas that is already running${editor.ours ? "" : ", with another PLANVAS_HOME"}.`,
  );
  printStatus(`Planvas is at ${url}`);
  if (setup.modelWasNamed || flags.baseUrl)
    printStatus("It keeps its own model. To use this one, stop it or choose another --port.");
  if (flags.concurrency)
    printStatus("It keeps its own --concurrency. To use this one, stop it or choose another --port.");
  if (flags.mcpConfig) printStatus("It keeps its own MCP servers. To use this file, stop it or choose another --port.");
  await openBrowser(url, flags);
  return editor.ours;
}

/** Waits to take over the port, since a server that an agent started exits with that agent. */
async function waitToTakeOver(port: number, token: string, listen: ReturnType<typeof serverStarter>): Promise<void> {
  const interrupt = interruptSignal();
  const election: LeaderElection = new LeaderElection(port, token, listen, {
    onMoved: () => printStatus(`Another program took the port. Planvas is now at ${linkTo(election.port, token)}`),
    onFailure: (error) => printStatus(`The editor is no longer served. ${messageOf(error)}`),
  });
  await election.settled;
  printStatus("An agent started that one. This one takes over when it ends. Ctrl-C stops it.");
  if (!interrupt.aborted) await once(interrupt, "abort");
  await election.close();
}

function linkFor(port: number, token: string, { file, plan }: Opening): string {
  if (plan) return `${linkTo(port, token)}&${plan.agent ? "agent" : "plan"}=${plan.key}`;
  return `${linkTo(port, token)}${file ? `&file${file.id ? `=${file.id}` : ""}` : ""}`;
}

function describeModel(settings: ModelSettings | undefined): string {
  if (!settings?.plannerModel) return "It will offer a built-in model, a provider of your own and examples.";
  const { plannerModel, baseUrl } = settings;
  const where = runsOnEngine(settings, plannerModel) ? "on this computer" : `at ${baseUrl}`;
  return `It plans with ${modelTitle(settings, plannerModel)} ${where}.`;
}

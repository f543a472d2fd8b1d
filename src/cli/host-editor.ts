import { join } from "node:path";
import { fileURLToPath } from "node:url";
import open from "open";
import { systemClock } from "../base/clock";
import { messageOf } from "../base/text";
import { KeptCalls } from "../library/handover/kept-calls";
import { NO_SETTINGS } from "../llm/settings";
import { Downloads } from "../node/built-in/downloads";
import { askPart } from "../node/coding/ask-part";
import { reviewPart } from "../node/coding/review-part";
import { setupPart } from "../node/coding/setup-part";
import { transcriptPart } from "../node/coding/transcript-part";
import { withFileLock } from "../node/file-lock";
import { makePrivateFolder } from "../node/files";
import { followedPart } from "../node/followed/followed-part";
import { Home } from "../node/home";
import { agentPlansFolder, type JournalFolder } from "../node/journal/journal-folder";
import { LeaderClient } from "../node/leader/leader-client";
import { LeaderElection } from "../node/leader/leader-election";
import { CodingRuns } from "../node/library/coding-runs";
import { FileStore } from "../node/library/file-store";
import { HostedRuns } from "../node/library/hosted-runs";
import { LibraryPart } from "../node/library/library-part";
import { mcpPart } from "../node/mcp-servers/mcp-part";
import { ModelSetup } from "../node/model-setup";
import { type ServerOptions, startServer } from "../node/server";
import type { Workers } from "../node/temporal/connect-workers";
import { webPart } from "../node/web/web-part";
import { printStatus } from "./terminal";

/** Relative to the bundled command, which the build puts beside the page. */
const PAGE_DIR = fileURLToPath(new URL("../dist", import.meta.url));

export interface EditorFlags {
  port: number;
  open: boolean;
}

/** The editor server of a command that an agent started. It keeps the process alive until it is closed. */
export interface EditorHost {
  home: Home;
  /** The journals that the editor serves. */
  plans: JournalFolder;
  /** The editor's address, with its token. With a key, it opens on that plan. */
  url(key?: string): string;
  /** Shows a plan in an open tab, or else opens the browser. Never rejects. */
  show(key: string): Promise<void>;
  close(): Promise<void>;
}

/**
 * Serves the editor. If another Planvas has the port, uses that server and takes over when it exits. Prints the URL on
 * standard error, pointing at the plan `key` if one is given.
 */
export async function hostEditor(flags: EditorFlags, key?: string): Promise<EditorHost> {
  const home = new Home();
  const [token, setup] = await Promise.all([sharedToken(home), loadSetupOrDefault(home)]);
  const downloads = new Downloads(setup.builtIn, printStatus);
  const listen = serverStarter(home, { token, setup, downloads }, { exitsWithAgent: true });
  const election = new LeaderElection(flags.port, token, listen, {
    onMoved: (from) => printStatus(`Port ${from} is in use by another program, so the editor moved to ${url()}`),
    onFailure: (error) => printStatus(`The editor is no longer served. ${messageOf(error)}`),
  });
  const url = (plan?: string) => linkTo(election.port, token, plan);
  await election.settled;
  printStatus(`Planvas is at ${url(key)}`);

  return {
    home,
    plans: agentPlansFolder(home),
    url,
    async show(plan) {
      await election.settled;
      if (!(await new LeaderClient(election.port, token).show(plan, flags.open))) await openBrowser(url(plan), flags);
    },
    async close() {
      await election.close();
      await downloads.cancel();
    },
  };
}

interface StarterOptions {
  exitsWithAgent: boolean;
  folders?: string[];
  mcpConfig?: string;
  concurrency?: number;
  workers?: Workers;
}

/** Returns a function that starts the local server. */
export function serverStarter(
  home: Home,
  options: Pick<ServerOptions, "token" | "setup" | "downloads" | "file">,
  { exitsWithAgent, folders = [], mcpConfig, concurrency, workers }: StarterOptions,
) {
  return async (port: number) => {
    // An agent's plan needs no tools, so bad tool settings must not stop the server from starting.
    const skipIfOptional = (error: unknown) =>
      exitsWithAgent ? void printStatus(messageOf(error)) : Promise.reject(error);
    const calls = new KeptCalls(systemClock, (page): boolean => plans.runsPlan(page));
    const [web, mcp] = await Promise.all([
      webPart(home).catch(skipIfOptional),
      mcpPart(home, mcpConfig, calls).catch(skipIfOptional),
    ]);
    const runs = new HostedRuns(
      { setup: options.setup, calls, web, servers: mcp?.servers ?? [], report: printStatus, workers },
      new CodingRuns(home, concurrency, workers),
    );
    const plans = new LibraryPart(new FileStore(home), { exitsWithAgent, runs });
    const parts = [
      ...[web, mcp].filter((part) => part !== undefined),
      followedPart(home),
      setupPart(home, folders),
      askPart(home),
      transcriptPart(home),
      reviewPart(home, (key) => plans.stateOf(key)),
      ...(workers ? [(await import("../node/workers/workers-part")).workersPart(home, workers.coordinator)] : []),
      plans,
    ];
    const view =
      workers &&
      (() => ({
        address: workers.address,
        queue: workers.queue,
        list: workers.coordinator.workers,
        slots: concurrency,
      }));
    const server = await startServer({ ...options, port, pageDir: PAGE_DIR, parts, calls, workers: view }).catch(
      async (error: unknown) => {
        await Promise.all(parts.map((part) => part.close?.()));
        throw error;
      },
    );
    return {
      port: server.port,
      close: () =>
        plans
          .flush()
          .then(() => plans.close())
          .then(server.close),
    };
  };
}

/** Locked, or two commands that start at once in a new home would create different tokens. */
export async function sharedToken(home: Home): Promise<string> {
  await makePrivateFolder(home.path);
  return withFileLock(join(home.path, "token"), () => home.token());
}

export function linkTo(port: number, token: string, key?: string): string {
  return `http://127.0.0.1:${port}/#token=${token}${key ? `&agent=${key}` : ""}`;
}

export async function openBrowser(url: string, flags: EditorFlags): Promise<void> {
  if (flags.open) await open(url).catch(() => printStatus("No browser could be opened. Open that link in one."));
}

/** Never fails: the agent's environment may hold incomplete model settings, and its plan needs no model. */
function loadSetupOrDefault(home: Home): Promise<ModelSetup> {
  return ModelSetup.load(home, {})
    .catch(() => ModelSetup.load(home, {}, {}))
    .catch((error: unknown) => {
      printStatus(messageOf(error));
      return ModelSetup.load(new DamagedHome(home.path), {}, {});
    });
}

/** A fallback for unreadable settings. It reports none, and refuses to overwrite the damaged file. */
class DamagedHome extends Home {
  override async settings() {
    return NO_SETTINGS;
  }

  override async saveSettings(...settings: Parameters<Home["saveSettings"]>): Promise<void> {
    await super.settings();
    await super.saveSettings(...settings);
  }
}

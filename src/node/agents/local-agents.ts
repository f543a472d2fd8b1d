import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { formatBytes } from "../../base/format";
import { atMost, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf, quote } from "../../base/text";
import type { AgentSession, Agents, SessionRequest } from "../../engine/executors/coding/workspace";
import type { AgentInfo } from "../../protocol/coding-agents";
import { makePrivateFolder } from "../files";
import type { Home } from "../home";
import { npmInstall } from "../npm-install";
import { childEnvironment } from "../processes/child-environment";
import { markedFor } from "../processes/end-process-tree";
import { readStallSeconds } from "../stall-seconds";
import { type AgentEntry, readAgentsFile } from "./agents-file";
import { KNOWN_AGENTS, type KnownAgent, USUAL_MODES } from "./catalogue";
import { findProgram, trustedFolders } from "./find-program";

const STALL_SECONDS = 600;

/** `entry` is set if the agent is ready. */
interface Found {
  info: AgentInfo;
  entry?: AgentEntry;
  known?: KnownAgent;
  isConfigured?: boolean;
}

/** The coding agents of this machine: those in `agents.json`, those that Planvas installed, and those on the PATH. */
export class LocalAgents implements Agents {
  private readonly firstStarts = new Map<KnownAgent, Promise<unknown>>();

  /** No program is taken from `repository`, even if the PATH leads into it. */
  constructor(
    private readonly home: Pick<Home, "path">,
    private readonly repository?: string,
  ) {}

  /** Those of `agents.json` come first. Throws if that file cannot be read. It starts no program. */
  async list(): Promise<AgentInfo[]> {
    const entries = await readAgentsFile(this.home.path);
    const names = new Set([...entries.keys(), ...KNOWN_AGENTS.keys()]);
    return [...names].map((name) => this.find(name, entries).info);
  }

  /** Installs a known agent's pinned package under PLANVAS_HOME, with the user's npm. */
  async install(
    name: string,
    onProgress: (progress: { bytes: number; total: number }) => void = () => {},
    signal = new AbortController().signal,
  ): Promise<void> {
    const known = KNOWN_AGENTS.get(name);
    if (!known)
      throw new Refusal(
        msg("Planvas cannot install {name}, only {names}.", { name: quote(name), names: [...KNOWN_AGENTS.keys()] }),
      );
    const { title, pinned } = known;
    const tooOld = whyNodeIsTooOld(known);
    if (tooOld) throw new Refusal(tooOld);
    const folder = this.folderOf(name, known);
    if (existsSync(join(folder, "node_modules", pinned.entry))) return;
    if (existsSync(folder))
      throw new Refusal(
        msg("The copy of {title} in {folder} is damaged. Delete it, and try again.", { title, folder }),
      );
    await makePrivateFolder(join(this.home.path, "agents"));
    const files = { "package.json": { private: true, dependencies: { [pinned.name]: pinned.version } } };
    const unsupported = msg("{title} has no build for this system.", { title });
    const total = pinned.megabytes * 1e6;
    const report = (bytes: number) => onProgress({ bytes: Math.min(bytes, total), total });
    await npmInstall(folder, { title, files, unsupported, progress: "unpacked" }, signal, report).catch(
      (cause: unknown) => {
        signal.throwIfAborted();
        throw cause instanceof Refusal ? cause : new Refusal(messageOf(cause), { cause });
      },
    );
  }

  async check(name: string): Promise<void> {
    await this.ready(name);
  }

  async open(request: SessionRequest): Promise<AgentSession> {
    const { info, entry, known, isConfigured } = await this.ready(request.agent);
    const { command, args, mode, readOnlyMode } = entry;
    const inherited = childEnvironment(known?.logins);
    const pathName = Object.keys(inherited).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
    const env = { ...inherited, [pathName]: trustedFolders().join(delimiter), ...entry.env };
    const usual = known?.modes ?? USUAL_MODES;
    // The session names the worktree. Started there, `npx` or a runtime would load code and settings from it.
    const cwd = join(this.home.path, "agents", "empty");
    await makePrivateFolder(cwd);
    const { AcpSession, unlessAborted } = await import("./acp-session");
    const firstStart = known && this.firstStarts.get(known);
    if (firstStart) await unlessAborted(firstStart, request.signal);
    const opening = AcpSession.open(
      {
        title: info.title,
        login: info.login,
        command,
        args,
        env: markedFor(request.folder, { ...env, ...known?.env?.(env, request.readOnly) }),
        cwd,
        meta: known?.meta?.(request.readOnly),
        modes: { asking: mode ? [mode] : usual.asking, readOnly: readOnlyMode ? [readOnlyMode] : usual.readOnly },
        mayLackModes: Boolean(isConfigured) && !mode,
        stallMs: (readStallSeconds(process.env.PLANVAS_STALL_SECONDS) ?? STALL_SECONDS) * 1000,
      },
      request,
    );
    if (known?.startsAloneFirst && !firstStart) this.firstStarts.set(known, Promise.allSettled([opening]));
    return opening;
  }

  private async ready(name: string): Promise<Found & { entry: AgentEntry }> {
    const { entry, ...found } = this.find(name, await readAgentsFile(this.home.path));
    if (!entry) throw new Refusal(found.info.problem);
    return { ...found, entry };
  }

  private find(name: string, entries: Map<string, AgentEntry | Refusal>): Found {
    const [entry, known] = [entries.get(name), KNOWN_AGENTS.get(name)];
    if (entry) return this.findConfigured(name, entry);
    if (known) return this.findKnown(name, known);
    const names = atMost([...new Set([...entries.keys(), ...KNOWN_AGENTS.keys()])], 12);
    throw new Refusal(
      msg("There is no agent called {name}. The agents are {names}. Add others to {path}.", {
        name: quote(name),
        names,
        path: join(this.home.path, "agents.json"),
      }),
    );
  }

  private findConfigured(name: string, entry: AgentEntry | Refusal): Found {
    const named = KNOWN_AGENTS.get(name);
    const about = { name, title: named?.title ?? name };
    const unavailable = (problem: string): Found => ({
      info: { ...about, state: "unavailable", found: false, problem },
    });
    if (entry instanceof Refusal) return unavailable(entry.message);
    const command = findProgram(entry.command, trustedFolders(this.repository));
    if (!command) {
      const path = join(this.home.path, "agents.json");
      const advice =
        /\s/.test(entry.command) && entry.args.length === 0
          ? msg('Give only the program in "command", and the rest as a list in "args" in {path}.', { path })
          : msg("Install it, or give its full path in {path}.", { path });
      return unavailable(
        msg("The program of {name}, {command}, was not found or cannot be run. {advice}", {
          name: quote(name),
          command: entry.command,
          advice,
        }),
      );
    }
    // A known agent under another name needs the same settings to make it ask.
    const words = [command, ...entry.args].map((word) => basename(word).replace(/(-ai)?(@.*|\.\w+)?$/, ""));
    const known = [...KNOWN_AGENTS.values()].find(({ program }) => words.includes(program)) ?? named;
    const info: AgentInfo = { ...about, state: "ready", found: true, login: known?.login };
    return { info, entry: { ...entry, command }, known, isConfigured: true };
  }

  private findKnown(name: string, known: KnownAgent): Found {
    const { title, login, pinned, program, adapts, args } = known;
    const folders = trustedFolders(this.repository);
    const ready = (command: string, ...first: string[]): Found => ({
      info: { name, title, login, state: "ready", found: true },
      entry: { command, args: [...first, ...args], env: {} },
      known,
    });
    const installed = join(this.folderOf(name, known), "node_modules", pinned.entry);
    const tooOld = whyNodeIsTooOld(known);
    if (existsSync(installed) && !tooOld)
      return installed.endsWith(".js") ? ready(process.execPath, installed) : ready(installed);
    const onPath = findProgram(program, folders);
    if (onPath) return ready(onPath);

    const found = adapts !== undefined && findProgram(adapts, folders) !== undefined;
    if (tooOld) return { info: { name, title, login, state: "unavailable", found, problem: tooOld } };
    const install = { package: `${pinned.name}@${pinned.version}`, bytes: pinned.megabytes * 1e6 };
    const lack = found ? msg("{title} needs an adapter.", { title }) : msg("{title} is not installed.", { title });
    const problem = msg("{lack} Run `planvas agents install {name}` to get it ({size}).", {
      lack,
      name,
      size: formatBytes(install.bytes),
    });
    return { info: { name, title, login, state: "installable", found, problem, install } };
  }

  private folderOf(name: string, { pinned }: KnownAgent): string {
    return join(this.home.path, "agents", `${name}-${pinned.version}`);
  }
}

function whyNodeIsTooOld({ title, pinned: { node = 0 } }: KnownAgent): string | undefined {
  if (Number.parseInt(process.versions.node, 10) >= node) return undefined;
  return msg(
    "{title} needs Node {node} or later, and Planvas is running on {version}. Start Planvas with a newer Node.",
    { title, node, version: process.versions.node },
  );
}

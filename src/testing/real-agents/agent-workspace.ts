import { once } from "node:events";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { KNOWN_AGENTS } from "../../node/agents/catalogue";
import { LocalAgents } from "../../node/agents/local-agents";
import { endProcessTree, startProcessTree } from "../../node/processes/end-process-tree";
import { listProcesses } from "../../node/processes/list-processes";
import { type Started, Workspace } from "../command";
import { writeFiles } from "../git-repository";
import type { RealAgent } from "./model-dialects";

/** A PLANVAS_HOME that only holds the pinned agents, which take hundreds of megabytes each. */
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "planvas-test-agents");

type Env = Record<string, string>;

interface Setup {
  env: Env;
  /** The variables that log it in. */
  login: Env;
  /** Under its HOME. */
  files?: Record<string, string>;
}

const SETUPS: Record<RealAgent, (url: string) => Setup> = {
  claude: (url) => ({
    env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_MAX_RETRIES: "0", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    login: { ANTHROPIC_API_KEY: "dummy" },
  }),
  opencode: (url) => {
    const features = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"];
    const models = { m: { limit: { context: 200_000, output: 8000 }, cost: { input: 3, output: 15 } } };
    const mock = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey: "dummy" }, models };
    return {
      env: Object.fromEntries(features.map((feature) => [`OPENCODE_DISABLE_${feature}`, "1"])),
      login: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "mock/m", provider: { mock } }) },
      files: { ".config/opencode/opencode.json": JSON.stringify({ enabled_providers: ["mock"] }) },
    };
  },
  codex: (url) => {
    const provider = { name: "mock", base_url: `${url}/v1`, env_key: "MOCK_KEY", wire_api: "responses" };
    const config = [
      'check_for_update_on_startup = false\nmodel = "m"\nmodel_provider = "mock"\n[model_providers.mock]',
      ...Object.entries(provider).map(([name, value]) => `${name} = "${value}"`),
      "[analytics]\nenabled = false\n[feedback]\nenabled = false\n[features]\nplugins = false",
    ];
    return { env: {}, login: { MOCK_KEY: "dummy" }, files: { ".codex/config.toml": config.join("\n") } };
  },
  qwen: (url) => {
    const settings = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };
    return {
      env: {},
      login: { OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: "m" },
      files: { ".qwen/settings.json": JSON.stringify(settings) },
    };
  },
};

/** A `Workspace` whose commands can start one real agent. They inherit no variable, and have a HOME of their own. */
export class AgentWorkspace extends Workspace {
  readonly userHome = join(this.dir, "user");
  isLoggedIn = true;
  private readonly setup: Setup;

  /** Installs the agent as `planvas agents install` does, unless the cache has it. */
  static async create(agent: RealAgent, modelUrl: string): Promise<AgentWorkspace> {
    await new LocalAgents({ path: CACHE }).install(agent);
    return new AgentWorkspace(agent, modelUrl);
  }

  private constructor(
    readonly agent: RealAgent,
    private readonly modelUrl: string,
  ) {
    super(false);
    this.setup = SETUPS[agent](modelUrl);
    for (const folder of [this.userHome, join(this.home, "agents"), join(this.dir, "tmp")]) {
      mkdirSync(folder, { recursive: true });
    }
    writeFiles(this.userHome, this.setup.files ?? {});
    for (const name of readdirSync(join(CACHE, "agents")).filter((name) => /-[\d.]+$/.test(name))) {
      symlinkSync(join(CACHE, "agents", name), join(this.home, "agents", name));
    }
  }

  /** The program that a user runs in a terminal. Claude's adapter brings its own Claude Code. */
  get client(): string {
    const { version, entry } = KNOWN_AGENTS.get(this.agent)?.pinned ?? {};
    const claude = `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`;
    return join(
      CACHE,
      "agents",
      `${this.agent}-${version}`,
      "node_modules",
      this.agent === "claude" ? claude : `${entry}`,
    );
  }

  /** Starts another program in the same environment, with its input left open. */
  startProgram(command: string, args: string[], env?: Env): Started {
    const child = startProcessTree(command, args, { cwd: this.dir, env: this.environment(env) });
    const exited = once(child, "exit").finally(() => endProcessTree(child));
    const ended = Promise.all([exited, text(child.stdout), text(child.stderr)]).then(([[code], stdout, stderr]) => ({
      code,
      stdout,
      stderr,
    }));
    this.started.push({ ended, stop: () => void endProcessTree(child) });
    return { child, ended };
  }

  /** The processes that its commands have started and that still run. */
  processes(): { pid: number }[] {
    return listProcesses().filter(({ environment }) => environment.includes(`HOME=${this.userHome}`));
  }

  protected override environment(env: Env = {}): Env {
    return {
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      HOME: this.userHome,
      TMPDIR: join(this.dir, "tmp"),
      PLANVAS_HOME: this.home,
      HTTP_PROXY: this.modelUrl,
      HTTPS_PROXY: this.modelUrl,
      NO_PROXY: "127.0.0.1,localhost",
      ...this.setup.env,
      ...(this.isLoggedIn && this.setup.login),
      ...env,
    };
  }
}

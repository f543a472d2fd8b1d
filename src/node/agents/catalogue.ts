import { msg } from "../../base/messages";
import { OPENCODE_MODES, openCodeVariables } from "./opencode-config";

/** The ids of an agent's modes, best first. */
export interface Modes {
  /** It asks before it writes a file or runs a command. */
  asking: string[];
  readOnly: string[];
}

export interface KnownAgent {
  title: string;
  /** The program that speaks the protocol, as it is called on the PATH. */
  program: string;
  args: string[];
  /** If `program` is an adapter, the agent's own program. */
  adapts?: string;
  pinned: {
    name: string;
    version: string;
    /** The path of the program under `node_modules`. */
    entry: string;
    megabytes: number;
    /** The oldest Node that it is known to run on, which may be older than the one it declares. */
    node?: number;
  };
  login: string;
  /** Which of the variables that may hold Planvas's own keys it logs in with. */
  logins?: string[];
  modes: Modes;
  /** Its first start creates a database, and fails if another start does so at the same time. */
  startsAloneFirst?: boolean;
  /** What a session is opened with, as its `_meta`. */
  meta?(readOnly?: boolean): Record<string, unknown>;
  /** The variables that make it ask, given those that it would otherwise get. */
  env?(inherited: NodeJS.ProcessEnv, readOnly?: boolean): Record<string, string>;
}

const isWindows = process.platform === "win32";
/** The baseline build also runs on a processor without AVX2. */
const OPENCODE_BUILD = `opencode-${isWindows ? "windows" : process.platform}-${process.arch.replace("x64", "x64-baseline")}`;

export const KNOWN_AGENTS = new Map<string, KnownAgent>(
  Object.entries({
    claude: {
      title: "Claude Code",
      program: "claude-agent-acp",
      args: [],
      adapts: "claude",
      pinned: {
        name: "@agentclientprotocol/claude-agent-acp",
        version: "0.117.1",
        entry: "@agentclientprotocol/claude-agent-acp/dist/index.js",
        megabytes: 380,
      },
      login: msg("Run `claude` in a terminal and enter /login, or set ANTHROPIC_API_KEY."),
      modes: { asking: ["default"], readOnly: ["plan"] },
      meta(readOnly) {
        // Otherwise a classifier allows commands unasked in plan mode, which the agent may also enter by itself.
        const settings = { disableAutoMode: "disable" };
        // A repository's settings can start hooks and servers, and the user has allowed nothing yet while planning.
        return { claudeCode: { options: { settings, ...(readOnly && { settingSources: ["user"] }) } } };
      },
    },
    codex: {
      title: "Codex",
      program: "codex-acp",
      args: [],
      adapts: "codex",
      pinned: {
        name: "@agentclientprotocol/codex-acp",
        version: "2.14.1",
        entry: "@agentclientprotocol/codex-acp/dist/index.js",
        megabytes: 420,
        node: 22,
      },
      login: msg("Run `codex login` in a terminal."),
      logins: ["OPENAI_API_KEY"],
      modes: { asking: ["read-only"], readOnly: ["read-only"] },
    },
    opencode: {
      title: "OpenCode",
      program: "opencode",
      args: ["acp"],
      pinned: {
        name: OPENCODE_BUILD,
        version: "1.19.5",
        entry: `${OPENCODE_BUILD}/bin/opencode${isWindows ? ".exe" : ""}`,
        megabytes: 215,
      },
      login: msg("Run `opencode auth login` in a terminal."),
      logins: ["OPENAI_API_KEY"],
      modes: OPENCODE_MODES,
      startsAloneFirst: true,
      env: openCodeVariables,
    },
    gemini: {
      title: "Gemini CLI",
      program: "gemini",
      args: ["--acp"],
      pinned: {
        name: "@google/gemini-cli",
        version: "0.72.0",
        entry: "@google/gemini-cli/bundle/gemini.js",
        megabytes: 30,
      },
      login: msg("Run `gemini` in a terminal and sign in, or set GEMINI_API_KEY."),
      modes: { asking: ["default"], readOnly: ["plan", "default"] },
    },
    qwen: {
      title: "Qwen Code",
      program: "qwen",
      args: ["--acp"],
      pinned: {
        name: "@qwen-code/qwen-code",
        version: "0.24.4",
        entry: "@qwen-code/qwen-code/cli-entry.js",
        megabytes: 140,
      },
      login: msg("Run `qwen` in a terminal and enter /auth."),
      logins: ["OPENAI_API_KEY"],
      modes: { asking: ["default"], readOnly: ["plan"] },
    },
  } satisfies Record<string, KnownAgent>),
);

/** What agents usually call these modes. */
export const USUAL_MODES: Modes = {
  asking: ["default", "approve", "manual", "read-only", "ask"],
  readOnly: ["plan", "read-only"],
};

import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { ENGINE_CONTEXT_TOKENS, ENGINE_URL } from "./built-in";

export interface Preset {
  id: string;
  label: string;
  /** The usual URL first, then others that the same provider answers at. */
  urls: readonly [string, ...string[]];
  /** Runs on the user's own computer: no key, and a slow first token while the model loads. */
  local?: boolean;
  slots: number;
  /** The size to assume for a server that truncates silently, so that the real one cannot be learned from an error. */
  contextTokens?: number;
  /** Its models are treated as small, and get short prompts. */
  small?: boolean;
  /** Overrides the timeout for the first token. */
  firstTokenMs?: number;
  headers?: Record<string, string>;
  note?: string;
  /** Tells the user how to enable CORS on this server. */
  allowOrigin?: string;
}

export const OPENAI_URL = "https://api.openai.com/v1";

export const BUILT_IN_PRESET: Preset = {
  id: "builtin",
  label: t("Built-in"),
  urls: [ENGINE_URL],
  local: true,
  slots: 1,
  contextTokens: ENGINE_CONTEXT_TOKENS,
  small: true,
  // A slow CPU takes minutes to read a full context, and a call may be queued behind another plan's.
  firstTokenMs: 30 * 60_000,
};

export const PRESETS: readonly Preset[] = [
  { id: "openai", label: "OpenAI", urls: [OPENAI_URL], slots: 8 },
  {
    id: "anthropic",
    label: "Anthropic",
    urls: ["https://api.anthropic.com/v1"],
    slots: 4,
    headers: { "anthropic-dangerous-direct-browser-access": "true", "anthropic-version": "2023-06-01" },
    note: t("Use a key that belongs to a workspace."),
  },
  { id: "gemini", label: "Gemini", urls: ["https://generativelanguage.googleapis.com/v1beta/openai"], slots: 4 },
  { id: "openrouter", label: "OpenRouter", urls: ["https://openrouter.ai/api/v1"], slots: 8 },
  { id: "deepseek", label: "DeepSeek", urls: ["https://api.deepseek.com", "https://api.deepseek.com/v1"], slots: 8 },
  {
    id: "dashscope",
    label: "DashScope",
    urls: [
      "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
      "https://dashscope.aliyuncs.com/compatible-mode/v1",
      "https://dashscope-us.aliyuncs.com/compatible-mode/v1",
    ],
    slots: 4,
    note: t(
      "For Qwen models. Pick the URL of your key's region: -intl is Singapore, -us is Virginia, and the plain one is Beijing.",
    ),
  },
  BUILT_IN_PRESET,
  {
    id: "ollama",
    label: "Ollama",
    urls: ["http://localhost:11434/v1"],
    local: true,
    slots: 1,
    contextTokens: 4096,
    note: t("If you raised OLLAMA_NUM_PARALLEL, raise the calls at once below to match."),
    allowOrigin: msg("Add this page's origin to OLLAMA_ORIGINS and restart Ollama."),
  },
  {
    id: "lmstudio",
    label: "LM Studio",
    urls: ["http://localhost:1234/v1"],
    local: true,
    slots: 4,
    allowOrigin: msg("Turn on Enable CORS in LM Studio's server settings."),
  },
  {
    id: "llamacpp",
    label: "llama.cpp",
    urls: ["http://localhost:9931/v1", "http://localhost:8080/v1"],
    local: true,
    slots: 4,
    note: t("Older builds of llama-server listen on port 8080."),
    allowOrigin: msg("Start llama-server with this page's origin in --cors-origins."),
  },
  {
    id: "vllm",
    label: "vLLM",
    urls: ["http://localhost:8000/v1"],
    local: true,
    slots: 8,
    allowOrigin: msg("Start vLLM with this page's origin in --allowed-origins."),
  },
];

/** The chosen preset, even if the URL has since been changed, or else the preset that matches the URL. */
export function presetOf({ preset, baseUrl }: { preset?: string; baseUrl: string }): Preset | undefined {
  // Port 11434 means Ollama on any host.
  const url = baseUrl.replace(/\/\/(127\.0\.0\.1:|[^/]+:(?=11434\/))/, "//localhost:");
  return PRESETS.find(({ id }) => id === preset) ?? PRESETS.find(({ urls }) => urls.includes(url));
}

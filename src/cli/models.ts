import { formatBytes } from "../base/format";
import { Refusal } from "../base/refusal";
import { DEFAULT_MODEL } from "../llm/built-in";
import type { Models } from "../llm/model";
import type { SettingsHints } from "../llm/provider";
import { connectModels } from "../node/connect-models";
import { Home } from "../node/home";
import { type ModelFlags, ModelSetup } from "../node/model-setup";
import { withDownloadProgress } from "./download-progress";

const ADVICE: SettingsHints = {
  key: "Check OPENAI_API_KEY.",
  url: "Check OPENAI_BASE_URL or --base-url.",
  model: "Check PLANVAS_MODEL or --model.",
};

export async function modelsFromFlags(flags: ModelFlags, slots?: number): Promise<Models | undefined> {
  const setup = await ModelSetup.load(new Home(), flags);
  return withDownloadProgress(setup.builtIn.folder, (options) =>
    connectModels(setup, { ...options, advice: ADVICE, slots }),
  );
}

export async function requireModels(flags: ModelFlags): Promise<Models> {
  const models = await modelsFromFlags(flags);
  if (!models) throw noModel();
  return models;
}

const MODEL_CHOICES = [
  `  --model builtin                a small model on this computer, after a ${formatBytes(DEFAULT_MODEL.bytes)} download`,
  "  --model FILE.gguf              a model file that you have",
  "  --base-url URL --model NAME    a provider, with its key in OPENAI_API_KEY",
  "PLANVAS_MODEL and OPENAI_BASE_URL do the same, and so do the editor's Settings.",
];

export function noModel(): Refusal {
  return new Refusal(["No model is set. Choose one of these:", ...MODEL_CHOICES].join("\n"));
}

/** For a file of coding tasks, which a model could only write about. */
export function noAgentOrModel(file: string): Refusal {
  return new Refusal(
    [
      "No coding agent or model is set. To have an agent do these tasks:",
      `  planvas run ${file} --repo DIR --agent NAME --check CMD`,
      "planvas agents lists the agents. A model only writes about the tasks, and builds nothing. For that, choose one of these:",
      ...MODEL_CHOICES,
    ].join("\n"),
  );
}

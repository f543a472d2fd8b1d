import { existsSync } from "node:fs";
import { joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { BUILT_IN, ENGINE_URL, NO_EMBEDDINGS } from "../llm/built-in";
import { OPENAI_URL, presetOf } from "../llm/presets";
import { chatModels, type ModelSettings } from "../llm/settings";
import { readModelName } from "./built-in/model-file";

/** The settings given by flags and environment variables. */
export interface ModelOverrides {
  baseUrl?: string;
  planner?: string;
  executor?: string;
  reviewer?: string;
  embedding?: string;
  hasKey: boolean;
  /** The planner that the environment names. With a key and no URL, it selects OpenAI over saved settings. */
  envPlanner?: string;
}

/** The effective endpoint and models: the overrides, completed from the saved settings. */
export function chooseModels(overrides: ModelOverrides, stored: ModelSettings | undefined): ModelSettings | undefined {
  const savedOnEngine = stored?.baseUrl === ENGINE_URL;
  if (savedOnEngine && !overrides.baseUrl && !namesChatModel(overrides)) {
    return { ...stored, embeddingModel: overrides.embedding || stored.embeddingModel };
  }

  const baseUrl = endpointFor(overrides, savedOnEngine ? undefined : stored);
  // Saved model names do not apply to another endpoint.
  const saved = stored?.baseUrl === baseUrl || (savedOnEngine && !overrides.baseUrl) ? stored : undefined;
  const plannerModel = overrides.planner || saved?.plannerModel || overrides.executor || "";
  const executorModel = overrides.executor || saved?.executorModel || overrides.planner || "";
  const reviewer = overrides.reviewer || saved?.reviewerModel;
  // An unset reviewer follows the planner when that is changed in Settings.
  const reviewerModel = reviewer === plannerModel ? undefined : reviewer;
  const embeddingModel = overrides.embedding || saved?.embeddingModel;

  const isOnEngine = (model: string) =>
    model === BUILT_IN || isFile(model, baseUrl, overrides.baseUrl ? undefined : saved);
  const models = chatModels({ plannerModel, executorModel, reviewerModel });
  if (models.every(isOnEngine)) {
    return {
      baseUrl: ENGINE_URL,
      plannerModel: readModelName(plannerModel),
      executorModel: readModelName(executorModel),
      reviewerModel: reviewerModel && readModelName(reviewerModel),
      // Passed on, so that a run that needs embeddings can explain why the engine has none.
      embeddingModel,
    };
  }
  const file = models.find((model) => model !== BUILT_IN && isOnEngine(model));
  if (file) {
    throw new Refusal(
      msg("{file} cannot take one role beside a provider's model. Use it for every role, or use {builtIn}.", {
        file,
        builtIn: BUILT_IN,
      }),
    );
  }
  if (overrides.embedding && isOnEngine(overrides.embedding)) {
    throw new Refusal(
      joinMessages([msg("{model} cannot be the embedding model.", { model: overrides.embedding }), NO_EMBEDDINGS]),
    );
  }
  return baseUrl ? { ...saved, baseUrl, plannerModel, executorModel, reviewerModel, embeddingModel } : undefined;
}

export function namesChatModel({ planner, executor, reviewer }: ModelOverrides): boolean {
  return Boolean(planner || executor || reviewer);
}

function endpointFor({ baseUrl, hasKey, envPlanner = BUILT_IN }: ModelOverrides, saved: ModelSettings | undefined) {
  // A key with no URL means OpenAI, unless settings are saved and the environment names no planner.
  return baseUrl ?? (hasKey && (!saved || envPlanner !== BUILT_IN) ? OPENAI_URL : saved?.baseUrl);
}

/** Whether `model` is a local file. llama.cpp's server also names models `*.gguf`, and wins where it may be meant. */
function isFile(model: string, baseUrl: string | undefined, saved: ModelSettings | undefined): boolean {
  const isGguf = (name: string) => /\.gguf$/i.test(name);
  if (saved?.baseUrl === ENGINE_URL && chatModels(saved).includes(model)) return true;
  if (!isGguf(model)) return false;
  const preset = baseUrl ? presetOf({ baseUrl }) : undefined;
  if (!baseUrl || (preset && !preset.local)) return true;
  if (!saved || presetOf(saved)?.id === "llamacpp" || isGguf(saved.plannerModel)) return false;
  return existsSync(readModelName(model));
}

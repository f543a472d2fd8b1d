import { msg } from "../base/messages";
import { chatModels, type ModelSettings } from "./settings";

/** The model name that selects the model that Planvas downloads. */
export const BUILT_IN = "builtin";

/** The model behind `builtin`. Its size is hard-coded so that it can be shown before any network request. */
export const DEFAULT_MODEL = {
  title: "Qwen3.5 2B",
  repository: "unsloth/Qwen3.5-2B-GGUF",
  file: "Qwen3.5-2B-Q4_K_M.gguf",
  bytes: 1_280_835_840,
} as const;

/** A placeholder URL that never resolves. Requests to it are routed to the built-in engine. */
export const ENGINE_URL = "http://built-in.invalid/v1";

export const ENGINE_CONTEXT_TOKENS = 8192;

/** The engine's error code for a message that can be shown as it is, and that no retry will fix. */
export const ENGINE_FAULT = "planvas_engine_fault";

export const NO_EMBEDDINGS = msg(
  "The built-in engine has no embeddings. Use a provider, such as Ollama, and one of its embedding models.",
);

type Roles = Pick<ModelSettings, "baseUrl" | "plannerModel" | "executorModel" | "reviewerModel">;

/** Settings that put `builtin`, or a .gguf file, in every role. */
export function settingsForEngine(model: string): ModelSettings {
  return { baseUrl: ENGINE_URL, plannerModel: model, executorModel: model };
}

/** `builtin` can be mixed with a provider's models. A .gguf name cannot, since servers name models after files too. */
export function runsOnEngine({ baseUrl }: Pick<Roles, "baseUrl">, model: string): boolean {
  return baseUrl === ENGINE_URL || model === BUILT_IN;
}

/** `builtin` comes first, because downloading it also installs the engine that a .gguf file needs. */
export function modelsOnEngine(settings: Roles): string[] {
  const models = chatModels(settings).filter((model) => runsOnEngine(settings, model));
  return models.includes(BUILT_IN) ? [...new Set([BUILT_IN, ...models])] : models;
}

/** The model's name as journals store it. Show it through `translate`. */
export function modelTitle(settings: Pick<Roles, "baseUrl">, model: string): string {
  if (model === BUILT_IN) return msg("{title} (built in)", { title: DEFAULT_MODEL.title });
  return runsOnEngine(settings, model) ? model.replace(/^.*[\\/]/, "") : model;
}

import { Refusal } from "../base/refusal";
import { BUILT_IN } from "../llm/built-in";
import type { Models } from "../llm/model";
import { OPENAI_URL } from "../llm/presets";
import type { SettingsHints } from "../llm/provider";
import { readBaseUrl } from "../llm/settings";
import { type ConnectOptions, connectModels } from "../node/connect-models";
import { Home } from "../node/home";
import { ModelSetup } from "../node/model-setup";
import { proxiedFetch } from "../node/proxy";
import type { ModelOptions } from "./public";

const ADVICE: SettingsHints = {
  key: "Check the apiKey option, or OPENAI_API_KEY, which goes only to OPENAI_BASE_URL or OpenAI.",
  url: "Check the baseUrl option or OPENAI_BASE_URL.",
  model: "Check the model option or PLANVAS_MODEL.",
};

/** The models named by the options, the environment or the saved settings, or undefined if there are none. */
export async function modelsFromOptions(
  options: ModelOptions,
  connection: Pick<ConnectOptions, "slots" | "signal">,
): Promise<Models | undefined> {
  return connectModels(await setupFor(options), { ...connection, advice: ADVICE, onDownload: options.onDownload });
}

export function noModel(): Refusal {
  return new Refusal(
    `No model is set. Pass the options baseUrl and model (and apiKey, if the provider needs one), or model: "${BUILT_IN}" to download a small one. PLANVAS_MODEL and OPENAI_BASE_URL do the same, and so do the editor's Settings.`,
  );
}

async function setupFor(options: ModelOptions): Promise<ModelSetup> {
  const { baseUrl, apiKey, model, plannerModel = model, executorModel = model, reviewerModel = model } = options;
  if (apiKey && !baseUrl) {
    throw new Refusal(`The option apiKey needs baseUrl beside it, to say whose key it is. OpenAI's is ${OPENAI_URL}.`);
  }
  const home = new Home();
  const { env } = process;
  const atEndpoint = [plannerModel, executorModel, reviewerModel].find((name) => name && name !== BUILT_IN);
  const setup = await ModelSetup.load(
    home,
    { baseUrl },
    {
      ...env,
      OPENAI_API_KEY: apiKey ?? (await keyFromEnvironment(home, baseUrl, atEndpoint)),
      PLANVAS_PLANNER_MODEL: plannerModel || env.PLANVAS_PLANNER_MODEL,
      PLANVAS_EXECUTOR_MODEL: executorModel || env.PLANVAS_EXECUTOR_MODEL,
      PLANVAS_REVIEWER_MODEL: reviewerModel || env.PLANVAS_REVIEWER_MODEL,
      PLANVAS_EMBEDDING_MODEL: options.embeddingModel || env.PLANVAS_EMBEDDING_MODEL,
    },
  );
  // The caller may have given the global `fetch` a dispatcher, or replaced it with a mock.
  setup.fetch = proxiedFetch;
  return setup;
}

/**
 * OPENAI_API_KEY belongs to the environment's endpoint. When a program names another endpoint or falls back to a saved
 * one, the key must not be sent there, and must not switch the endpoint to OpenAI.
 */
async function keyFromEnvironment(home: Home, baseUrl?: string, model?: string): Promise<string | undefined> {
  const { OPENAI_API_KEY: key, OPENAI_BASE_URL: keyUrl } = process.env;
  if (!key) return undefined;
  const { settings } = await ModelSetup.load(home, { baseUrl, model });
  return settings?.baseUrl === readBaseUrl(keyUrl || OPENAI_URL) ? key : undefined;
}

import { systemClock } from "../base/clock";
import { modelsOnEngine } from "../llm/built-in";
import { withCatalogue } from "../llm/catalogue";
import { type Models, modelsFor } from "../llm/model";
import { type Fetch, providerFor, type SettingsHints } from "../llm/provider";
import type { DownloadOptions } from "./built-in/built-in";
import type { ModelSetup } from "./model-setup";

/** The `DownloadOptions` fields apply to the download that the built-in model may need first. */
export interface ConnectOptions extends Partial<DownloadOptions> {
  advice: SettingsHints;
  /** How many calls to make at once, whatever the provider's default. */
  slots?: number;
  wrapFetch?(fetch: Fetch): Fetch;
}

/** The setup's models, ready to call, or undefined if it names none. */
export async function connectModels(setup: ModelSetup, options: ConnectOptions): Promise<Models | undefined> {
  const { advice, slots, wrapFetch = (fetch) => fetch, signal = new AbortController().signal } = options;
  const { settings } = setup;
  if (!settings?.plannerModel) return undefined;
  for (const model of modelsOnEngine(settings)) await setup.builtIn.prepare(model, { ...options, signal });
  const models = modelsFor(
    await withCatalogue(settings),
    (endpoint) => providerFor(endpoint, wrapFetch(setup.fetchFor(endpoint.baseUrl)), advice),
    systemClock,
  );
  return { ...models, slots: slots ?? models.slots };
}

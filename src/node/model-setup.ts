import { ENGINE_URL, modelsOnEngine, runsOnEngine, settingsForEngine } from "../llm/built-in";
import { OPENAI_URL } from "../llm/presets";
import { type Fetch, withKey } from "../llm/provider";
import {
  chatModels,
  type ModelSettings,
  readBaseUrl,
  readKey,
  type SettingsUpdate,
  type StoredSettings,
  updateSettings,
} from "../llm/settings";
import type { SettingsView } from "../protocol/api";
import { type BuiltIn, builtInAt } from "./built-in/built-in";
import { chooseModels, type ModelOverrides, namesChatModel } from "./choose-models";
import type { Home } from "./home";
import { modelFetch } from "./proxy";
import { readStallSeconds } from "./stall-seconds";

export interface ModelFlags {
  baseUrl?: string;
  model?: string;
}

/** The effective endpoint, models and keys: flags first, then the environment, then what Settings saved. */
export class ModelSetup {
  private readonly listeners = new Set<() => void>();
  /** Sends each request, once it has its key. */
  fetch: Fetch = modelFetch;

  private constructor(
    private readonly home: Home,
    readonly builtIn: BuiltIn,
    /** Whether a flag or the environment named a model, rather than Settings. */
    readonly modelWasNamed: boolean,
    private stored: StoredSettings,
    private chosen: ModelSettings | undefined,
    private readonly stallSeconds: number | undefined,
    /** The environment's key, by the one endpoint that it is for. It is never saved. */
    private readonly envKeys: Map<string, string>,
  ) {}

  static async load(home: Home, flags: ModelFlags, env = process.env): Promise<ModelSetup> {
    const stored = await home.settings();
    const key = readKey(env.OPENAI_API_KEY ?? "");
    const typedUrl = flags.baseUrl || env.OPENAI_BASE_URL;
    const envPlanner = env.PLANVAS_PLANNER_MODEL || env.PLANVAS_MODEL || undefined;
    const overrides: ModelOverrides = {
      baseUrl: typedUrl ? readBaseUrl(typedUrl) : undefined,
      planner: flags.model || envPlanner,
      executor: flags.model || env.PLANVAS_EXECUTOR_MODEL || env.PLANVAS_MODEL,
      reviewer: flags.model || env.PLANVAS_REVIEWER_MODEL || env.PLANVAS_MODEL,
      embedding: env.PLANVAS_EMBEDDING_MODEL,
      hasKey: key !== "",
      envPlanner,
    };
    const stallSeconds = readStallSeconds(env.PLANVAS_STALL_SECONDS);
    const builtIn = builtInAt(home.path, stallSeconds);
    return new ModelSetup(
      home,
      builtIn,
      namesChatModel(overrides),
      stored,
      chooseModels(overrides, stored.settings),
      stallSeconds,
      new Map(key ? [[overrides.baseUrl ?? OPENAI_URL, key]] : []),
    );
  }

  get settings(): ModelSettings | undefined {
    return this.chosen && { ...this.chosen, stallSeconds: this.stallSeconds };
  }

  /** A `fetch` that sends that endpoint's key, and no other. */
  fetchFor(baseUrl: string): Fetch {
    if (baseUrl === ENGINE_URL) return this.builtIn.fetch;
    return withKey(this.fetch, this.envKeys.get(baseUrl) ?? this.stored.keys[baseUrl]);
  }

  get view(): SettingsView {
    return { settings: this.settings, keyedUrls: [...this.envKeys.keys(), ...Object.keys(this.stored.keys)] };
  }

  /** Settings saved in the page override this process's flags and environment from now on. */
  async save(update: SettingsUpdate): Promise<void> {
    const stored = updateSettings(await this.home.settings(), update);
    await this.home.saveSettings(stored);
    this.stored = stored;
    this.chosen = stored.settings;
    if (update.key !== undefined && stored.settings) this.envKeys.delete(stored.settings.baseUrl);
    for (const listener of this.listeners) listener();
  }

  /** Calls `listener` whenever the settings change. Returns a function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /**
   * Returns a function that selects the model. Call it after the download, so that a failed download leaves the old
   * model selected. It does nothing if the user has saved other settings in the meantime.
   */
  switchingTo(model: string): () => Promise<void> {
    const before = this.chosen;
    return async () => {
      const inUse = before && modelsOnEngine(before).includes(model);
      if (this.chosen === before && !inUse) await this.save({ settings: settingsForEngine(model) });
    };
  }

  /** Deletes the download and deselects the model, or the next command would download it again unasked. */
  async removeBuiltIn(): Promise<void> {
    await this.builtIn.remove();
    const stored = await this.home.settings();
    this.stored = { ...stored, settings: withoutEngine(stored.settings) };
    if (this.stored.settings !== stored.settings) await this.home.saveSettings(this.stored);
    this.chosen = withoutEngine(this.chosen) ?? this.stored.settings;
    for (const listener of this.listeners) listener();
  }
}

/** A provider's model takes over the roles that the engine had. */
function withoutEngine(settings: ModelSettings | undefined): ModelSettings | undefined {
  if (!settings || modelsOnEngine(settings).length === 0) return settings;
  const unlessOnEngine = (model: string | undefined) => (model && !runsOnEngine(settings, model) ? model : undefined);
  const replacement = chatModels(settings).find(unlessOnEngine);
  if (!replacement) return undefined;
  return {
    ...settings,
    plannerModel: replacement,
    executorModel: unlessOnEngine(settings.executorModel) ?? replacement,
    reviewerModel: unlessOnEngine(settings.reviewerModel),
  };
}

import { OPENAI_URL } from "../llm/presets";
import {
  type ModelSettings,
  readBaseUrl,
  readKey,
  type SettingsUpdate,
  type StoredSettings,
  updated,
} from "../llm/settings";
import { Refusal } from "../plan/refusal";
import type { SettingsView } from "../protocol/api";
import type { Home } from "./home";

export interface ModelFlags {
  baseUrl?: string;
  model?: string;
}

/** The endpoint, models and keys in force: flags first, then the environment, then what Settings saved. */
export class ModelSetup {
  private constructor(
    private readonly home: Home,
    private stored: StoredSettings,
    private chosen: ModelSettings | undefined,
    private readonly stallSeconds: number | undefined,
    /** The environment's key, filed under the one endpoint that it is for. It is never saved. */
    private readonly givenKeys: Map<string, string>,
  ) {}

  static async load(home: Home, flags: ModelFlags, env = process.env): Promise<ModelSetup> {
    const stored = await home.settings();
    const key = readKey(env.OPENAI_API_KEY ?? "");
    const typedUrl = flags.baseUrl || env.OPENAI_BASE_URL;
    const keyUrl = typedUrl ? readBaseUrl(typedUrl) : OPENAI_URL;
    const planner = flags.model || env.PLANVAS_PLANNER_MODEL || env.PLANVAS_MODEL;
    const executor = flags.model || env.PLANVAS_EXECUTOR_MODEL || env.PLANVAS_MODEL;

    // A key with no URL means OpenAI, unless it is merely lying in the environment beside saved settings.
    const given = typedUrl || (key && (!stored.settings || env.PLANVAS_MODEL || env.PLANVAS_PLANNER_MODEL));
    const baseUrl = given ? keyUrl : stored.settings?.baseUrl;
    const saved = stored.settings?.baseUrl === baseUrl ? stored.settings : undefined;
    const settings = baseUrl && {
      ...saved,
      baseUrl,
      plannerModel: planner || saved?.plannerModel || executor || "",
      executorModel: executor || saved?.executorModel || planner || "",
    };
    return new ModelSetup(
      home,
      stored,
      settings || undefined,
      readStallSeconds(env.PLANVAS_STALL_SECONDS),
      new Map(key ? [[keyUrl, key]] : []),
    );
  }

  get settings(): ModelSettings | undefined {
    return this.chosen && { ...this.chosen, stallSeconds: this.stallSeconds };
  }

  keyFor(baseUrl: string): string | undefined {
    return this.givenKeys.get(baseUrl) ?? this.stored.keys[baseUrl];
  }

  get view(): SettingsView {
    return { settings: this.settings, keyedUrls: [...this.givenKeys.keys(), ...Object.keys(this.stored.keys)] };
  }

  /** What the user saves in the page holds from now on, over the flags and environment that this process began with. */
  async save(update: SettingsUpdate): Promise<void> {
    const stored = updated(await this.home.settings(), update);
    await this.home.saveSettings(stored);
    this.stored = stored;
    this.chosen = stored.settings;
    if (update.key !== undefined && stored.settings) this.givenKeys.delete(stored.settings.baseUrl);
  }
}

function readStallSeconds(text: string | undefined): number | undefined {
  if (!text) return undefined;
  const seconds = Number(text);
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new Refusal(`PLANVAS_STALL_SECONDS must be a number of seconds, up to a day, not "${text}".`);
}

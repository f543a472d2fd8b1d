import pLimit from "p-limit";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { without } from "../../plan/records";
import {
  NO_WEB_SETTINGS,
  readInstanceUrl,
  type ServiceName,
  type StoredWeb,
  serviceSchema,
  storedWebSchema,
  updateWebSettings,
  type WebSettings,
} from "../../tools/web/settings";
import type { Home } from "../home";

const FILE = "web.json";

/** The effective web settings: the environment first, then what the Tools dialog saved. */
export class WebSetup {
  /** The settings from the environment, which are never saved. */
  private fromEnv: WebSettings;
  private readonly queue = pLimit(1);

  constructor(
    private readonly home: Home,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.fromEnv = settingsIn(env);
  }

  /** Read each time, since another Planvas with the same home may have changed them. */
  async settings(): Promise<WebSettings> {
    return updateWebSettings(await this.stored(), this.fromEnv);
  }

  /** The URL of a mirror or proxy for a service. Only the environment can set one, so no page can divert a key. */
  mirrorUrlFor(service: ServiceName): string | undefined {
    const url = service === "searxng" ? undefined : this.env[`PLANVAS_${service.toUpperCase()}_URL`];
    return url ? readInstanceUrl(url) : undefined;
  }

  /** Settings saved in the page override this process's environment from now on. */
  save(update: WebSettings): Promise<void> {
    // One at a time, or the second of two quick clicks would undo the first.
    return this.queue(async () => {
      await this.home.writeJson(FILE, updateWebSettings(await this.stored(), update));
      const keys = without(this.fromEnv.keys ?? {}, Object.keys(update.keys ?? {}));
      this.fromEnv = { ...without(this.fromEnv, Object.keys(update)), keys };
    });
  }

  private async stored(): Promise<StoredWeb> {
    return (await this.home.readJson(FILE, storedWebSchema)) ?? NO_WEB_SETTINGS;
  }
}

const FETCH_MODES = new Map<string, WebSettings>([
  ["off", { readPages: false }],
  ["public", { readPages: true, privateAddresses: false }],
  ["private", { readPages: true, privateAddresses: true }],
]);

function settingsIn(env: NodeJS.ProcessEnv): WebSettings {
  const search = choiceIn(env, "PLANVAS_SEARCH", ["off", ...serviceSchema.options]);
  const fetchMode = choiceIn(env, "PLANVAS_FETCH", [...FETCH_MODES.keys()]);
  return {
    ...(search && { search }),
    ...(fetchMode && FETCH_MODES.get(fetchMode)),
    searxngUrl: env.SEARXNG_URL || undefined,
    keys: { tavily: env.TAVILY_API_KEY || undefined, brave: env.BRAVE_API_KEY || undefined },
  };
}

function choiceIn<const Choice extends string>(env: NodeJS.ProcessEnv, name: string, choices: Choice[]) {
  const value = env[name]?.trim();
  const choice = choices.find((each) => each === value?.toLowerCase());
  if (value && !choice)
    throw new Refusal(
      msg("{name} must be one of {choices}, not {value}.", { name, choices: choices.join(", "), value: quote(value) }),
    );
  return choice;
}

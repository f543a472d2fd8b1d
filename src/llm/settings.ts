import * as z from "zod";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { parseHttpUrl } from "./parse-http-url";
import type { Price } from "./prompt";

/** No prompt fits in less, so a smaller value is a typo. */
export const SMALLEST_CONTEXT = 512;

/** In dollars for a million tokens. */
const priceSchema = z.object({
  input: z.number().min(0),
  output: z.number().min(0),
  cachedInput: z.number().min(0).optional(),
  /** The price came from the provider's list and not from the user, so a refresh may replace it. */
  listed: z.boolean().optional(),
});

/** Which endpoint and models to use. The key is not part of it, so that settings can be shown anywhere. */
const modelSettingsSchema = z.object({
  preset: z.string().optional(),
  baseUrl: z.string(),
  plannerModel: z.string(),
  executorModel: z.string(),
  /** Defaults to the planner's model. */
  reviewerModel: z.string().optional(),
  embeddingModel: z.string().optional(),
  /** By model. */
  prices: z.record(z.string(), priceSchema).optional(),
  slots: z.int().positive().optional(),
  /** An earlier release saved "128k" as 128. Such a value is dropped, as if none had been typed. */
  contextTokens: z.int().min(SMALLEST_CONTEXT).optional().catch(undefined),
});
export type ModelSettings = z.infer<typeof modelSettingsSchema> & {
  /** From the environment, and never stored. */
  stallSeconds?: number;
  /** By model. Added by `withCatalogue`, and never stored. */
  catalogue?: ReadonlyMap<string, ModelFacts>;
};

export interface ModelFacts {
  price?: Price;
  contextTokens?: number;
}

/** The distinct chat models, the planner's first. */
export function chatModels(settings: Pick<ModelSettings, `${"planner" | "executor" | "reviewer"}Model`>): string[] {
  const { plannerModel, executorModel, reviewerModel } = settings;
  return [...new Set([plannerModel, executorModel, reviewerModel || plannerModel])];
}

/** The distinct models in use, the embedding model last. */
export function modelNames(settings: ModelSettings): string[] {
  return [...new Set([...chatModels(settings), settings.embeddingModel ?? ""])].filter((name) => name !== "");
}

/** Settings as they are stored. Keys are indexed by endpoint, so that none can be sent to another. */
export const storedSettingsSchema = z.object({
  version: z.literal(1),
  settings: modelSettingsSchema.optional(),
  keys: z.record(z.string(), z.string()),
});
export type StoredSettings = z.infer<typeof storedSettingsSchema>;
export const NO_SETTINGS: StoredSettings = { version: 1, keys: {} };

/** An absent key leaves the endpoint's stored one as it is; an empty one removes it. */
export const settingsUpdateSchema = z.object({ settings: modelSettingsSchema, key: z.string().optional() });
export type SettingsUpdate = z.infer<typeof settingsUpdateSchema>;

export function updateSettings(stored: StoredSettings, { settings, key }: SettingsUpdate): StoredSettings {
  const baseUrl = readBaseUrl(settings.baseUrl);
  const keys = { ...stored.keys };
  if (key === "") delete keys[baseUrl];
  else if (key !== undefined) keys[baseUrl] = readKey(key);
  return { version: 1, settings: { ...settings, baseUrl }, keys };
}

/** Normalises a base URL as pasted from a provider's page. */
export function readBaseUrl(typed: string): string {
  const text = typed.trim();
  const url = parseHttpUrl(text);
  if (!url) {
    throw new Refusal(
      msg("{text} is not a base URL. One looks like https://api.openai.com/v1.", { text: quote(text) }),
    );
  }
  if (url.username || url.password || url.search) {
    throw new Refusal(msg("A base URL cannot hold a password or a query. Give the key on its own."));
  }
  return url.origin + url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
}

export function readKey(typed: string): string {
  const key = typed.trim();
  if (/[^ -~]/.test(key)) throw new Refusal(msg("The API key has a character that no key has. Copy it again."));
  return key;
}

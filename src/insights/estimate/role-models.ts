import { modelTitle } from "../../llm/built-in";
import { modelFactsOf } from "../../llm/model-facts";
import { presetOf } from "../../llm/presets";
import type { Price } from "../../llm/prompt";
import { DEFAULT_SLOTS, endpointOf } from "../../llm/provider";
import type { ModelSettings } from "../../llm/settings";
import type { WorkerInfo } from "../../workers/job-queue";
import { remoteModels } from "../../workers/remote-models";

export interface ModelInfo {
  /** The name that journals use. Absent when no model is set. */
  name?: string;
  price?: Price;
  small?: boolean;
  contextTokens?: number;
}

/** Which model takes each role. Unlike `Models` it cannot be called, so it needs no key and no download. */
export interface RoleModels {
  planner: ModelInfo;
  executor: ModelInfo;
  reviewer: ModelInfo;
  embedder?: ModelInfo;
  slots: number;
}

/** Pass settings from `withCatalogue`, or only the saved prices and context sizes are known. */
export function roleModelsOf(settings: ModelSettings | undefined): RoleModels {
  if (!settings?.plannerModel) return { planner: {}, executor: {}, reviewer: {}, slots: DEFAULT_SLOTS };
  const { plannerModel, executorModel, reviewerModel, embeddingModel } = settings;
  const modelInfo = (model: string): ModelInfo => {
    const endpoint = endpointOf(settings, model);
    const { price, contextTokens } = modelFactsOf(settings, model);
    const { small } = presetOf(endpoint) ?? {};
    return { name: modelTitle(endpoint, model), price: price && withFastPricing(price), small, contextTokens };
  };
  const executing = endpointOf(settings, executorModel);
  return {
    planner: modelInfo(plannerModel),
    executor: modelInfo(executorModel),
    reviewer: modelInfo(reviewerModel || plannerModel),
    embedder: embeddingModel ? modelInfo(embeddingModel) : undefined,
    slots: executing.slots ?? presetOf(executing)?.slots ?? DEFAULT_SLOTS,
  };
}

/** The models as a run on these workers sees them. */
export function roleModelsOn(workers: readonly WorkerInfo[], slots?: number): RoleModels {
  if (!workers.some(({ models }) => models)) return roleModelsOf(undefined);
  const models = remoteModels(workers, () => Promise.reject(new Error("An estimate calls no model.")));
  const infoOf = ({ name, price, small }: ModelInfo): ModelInfo => ({ name, price, small });
  return {
    planner: infoOf(models.planner),
    executor: infoOf(models.executor),
    reviewer: infoOf(models.reviewer),
    slots: slots ?? models.slots,
  };
}

/** No model in the catalogue charges more for a prompt up to this size. */
const LOWEST_TIER = 100_000;

/** The catalogue is too slow to price each of an estimate's thousands of calls, so it prices only the long prompts. */
function withFastPricing(price: Price): Price {
  return { ...price, costOf: (usage) => (usage.input > LOWEST_TIER ? price.costOf?.(usage) : undefined) };
}

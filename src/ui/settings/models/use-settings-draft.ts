import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { systemClock } from "../../../base/clock";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { modelAccess } from "../../../browser/model-access";
import { BUILT_IN, ENGINE_URL, NO_EMBEDDINGS } from "../../../llm/built-in";
import { withCatalogue } from "../../../llm/catalogue";
import { listModels, testConnection } from "../../../llm/endpoint-check";
import { modelFactsOf } from "../../../llm/model-facts";
import { BUILT_IN_PRESET, PRESETS, type Preset, presetOf } from "../../../llm/presets";
import { type Endpoint, endpointOf } from "../../../llm/provider";
import { type ModelSettings, modelNames, readBaseUrl, readKey } from "../../../llm/settings";
import type { SettingsView } from "../../../protocol/api";
import { queryClient } from "../../kit/query-client";
import { type LimitInputs, limitInputsOf, readLimits } from "./limits";
import { builtInQuery, finishSettings, providerAt, saveSettings, useSettingsDialog } from "./model-settings";
import { listedPrices, type PriceInputs, pricedModels, priceInputsOf, pricesToSave } from "./prices";

type Draft = Omit<ModelSettings, "prices" | keyof LimitInputs> & {
  /** An absent key leaves the saved one in place; an empty one removes it. */
  key?: string;
  typed: PriceInputs;
  limits: LimitInputs;
};

function blank(preset?: Preset): Draft {
  return {
    preset: preset?.id,
    baseUrl: preset?.urls[0] ?? "",
    plannerModel: "",
    executorModel: "",
    typed: new Map(),
    limits: limitInputsOf(),
  };
}

function fromSaved({ prices, slots, contextTokens, ...settings }: ModelSettings): Draft {
  const executorModel = settings.executorModel === settings.plannerModel ? "" : settings.executorModel;
  return {
    ...settings,
    preset: presetOf(settings)?.id,
    executorModel,
    typed: priceInputsOf(prices),
    limits: limitInputsOf({ slots, contextTokens }),
  };
}

function firstDraft(saved: ModelSettings | undefined): Draft {
  // With an action pending, the user has just declined the built-in model on the setup page.
  if (useSettingsDialog.getState().pending)
    return saved && saved.baseUrl !== ENGINE_URL ? fromSaved(saved) : blank(PRESETS[0]);
  if (queryClient.getQueryData(builtInQuery(BUILT_IN).queryKey)?.download) return blank(BUILT_IN_PRESET);
  return saved ? fromSaved(saved) : blank(modelAccess.relayed ? BUILT_IN_PRESET : PRESETS[0]);
}

function normalised(draft: Draft): Draft {
  const plannerModel = draft.plannerModel.trim();
  return {
    ...draft,
    plannerModel,
    executorModel: draft.executorModel.trim() || plannerModel,
    reviewerModel: draft.reviewerModel?.trim() || undefined,
    embeddingModel: draft.embeddingModel?.trim() || undefined,
  };
}

/** The settings form's draft, with actions to list models, test the connection and save. */
export function useSettingsDraft({ settings: saved, keyedUrls }: SettingsView) {
  const [draft, setDraft] = useState(() => firstDraft(saved));
  // Models are listed only when a field loses the focus, so that the key is not sent to every half-typed URL.
  const [entered, setEntered] = useState(draft);
  // Switching providers must not lose what was typed for the previous one.
  const draftsByPreset = useRef(new Map<Preset | undefined, Draft>());
  const preset = PRESETS.find(({ id }) => id === draft.preset);
  const hasSavedKey = ({ baseUrl, key }: Draft) => key !== "" && keyedUrls.includes(baseUrl);
  const providerOf = (given: Endpoint & Pick<Draft, "key">) =>
    providerAt({ ...given, baseUrl: readBaseUrl(given.baseUrl) }, given.key && readKey(given.key));

  const listing = useQuery({
    queryKey: ["models", entered.baseUrl, entered.key],
    queryFn: ({ signal }) => listModels(providerOf(entered), systemClock, signal),
    enabled:
      !["", ENGINE_URL].includes(entered.baseUrl) &&
      (!preset || preset.local || Boolean(entered.key) || hasSavedKey(entered)),
    gcTime: 0,
  });

  const models = listing.data?.map(({ name }) => name);
  const plannerModel = draft.plannerModel || (models?.length === 1 && models[0]) || "";
  const effective = normalised({ ...draft, plannerModel });
  const priced = pricedModels(effective);
  const listed = listedPrices(
    entered.baseUrl === draft.baseUrl ? listing.data : undefined,
    saved?.baseUrl === draft.baseUrl ? saved.prices : undefined,
  );
  const { data: known } = useQuery({
    queryKey: ["catalogue", draft.preset, draft.baseUrl, modelNames(effective)],
    queryFn: () => withCatalogue(effective),
    enabled: priced.length > 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const factsFor = (model: string) => modelFactsOf({ ...effective, catalogue: known?.catalogue }, model);
  const usual = new Map(
    priced.flatMap(({ name }) => {
      const price = listed.get(name) ?? factsFor(name).price;
      return price ? [[name, price] as const] : [];
    }),
  );
  const validated = (): Draft => {
    if (effective.baseUrl.trim() === "") throw new Refusal(msg("Enter the provider's base URL."));
    if (effective.plannerModel === "") throw new Refusal(msg("Choose a planner model."));
    if (effective.embeddingModel === BUILT_IN) throw new Refusal(NO_EMBEDDINGS);
    return effective;
  };

  const test = useMutation({
    async mutationFn() {
      if (listing.isEnabled && !listing.data) void listing.refetch();
      const settings = validated();
      const providerFor = (model: string) =>
        providerOf({ ...endpointOf(settings, model), key: model === BUILT_IN ? undefined : settings.key });
      return testConnection(settings, providerFor, systemClock, new AbortController().signal);
    },
  });
  const save = useMutation({
    async mutationFn() {
      const { key, typed, limits, ...settings } = validated();
      const prices = pricesToSave(priced, typed, listed, usual);
      await saveSettings({ settings: { ...settings, ...readLimits(limits), prices }, key });
    },
    onSuccess: finishSettings,
  });

  const replace = (next: Draft) => {
    setDraft(next);
    test.reset();
    save.reset();
  };
  // With no model chosen, the listing's error is more useful than the test's "Choose a planner model".
  const testError = plannerModel || !listing.error ? test.error : undefined;
  const listError =
    listing.error && !test.data
      ? msg("The models could not be listed. {cause}", { cause: listing.error.message })
      : undefined;
  return {
    problem: (save.error ?? testError)?.message ?? listError,
    draft: { ...draft, plannerModel },
    preset,
    hasSavedKey: hasSavedKey(draft),
    listing,
    models,
    prices: { models: priced, usual },
    usualContext: factsFor(effective.executorModel).contextTokens,
    test,
    save,
    set: (fields: Partial<Draft>) => replace({ ...draft, ...fields }),
    finishEntry: () => setEntered(draft),
    choose(chosen?: Preset) {
      draftsByPreset.current.set(preset, draft);
      const next =
        draftsByPreset.current.get(chosen) ?? (saved && presetOf(saved) === chosen ? fromSaved(saved) : blank(chosen));
      replace(next);
      setEntered(next);
    },
  };
}

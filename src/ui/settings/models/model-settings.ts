import { queryOptions, useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { systemClock } from "../../../base/clock";
import { builtIn } from "../../../browser/built-in";
import { modelAccess } from "../../../browser/model-access";
import { modelsOnEngine, runsOnEngine } from "../../../llm/built-in";
import { withCatalogue } from "../../../llm/catalogue";
import type { Models } from "../../../llm/model";
import { type Endpoint, type Provider, providerFor, SETTINGS_HINTS } from "../../../llm/provider";
import type { SettingsUpdate } from "../../../llm/settings";
import { missingBytes } from "../../../protocol/built-in";
import { preload } from "../../kit/preload";
import { queryClient } from "../../kit/query-client";

const PROGRESS_MS = 300;
const WORKERS_MS = 3000;

// The start screen calls no model.
const modelModule = preload(() => import("../../../llm/model"));

export const settingsQuery = queryOptions({
  queryKey: ["settings"],
  queryFn: () => modelAccess.load(),
  // Workers come and go.
  refetchInterval: ({ state }) => state.data?.workers !== undefined && WORKERS_MS,
});

/** The saved settings plus the catalogue's facts. The key extends `settingsQuery`'s, so a save invalidates both. */
export const settingsWithCatalogueQuery = queryOptions({
  queryKey: [...settingsQuery.queryKey, "catalogued"],
  async queryFn() {
    const { settings } = await queryClient.fetchQuery(settingsQuery);
    return settings ? withCatalogue(settings) : null;
  },
});

const invalidateSettings = () => queryClient.invalidateQueries(settingsQuery);
modelAccess.onSavedElsewhere(invalidateSettings);

export function builtInQuery(model: string) {
  return queryOptions({
    queryKey: ["built-in", model],
    queryFn: () => builtIn.status(model),
    enabled: modelAccess.relayed,
    // A cached status could show a download that ended long ago.
    gcTime: 0,
    refetchInterval: ({ state }) => (state.data?.download ? PROGRESS_MS : false),
    // Users switch tabs during a long download.
    refetchIntervalInBackground: true,
  });
}

export async function saveSettings(update: SettingsUpdate): Promise<void> {
  await modelAccess.save(update);
  await invalidateSettings();
}

export function providerAt(endpoint: Endpoint, key?: string): Provider {
  return providerFor(endpoint, modelAccess.fetchFor(endpoint.baseUrl, key), SETTINGS_HINTS);
}

/**
 * The models in the latest settings, which another tab may have changed, or with none set those of the workers.
 * Undefined if there are none, or they are not yet downloaded.
 */
export async function currentModels(): Promise<Models | undefined> {
  const [{ settings, workers }, { modelsFor }] = await Promise.all([
    queryClient.fetchQuery(settingsQuery),
    modelModule(),
  ]);
  if (!settings?.plannerModel) {
    if (!workers?.list.some(({ models }) => models)) return undefined;
    return (await import("../../../browser/worker-models")).workerModels(workers);
  }
  for (const model of modelsOnEngine(settings)) {
    if (!modelAccess.relayed || missingBytes(await queryClient.fetchQuery(builtInQuery(model))) > 0) return undefined;
  }
  return modelsFor(await withCatalogue(settings), providerAt, systemClock);
}

/** The action that needed a model and opened the dialog. It resumes once a model is set. */
export interface PendingAction {
  /** A verb, as in the button "Save and revise". */
  verb: "plan" | "run" | "check" | "split" | "revise" | "reply";
  resume(): void;
}

/** The sections of Settings that are collapsed by default. */
type Section = "roles" | "prices";

interface SettingsDialogState {
  open: boolean;
  /** A user with no model first sees the setup options. */
  page: "setup" | "settings";
  pending?: PendingAction;
  section?: Section;
}

export const useSettingsDialog = create<SettingsDialogState>(() => ({ open: false, page: "settings" }));

export function openSettings(): void {
  useSettingsDialog.setState({ open: true, page: "settings" }, true);
}

export function openSettingsAt(section: Section): void {
  useSettingsDialog.setState({ open: true, page: "settings", section }, true);
}

export function askForModel(pending: PendingAction): void {
  useSettingsDialog.setState({ open: true, page: "setup", pending }, true);
}

export function closeSettings(): void {
  useSettingsDialog.setState({ open: false });
}

/** Closes the dialog with a model chosen. */
export function finishSettings(): void {
  const { open, pending } = useSettingsDialog.getState();
  closeSettings();
  if (open) pending?.resume();
}

/** A model on the built-in engine cannot call tools. True while no model is chosen. */
export function useModelCanSearch(): boolean {
  const { settings, workers } = useQuery({ ...settingsQuery, refetchOnMount: false }).data ?? {};
  if (workers) return workers.list.every(({ models }) => models?.executor.callsTools !== false);
  return !(settings && runsOnEngine(settings, settings.executorModel));
}

import { queryOptions } from "@tanstack/react-query";
import { create } from "zustand";
import { modelAccess } from "../../browser/model-access";
import { systemClock } from "../../llm/clock";
import type { Models } from "../../llm/model";
import { type Advice, type Endpoint, type Provider, providerFor } from "../../llm/provider";
import { queryClient } from "../query-client";

const ADVICE: Advice = {
  key: "Check the key in Settings.",
  url: "Check the base URL in Settings.",
  model: "Choose another in Settings.",
};

// The `openai` client is large, so it loads beside the page and is there by the first click.
const modelModule = import("../../llm/model");

export const settingsQuery = queryOptions({ queryKey: ["settings"], queryFn: () => modelAccess.load() });

export function providerAt(endpoint: Endpoint, key?: string): Provider {
  return providerFor(endpoint, modelAccess.fetchFor(endpoint.baseUrl, key), ADVICE);
}

/** The models as they are set at this moment, which another tab may have changed. */
export async function currentModels(): Promise<Models | undefined> {
  const [{ settings }, { modelsFor }] = await Promise.all([queryClient.fetchQuery(settingsQuery), modelModule]);
  return settings?.plannerModel ? modelsFor(settings, providerAt(settings), systemClock) : undefined;
}

/** What was waiting for a model when Settings opened, and goes on once one is saved. */
interface Waiting {
  label: string;
  goOn(): void;
}

export const useSettingsDialog = create<{ open: boolean; waiting?: Waiting }>(() => ({ open: false }));

export function openSettings(waiting?: Waiting): void {
  useSettingsDialog.setState({ open: true, waiting });
}

export function closeSettings(): void {
  useSettingsDialog.setState({ open: false });
}

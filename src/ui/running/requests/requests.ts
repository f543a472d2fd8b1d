import { codingSetup } from "../../../browser/coding-setup";
import { confirmLeavingDuring } from "../../../browser/confirm-leaving";
import { withBudgetMeter } from "../../../engine/scheduler/ledger";
import type { Models } from "../../../llm/model";
import { codingSettingsOf, isCodingPlan } from "../../../plan/coding";
import type { Editor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";
import { withLatestModels } from "../../settings/models/latest-models";
import { currentModels } from "../../settings/models/model-settings";
import { hasWorkers } from "../../settings/models/use-workers";
import { chosenRepository } from "./chosen-repository";

// Model calls that the user starts. They are tracked per editor, so they continue when the selection changes.

const [requestStoreOf, useRequests] = editorStore<Record<string, AbortController | undefined>>({});

/** Makes the call unless one with this key is pending. Returns false if no model is set. Cancelling is not an error. */
export async function request(
  editor: Editor,
  key: string,
  call: (models: Models, signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const requests = requestStoreOf(editor);
  if (requests.getState()[key]) return true;
  const controller = new AbortController();
  requests.setState({ [key]: controller });
  try {
    const metered = (models: Models) => call(withBudgetMeter(editor.live, models), controller.signal);
    const agent = await agentOf(editor);
    const models = agent ?? (await currentModels());
    if (!models) return false;
    await confirmLeavingDuring(agent ? metered(agent) : withLatestModels(models, metered));
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    requests.setState({ [key]: undefined });
  }
  return true;
}

/** A plan's own agent answers in place of a model, since it can read the code. Only the user's choices name it. */
async function agentOf({ plan, live }: Editor): Promise<Models | undefined> {
  const { grant } = live.state;
  const allowed = grant?.agents.find((name) => name === codingSettingsOf(plan).agent) ?? grant?.agents[0];
  const { repository, agent } = grant ? { ...grant, agent: allowed } : (chosenRepository() ?? {});
  if (!repository || !agent || !isCodingPlan(plan)) return undefined;
  // The plan's agent may be on workers alone, and then a model answers.
  if (hasWorkers() && !(await codingSetup.agents()).some(({ name, state }) => name === agent && state === "ready"))
    return undefined;
  return (await import("../../../browser/ask-agent")).modelsOfAgent({ repository, agent });
}

/** The abort controller of the pending request with this key, if there is one. */
export function usePendingRequest(key: string): AbortController | undefined {
  return useRequests((requests) => requests[key]);
}

export function hasPendingRequest(editor: Editor): boolean {
  return Object.values(requestStoreOf(editor).getState()).some(Boolean);
}

/** Like `usePendingRequest`, for use outside React. */
export function pendingRequest(editor: Editor, key: string): AbortController | undefined {
  return requestStoreOf(editor).getState()[key];
}

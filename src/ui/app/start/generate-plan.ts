import { systemClock } from "../../../base/clock";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { messageOf } from "../../../base/text";
import { confirmLeavingDuring } from "../../../browser/confirm-leaving";
import { withPositions } from "../../../browser/layout";
import { storePlan, unsavedWork } from "../../../browser/library";
import { newId } from "../../../browser/new-id";

import { metered } from "../../../llm/meter";
import type { Models } from "../../../llm/model";

import { withWaitReporting } from "../../../llm/waiting";
import { makePlan } from "../../../planning/make-plan";
import { navigate, PLANNING_LINK, planLink, START_LINK, useRoute } from "../../editor/route";

import { clearAttachments, gatherBackground } from "../../planning/background/goal-attachments";
import { type ChosenRepository, chosenRepository } from "../../running/requests/chosen-repository";
import { chosenLength } from "../../running/strategy/LengthMenu";
import { chosenApproach } from "../../running/strategy/mode";
import { withLatestModels } from "../../settings/models/latest-models";
import { askForModel, currentModels } from "../../settings/models/model-settings";
import { loadToolRegistry } from "../../settings/tools/tool-registry";
import { type PlanningProgress, setGoal, usePlanning } from "./planning";
import { type SavedPlanning, savedPlanning, searchInputsKey } from "./saved-planning";

let current: AbortController | undefined;

useRoute.subscribe(({ screen }) => screen === "start" && usePlanning.getState().progress?.cancel());

export async function generatePlan(): Promise<void> {
  current?.abort();
  const controller = new AbortController();
  current = controller;
  const { signal } = controller;
  const goal = usePlanning.getState().goal.trim();
  const show = (update: Partial<PlanningProgress>) =>
    usePlanning.setState(({ progress }) =>
      progress && !signal.aborted ? { progress: { ...progress, ...update } } : {},
    );

  try {
    const chosen = chosenRepository();
    const models = await (chosen ? agentIn(chosen, (status) => show({ status })) : currentModels());
    if (!models) return askForModel({ verb: "plan", resume: generatePlan });
    signal.throwIfAborted();
    const approach = { ...chosenApproach(), ...(chosen && { exploration: undefined }) };
    usePlanning.setState({
      error: undefined,
      progress: { goal, model: models.planner, exploration: approach.exploration, cancel: () => controller.abort() },
    });
    navigate(PLANNING_LINK);
    const background = await gatherBackground(goal);
    const basis = searchInputsKey(approach.exploration, background.documents);
    const earlier = savedPlanning.get();
    let saved: SavedPlanning = earlier?.goal === goal ? earlier : { goal, spends: [] };
    const save = (update: Partial<SavedPlanning>) => {
      saved = { ...saved, ...update };
      if (current === controller) savedPlanning.set(saved);
    };
    const tools = chosen ? [] : (await loadToolRegistry(signal)).tools();
    const make = (latest: Models) =>
      makePlan(goal, {
        ...approach,
        ...(chosen
          ? { coding: { agent: chosen.agent, check: chosen.check, setup: chosen.setup } }
          : { strategy: { ...approach.strategy, length: chosenLength() } }),
        background,
        progress: saved.search?.basis === basis ? saved.search.progress : undefined,
        onProgress: (progress) => save({ search: { basis, progress } }),
        tools,
        models: withWaitReporting(
          metered(latest, { count: (spend) => save({ spends: [...saved.spends, spend] }) }),
          (waiting) => show({ waiting }),
        ),
        clock: systemClock,
        newId,
        signal,
        onPreview: latestOnly(async (preview) => show({ preview: await withPositions(preview) })),
        onSetback: (setback) => show({ setback }),
      });
    const making = chosen ? make(models) : withLatestModels(models, make);
    // An exploration is saved after each call, so leaving the page needs no confirmation.
    const { plan } = await (approach.exploration ? making : confirmLeavingDuring(making));
    const key = await storePlan(await withPositions(plan), undefined, saved.spends);
    navigate(planLink(key));
    if (unsavedWork.get(key)) return;
    setGoal("");
    savedPlanning.set(undefined);
    clearAttachments();
  } catch (error) {
    if (!signal.aborted) usePlanning.setState({ error: messageOf(error) });
  } finally {
    if (current === controller) {
      usePlanning.setState({ progress: undefined });
      if (useRoute.getState().screen === "planning") navigate(START_LINK);
    }
  }
}

/** In a repository the agent plans, even if a model is set, since only it can read the code. */
async function agentIn({ repository, agent }: ChosenRepository, onStatus: (status: string) => void): Promise<Models> {
  if (!agent) throw new Refusal(msg("Work in a repository needs a coding agent. Choose or install one first."));
  return (await import("../../../browser/ask-agent")).modelsOfAgent({ repository, agent }, onStatus);
}

/** Handles one value at a time, and skips any that a newer value has superseded. */
function latestOnly<Value>(handle: (value: Value) => Promise<void>): (value: Value) => void {
  let latest: Value | undefined;
  let queue = Promise.resolve();
  return (value) => {
    latest = value;
    queue = queue.then(() => (latest === value ? handle(value) : undefined));
  };
}

import { create } from "zustand";
import { pendingAppends } from "../../../browser/agent-journal";
import { libraryConnection } from "../../../browser/library-connection";
import { latestFirst, type PlanSummary } from "../../../library/plan-summary";
import { navigate, openedWithoutRoute, planLink, useRoute } from "../../editor/route";
import { isTextField } from "../../kit/keys";
import { isAgentAtWork } from "../../library/list/agent-at-work";
import { fetchEndedReviews } from "../../library/list/ended-reviews";

/** At launch, older requests are probably abandoned, so they are listed but not opened. */
const FRESH_MS = 24 * 60 * 60 * 1000;

/** The keys of the plans that needed attention while the user was busy. */
export const useOffers = create<{ keys: readonly string[] }>(() => ({ keys: [] }));

export function withdrawOffers(keys: readonly string[]): void {
  useOffers.setState((offers) => ({ keys: offers.keys.filter((key) => !keys.includes(key)) }));
}

/** Focus alone does not mean that the user is typing: a field with a restored draft may have it. */
let lastTypedField: EventTarget | null = null;
let pointerDown = false;

/** Starts opening or offering plans whenever an agent waits for the user. */
export function watchAgentRequests(): void {
  addEventListener("input", ({ target }) => (lastTypedField = target), true);
  addEventListener("pointerdown", () => (pointerDown = true), true);
  for (const type of ["pointerup", "pointercancel", "contextmenu"])
    addEventListener(type, () => (pointerDown = false), true);
  addEventListener("beforeunload", (event) => {
    if (pendingAppends.getState().count > 0 && libraryConnection.isLost) event.preventDefault();
  });
  useRoute.subscribe((route) => route.screen === "plan" && withdrawOffers([route.key]));

  libraryConnection.listen({ onMessage: (message) => message.type === "show" && openOrOffer(message.key) });
  libraryConnection.state.subscribe(({ plans }, { plans: before }) => onListChanged(plans, before));
  // This module is loaded lazily, so the first list may have come already.
  onListChanged(libraryConnection.state.getState().plans, undefined);
}

type Plans = ReadonlyMap<string, PlanSummary> | undefined;

function onListChanged(plans: Plans, before: Plans): void {
  if (!plans || plans === before) return;
  const requestIn = (list: Plans, key: string) => list?.get(key)?.agent?.request;
  const newRequests = [...plans.values()].filter(
    ({ key, agent }) => agent?.request && agent.request !== requestIn(before, key),
  );
  const answered = useOffers.getState().keys.filter((key) => requestIn(before, key) && !requestIn(plans, key));
  if (answered.length > 0) withdrawOffers(answered);
  newRequests.sort(latestFirst);
  if (before) for (const { key } of newRequests) openOrOffer(key);
  else void openAtLaunch(newRequests.filter(({ updatedAt }) => Date.now() - Date.parse(updatedAt) < FRESH_MS));

  // An agent that replaces its plan may create the new one before it closes the old one.
  const route = useRoute.getState();
  const [was, is] = route.screen === "plan" ? [before?.get(route.key)?.agent, plans.get(route.key)?.agent] : [];
  if (!was || was.closed || !is?.closed || !(was.request || is.closed === "replaced")) return;
  const replacement = useOffers.getState().keys.findLast((key) => plans.get(key)?.agent?.name === is.name);
  if (replacement) openOrOffer(replacement);
}

/** A review whose command has ended stays in the list, but nobody waits for it. */
async function openAtLaunch(requests: readonly PlanSummary[]): Promise<void> {
  if (requests.length === 0) return;
  const ended = await fetchEndedReviews().catch((): string[] => []);
  for (const { key } of requests) if (!ended.includes(key)) (openedWithoutRoute ? openOrOffer : offer)(key);
}

function openOrOffer(key: string): void {
  if (isBusy()) offer(key);
  else navigate(planLink(key));
}

function offer(key: string): void {
  const route = useRoute.getState();
  if (route.screen === "plan" && route.key === key) return;
  useOffers.setState(({ keys }) => ({ keys: [...new Set([...keys, key])] }));
}

/**
 * The user counts as idle only on the start page, or on an agent's plan with no request and no recent activity.
 * Switching plans at any other time could turn a click meant for Pause into an approval of an unread plan.
 */
function isBusy(): boolean {
  const route = useRoute.getState();
  const field = document.activeElement;
  const filled = field !== null && isTextField(field) && "value" in field && field.value !== "";
  if (pointerDown || (filled && (field === lastTypedField || route.screen !== "start"))) return true;
  if (document.querySelector("[role=dialog], [role=alertdialog], [role=menu]")) return true;
  if (route.screen !== "plan") return route.screen !== "start";
  const open = libraryConnection.state.getState().plans?.get(route.key);
  return !open?.agent || open.agent.request !== undefined || isAgentAtWork(open);
}

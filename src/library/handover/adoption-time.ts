import type { LivePlan } from "../../engine/journal/live-plan";
import { hasCallsWaitingForBudget } from "../../engine/scheduler/ledger";
import { ADOPT_MS } from "./kept-calls";

/**
 * Calls `callback` once a run that has just been taken over has had time to adopt its calls. A new host reserves more
 * of the budget for each call than the page had learned to, so some may have to queue first. Returns a function that cancels.
 */
export function afterAdoption(live: LivePlan, callback: () => void): () => void {
  const check = () => {
    if (hasCallsWaitingForBudget(live)) cancel = live.clock.after(ADOPT_MS, check);
    else callback();
  };
  let cancel = live.clock.after(ADOPT_MS, check);
  return () => cancel();
}

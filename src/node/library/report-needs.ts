import type { LivePlan } from "../../engine/journal/live-plan";
import { isRunning } from "../../engine/journal/state";
import { newsOf } from "../../insights/run-news";

/** A large plan changes hundreds of times a second, and finding its news takes a pass over it. */
const CHECK_MS = 500;

/** Reports once each thing that a run waits for, since the user may have no tab open. Returns a function that stops. */
export function reportNeeds(live: LivePlan, report: (line: string) => void): () => void {
  let known = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const check = () => {
    timer = undefined;
    const needs = isRunning(live.state) ? newsOf(live.state) : [];
    const [first, ...others] = needs.filter(({ key }) => !known.has(key));
    known = new Set(needs.map(({ key }) => key));
    if (first) report(`${first.headline}. ${first.detail}${others.length > 0 ? ` And ${others.length} more.` : ""}`);
  };
  check();
  const unsubscribe = live.subscribe(() => (timer ??= setTimeout(check, CHECK_MS)));
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}

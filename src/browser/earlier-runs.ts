import { type PastRun, runsIn } from "../insights/estimate/past-runs";
import type { PlanSummary } from "../library/plan-summary";
import { listPlans, planStore, unsavedWork } from "./library";

const MAX_PLANS = 20;
/** Only the end of a long journal is read, so that a long history slows nothing down. */
const MAX_ENTRIES = 600;

const cache = new Map<string, { length: number; runs: PastRun[] }>();

/** The runs of the plans that were last worked on. Deleting a plan forgets its runs. */
export async function earlierRuns(): Promise<PastRun[]> {
  const started = (await listPlans()).filter(
    ({ key, state, length }) => state !== "TODO" && length > 1 && !unsavedWork.get(key),
  );
  const latest = started.slice(0, MAX_PLANS);
  for (const cached of cache.keys()) if (!latest.some(({ key }) => key === cached)) cache.delete(cached);
  const runs: PastRun[] = [];
  // One at a time, so that a running plan's writes are not blocked.
  for (const summary of latest) runs.push(...(await runsOf(summary)));
  return runs;
}

async function runsOf({ key, length }: PlanSummary): Promise<PastRun[]> {
  const cached = cache.get(key);
  if (cached?.length === length) return cached.runs;
  const runs = runsIn(await planStore.recentHistory(key, Math.max(1, length - MAX_ENTRIES)));
  cache.set(key, { length, runs });
  return runs;
}

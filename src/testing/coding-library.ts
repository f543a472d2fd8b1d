import { systemClock } from "../base/clock";
import { LivePlan } from "../engine/journal/live-plan";
import { approve } from "../engine/scheduler/actions";
import { allowCoding } from "../engine/scheduler/coding-actions";
import { programsInPlan } from "../engine/status/coding-status";
import { Home } from "../node/home";
import { FileStore } from "../node/library/file-store";
import type { Plan } from "../plan/schema";

/** Stores a plan in a home's library as a user leaves it who has approved it, and allowed it to run in `repository`. */
export async function storeAllowedPlan(home: string, key: string, plan: Plan, repository: string): Promise<void> {
  const store = new FileStore(new Home(home));
  const live = await LivePlan.create(store.journal(key), systemClock, plan);
  await allowCoding(live, { repository, ...programsInPlan(plan), kinds: [] });
  await approve(live, plan);
  live.close();
  await store.close();
}

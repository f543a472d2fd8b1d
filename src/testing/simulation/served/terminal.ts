import { LivePlan } from "../../../engine/journal/live-plan";
import { endRun, reopen, startRun } from "../../../engine/scheduler/actions";
import { drive } from "../../../engine/scheduler/drive";
import { POLICIES } from "../../../planning/policies/policies";
import type { Harness } from "../harness";
import type { SimulatedProcess } from "../world";
import type { Home } from "./home";

/**
 * Holds the lock as `planvas run --plan` does: with no `PlanHost`, from before its run starts until after it has ended.
 * Unlike that command it approves nothing, so that the user's approvals can still be checked.
 */
export async function runInTerminal(harness: Harness, home: Home, process: SimulatedProcess): Promise<void> {
  const { world, provider, tools } = harness;
  process.onKilled(() => home.hosts.commandEnded(home.lock.holder === process));
  const live = await LivePlan.open(home.journalFor(process), process.clock);
  if (!(await home.lock.for(process).tryAcquire())) return;
  await live.refresh();
  await endRun(live, "interrupted");
  await process.wait(world.random.oneOf(0, 30));
  await Promise.all([reopen(live), startRun(live)]);
  world.log("a terminal runs the plan");
  const runner = home.hosts.begin("the terminal", live, { command: process, inPage: false });
  const models = harness.modelsFor(process, provider.fetchFor(process, runner));
  const registry = world.scenario.hasTools ? tools.toolboxFor(process, runner) : undefined;
  await drive(live, { models, registry, policies: POLICIES, attended: true }).finally(() => runner.lose());
  await process.wait(world.random.oneOf(0, 30));
}

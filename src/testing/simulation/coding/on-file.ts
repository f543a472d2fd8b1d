import { runToEnd } from "../../../engine/scheduler/run-to-end";
import { programsShown } from "./cards";
import type { CodingHarness } from "./harness";

const MAX_RUNS = 4;

/** Repeats `planvas run FILE -o FILE` with interrupts and kills. Only the file and the repository carry over. */
export async function simulateOnFile(harness: CodingHarness): Promise<void> {
  const { world, checker, disk, process } = harness;
  const { random } = world;

  async function run(): Promise<boolean> {
    const plan = disk.load();
    const { runner, ...dependencies } = harness.dependencies();
    const interrupt = new AbortController();
    if (random.chance(0.3)) harness.moveHead();
    if (random.chance(0.5) && harness.takeMove()) {
      void harness.pause().then(() => {
        if (random.chance(0.5)) return harness.kill();
        world.log("user: stop");
        interrupt.abort();
      });
    }
    const grant = { repository: "/repository", ...programsShown(plan), kinds: random.subset(["execute"], 0.5) };
    const ended = await runToEnd(plan, {
      ...dependencies,
      ...{ coding: { grant, runner }, budget: { dollars: checker.costs.budget ?? 1e6 } },
      ...{ clock: process.clock, signal: interrupt.signal },
      save: (saved) => disk.save(process, saved),
      watch(live) {
        checker.started(live.state.plan, grant);
        return { onText() {}, end: live.subscribe((state, entries) => checker.shown(state.plan, entries)) };
      },
    }).catch(harness.onRefused);
    if (!ended) return false;
    checker.ended(ended.ending);
    checker.settled();
    await disk.save(process, ended.plan);
    if (ended.ending.why === "finished") checker.checkFinished(ended.plan);
    return ended.ending.why === "finished";
  }

  do await run();
  while (random.chance(0.5) && harness.takeMove());
  harness.stopFaults();
  checker.costs.budget = undefined;
  for (let runs = 0; runs < MAX_RUNS; runs++) if (await run()) return;
  world.check("ends", false, "With no trouble left, the plan still does not get finished.");
}

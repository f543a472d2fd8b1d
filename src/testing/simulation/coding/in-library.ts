import { prepareCodingRun } from "../../../engine/executors/coding/prepare-run";
import { LivePlan } from "../../../engine/journal/live-plan";
import { isRunning } from "../../../engine/journal/state";
import { endRun, reopen, startRun } from "../../../engine/scheduler/actions";
import { drive } from "../../../engine/scheduler/drive";
import { isSkipped } from "../call";
import { serialize } from "../serialize";
import type { CodingHarness } from "./harness";
import { CodingUser } from "./user";

const MAX_ROUNDS = 100;

/** Simulates the command that runs a plan from its journal, with a user, until a kill or until the plan finishes. */
export async function simulateInLibrary(harness: CodingHarness): Promise<void> {
  const { world, checker, disk, process } = harness;
  const isNew = disk.isEmpty;
  const live = await openAndCheck(harness);
  live.subscribe(({ plan }, entries) => checker.shown(plan, entries));
  await endRun(live, "interrupted");

  /** The latest run, until its last process has ended. */
  let previous: Promise<unknown> = Promise.resolve();
  async function run(): Promise<void> {
    if (isRunning(live.state)) return;
    world.log("user: run");
    await previous;
    const { runner, ...dependencies } = harness.dependencies();
    await Promise.all([reopen(live), startRun(live)]);
    previous = (async () => {
      const isPrepared = await prepareCodingRun(live, runner.workspace).then(() => true, harness.onRefused);
      if (!isPrepared) await endRun(live, "stopped");
      const ending = await drive(live, { ...dependencies, coding: runner, attended: true });
      checker.ended(ending);
      await runner.settled();
      checker.settled();
    })().catch(harness.onError);
  }

  const user = new CodingUser(harness, live, run);
  await user.setBudget(checker.costs.budget);
  if (isNew) await user.approveAndRun();
  while (harness.takeMove()) {
    await harness.pause();
    await user.move();
  }
  if (world.random.chance(0.7)) {
    await run();
    await process.idle();
  }

  harness.stopFaults();
  await user.setBudget(undefined);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    await process.idle();
    const { plan, run: latest } = live.state;
    if (isRunning(live.state)) {
      if (!(await user.handlePending()))
        return world.check("ends", false, "The run waits, and there is nothing to wait for.");
    } else if (plan.subtasks.every(isSkipped)) return;
    else if (latest?.phase === "ended" && latest.ending.why === "finished" && user.hasOnlyRun) {
      checker.checkFinished(plan);
      checker.costs.checkAllCounted();
      return void (await openAndCheck(harness));
    } else await user.approveAndRun();
  }
  world.check("ends", false, "With no trouble left and everything approved, the plan still does not get finished.");
}

async function openAndCheck({ world, checker, disk, process }: CodingHarness): Promise<LivePlan> {
  if (disk.isEmpty) return LivePlan.create(disk.journalFor(process), process.clock, world.plan);
  const live = await LivePlan.open(disk.journalFor(process), process.clock);
  world.check(
    "kept",
    serialize(live.state) === serialize(disk.result),
    "The journal, read again, gives another state.",
  );
  // The last write before a kill may have been stored and never shown.
  checker.shown(live.state.plan, await live.entries(checker.entriesShown));
  return live;
}

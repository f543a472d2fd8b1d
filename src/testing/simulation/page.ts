import { LivePlan } from "../../engine/journal/live-plan";
import { isRunning } from "../../engine/journal/state";
import { allow, endRun, reopen, startRun } from "../../engine/scheduler/actions";
import { drive } from "../../engine/scheduler/drive";
import { answerOf } from "../../engine/status/answer";
import { tokensIn } from "../../llm/prompt";
import { POLICIES } from "../../planning/policies/policies";
import type { Harness } from "./harness";
import { serialize } from "./serialize";
import { User } from "./user";

const MAX_ROUNDS = 100;

/** Simulates one tab: opens the stored plan, and lets the user work until a crash or the plan finishes. */
export async function simulatePage(harness: Harness): Promise<void> {
  const { world, checker, disk, process } = harness;
  const { scenario, random } = world;
  const live = await openAndCheck(harness);
  live.subscribe((state, entries) => checker.checkSlots(state, entries));
  live.subscribe(({ plan }) => checker.shown(plan, (text) => disk.contains(text)));
  await Promise.all([
    endRun(live, "interrupted"),
    allow(live, { autoAccept: scenario.autoAccept, budget: checker.bill.budget ?? {} }),
  ]);
  checker.bill.confirmRaise();

  async function run(upTo?: string[]): Promise<void> {
    if (checker.current) return;
    checker.started(upTo !== undefined);
    await Promise.all([reopen(live), startRun(live, upTo)]);
    drive(live, { ...harness.dependencies(), policies: POLICIES, attended: true }).then((ending) => {
      checker.ended(ending, answerOf(live.state.plan), tokensIn(live.state.usage));
    }, harness.onError);
  }

  const user = new User(harness, { live, run, crash: () => harness.kill(), beginAction: () => (effect) => effect() });
  if (checker.run === 0 && (!scenario.edits || random.chance(0.8))) await user.approveAndRun();
  while (harness.takeMove()) {
    await harness.pause();
    await user.move();
  }
  if (random.chance(0.7)) {
    await user.resume();
    await process.idle();
  }

  harness.stopFaults();
  await user.raiseBudget(undefined);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    await process.idle();
    if (isRunning(live.state)) {
      if (!(await user.handlePending()))
        return world.check("ends", false, "The run waits, and there is nothing to wait for.");
    } else if (round > 0 && harness.isFinished(live.state.run?.phase === "ended" ? live.state.run.ending : undefined)) {
      return void (await openAndCheck(harness));
    } else await ((await user.handlePending()) || user.approveAndRun());
  }
  world.check("ends", false, "With no trouble left and everything approved, the plan still does not get finished.");
}

async function openAndCheck({ world, checker, disk, process }: Harness): Promise<LivePlan> {
  if (disk.isEmpty) return LivePlan.create(disk.journalFor(process), process.clock, world.plan);
  const live = await LivePlan.open(disk.journalFor(process), process.clock);
  const { plan } = live.state;
  const replays = serialize(live.state) === serialize(disk.result);
  world.check("kept", replays, "The journal, read again, gives another state.");
  if (!disk.unconfirmed) checker.checkOutcomesPreserved(world.plan, plan);
  checker.shown(plan, (text) => disk.contains(text));
  return live;
}

import { randomUUID } from "node:crypto";
import { systemClock, timestamp } from "../base/clock";
import { Refusal } from "../base/refusal";
import type { Entry } from "../engine/journal/events";
import { LivePlan } from "../engine/journal/live-plan";
import { isRunning, type PlanState } from "../engine/journal/state";
import { change, endRun } from "../engine/scheduler/actions";
import { type EndedRun, runUnattended, type UnattendedRun } from "../engine/scheduler/run-to-end";
import { toFilePlan } from "../engine/status/answer";
import { isWatched } from "../engine/status/watched";
import { ALREADY_RUNNING, type RunLock } from "../library/hosting/run-lock";
import type { FileStore } from "../node/library/file-store";
import { withStreamFile } from "../node/library/stream-file";
import { byUser } from "../plan/edits";
import { opsBetween } from "../plan/ops-between";
import type { Plan } from "../plan/schema";
import { isTemplate } from "../plan/template";
import { findPlan, warnOfDamage, withLibrary } from "./library-plans";
import type { Output } from "./output";
import { writePlanOrPrint } from "./plan-files";
import { printStatus } from "./terminal";

/** A server holds the lock for a moment after a run has ended, and while it marks a dead one as interrupted. */
const LOCK_WAIT_MS = 500;

type WatchedRun = UnattendedRun & Required<Pick<UnattendedRun, "watch">>;

/** A plan in the library that this command is to run, in the plan's own journal and under its run lock. */
export class LibraryRun {
  private unlock?: () => void;

  private constructor(
    private readonly store: FileStore,
    public key: string,
    private live: LivePlan,
  ) {}

  /** Refuses a plan that cannot be run now. Call `close` on the result. */
  static open(given: string): Promise<LibraryRun> {
    return withLibrary(async (store) => {
      const { key, deletedAt } = await findPlan(store, given);
      if (deletedAt) throw new Refusal("This plan is in the bin. Restore it in the editor to run it.");
      const run = new LibraryRun(store, key, await LivePlan.open(store.journal(key), systemClock));
      warnOfDamage(store, key);
      await run.claim().catch((error: unknown) => {
        run.close();
        throw error;
      });
      return run;
    });
  }

  get state(): PlanState {
    return this.live.state;
  }

  history(): Promise<Entry[]> {
    return this.live.entries();
  }

  /** Stores what `withFlags` changes, and runs the plan. `seen` is the plan that the command approves, with the flags. */
  async run(seen: Plan, withFlags: (plan: Plan) => Plan, options: WatchedRun, output: Output): Promise<EndedRun> {
    if (isTemplate(this.state.plan)) await this.switchToNewPlan(seen);
    // The flags are applied anew, so that they overwrite no edit that a page has made while the command was starting.
    else if (
      await change(this.live, (now) => byUser("Apply the flags of planvas run", opsBetween(now, withFlags(now))))
    )
      printStatus("The changes that these options make are saved in the plan.");
    const watch = (live: LivePlan) => withStreamFile(options.watch(live), this.store.place().folder, this.key, live);
    try {
      return await runUnattended(this.live, seen, { ...options, watch });
    } catch (error) {
      // The journal failed in mid-run. If that is because the plan was deleted, this is the only copy of its outcomes.
      if (isRunning(this.state)) await writePlanOrPrint(toFilePlan(this.state), output);
      throw error;
    } finally {
      this.close();
    }
  }

  close(): void {
    this.unlock?.();
    this.unlock = undefined;
    this.live.close();
  }

  private async claim(): Promise<void> {
    const { state, key } = this;
    if (isWatched(state)) {
      const whose = state.followed ? "follows a file that another program works on" : "is an agent's";
      throw new Refusal(
        `This plan ${whose}, so Planvas does not run it. To run a copy: planvas convert --plan ${key} | planvas run -`,
      );
    }
    // A template is only read, so any number of commands may run it at once.
    if (isTemplate(state.plan)) return;
    this.unlock = await acquire(this.store.runLock(key));
    await this.live.refresh();
    // Nobody else holds the lock, so a run that has not ended has lost its process.
    await endRun(this.live, "interrupted");
  }

  private async switchToNewPlan(filled: Plan): Promise<void> {
    this.close();
    this.key = randomUUID();
    this.unlock = await acquire(this.store.runLock(this.key));
    const plan = { ...filled, id: randomUUID(), createdAt: timestamp(systemClock) };
    this.live = await LivePlan.create(this.store.journal(this.key), systemClock, plan, [], "template");
    printStatus(`Made the plan ${this.key} from the template. To resume it, give that key as --plan.`);
  }
}

async function acquire(lock: RunLock): Promise<() => void> {
  let unlock = await lock.tryAcquire();
  if (!unlock) {
    const waited = new AbortController();
    await lock.whenFree(waited.signal).finally(systemClock.after(LOCK_WAIT_MS, () => waited.abort()));
    unlock = await lock.tryAcquire();
  }
  if (!unlock) throw new Refusal(`${ALREADY_RUNNING} Wait for it to end, or stop it in the editor.`);
  return unlock;
}

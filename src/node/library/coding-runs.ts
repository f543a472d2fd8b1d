import { once } from "node:events";
import { realpath } from "node:fs/promises";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import type { CodingRunner } from "../../engine/executors/coding/job";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import { failRun } from "../../engine/scheduler/actions";
import { isCodingPlan } from "../../plan/coding";
import type { Home } from "../home";
import type { Workers } from "../temporal/connect-workers";

/** The repository that a run works in, once it has both a subtask that needs one and a grant. */
export function repositoryOf({ plan, grant }: PlanState): string | undefined {
  return isCodingPlan(plan) ? grant?.repository : undefined;
}

/** One run's runner, which it gets at its start or when it comes to need one. */
export interface RunCoding {
  /** Undefined until the run needs one. */
  readonly runner?: CodingRunner;
  /** Resolves once the run has all that it needs to start, or has ended for lack of it. */
  ready: Promise<unknown>;
  subscribe(listener: (runner: CodingRunner) => void): () => void;
}

/** Gives each run in the server a workspace, and keeps that until the run's last process has ended. */
export class CodingRuns {
  /** By the plan's key. These never reject. */
  private readonly open = new Map<string, Promise<void>>();

  constructor(
    private readonly home: Home,
    private readonly slots?: number,
    private readonly workers?: Workers,
  ) {}

  /** `ended` aborts when the run ends. If no workspace can be had, the run ends with the reason. */
  host(key: string, live: LivePlan, ended: AbortSignal): RunCoding {
    let folder: string | undefined;
    let runner: CodingRunner | undefined;
    let listener: ((runner: CodingRunner) => void) | undefined;
    const fail = async (reason: string): Promise<undefined> => {
      // If the journal cannot be written, the driver fails too.
      if (!ended.aborted) await failRun(live, reason).catch(() => {});
    };
    const follow = async () => {
      const wanted = repositoryOf(live.state);
      if (ended.aborted || !wanted || wanted === folder) return undefined;
      if (folder)
        return fail(
          msg("The repository was changed from {folder} to {wanted}. Resume to work in that one.", { folder, wanted }),
        );
      folder = wanted;
      runner = await this.start(key, live, folder, ended).catch((error: unknown) => fail(messageOf(error)));
      if (runner && !ended.aborted) listener?.(runner);
    };
    // This listens before the run's driver does, so the run ends before a job can start in the wrong repository.
    if (!ended.aborted) ended.addEventListener("abort", live.subscribe(follow));
    return {
      get runner() {
        return runner;
      },
      ready: follow(),
      subscribe(next) {
        listener = next;
        return () => (listener = undefined);
      },
    };
  }

  /** Resolves when the runs that have ended have no process left. */
  async settled(): Promise<void> {
    await Promise.all(this.open.values());
  }

  private start(key: string, live: LivePlan, folder: string, ended: AbortSignal): Promise<CodingRunner> {
    return new Promise((resolve, reject) => {
      // After Stop, the agents take a moment to end, and they still have the worktrees that Resume needs.
      const work: Promise<void> = (this.open.get(key) ?? Promise.resolve())
        .then(() => this.work(live, folder, ended, resolve))
        .catch(reject)
        .finally(() => this.open.get(key) === work && this.open.delete(key));
      this.open.set(key, work);
    });
  }

  private async work(live: LivePlan, folder: string, ended: AbortSignal, onReady: (runner: CodingRunner) => void) {
    // Most servers never run an agent.
    const [{ openWorkspace }, { LocalRunner }, { prepareCodingRun }] = await Promise.all([
      import("../coding/open-workspace"),
      import("../../engine/executors/coding/local-runner"),
      import("../../engine/executors/coding/prepare-run"),
    ]);
    ended.throwIfAborted();
    const workspace = await openWorkspace(folder, this.home);
    try {
      // If the folder has lost its .git, git finds the repository around it, which the user has not allowed.
      if ((await realpath(workspace.repository.root)) !== (await realpath(folder)))
        throw new Refusal(
          msg("{folder} is no longer the top folder of a repository. Choose the repository again.", { folder }),
        );
      const runner = (await this.workers?.runnerFor(workspace, folder)) ?? new LocalRunner(workspace, this.slots);
      await prepareCodingRun(live, runner.workspace);
      onReady(runner);
      if (!ended.aborted) await once(ended, "abort");
      await runner.settled();
    } finally {
      await workspace.close();
    }
  }
}

import { msg } from "../../../base/messages";
import type { DeliveryJob, Success } from "./job";
import { JobFailed, type JobRun, whyCommandFailed } from "./job-run";
import { type Merged, mergeSources } from "./merge-sources";
import { tickTaskFile } from "./tick-task-file";
import type { Repository } from "./workspace";

/** The steps that may start a program, which another machine can do. */
interface Steps {
  merge(run: JobRun): Promise<Merged>;
  check(run: JobRun, commit: string): Promise<void>;
}

const HERE: Steps = { merge: mergeSources, check: checkCommit };

/** Merges the last subtasks' commits, and makes the branch only if the whole passes the plan's check. */
export async function doDelivery(run: JobRun<DeliveryJob>, steps = HERE): Promise<Success> {
  const { job, repository, hooks } = run;
  const { result: saved } = run.progress;
  const result = saved && job.check ? await run.withoutWorktree(saved) : (saved ?? (await mergeAndCheck(run, steps)));
  const { change } = result;
  if (change.files === 0 && !job.branch.exact) return result;
  const wanted = await withLastDelivery(repository, job.owner, job.branch);
  const { deliveries = [] } = (await repository.readProgress(job.owner)) ?? {};
  const next = { branch: wanted.name, commit: change.commit };
  await repository.writeProgress(job.owner, { deliveries: [next, ...deliveries] });
  hooks.signal.throwIfAborted();
  return { ...result, change: { ...change, branch: await repository.deliver(change.commit, wanted) } };
}

/** A run that was stopped or killed may have made the branch and not recorded that. It is still this plan's to move. */
export async function withLastDelivery(repository: Repository, owner: string, wanted: DeliveryJob["branch"]) {
  const { deliveries = [] } = (await repository.readProgress(owner)) ?? {};
  for (const previous of deliveries.filter(({ branch }) => branch === wanted.name)) {
    const isMovable = await repository.checkBranch(wanted.name, previous).then(
      () => true,
      () => false,
    );
    if (isMovable) return { ...wanted, previous };
  }
  return wanted;
}

async function mergeAndCheck(run: JobRun<DeliveryJob>, steps: Steps): Promise<Success> {
  const { job, repository, hooks } = run;
  const { check, base } = job;
  run.step(msg("Merging the subtasks' work"));
  const merged = await steps.merge(run);
  const { commit, caveats: unticked } = await tickTaskFile(run, merged.commit);
  const caveats = [...merged.caveats, ...unticked];
  const change = await run.changeOf(base, { commit, tree: await repository.treeOf(commit) });
  hooks.onCommitted(change);
  if (check) await steps.check(run, commit);
  const untested = check || change.files === 0 ? [] : [msg("The plan has no check, so nothing has tested the branch.")];
  const success = { summary: "", change: run.passed(change), caveats: [...caveats, ...untested] };
  await run.save({ result: success });
  return success;
}

export async function checkCommit(run: JobRun, commit: string): Promise<void> {
  const { check = "" } = run.job;
  await run.inWorktree(commit, false, async (worktree) => {
    await run.setUp(worktree);
    const failed = await run.check(worktree);
    if (!failed) return;
    throw new JobFailed(
      msg(
        "The subtasks' work fails the check once it is put together. Add a subtask after the last ones to fix it. {cause}",
        { cause: whyCommandFailed(check, failed) },
      ),
    );
  });
}

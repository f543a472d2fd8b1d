import { checkCommit } from "./do-delivery";
import type { StepJob, Success } from "./job";
import type { JobRun } from "./job-run";
import { mergeSources } from "./merge-sources";

export async function doStep(run: JobRun<StepJob>): Promise<Success> {
  const { commit, caveats } = await mergeSources(run);
  if (run.job.kind === "check") await checkCommit(run, commit);
  const change = await run.changeOf(commit, { commit, tree: await run.repository.treeOf(commit) });
  return { summary: "", change, caveats };
}

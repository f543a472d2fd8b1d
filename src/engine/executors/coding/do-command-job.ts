import { msg } from "../../../base/messages";
import { quote } from "../../../base/text";
import { fenced } from "./agent-prompts";
import type { CommandJob, Success } from "./job";
import { JobFailed, type JobRun, whyCommandFailed } from "./job-run";
import { mergeSources } from "./merge-sources";

/** Runs a shell command in a new worktree, and commits what it changed. Its output is the outcome. */
export async function doCommandJob(run: JobRun<CommandJob>): Promise<Success> {
  const { command, check = "" } = run.job;
  if (!command) throw new JobFailed(msg("It has no command. Enter one, then retry."));
  if (run.progress.result) return run.withoutWorktree(run.progress.result);
  const start = await mergeSources(run);
  return run.inWorktree(start.commit, false, async (worktree) => {
    await run.setUp(worktree);
    const result = await run.run(worktree, "command", command);
    const change = await run.commit(worktree, start.commit, command);
    if (result.exitCode !== 0) throw new JobFailed(whyCommandFailed(command, result));
    const failed = await run.check(worktree);
    if (failed) throw new JobFailed(msg("The check failed. {cause}", { cause: whyCommandFailed(check, failed) }));
    const output = result.output.trim();
    const summary = output
      ? fenced(output)
      : msg("{command} exited with 0, and printed nothing.", { command: quote(command) });
    const success = { summary, change: run.passed(change), caveats: start.caveats };
    await run.save({ result: success });
    return success;
  });
}

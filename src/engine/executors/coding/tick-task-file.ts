import { atMost, msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { quote } from "../../../base/text";
import type { DeliveryJob } from "./job";
import type { JobRun } from "./job-run";

/** Commits the task file's ticks on top of `commit`. A file that cannot be ticked is a caveat, and stops no delivery. */
export async function tickTaskFile(
  run: JobRun<DeliveryJob>,
  commit: string,
): Promise<{ commit: string; caveats: string[] }> {
  const { repository, job } = run;
  if (!job.taskFile) return { commit, caveats: [] };
  const { path, done } = job.taskFile;
  const notTicked = (why: string) => ({ commit, caveats: [msg("{path} was not ticked. {why}", { path, why })] });
  const own = await run.workspace.readTaskFile?.(path);
  const source = await versionToTick(run, commit, path, own?.text);
  if (source === undefined) return notTicked(msg("The result has no such file."));

  const { tickTasks } = await import("../../../formats/write-back/tick-tasks");
  let ticked: ReturnType<typeof tickTasks>;
  try {
    ticked = tickTasks(source, done, own?.currentTag);
  } catch (error) {
    if (error instanceof Refusal) return notTicked(error.message);
    throw error;
  }
  const missed = atMost(ticked.missed.map(({ id }) => quote(id)));
  const caveats =
    missed.length > 0
      ? [msg("In {path}, these were not ticked, as their text differs from the plan's: {missed}.", { path, missed })]
      : [];
  if (ticked.text === source) return { commit, caveats };
  const made = await repository.commitFile(commit, path, ticked.text, `Tick the finished tasks in ${path}`);
  return { commit: made.commit, caveats };
}

/** The result's own version, unless the plan came from uncommitted changes to a file that the work left alone. */
async function versionToTick(
  { repository, job }: JobRun<DeliveryJob>,
  commit: string,
  path: string,
  inCheckout: string | undefined,
): Promise<string | undefined> {
  const inResult = await repository.readFile(commit, path);
  if (inCheckout === undefined) return inResult;
  // Git may turn a checkout's line endings into CRLF, which is no change of the user's.
  const text = inResult === undefined || inResult.includes("\r\n") ? inCheckout : inCheckout.replaceAll("\r\n", "\n");
  const others = [job.base, await repository.head()];
  const versions = await Promise.all(others.map((other) => repository.readFile(other, path)));
  return versions.every((version) => version === inResult) ? text : inResult;
}

import { atMost, msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { quote } from "../../../base/text";
import { baseCommitOf, changeOf, storedChangeOf } from "../../../plan/code-change";
import { programsOf, runsAgent } from "../../../plan/coding";
import { titleOf } from "../../../plan/schema";
import { worksInRepository } from "../../../plan/subtask-kind";
import { MERGE } from "../../journal/events";
import { fingerprintOf } from "../../journal/fingerprint";
import type { LivePlan } from "../../journal/live-plan";
import type { PlanState } from "../../journal/state";
import { answerOf } from "../../status/answer";
import { hasFailed, statusOf } from "../../status/subtask-status";
import { withLastDelivery } from "./do-delivery";
import { jobKey, ownerOf, wantedBranch } from "./job-of";
import type { Repository, Workspace } from "./workspace";

/** Chooses the commit to start from, and refuses now what would otherwise stop the run after it had been paid for. */
export async function prepareCodingRun(live: LivePlan, { repository, agents }: Workspace): Promise<void> {
  await refuseMissingCommits(live.state, repository);
  if (!(await hasWorkOnBase(live.state, repository))) {
    const commit = await repository.head();
    await live.transact(({ state, record }) => {
      if (state.plan.baseCommit !== commit) record({ type: "base-chosen", commit });
    });
  }
  const { plan } = live.state;
  const toDo = plan.subtasks.filter((one) => runsAgent(one) && (statusOf(plan, one).open || hasFailed(one)));
  for (const agent of new Set(toDo.flatMap((subtask) => programsOf(plan, subtask).agent ?? [])))
    await agents.check(agent);
  const { name, exact, previous } = await withLastDelivery(repository, ownerOf(plan, MERGE), wantedBranch(plan));
  if (exact && answerOf(plan) === undefined) await repository.checkBranch(name, previous);
}

async function refuseMissingCommits({ plan }: PlanState, repository: Repository): Promise<void> {
  const commits = plan.subtasks.flatMap((subtask) => changeOf(subtask)?.commit ?? []);
  const missing = new Set(commits.length > 0 ? await repository.missing(commits) : []);
  if (missing.size === 0) return;
  const lost = plan.subtasks.filter((subtask) => missing.has(changeOf(subtask)?.commit ?? ""));
  throw new Refusal(
    msg(
      "This repository lacks the commits of {names}. Choose the repository that the plan ran in, fetch its refs/planvas/*, or run the plan afresh.",
      { names: atMost(lost.map((subtask) => quote(titleOf(subtask)))) },
    ),
  );
}

/** The base moves to HEAD only while nothing has been built on it, as that makes every outcome stale. */
async function hasWorkOnBase({ plan, redos, executions }: PlanState, repository: Repository): Promise<boolean> {
  const base = baseCommitOf(plan);
  if (!base || (await repository.missing([base])).length > 0) return false;
  const subtasks = plan.subtasks.filter((subtask) => worksInRepository(subtask) && redos.get(subtask.id) !== "");
  if (subtasks.some((one) => storedChangeOf(one) || one.draftOutcome || executions.get(one.id)?.draft)) return true;
  const restarted = plan.subtasks.filter(({ id }) => executions.get(id)?.work?.restartedAt && redos.has(id));
  for (const subtask of [...subtasks, ...restarted].filter((one) => statusOf(plan, one).ready)) {
    const saved = await repository.readProgress(jobKey(subtask.id, fingerprintOf(plan, subtask, false)));
    if (saved?.session || saved?.result) return true;
  }
  return false;
}

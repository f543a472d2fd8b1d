import { commandsIn, isCodingPlan, type Programs, programsOf, waitsForReview } from "../../plan/coding";
import type { Plan, Subtask } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import type { CodingGrant, PermissionRequest } from "../journal/coding/events";
import { hasUnheardMessage } from "../journal/coding/work";
import { subtaskOf, type Target } from "../journal/events";
import { isDropped, isFingerprintCurrent } from "../journal/fingerprint";
import type { PlanState } from "../journal/state";

/** Whether the user has allowed these very programs. Nothing else lets one start. */
export function isGranted(grant: CodingGrant | undefined, programs: Programs): boolean {
  if (!grant || (programs.agent !== undefined && !grant.agents.includes(programs.agent))) return false;
  return commandsIn(programs).every((command) => grant.commands.includes(command));
}

export function mayStartPrograms({ plan, grant }: PlanState, subtask: Subtask): boolean {
  return !worksInRepository(subtask) || isGranted(grant, programsOf(plan, subtask));
}

/** Every agent and command that a run of the plan could start. The user must be shown these before a grant. */
export function programsInPlan(plan: Plan): Pick<CodingGrant, "agents" | "commands"> {
  const subtasks = plan.subtasks.filter((subtask) => worksInRepository(subtask) && !isDropped(subtask));
  const all = isCodingPlan(plan) ? [...subtasks.map((subtask) => programsOf(plan, subtask)), programsOf(plan)] : [];
  return {
    agents: [...new Set(all.flatMap(({ agent }) => agent ?? []))],
    commands: [...new Set(all.flatMap(commandsIn))],
  };
}

/** Whether the plan has no repository yet, or names an agent or a command that the user has not allowed. */
export function needsGrant({ plan, grant }: Pick<PlanState, "plan" | "grant">): boolean {
  if (!isCodingPlan(plan)) return false;
  const { agents, commands } = programsInPlan(plan);
  return (
    !grant ||
    agents.some((name) => !grant.agents.includes(name)) ||
    commands.some((one) => !grant.commands.includes(one))
  );
}

export interface OpenRequest {
  target: Target;
  request: PermissionRequest & { at: string };
}

/** The agents' requests that wait for the user, oldest first. */
export function requestsAwaitingUser({ active, executions }: PlanState): OpenRequest[] {
  return [...active]
    .flatMap((target) => {
      const requests = executions.get(target)?.work?.requests ?? [];
      return requests.filter(({ answer }) => !answer).map((request) => ({ target, request }));
    })
    .sort((a, b) => a.request.at.localeCompare(b.request.at));
}

/** Whether a subtask's change has passed its check, and waits for the user to accept it or to send comments. */
export function awaitsReview({ plan, executions, active }: PlanState, target: Target): boolean {
  const subtask = subtaskOf(plan, target);
  const execution = executions.get(target);
  if (!subtask || !waitsForReview(subtask) || !execution?.draft?.change || execution.failure) return false;
  const isStopped = execution.resumable === true && subtask.state === "TODO";
  const isCurrent = active.has(target) || (isStopped && isFingerprintCurrent(plan, subtask, execution.fingerprint));
  return isCurrent && !hasUnheardMessage(execution) && execution.work?.acceptedCommit !== execution.draft.change.commit;
}

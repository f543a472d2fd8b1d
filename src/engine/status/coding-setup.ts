import { t, tc } from "../../base/i18n";
import { type Programs, programsOf, runsAgent } from "../../plan/coding";
import { isUnassigned } from "../../plan/coding-edits";
import type { Plan, Subtask } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import type { PlanState } from "../journal/state";
import { isGranted, needsGrant } from "./coding-status";
import { hasFailed, statusOf } from "./subtask-status";

/** The agents of the subtasks that have work left. Undefined stands for a subtask that has none yet. */
export function agentsNeeded(plan: Plan): Set<string | undefined> {
  const left = plan.subtasks.filter((one) => runsAgent(one) && (statusOf(plan, one).open || hasFailed(one)));
  return new Set(left.map((subtask) => programsOf(plan, subtask).agent));
}

/** Whether the user has to choose an agent, or to allow something, before the plan can run in full. */
export function needsSetup(state: PlanState): boolean {
  return needsGrant(state) || agentsNeeded(state.plan).has(undefined);
}

/** An imported list of coding tasks, which a model with no tools could only write about. */
export function isMeantForAgent({ plan, taskList, run, grant }: PlanState): boolean {
  const wasRunByModel = run && !grant;
  if (!taskList || wasRunByModel || plan.subtasks.some(({ tools }) => tools?.length)) return false;
  return plan.subtasks.some((subtask) => isUnassigned(subtask) && statusOf(plan, subtask).open);
}

const PROGRAM_NAMES: Record<keyof Programs, string> = {
  agent: tc("program", "agent"),
  setup: tc("program", "setup"),
  command: tc("program", "command"),
  check: tc("program", "check"),
};

/** Why the grant holds a subtask. Before there is any grant, that goes for all of them and needs no saying. */
export function whyNotAllowed({ plan, grant }: PlanState, subtask: Subtask): string | undefined {
  if (!grant || !worksInRepository(subtask) || subtask.state === "IN_PROGRESS" || !statusOf(plan, subtask).open)
    return undefined;
  const missing = Object.entries(programsOf(plan, subtask))
    .filter(([role, text]) => !isGranted(grant, { [role]: text }))
    .map(([role]) => PROGRAM_NAMES[role as keyof Programs]);
  return missing.length > 0 ? t("It runs once you allow its {missing}.", { missing }) : undefined;
}

import { memo } from "../base/memo";
import type { Plan, Subtask } from "./schema";
import { kindOf, SUBTASK_KINDS, worksInRepository } from "./subtask-kind";

// These fields accept any type, since a stored plan may use their names for something else. They mean something only on
// a subtask that works in a repository.

const textOf = (value: unknown) => (typeof value === "string" ? value.trim() : undefined);

/** The plan's `settings` for work in a repository. */
export interface CodingSettings {
  /** The agent of the subtasks that name none. It also resolves conflicts. */
  agent?: string;
  /** A shell command that must exit 0 for each agent's subtask, and for the whole. */
  check?: string;
  /** A shell command that prepares a new worktree, such as `npm ci`. */
  setup?: string;
  /** The name that the result's branch should have. */
  branch?: string;
}

const settingsIn = memo(({ agent, check, setup, branch }: Record<string, unknown>) => ({
  agent: textOf(agent) || undefined,
  check: textOf(check) || undefined,
  setup: textOf(setup) || undefined,
  branch: textOf(branch) || undefined,
}));

export function codingSettingsOf({ settings }: Pick<Plan, "settings">): CodingSettings {
  return settings ? settingsIn(settings) : {};
}

/** What will be started on the user's machine for a subtask, or for the delivery of the whole. */
export interface Programs {
  /** For a command and for the delivery, it only resolves conflicts. */
  agent?: string;
  setup?: string;
  command?: string;
  check?: string;
}

/** An empty `check` on a subtask means none. A command is judged by its own exit status, and not by the plan's check. */
export function programsOf(plan: Plan, subtask?: Subtask): Programs {
  const { agent, setup, check } = codingSettingsOf(plan);
  if (!subtask) return { agent: agent ?? firstNamedAgent(plan.subtasks), setup: check && setup, check };
  const ownCheck = textOf(subtask.check);
  return runsCommand(subtask)
    ? { agent, setup, command: textOf(subtask.command) || undefined, check: ownCheck || undefined }
    : { agent: textOf(subtask.agent) || agent, setup, check: (ownCheck ?? check) || undefined };
}

function firstNamedAgent(subtasks: readonly Subtask[]): string | undefined {
  return subtasks.map((subtask) => runsAgent(subtask) && textOf(subtask.agent)).find(Boolean) || undefined;
}

export function commandsIn({ setup, command, check }: Programs): string[] {
  return [setup, command, check].filter((text) => text !== undefined);
}

export function runsCommand(subtask: Pick<Subtask, "assignee">): boolean {
  return kindOf(subtask) === SUBTASK_KINDS.command;
}

export function runsAgent(subtask: Pick<Subtask, "assignee">): boolean {
  return kindOf(subtask) === SUBTASK_KINDS.agent;
}

/** Whether the subtask may leave failing a check that the code before it has not passed either. */
export function checkMayFail(subtask: Subtask): boolean {
  return runsAgent(subtask) && subtask.checkMayFail === true;
}

/** Whether the subtask's change must be accepted by the user before it is done. */
export function waitsForReview(subtask: Subtask): boolean {
  return runsAgent(subtask) && subtask.waitForReview === true;
}

const hasCodingSubtask = memo((subtasks: readonly Subtask[]) =>
  subtasks.some((one) => worksInRepository(one) && (one.state !== "ABANDONED" || one.abandonedBy === "failure")),
);

/** Whether the plan works in a repository. Its answer is then a branch, and only the local command can run it. */
export function isCodingPlan({ subtasks }: Pick<Plan, "subtasks">): boolean {
  return hasCodingSubtask(subtasks);
}

/** Who does a subtask that is added to the plan. Among agents' subtasks, a model's would write prose in place of code. */
export function newSubtaskFields(plan: Plan): Pick<Subtask, "assignee" | "agent"> {
  if (!plan.subtasks.some(runsAgent)) return {};
  const agent = codingSettingsOf(plan).agent ? undefined : firstNamedAgent(plan.subtasks);
  return { assignee: "agent", ...(agent && { agent }) };
}

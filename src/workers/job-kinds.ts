import type { CodingJob } from "../engine/executors/coding/job";
import type { WorkerInfo } from "./job-queue";

export const MODEL_KIND = "model";

export function runsCommands({ command, setup, check }: CodingJob): boolean {
  return Boolean(command || setup || check);
}

function codingKind(repository: string, agent: string | undefined, needsShell: boolean): string {
  return [repository.slice(0, 12), agent && `agent ${agent}`, needsShell && "commands"].filter(Boolean).join("/");
}

export function kindOf(job: CodingJob, repository: string): string {
  // A job with neither an agent nor a command only fails, and any worker that runs commands can say so.
  return codingKind(repository, job.agent, runsCommands(job) || !job.agent);
}

/** Every kind of job that a worker can do. */
export function kindsOf({ models, coding }: WorkerInfo): string[] {
  const kinds = models ? [MODEL_KIND] : [];
  if (!coding) return kinds;
  const { repository, agents, runsCommands } = coding;
  const withCommands = runsCommands ? [...agents, undefined].map((agent) => codingKind(repository, agent, true)) : [];
  return [...kinds, ...agents.map((agent) => codingKind(repository, agent, false)), ...withCommands];
}

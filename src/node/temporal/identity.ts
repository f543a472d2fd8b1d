import { tryParseJson } from "../../base/try-parse-json";
import { isRecord } from "../../plan/schema";
import { JOB_VERSION, type WorkerInfo } from "../../workers/job-queue";

// Temporal lists the identities of a task queue's pollers, so a worker's identity is all that it says of itself.

export function identityOf({ name, ...rest }: WorkerInfo): string {
  return `${name} ${JSON.stringify(rest)}`;
}

/** Only the name and the version are read from a worker of another version. */
export function workerWith(identity: string): WorkerInfo {
  const [, name = identity, json = ""] = /^(.*?) (\{.*)$/s.exec(identity) ?? [];
  const rest = tryParseJson(json);
  return isRecord(rest) && rest.version === JOB_VERSION
    ? { ...rest, name, version: JOB_VERSION }
    : { name, version: "" };
}

/** The task queue for one kind of job. */
export function taskQueueOf(queue: string, kind: string): string {
  return `${queue}/${JOB_VERSION}/${kind}`;
}

import { joinMessages, msg } from "../base/messages";
import type { Model, Models } from "./model";
import type { Waiting } from "./stream-reply";

const NO_WORKER = msg("No worker can take this.");

export const WAITING_TEXT: Record<Waiting, string> = {
  queued: msg("Queued at the provider…"),
  thinking: msg("The model is thinking…"),
  "workers-busy": msg("Waiting for a free worker…"),
  "no-worker": noWorkerStatus(msg("Start one that has a model, with planvas worker.")),
  "other-version": noWorkerStatus(msg("Some run another version of Planvas. Update them, or start another.")),
  "no-temporal": msg("Temporal does not answer. The work goes on when it is back."),
};

export function noWorkerStatus(advice: string): string {
  return joinMessages([NO_WORKER, advice]);
}

export function lacksWorker(status: string): boolean {
  return status.startsWith(NO_WORKER);
}

/**
 * Wraps the models to tell `onWaiting` whether any call is queued or thinking, or undefined when none is. A job may
 * make several calls at once, so one call answering does not clear the status of the others.
 */
export function withWaitReporting(
  models: Models,
  onWaiting: (waiting?: Waiting) => void,
  onWorker?: (name: string) => void,
): Models {
  const waits = new Map<symbol, Waiting>();
  const reporting = (model: Model): Model => ({
    ...model,
    ask(question) {
      const call = Symbol();
      const report = (waiting?: Waiting) => {
        if (waiting) waits.set(call, waiting);
        else waits.delete(call);
        const all = [...waits.values()];
        onWaiting(all.includes("thinking") ? "thinking" : all[0]);
      };
      // Clears a status left over from a call whose tab was closed.
      report(undefined);
      return model.ask({ ...question, onWaiting: report, onWorker });
    },
  });
  const { planner, executor, reviewer } = models;
  return { ...models, planner: reporting(planner), executor: reporting(executor), reviewer: reporting(reviewer) };
}

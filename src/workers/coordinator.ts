import type { Clock } from "../base/clock";
import type { Workspace } from "../engine/executors/coding/workspace";
import { digest } from "../engine/journal/fingerprint";
import { ModelFault } from "../llm/fault";
import type { Models } from "../llm/model";
import type { CommitTransfer } from "./coding-exchange";
import { MODEL_KIND } from "./job-kinds";
import type { JobQueue, WorkerInfo } from "./job-queue";
import type { CallReport, CallResult, ModelCall } from "./model-call";
import { RemoteJobs, WorkerLost } from "./remote-jobs";
import { remoteModels, type SendCall } from "./remote-models";
import { RemoteRunner } from "./remote-runner";
import { Roster } from "./roster";

/** What a run needs to call workers' models. */
export interface WorkerModels {
  models?: Models;
  subscribeToModels(listener: (models: Models) => void): () => void;
}

/** Gives runs their models and coding runners, which send the work to the workers on one queue. */
export class Coordinator {
  private constructor(
    private readonly jobs: RemoteJobs,
    private readonly closing: AbortController,
    /** In place of the workers' own count. */
    private readonly slots?: number,
  ) {}

  static async open(queue: JobQueue, clock: Clock, slots?: number): Promise<Coordinator> {
    const closing = new AbortController();
    const roster = await Roster.watch(queue, clock, closing.signal);
    return new Coordinator(new RemoteJobs(queue, roster, clock), closing, slots);
  }

  get workers(): WorkerInfo[] {
    return this.jobs.roster.workers;
  }

  /** A plan that needs no model gets none while no worker has one, or its optional reviews would wait for ever. */
  modelsFor(planId: string, needsModel: boolean): WorkerModels {
    const current = () => {
      const { workers } = this;
      if (!needsModel && !workers.some(({ models }) => models)) return undefined;
      const models = remoteModels(workers, this.callsOf(planId));
      return { ...models, slots: this.slots ?? models.slots };
    };
    return {
      models: current(),
      subscribeToModels: (listener) =>
        this.jobs.roster.subscribe(() => {
          const models = current();
          if (models) listener(models);
        }),
    };
  }

  /** `scope` keeps one plan's calls apart from another's. */
  callsOf(scope: string): SendCall {
    return (call, listener) => {
      const request = {
        id: `call-${digest([scope, questionIn(call)])}`,
        kind: MODEL_KIND,
        input: call,
        repeatable: true,
      };
      return this.jobs.run<CallReport, CallResult>(request, listener).catch((error: unknown) => {
        throw error instanceof WorkerLost ? new ModelFault("dropped", error.message) : error;
      });
    };
  }

  runnerFor(workspace: Workspace, transfer: CommitTransfer, clone: string): RemoteRunner {
    return new RemoteRunner(workspace, transfer, clone, this.jobs, this.slots);
  }

  /** Call it once every run has ended. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.jobs.settled();
  }
}

/** Without the date, so that a run that is resumed after midnight still finds its calls. */
function questionIn({ role, prompt, json }: ModelCall): string {
  return JSON.stringify([role, prompt, json]).replace(/Today is [\d-]{10}/g, "");
}

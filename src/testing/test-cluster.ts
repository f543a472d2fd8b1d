import { prepareCodingRun } from "../engine/executors/coding/prepare-run";
import type { Ending } from "../engine/journal/events";
import { memoryJournal } from "../engine/journal/journal";
import { LivePlan } from "../engine/journal/live-plan";
import { approve, endRun, reopen, startRun } from "../engine/scheduler/actions";
import { allowCoding } from "../engine/scheduler/coding-actions";
import { drive } from "../engine/scheduler/drive";
import { programsInPlan } from "../engine/status/coding-status";
import { modelsFor } from "../llm/model";
import { providerFor, SETTINGS_HINTS } from "../llm/provider";
import type { ModelSettings } from "../llm/settings";
import { isCodingPlan } from "../plan/coding";
import type { Plan } from "../plan/schema";
import { POLICIES } from "../planning/policies/policies";
import { codingHandler } from "../workers/coding-handler";
import { Coordinator } from "../workers/coordinator";
import { MODEL_KIND } from "../workers/job-kinds";
import { JOB_VERSION } from "../workers/job-queue";
import { describeModels, modelHandler } from "../workers/model-call";
import { states } from "./build-plan";
import { FakeClock } from "./fake-clock";
import { MemoryQueue, type MemoryWorker, memoryTransfer } from "./memory-queue";
import { MemoryWorkspace } from "./memory-workspace";
import { ScriptedModel } from "./scripted-model";

interface WorkerSetup {
  slots?: number;
  version?: string;
  /** False for a worker with no model. */
  model?: Partial<ModelSettings> | false;
  /** With this, it has a clone and the agent "coder". */
  allow?: string[];
}

/** One plan, its coordinators and its workers, with the real engine on all of them and a queue in memory. */
export class TestCluster {
  readonly clock = new FakeClock();
  readonly queue = new MemoryQueue(this.clock);
  /** Every worker calls this one endpoint, so it sees all that is paid for. */
  readonly model = new ScriptedModel(this.clock);
  /** The user's repository. */
  readonly workspace = new MemoryWorkspace(this.clock);
  readonly statuses = new Map<string | null, string>();
  readonly texts = new Map<string | null, string>();
  live!: LivePlan;
  private readonly journal = memoryJournal();
  private current?: { kill(): void };

  static async open(plan: Plan): Promise<TestCluster> {
    const cluster = new TestCluster();
    cluster.live = await LivePlan.create(cluster.journal, cluster.clock, plan);
    if (isCodingPlan(plan))
      await allowCoding(cluster.live, { repository: "/repo", ...programsInPlan(plan), kinds: [] });
    return cluster;
  }

  get states(): Record<string, string> {
    return states(this.live.state.plan);
  }

  async addWorker(name: string, { slots = 1, version = JOB_VERSION, model = {}, allow }: WorkerSetup = {}) {
    const { clock } = this;
    const settings = { baseUrl: "http://model.test/v1", plannerModel: "big", executorModel: "small", slots, ...model };
    const provider = providerFor(settings, (url, init) => this.model.fetch(url, init), SETTINGS_HINTS);
    const models = modelsFor(settings, () => provider, clock);
    const workspace = new MemoryWorkspace(clock);
    const transfer = memoryTransfer(workspace.repository);
    const coding = codingHandler({ workspace, transfer, allowed: allow ?? [], slots, clock });
    const worker: MemoryWorker = {
      info: {
        name,
        version,
        models: model ? await describeModels(models, new AbortController().signal) : undefined,
        coding: allow && {
          slots,
          repository: transfer.identity,
          agents: ["coder"],
          runsCommands: allow.includes("execute"),
        },
      },
      handlerFor: (kind) => (kind === MODEL_KIND ? modelHandler(models) : coding),
    };
    this.queue.add(worker);
    return Object.assign(worker, { workspace });
  }

  /** Approves the plan and runs it with a new coordinator, for `ms` of the clock. */
  async start(ms = 0): Promise<{ ended: Promise<Ending> }> {
    const { live, workspace, clock } = this;
    const { plan } = live.state;
    const queue = this.queue.connect();
    this.current = queue;
    const coordinator = await Coordinator.open(queue, clock);
    const coding = isCodingPlan(plan)
      ? coordinator.runnerFor(workspace, memoryTransfer(workspace.repository), "clone")
      : undefined;
    if (coding) await prepareCodingRun(live, coding.workspace);
    await Promise.all([approve(live, live.state.plan), reopen(live), startRun(live)]);
    const ended = drive(live, {
      ...coordinator.modelsFor(plan.id, !coding),
      coding,
      policies: POLICIES,
      attended: true,
      onText: (target, text) => this.texts.set(target, text),
      onStatus: (target, status) => this.statuses.set(target, status),
    }).finally(() => coordinator.close());
    await clock.advance(ms);
    return { ended };
  }

  async run(): Promise<Ending> {
    return this.clock.finish((await this.start()).ended);
  }

  /** The queue hears nothing more from the coordinator, and its run is marked as the next process would mark it. */
  async killCoordinator(): Promise<void> {
    this.current?.kill();
    await endRun(this.live, "interrupted");
    await this.clock.advance();
  }
}

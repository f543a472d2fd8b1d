import { memo } from "../../base/memo";
import { messageOf } from "../../base/text";
import { ModelFault } from "../../llm/fault";
import { metered } from "../../llm/meter";
import type { Models } from "../../llm/model";
import { limitConcurrency } from "../../llm/slots";
import type { Waiting } from "../../llm/stream-reply";
import { switchableModels } from "../../llm/switchable";
import { withWaitReporting } from "../../llm/waiting";
import type { CodingRunner } from "../executors/coding/job";
import type { RunContext } from "../executors/executor";
import { executorOf } from "../executors/executors";
import type { ToolRegistry } from "../executors/model/tool-use/tool";
import { assignableTools, usableTools } from "../executors/model/tool-use/tool-access";
import { runItem } from "../executors/rows/run-item";
import { type Amounts, type Ending, type Entry, MERGE, type PlanEvent, type Target } from "../journal/events";
import { stepOfItem } from "../journal/items/step-of-item";
import type { LivePlan, Transaction } from "../journal/live-plan";
import type { PlanState } from "../journal/state";
import { BudgetSpent, budgetLimitMessage } from "../status/budget";
import { decide, type Job, overBudget, type Rules, type Schedule } from "./decide";
import { BudgetMeter } from "./ledger";
import { outcomeCheck } from "./outcome-check";
import type { Conclusion, Policy } from "./policy";
import { statusReporter } from "./status-reporter";
import { toolCheck } from "./tool-check";

interface RunOptions {
  models?: Models;
  /** Subscribes to changes of `models` during the run. Returns a function that unsubscribes. */
  subscribeToModels?: (listener: (models: Models) => void) => () => void;
  /** The strategies' policies. They run after the built-in tool and outcome checks. */
  policies: readonly Policy[];
  /** Whether a user is present to enter outcomes, decide on proposals and consent to tool calls. */
  attended: boolean;
  registry?: ToolRegistry;
  /** Without one, no subtask that works in a repository starts. */
  coding?: CodingRunner;
  /** For a run that may get its `coding` later. Returns a function that unsubscribes. */
  subscribeToCoding?: (listener: (coding: CodingRunner) => void) => () => void;
  /** Receives the whole text that a target has streamed so far. That text never enters the journal. */
  onText?: (target: Target, text: string) => void;
  /** Receives a sentence on what a target is doing while it has no text to show, and "" when that ends. */
  onStatus?: (target: Target, status: string) => void;
}

/**
 * Runs a started run to its end: starts the jobs that `decide` lists and aborts the rest.
 * It advances on promises alone, never on timers, which a browser throttles in a hidden tab.
 * Rejects only if the journal cannot be written, and then aborts every call.
 */
export function drive(live: LivePlan, options: RunOptions): Promise<Ending> {
  return new Promise((resolve, reject) => new Driver(live, options, resolve, reject).start());
}

/** Every job ends with this. It is shared, because making an error takes longer than scheduling a job. */
const UNSCHEDULED: unknown = AbortSignal.abort().reason;

interface RunningJob {
  job: Job;
  controller: AbortController;
  meter: BudgetMeter;
  onStored?: () => void;
}

class Driver {
  private readonly running = new Map<string, RunningJob>();
  /** Memoised, so that all jobs share the same slots. */
  private readonly withSharedSlots = memo(limitConcurrency);
  private readonly subscriptions: (() => void)[] = [];
  private models?: Models;
  private coding?: CodingRunner;
  private nextCall?: Amounts;
  private isOver = false;
  /** `decide` under the current rules, cached for each state. Replace it when `models`, `coding` or `nextCall` changes. */
  private scheduleFor: (state: PlanState) => Schedule;

  constructor(
    private readonly live: LivePlan,
    private readonly options: RunOptions,
    private readonly resolve: (ending: Ending) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    this.models = options.models;
    this.coding = options.coding;
    this.scheduleFor = this.newScheduler();
  }

  start(): void {
    this.subscriptions.push(this.live.subscribe((_, entries) => this.onEntries(entries), this.fail));
    const { subscribeToModels, subscribeToCoding } = this.options;
    if (subscribeToModels) this.subscriptions.push(subscribeToModels((models) => this.goOnWith({ models })));
    if (subscribeToCoding) this.subscriptions.push(subscribeToCoding((coding) => this.goOnWith({ coding })));
    this.watchSlots(this.coding);
    this.reconcile();
  }

  private watchSlots(coding: CodingRunner | undefined): void {
    if (coding) this.subscriptions.push(coding.onSlotsChanged(() => this.goOnWith({})));
  }

  private goOnWith({ models = this.models, coding = this.coding }): void {
    if (coding !== this.coding) this.watchSlots(coding);
    this.models = models;
    this.coding = coding;
    this.scheduleFor = this.newScheduler();
    this.reconcile();
  }

  private newScheduler(): (state: PlanState) => Schedule {
    const { models, coding, nextCall, options } = this;
    const policies = models ? [toolCheck, outcomeCheck, ...options.policies] : [];
    const { attended } = options;
    const rules: Rules = { slots: models?.slots ?? 1, codingSlots: coding?.slots, policies, attended, nextCall };
    return memo((state: PlanState) => decide(state, rules));
  }

  /** The run's end counts even if another host has since started a run, or both would drive that one. */
  private onEntries(entries: readonly Entry[]): void {
    const ended = entries.find((entry) => entry.type === "run-ended");
    if (ended) this.finish(ended.ending);
    else this.reconcile();
  }

  /** Makes the running jobs match the schedule, and records the schedule's events. */
  private reconcile(): void {
    const { live, running } = this;
    const { jobs, events } = this.scheduleFor(live.state);
    const scheduled = new Set(jobs.map(({ key }) => key));
    for (const [key, { controller }] of running) {
      if (scheduled.has(key)) continue;
      controller.abort(UNSCHEDULED);
      running.delete(key);
    }
    for (const job of jobs) if (!running.has(job.key)) this.startJob(job);
    if (events.length > 0) live.transact((transaction) => this.recordConsequences(transaction)).catch(this.fail);
    if (live.state.run?.phase === "ended") this.finish(live.state.run.ending);
  }

  private startJob(job: Job): void {
    const started = { job, controller: new AbortController(), meter: new BudgetMeter(this.live, job.target) };
    this.running.set(job.key, started);
    void started.meter.batch(() => this.runJob(started));
  }

  private async runJob(running: RunningJob): Promise<void> {
    const { job, controller } = running;
    let wasOverBudget = false;
    const conclusion = await this.perform(running)?.catch((error: unknown) => {
      wasOverBudget = error instanceof BudgetSpent;
      if (error instanceof BudgetSpent && error.nextCall) {
        this.nextCall = error.nextCall;
        this.scheduleFor = this.newScheduler();
      }
      return conclusionForError(job, error);
    });
    if (await this.record(running, conclusion)) running.onStored?.();
    if (!wasOverBudget || controller.signal.aborted) return;
    // The budget was raised before the refusal could be recorded, so the job is still scheduled. Start it again.
    this.running.delete(job.key);
    this.reconcile();
  }

  /** Hands a job to its executor or its policy, with the context that they need. */
  private perform(running: RunningJob): Promise<Conclusion> | undefined {
    const { live, coding } = this;
    const { registry, attended, onText, onStatus } = this.options;
    const { job, controller, meter } = running;
    // A job with no target judges the answer.
    const status = statusReporter((text) => onStatus?.(job.target ?? MERGE, text));
    const note = (event: PlanEvent) => this.record(running, event);
    const onWorker = (worker: string) =>
      void (job.kind !== "judge" && this.record(running, assigned(job.target, worker)));
    const models = this.meteredModels(meter, status.onWaiting, onWorker);
    const context = { signal: controller.signal, now: live.clock.now(), note, coding };

    if (job.kind === "judge") {
      if (!models) return undefined;
      const tools = usableTools(this.models, assignableTools(live.state, { registry, attended }));
      return job.act({ ...context, models, tools });
    }
    const runContext: RunContext = {
      ...context,
      models,
      registry,
      attended,
      clock: live.clock,
      currentState: () => live.state,
      subscribe: (listener) => live.subscribe(listener),
      spend: (spend) => meter.countNow(spend),
      admit: () => meter.admit(),
      onStored: (listener) => (running.onStored = listener),
      commit: (event) => this.commit(running, event),
      onText: (text) => onText?.(job.target, text),
      onProgress: status.onProgress,
      onWorker,
    };
    if (job.kind === "item") return runItem(live.state, { target: job.target, key: job.item }, runContext);
    const executor = executorOf(live.state.plan, job.target);
    // `decide` lists no job for a subtask that the user completes.
    return "run" in executor ? executor.run(live.state, job.target, runContext) : undefined;
  }

  /** The models for one job. Each call goes to the latest models, takes a shared slot and counts against the budget. */
  private meteredModels(
    meter: BudgetMeter,
    onWaiting: (waiting?: Waiting) => void,
    onWorker: (name: string) => void,
  ): Models | undefined {
    const initial = this.models;
    const wrap = memo((models: Models) =>
      withWaitReporting(metered(this.withSharedSlots(models), meter), onWaiting, onWorker),
    );
    return initial && switchableModels(() => wrap(this.models ?? initial));
  }

  /** Stores a job's costs, and its conclusion if the job is still scheduled. Resolves to true if it stored both. */
  private record({ job, controller, meter }: RunningJob, conclusion: Conclusion | undefined) {
    return meter
      .transact((transaction, before) => {
        // A reply that arrives after Stop or an edit is paid for, but changes nothing else.
        if (!conclusion || controller.signal.aborted) return false;
        // Only a policy's job can depend on costs. The schedule from before them is cached already.
        const { jobs } = this.scheduleFor(job.kind === "judge" ? transaction.state : before);
        if (!jobs.some(({ key }) => key === job.key)) return false;
        if (typeof conclusion === "function") conclusion(transaction);
        else transaction.record(conclusion);
        this.recordConsequences(transaction);
        return true;
      })
      .catch(this.fail);
  }

  /** Like `record`, but if the event is not stored it aborts the job and throws. */
  private async commit(running: RunningJob, event: PlanEvent): Promise<PlanState> {
    if (!(await this.record(running, event))) running.controller.abort();
    // A page that loses its server keeps this event only in memory, and then ends the run. That end must come before
    // the call, or the run's next host would make the call again.
    else if ((event.type === "item-step" ? event.step : event).type === "tool-started") await this.live.flush();
    running.controller.signal.throwIfAborted();
    return this.live.state;
  }

  /** Records the schedule's events until it has none, so that one append takes a run from a reply to the next call. */
  private recordConsequences(transaction: Transaction): void {
    if (this.isOver) return;
    const next = () => this.scheduleFor(transaction.state).events;
    for (let events = next(); events.length > 0; events = next()) events.forEach(transaction.record);
  }

  private finish(ending: Ending): void {
    this.stop();
    this.resolve(ending);
  }

  /** The journal has failed. Neither an outcome nor Stop can be recorded any more, so abort every call at once. */
  private readonly fail = (error: unknown): void => {
    this.stop();
    this.reject(error);
  };

  private stop(): void {
    this.isOver = true;
    for (const unsubscribe of this.subscriptions) unsubscribe();
    for (const { controller } of this.running.values()) controller.abort();
  }
}

/** A worker is recorded once, however many calls or rows it does. */
function assigned(target: Target, worker: string): Conclusion {
  return ({ state, record }) =>
    state.executions.get(target)?.workers?.includes(worker) || record({ type: "worker-assigned", target, worker });
}

function conclusionForError(job: Job, error: unknown): Conclusion {
  const { kind, target } = job;
  const item = job.kind === "item" && { target: job.target, key: job.item };
  if (error instanceof BudgetSpent) {
    if (item) return stepOfItem(item, { type: "released", target: item.target });
    if (target !== undefined) return { type: "released", target };
    return ({ state, record }) =>
      budgetLimitMessage(state, error.nextCall) && record({ type: "run-ended", ending: overBudget(error) });
  }
  // A fault such as a bad key would fail every subtask in turn, so it ends the run with one message instead.
  if (kind === "judge" || !(error instanceof ModelFault) || error.consequence === "halt") {
    return { type: "run-ended", ending: { why: "fault", message: messageOf(error) } };
  }
  const reason = error.message;
  return item
    ? { type: "item-ended", ...item, reason }
    : { type: "faltered", target, failure: { reason, onMerits: false } };
}

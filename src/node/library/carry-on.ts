import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt, messageOf, quote } from "../../base/text";
import type { Target } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { PlanState } from "../../engine/journal/state";
import { drive } from "../../engine/scheduler/drive";
import { answerOf } from "../../engine/status/answer";
import { needsModel, statusOf } from "../../engine/status/subtask-status";
import { newsOf } from "../../insights/run-news";
import { afterAdoption } from "../../library/handover/adoption-time";
import type { Models } from "../../llm/model";
import { SETTINGS_HINTS } from "../../llm/provider";
import { storedChangeOf } from "../../plan/code-change";
import { isCodingPlan, runsAgent } from "../../plan/coding";
import { titleOf } from "../../plan/schema";
import { isUpForReview } from "../../plan/strategy";
import { POLICIES } from "../../planning/policies/policies";
import { connectModels } from "../connect-models";
import type { Workers } from "../temporal/connect-workers";
import { type RunCoding, repositoryOf } from "./coding-runs";
import type { LiveSettings, RunResources } from "./hosted-runs";
import { reportNeeds } from "./report-needs";
import { RunTools } from "./run-tools";

export interface TakeOver extends RunResources {
  /** The id of the page that started the run. */
  page: string;
  /** That page left the run to the command from its start. */
  inCommand: boolean;
  coding: RunCoding;
  settings: LiveSettings;
  /** Aborts the page's calls that the run has not adopted. */
  releaseCalls(): void;
  onText(target: Target, text: string): void;
  onStatus(target: Target, status: string): void;
  /** Aborted when the run ends. */
  signal: AbortSignal;
}

/** Drives a run that a page has left or handed over. It stays attended: consent and proposals wait for the user. */
export async function carryOn(live: LivePlan, run: TakeOver): Promise<void> {
  const { signal, coding, report, onText, onStatus } = run;
  const name = () => quote(excerpt(titleOf(live.state.plan), 80));
  const tools = new RunTools(run, run.page, run.settings);
  const models = run.workers ? workersModels(run.workers, live.state) : new LatestModels(run);
  let cancelTimer: (() => void) | undefined;
  // By the time that a stopped run has finished loading, the next may have started.
  let endState: PlanState | undefined;
  signal.addEventListener("abort", () => (endState = live.state));
  const withoutModel = (error: unknown) => {
    const { plan } = live.state;
    const needsReviewer = plan.subtasks.some(
      (one) => runsAgent(one) && statusOf(plan, one).open && isUpForReview(plan, one),
    );
    if (!isCodingPlan(plan) || needsModel(plan) || needsReviewer) throw error;
    report(`${name()} runs with no model, so none reviews its work. ${messageOf(error)}`);
  };
  report(`${name()} ${startLine(live.state, run.inCommand)}`);
  const stopReporting = reportNeeds(live, (line) => report(`${name()}: ${line}`));
  try {
    await Promise.all([models.load().catch(withoutModel), tools.ready(live.state.plan, signal), coding.ready]);
    if (!signal.aborted) {
      cancelTimer = afterAdoption(live, run.releaseCalls);
      await drive(live, {
        models: models.current,
        subscribeToModels: models.subscribe,
        coding: coding.runner,
        subscribeToCoding: coding.subscribe,
        registry: tools.registry,
        policies: POLICIES,
        attended: true,
        onText,
        onStatus,
      });
    }
    report(`${name()}: ${endingLine(endState ?? live.state)}`);
  } catch (error) {
    report(`${name()}: Failed. ${messageOf(error)}`);
    throw error;
  } finally {
    stopReporting();
    cancelTimer?.();
    models.close();
    void tools.close();
  }
}

function startLine(state: PlanState, inCommand: boolean): string {
  if (!inCommand) return "goes on running here, as its tab was closed or reloaded.";
  const repository = repositoryOf(state);
  return `is running here${repository ? `, on ${repository}` : ""}. It goes on if you close its tab.`;
}

function endingLine(state: PlanState): string {
  if (state.run?.phase === "ended" && state.run.ending.why === "interrupted")
    return "Interrupted, as Planvas is stopping. Finished work is kept: start planvas, and press Resume.";
  const news = newsOf(state).at(-1);
  const branch = news?.kind === "done" && answerOf(state.plan) !== undefined && storedChangeOf(state.plan)?.branch;
  return news
    ? `${news.headline}. ${branch ? `The work is on the branch ${branch}.` : news.detail}`
    : "The run has ended.";
}

function workersModels({ coordinator }: Workers, { plan }: PlanState) {
  const { models, subscribeToModels } = coordinator.modelsFor(plan.id, !isCodingPlan(plan) || needsModel(plan));
  return { current: models, subscribe: subscribeToModels, load: async () => {}, close() {} };
}

/** The models in Settings, which the user may change during the run. Their calls adopt those that the page made. */
class LatestModels {
  current?: Models;
  private listener?: (models: Models) => void;
  private loads = 0;
  private latest?: Promise<unknown>;
  readonly close: () => void;

  constructor(private readonly run: TakeOver) {
    // If the new model cannot be used yet, as while it downloads, the old one stays in use.
    this.close = run.setup.subscribe(() => (this.latest = this.connect().catch(() => {})));
  }

  async load(): Promise<void> {
    await this.connect();
    await this.latest;
  }

  subscribe = (listener: (models: Models) => void): (() => void) => {
    this.listener = listener;
    return () => (this.listener = undefined);
  };

  private async connect(): Promise<void> {
    const { setup, calls, page } = this.run;
    const load = ++this.loads;
    const models = await connectModels(setup, {
      advice: SETTINGS_HINTS,
      wrapFetch: (fetch) => calls.adoptingFetch(page, fetch),
      onMissing() {
        throw new Refusal(msg("The built-in model is not downloaded. Download it in Settings, then resume."));
      },
    });
    if (!models || (load !== this.loads && this.current)) return;
    this.current = models;
    this.listener?.(models);
  }
}

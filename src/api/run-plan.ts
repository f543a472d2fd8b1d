import { systemClock } from "../base/clock";
import { runToEnd, whyNotFinished } from "../engine/scheduler/run-to-end";
import { validateBudget } from "../engine/status/budget";
import { answerCaveats } from "../engine/status/caveats";
import { unverifiedLinksOf } from "../engine/status/link-check";
import { runNeedsModel } from "../engine/status/work-to-run";
import { changesOfRun } from "../insights/answer-changes/answer-changes";
import { type OptionName, openCoding } from "../node/coding/unattended-options";
import { Home } from "../node/home";
import { blankPageWarnings, documentsAndInputsOf } from "../plan/documents";
import { sourcesOfAnswer } from "../plan/sources";
import { withStrategy } from "../plan/strategy";
import { readyToRun } from "../plan/template";
import { POLICIES } from "../planning/policies/policies";
import { planAsInFile } from "../sharing/plan-file";
import { modelsFromOptions, noModel } from "./models";
import { checkOptions } from "./options";
import { toEnginePlan, toPublicPlan } from "./plans";
import { reportProgress } from "./progress";
import type { PlanSource, Progress, RunOptions, RunResult } from "./public";
import { toolRegistryOf } from "./tools";

const optionName: OptionName = (option, value) =>
  `the option ${option}${value && `: ${option === "allow" ? `["${value}"]` : value}`}`;

export async function runPlan(source: PlanSource, options: RunOptions = {}): Promise<RunResult> {
  checkOptions(options);
  const registry = toolRegistryOf(options.tools);
  const { concurrency, length, review, maxReplans, coverage, split, fresh, onProgress, onCheckpoint } = options;
  const values = new Map(Object.entries(options.inputs ?? {}));
  const read = readyToRun(toEnginePlan(source, "run"), values);
  const opening = { home: new Home(), plan: read, path: options.taskFile, name: optionName };
  const coding = await openCoding(options, { fresh }, opening);
  const plan = withStrategy(coding?.applyTo(read, { fresh }) ?? read, {
    length,
    review,
    maxReplans,
    coverage,
    split,
  });

  const thrown = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, thrown.signal]) : thrown.signal;
  const report = async (progress: Progress) => {
    try {
      if (!thrown.signal.aborted) await onProgress?.(progress);
    } catch (error) {
      // If the callback's error reached the engine, it would be retried as a dropped connection.
      thrown.abort(error);
    }
  };

  for (const message of blankPageWarnings(documentsAndInputsOf(plan))) {
    await report({ type: "warning", id: null, name: "Documents", message });
  }

  const models = await modelsFromOptions(options, { slots: concurrency, signal }).catch((error: unknown) => {
    // An abort during a download ends the run like any other abort.
    if (signal.aborted) return undefined;
    throw error;
  });
  const needsReviewer = coding && review && review !== "never";
  if (!models && !signal.aborted && (runNeedsModel(plan, { fresh }) || coverage || needsReviewer)) throw noModel();
  const prepared = await coding?.prepare(plan, { fresh }, concurrency);
  for (const message of (prepared && (await coding?.warnings(plan, prepared))) ?? []) {
    await report({ type: "warning", id: null, name: "Repository", message });
  }

  // A budget for agents needs no price of a model that at most reviews their work.
  const priced = coding && !runNeedsModel(plan, { fresh }) ? undefined : models;
  const ended = await runToEnd(plan, {
    models,
    policies: POLICIES,
    registry,
    coding: prepared,
    trial: options.tryRows,
    fresh,
    budget: validateBudget({ tokens: options.budgetTokens, dollars: options.budgetDollars }, priced),
    clock: systemClock,
    signal,
    save: onCheckpoint && (async (saved) => void (await onCheckpoint(toPublicPlan(planAsInFile(saved))))),
    watch: onProgress && ((live) => reportProgress(live, report)),
  }).finally(() => coding?.workspace.close());
  if (ended.ending.why === "finished") await coding?.forgetResults(ended.plan);
  thrown.signal.throwIfAborted();

  const { why } = ended.ending;
  const result = { plan: toPublicPlan(planAsInFile(ended.plan)), usage: { ...ended.state.usage } };
  if (why === "finished") {
    const read = {
      sources: structuredClone(sourcesOfAnswer(ended.plan)),
      unverifiedLinks: unverifiedLinksOf(ended.state),
      caveats: [...answerCaveats(ended.state.plan)],
    };
    const changes = changesOfRun(ended);
    return { ...result, ending: why, answer: ended.plan.outcome ?? "", ...read, ...(changes && { changes }) };
  }
  const ending =
    why === "fault" || why === "over-budget"
      ? why
      : why === "unfinished" || why === "too-large"
        ? "unfinished"
        : "stopped";
  return { ...result, ending, message: whyNotFinished(ended) };
}

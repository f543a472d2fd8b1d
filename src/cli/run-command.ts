import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { systemClock } from "../base/clock";
import { english } from "../base/format-message";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import type { LivePlan } from "../engine/journal/live-plan";
import { traceOf } from "../engine/journal/trace";
import { type EndedRun, requireItems, runToEnd, whyNotFinished } from "../engine/scheduler/run-to-end";
import { toFilePlan } from "../engine/status/answer";
import { validateBudget } from "../engine/status/budget";
import { checkItemSources } from "../engine/status/item-list";
import { finishedTrial, formatProgress, whyRunIsStuck } from "../engine/status/progress";
import { previewRun, previewText } from "../engine/status/run-preview";
import { callsWithUnknownEffect } from "../engine/status/saved-calls";
import { hasReachedTargets, neededFor } from "../engine/status/scope";
import { runNeedsModel } from "../engine/status/work-to-run";
import type { ReadFormat } from "../formats/format-names";
import { readPlan } from "../formats/read-plan";
import { diagnosticsOf } from "../insights/diagnostics";
import { costText } from "../insights/spending";
import { addUsage, NO_USAGE } from "../llm/prompt";
import { type CodingOptions, type OptionName, openCoding } from "../node/coding/unattended-options";
import { readBytes, writeAtomically } from "../node/files";
import { Home } from "../node/home";
import type { ModelFlags } from "../node/model-setup";
import type { Workers } from "../node/temporal/connect-workers";
import { isCodingPlan } from "../plan/coding";
import type { Plan } from "../plan/schema";
import { type Strategy, withStrategy } from "../plan/strategy";
import { POLICIES } from "../planning/policies/policies";
import { closingLines, openingLines } from "./coding-messages";
import { answerLines, freshRunLine } from "./fresh-messages";
import { fillInputs, readInputs, warnAboutInputs } from "./inputs";
import { applyKeepFlags, type KeepFlags } from "./keep-flags";
import type { LibraryRun } from "./library-run";
import { modelsFromFlags, noAgentOrModel, noModel } from "./models";
import { isFile, Output, type OutputFlag } from "./output";
import { type PlanSource, readValidPlan, withJournal, writePlanOrPrint } from "./plan-files";
import { parseRerunFlags, type RerunFlags } from "./rerun-flags";
import { caveatLines, sourceLines, toolWarnings, unknownEffectWarnings } from "./run-messages";
import { showRun } from "./run-progress";
import { RunSaver } from "./run-saver";
import { EXIT, interruptSignal, printStatus } from "./terminal";
import { openToolRegistry, type ToolFlags } from "./tool-registry";
import { describeWorkers, type WorkerFlags, workersFromFlags } from "./workers";

interface RunFlags
  extends ModelFlags,
    OutputFlag,
    CodingOptions,
    KeepFlags,
    RerunFlags,
    ToolFlags,
    WorkerFlags,
    Partial<Pick<Strategy, "length" | "review" | "maxReplans" | "coverage" | "split">> {
  budgetTokens?: number;
  budgetDollars?: number;
  trace?: string;
  tryRows?: string;
  input?: string[];
}

type ReadPlan = { plan: Plan; format?: ReadFormat };

export async function runCommand(source: PlanSource, flags: RunFlags) {
  const output = await Output.open(flags, { exclusive: true });
  const runWithWorkers = async (read: ReadPlan, library?: LibraryRun) => {
    const workers = await workersFromFlags(flags);
    return run(source, read, flags, output, { library, workers }).finally(() => workers?.close());
  };
  if (typeof source === "string") return runWithWorkers(await readValidPlan(source, "run"));
  const library = await (await import("./library-run")).LibraryRun.open(source.key);
  return runWithWorkers(library.state, library).finally(() => library.close());
}

/** `read` is the plan as it stood when the command was given, which is what the command approves. */
async function run(
  source: PlanSource,
  { plan: read, format }: ReadPlan,
  flags: RunFlags,
  output: Output,
  { library, workers }: { library?: LibraryRun; workers?: Workers },
) {
  const { length, review, maxReplans, coverage, split, trace, fresh, tryRows: trial } = flags;
  const values = await readInputs(source, flags.input);
  const { upTo, again } = parseRerunFlags(read, flags);
  const request = { upTo, again, fresh };
  const path = typeof source === "string" && source !== "-" && format !== "json" ? source : undefined;
  const opening = { home: new Home(), plan: read, path, library: library?.state, name: flagName };
  const coding = await openCoding(flags, request, opening);
  const withFlags = (given: Plan) => {
    const kept = applyKeepFlags(fillInputs(given, values), flags, library?.state);
    return withStrategy(coding?.applyTo(kept, request) ?? kept, { length, review, maxReplans, coverage, split });
  };
  const plan = withFlags(read);
  warnAboutInputs(read, plan);
  if (trial !== undefined) requireItems(plan, trial);
  checkItemSources(plan, upTo && neededFor(plan, upTo));
  const needsModel = Boolean(runNeedsModel(plan, request) || coverage || (coding && review && review !== "never"));
  const remote = workers?.coordinator.modelsFor(plan.id, needsModel);
  const models = remote ? remote.models : await modelsFromFlags(flags, flags.concurrency);
  const wantsAgent = !coding && isTaskFile(format) && !flags.allowTool;
  if (!models && needsModel) throw wantsAgent ? noAgentOrModel(path ?? "FILE") : noModel();
  if (wantsAgent) printStatus(nothingWillBeBuilt(path ?? "FILE"));
  const prepared = await coding?.prepare(plan, request, flags.concurrency, workers);
  const opened = coding && prepared ? await openingLines(coding, prepared, plan) : [];
  // A budget for agents needs no price of a model that at most reviews their work.
  const hasNoWorker = workers?.coordinator.workers.length === 0;
  const priced = (coding && !runNeedsModel(plan, request)) || hasNoWorker ? undefined : models;
  const budget = validateBudget({ tokens: flags.budgetTokens, dollars: flags.budgetDollars }, priced);
  const asFile = library ? toFilePlan({ ...library.state, plan }) : plan;
  if (isFile(flags.output)) await refuseToLoseToolCalls(flags.output, asFile);
  if (trace !== undefined) await startTrace(trace, [source, flags.output]);

  // This writes the file at once. The library keeps the progress of its own plans, so their file then waits for the end.
  const saver = output.isFile ? await RunSaver.start(output, asFile) : undefined;
  const registry = await openToolRegistry(flags, "running");
  const signal = interruptSignal();
  const watch = (live: LivePlan) => {
    for (const warning of toolWarnings(live.state.plan, registry, models)) printStatus(warning);
    if (workers) printStatus(describeWorkers(workers));
    for (const line of opened) printStatus(line);
    if (fresh) printStatus(freshRunLine(live.state.plan));
    printStatus(previewText(previewRun(live.state, upTo)));
    return showRun(live);
  };
  const options = {
    models,
    subscribeToModels: remote?.subscribeToModels,
    policies: POLICIES,
    budget,
    upTo,
    again,
    trial,
    fresh,
    signal,
    registry,
    watch,
    coding: prepared,
  };
  const running = library
    ? library.run(plan, withFlags, options, output)
    : runToEnd(plan, {
        ...options,
        clock: systemClock,
        registry: saver?.guard(registry) ?? registry,
        save: saver?.save,
      });
  const ended = await running.finally(() => Promise.all([saver?.close(), registry.close(), coding?.workspace.close()]));
  if (trace !== undefined) {
    const history = (await library?.history()) ?? ended.entries;
    await writeAtomically(trace, traceOf(history)).catch((error: Error) => printStatus(error.message));
  }
  await writePlanOrPrint(ended.plan, output);
  if (ended.ending.why === "finished") await coding?.forgetResults(ended.plan);
  for (const diagnostic of diagnosticsOf(ended.state)) printStatus(diagnostic);
  const inLibrary = library !== undefined;
  const warnings = [...unknownEffectWarnings(ended.plan, inLibrary), ...caveatLines(ended.plan, inLibrary)];
  for (const line of [...sourceLines(ended.state), ...warnings]) printStatus(line);
  for (const line of answerLines(ended, fresh)) printStatus(line);
  for (const line of coding ? closingLines(coding, ended, library?.key) : []) printStatus(line);
  printStatus(summary(ended, library?.key));
  if (!signal.aborted) output.refuseIfDiverted();
  else if (output.divertedTo) printStatus(`The result is in ${output.divertedTo}.`);
  if (ended.ending.why === "finished" || didAsAsked(ended)) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.notDone;
}

const flagName: OptionName = (option, value) => `--${option} ${value}`.trim();

function isTaskFile(format?: ReadFormat): boolean {
  return format === "speckit" || format === "kiro" || format === "taskmaster";
}

function nothingWillBeBuilt(file: string): string {
  return `warning: A chat model with no tools only writes about these tasks. Nothing will be built, and no file changed. To have a coding agent do them: planvas run ${file} --repo DIR --agent NAME --check CMD`;
}

/** Creates the trace file, so that a bad path fails before any model call. */
async function startTrace(path: string, planFiles: (PlanSource | undefined)[]): Promise<void> {
  if (!isFile(path) || planFiles.some((other) => typeof other === "string" && resolve(other) === resolve(path))) {
    throw new Refusal("--trace needs a file of its own, apart from the plan and the output.");
  }
  await writeAtomically(path, "");
}

/** Refuses to overwrite the only record of a tool call that a crash cut off, since the call would be repeated. */
async function refuseToLoseToolCalls(output: string, plan: Plan): Promise<void> {
  const saved = await stat(output)
    .then(async (found) => (found.isFile() ? readPlan(await readBytes(output), randomUUID).plan : undefined))
    .then(async (found) => found && ((await withJournal(output, found)) ?? found))
    // A file that is not a plan is overwritten as usual.
    .catch(() => undefined);
  if (!saved || saved.state === "DONE") return;
  const known = callsWithUnknownEffect(plan).map(({ call }) => call.requestedAt);
  const lost = callsWithUnknownEffect(saved).find(({ call }) => !known.includes(call.requestedAt));
  if (!lost) return;
  throw new Refusal(
    `${output} holds a run that was cut off in a call to ${quote(lost.call.tool)}, whose effect is unknown. To go on without repeating it: planvas run ${output} -o ${output}, with the same options. To start afresh, delete that file.`,
  );
}

/** A partial run or a trial is a success, although it leaves the plan unfinished. */
function didAsAsked({ state }: EndedRun): boolean {
  return hasReachedTargets(state) || finishedTrial(state)?.progress.failed === 0;
}

/** `key` is the plan's key, if it is in the library. */
function summary(ended: EndedRun, key?: string): string {
  // A plan in the library has earlier calls too, which this run did not make.
  const usage = ended.entries
    .flatMap((entry) => (entry.type === "spent" ? entry.spend.usage : []))
    .reduce(addUsage, NO_USAGE);
  const { input, output, estimated } = usage;
  // The tokens already say whether they are estimated.
  const cost = costText({ ...usage, estimated: false });
  // Agents report no tokens.
  const hasTokens = input + output > 0 || !isCodingPlan(ended.plan);
  const tokens =
    hasTokens &&
    english("{estimated, select, true {about } other {}}{count, plural, one {# token} other {# tokens}}", {
      estimated: Boolean(estimated),
      count: input + output,
    });
  const tally = `${[formatProgress(ended.plan), tokens, cost].filter(Boolean).join(", ")}.`;
  const next = howToGoOn(ended.ending.why === "over-budget", isCodingPlan(ended.plan), key);
  if (ended.ending.why === "finished") return `Finished: ${tally} The answer is the plan's "outcome".`;
  if (ended.ending.why === "too-large") return `Not finished: ${tally} ${whyNotFinished(ended)}`;
  const why = whyNotFinished(ended);
  // The reason may end with a program's own words, which the advice must not seem to continue.
  const gap = /\n|It said:/.test(why) ? "\n" : " ";
  return didAsAsked(ended)
    ? `${whyRunIsStuck(ended.state)} ${tally} ${next}`
    : `Not finished: ${tally} ${why}${gap}${next}`;
}

function howToGoOn(isOverBudget: boolean, isCoding: boolean, key?: string): string {
  if (key !== undefined)
    return `To go on${isOverBudget ? ", add --budget-dollars or --budget-tokens to" : ":"} planvas run --plan ${key}`;
  const run = `Run the resulting plan${isCoding ? " with the same flags" : ""}`;
  return isOverBudget
    ? `${run} to go on, with a fresh budget. --budget-dollars and --budget-tokens set a larger one.`
    : `${run} to go on from here.`;
}

import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { systemClock } from "../base/clock";
import { Refusal } from "../base/refusal";
import { count, quote } from "../base/text";
import { traceOf } from "../engine/journal/trace";
import { type EndedRun, runToEnd, whyNotFinished } from "../engine/scheduler/run-to-end";
import { validateBudget } from "../engine/status/budget";
import { redoneInFreshRun } from "../engine/status/fresh-run";
import { checkItemSources } from "../engine/status/item-list";
import { finishedTrial, formatProgress, whyRunIsStuck } from "../engine/status/progress";
import { previewRun, previewText } from "../engine/status/run-preview";
import { callsWithUnknownEffect } from "../engine/status/saved-calls";
import { hasReachedTargets, neededFor } from "../engine/status/scope";
import { needsModel } from "../engine/status/subtask-status";
import { readPlan } from "../formats/read-plan";
import { diagnosticsOf } from "../insights/diagnostics";
import { costText } from "../insights/spending";
import { readBytes, writeAtomically } from "../node/files";
import type { ModelFlags } from "../node/model-setup";
import type { Plan } from "../plan/schema";
import { type Strategy, withStrategy } from "../plan/strategy";
import { POLICIES } from "../planning/policies/policies";
import { answerLines, freshRunLine } from "./fresh-messages";
import { withInputs } from "./inputs";
import { applyKeepFlags, type KeepFlags } from "./keep-flags";
import { modelsFromFlags, noModel } from "./models";
import { isFile, Output, type OutputFlag } from "./output";
import { readValidPlan, withJournal, writePlanOrPrint } from "./plan-files";
import { parseRerunFlags, type RerunFlags } from "./rerun-flags";
import { caveatLines, sourceLines, toolWarnings, unknownEffectWarnings } from "./run-messages";
import { showRun } from "./run-progress";
import { RunSaver } from "./run-saver";
import { EXIT, interruptSignal, printStatus } from "./terminal";
import { openToolRegistry, type ToolFlags } from "./tool-registry";

interface RunFlags
  extends ModelFlags,
    OutputFlag,
    KeepFlags,
    RerunFlags,
    ToolFlags,
    Partial<Pick<Strategy, "length" | "review" | "maxReplans" | "coverage" | "split">> {
  concurrency?: number;
  budgetTokens?: number;
  budgetDollars?: number;
  trace?: string;
  tryRows?: string;
  input?: string[];
}

export async function runCommand(file: string, flags: RunFlags) {
  const output = await Output.open(flags, { exclusive: true });
  const read = await readValidPlan(file, "run");
  const { length, review, maxReplans, coverage, split, trace, fresh } = flags;
  const given = applyKeepFlags(await withInputs(read, file, flags.input), flags);
  const plan = withStrategy(given, { length, review, maxReplans, coverage, split });
  const { upTo, again } = parseRerunFlags(plan, flags);
  checkItemSources(plan, upTo && neededFor(plan, upTo));
  const models = await modelsFromFlags(flags, flags.concurrency);
  const redoes = again || (fresh && redoneInFreshRun(plan).length > 0);
  if (!models && (needsModel(plan, upTo && neededFor(plan, upTo)) || redoes || coverage)) throw noModel();
  const budget = validateBudget({ tokens: flags.budgetTokens, dollars: flags.budgetDollars }, models);
  if (isFile(flags.output)) await refuseToLoseToolCalls(flags.output, plan);
  if (trace !== undefined) await startTrace(trace, [file, flags.output]);

  const saver = output.isFile ? await RunSaver.start(output, plan) : undefined;
  const registry = await openToolRegistry(flags, "running");
  const signal = interruptSignal();
  const ended = await runToEnd(plan, {
    models,
    policies: POLICIES,
    budget,
    upTo,
    again,
    trial: flags.tryRows,
    fresh,
    clock: systemClock,
    signal,
    registry: saver?.guard(registry) ?? registry,
    save: saver?.save,
    watch(live) {
      for (const warning of toolWarnings(live.state.plan, registry, models)) printStatus(warning);
      if (fresh) printStatus(freshRunLine(live.state.plan));
      printStatus(previewText(previewRun(live.state, upTo)));
      return showRun(live);
    },
  }).finally(() => registry.close());
  if (trace !== undefined)
    await writeAtomically(trace, traceOf(ended.entries)).catch((error: Error) => printStatus(error.message));
  await writePlanOrPrint(ended.plan, output);
  for (const diagnostic of diagnosticsOf(ended.state)) printStatus(diagnostic);
  for (const line of [...sourceLines(ended.state), ...unknownEffectWarnings(ended.plan), ...caveatLines(ended.plan)])
    printStatus(line);
  for (const line of answerLines(ended, fresh)) printStatus(line);
  printStatus(summary(ended));
  if (!signal.aborted) output.refuseIfDiverted();
  else if (output.divertedTo) printStatus(`The result is in ${output.divertedTo}.`);
  if (ended.ending.why === "finished" || didAsAsked(ended)) return EXIT.done;
  return signal.aborted ? EXIT.interrupted : EXIT.notDone;
}

/** Creates the trace file, so that a bad path fails before any model call. */
async function startTrace(path: string, planFiles: (string | undefined)[]): Promise<void> {
  if (!isFile(path) || planFiles.some((other) => other && resolve(other) === resolve(path))) {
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

function summary(ended: EndedRun): string {
  const { input, output, estimated } = ended.state.usage;
  // The tokens already say whether they are estimated.
  const cost = costText({ ...ended.state.usage, estimated: false });
  const tally = `${formatProgress(ended.plan)}, ${estimated ? "about " : ""}${count(input + output, "token")}${cost === undefined ? "" : `, ${cost}`}.`;
  const next =
    ended.ending.why === "over-budget"
      ? "Run the resulting plan to go on, with a fresh budget. --budget-dollars and --budget-tokens set a larger one."
      : "Run the resulting plan to go on from here.";
  if (ended.ending.why === "finished") return `Finished: ${tally} The answer is the plan's "outcome".`;
  if (ended.ending.why === "too-large") return `Not finished: ${tally} ${whyNotFinished(ended)}`;
  return didAsAsked(ended)
    ? `${whyRunIsStuck(ended.state)} ${tally} ${next}`
    : `Not finished: ${tally} ${whyNotFinished(ended)} ${next}`;
}

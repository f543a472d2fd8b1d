import { english } from "../base/format-message";
import { prefixRefusal, Refusal } from "../base/refusal";
import { excerpt, firstLines } from "../base/text";
import { withTrustedAnswer } from "../engine/status/answer";
import {
  estimateCaveats,
  evidenceTexts,
  formatEstimateRanges,
  isGuess,
  stepTitle,
  timeText,
  whyNoPrice,
} from "../insights/estimate/describe-estimate";
import { type Estimate, estimateFor } from "../insights/estimate/estimate";
import { forecastOf } from "../insights/estimate/forecast";
import type { PastRun } from "../insights/estimate/past-runs";
import { readTrace } from "../insights/estimate/read-trace";
import { roleModelsOf } from "../insights/estimate/role-models";
import { withCatalogue } from "../llm/catalogue";
import { readBytes } from "../node/files";
import { Home } from "../node/home";
import { type ModelFlags, ModelSetup } from "../node/model-setup";
import { isCodingPlan } from "../plan/coding";
import type { Plan } from "../plan/schema";
import { withInputs } from "./inputs";
import { Output, type OutputFlag } from "./output";
import { displayName, type PlanSource, readValidPlan } from "./plan-files";
import { EXIT, printStatus, stripControls } from "./terminal";

interface EstimateFlags extends ModelFlags, OutputFlag {
  concurrency?: number;
  input?: string[];
  learnFrom?: string[];
  json?: boolean;
}

const MAX_LISTED = 20;

export async function estimateCommand(source: PlanSource, flags: EstimateFlags): Promise<number> {
  const output = await Output.open(flags);
  const { plan: read } = await readValidPlan(source, "estimate");
  const plan = withTrustedAnswer(flags.input ? await withInputs(read, source, flags.input) : read);
  if (isCodingPlan(plan)) {
    throw new Refusal(
      "The time and cost of coding agents cannot be estimated. To limit the cost, give run --budget-dollars.",
    );
  }
  const history: PastRun[] = [];
  for (const trace of new Set(flags.learnFrom)) history.push(...(await readPastRuns(trace)));
  const { settings } = await ModelSetup.load(new Home(), flags);
  const roleModels = roleModelsOf(settings && (await withCatalogue(settings)));
  const slots = flags.concurrency ?? roleModels.slots;
  const estimate = estimateFor(plan, forecastOf({ ...roleModels, slots }, history));
  const text = flags.json
    ? JSON.stringify(asJson(plan, estimate ?? emptyEstimate(slots)), null, 2)
    : stripControls(estimate ? estimateReport(plan, estimate) : "Nothing is left to run.");
  await output.write(`${text}\n`);
  output.refuseIfDiverted();
  return EXIT.done;
}

async function readPastRuns(trace: string): Promise<PastRun[]> {
  try {
    const runs = readTrace(await readBytes(trace));
    if (runs.length === 0)
      printStatus(`${displayName(trace)} holds no answered call, so there is nothing to learn from it.`);
    return runs;
  } catch (cause) {
    throw prefixRefusal(`Cannot learn from ${displayName(trace)}.`, cause);
  }
}

/** An all-zero estimate, so that the JSON has the same fields for a finished plan. */
function emptyEstimate(slots: number): Estimate {
  const none = { low: 0, high: 0 };
  const figures = { calls: none, tokens: none, dollars: none, ms: { ...none, typical: 0 } };
  const subtasks = { byModel: 0, mayChange: 0, byPeople: 0 };
  return { subtasks, ...figures, unpriced: [], readers: 0, slots, criticalPath: [], grounds: [] };
}

function asJson(plan: Plan, estimate: Estimate) {
  const { dollars = null, criticalPath, grounds } = estimate;
  return {
    ...estimate,
    dollars,
    criticalPath: criticalPath.map(({ target, ms }) => ({ id: target, name: stepTitle(plan, target), ms })),
    grounds: grounds.map(({ model = null, ...ground }) => ({ model, ...ground })),
    guess: criticalPath.length > 0 && isGuess(estimate),
  };
}

function estimateReport(plan: Plan, estimate: Estimate): string {
  const { time, cost, calls, tokens } = formatEstimateRanges(estimate);
  const { subtasks, criticalPath, ms, grounds, unpriced } = estimate;
  const left = subtasks.byModel + subtasks.byPeople;
  const steps = criticalPath.map(
    (step, index) => `  ${index + 1}. ${excerpt(stepTitle(plan, step.target), 80)} (${timeText(step.ms)})`,
  );
  const notes = [
    ...evidenceTexts(estimate),
    grounds.some(({ from }) => from === "guess") &&
      "For a closer estimate, save a run with planvas run --trace FILE, and add --learn-from FILE here.",
    whyNoPrice(estimate),
    unpriced.length > 0 && "Enter prices in the editor's Settings.",
    "At least nine runs in ten should fall within each range.",
    ...estimateCaveats(plan, estimate),
  ];
  return [
    english(
      "{left, plural, =0 {For writing the answer} one {For the # subtask left to run} other {For the # subtasks left to run}}:",
      { left },
    ),
    `  Time    ${time} (typically ${timeText(ms.typical)})`,
    `  Cost    ${cost}`,
    `  Calls   ${calls}`,
    `  Tokens  ${tokens}`,
    "",
    "Critical path:",
    ...firstLines(steps, MAX_LISTED, (rest) =>
      english("  and {rest, plural, one {# more step} other {# more steps}}", { rest }),
    ),
    "",
    ...notes.filter(Boolean),
  ].join("\n");
}

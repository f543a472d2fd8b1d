import { randomUUID } from "node:crypto";
import { systemClock } from "../base/clock";
import { Refusal } from "../base/refusal";
import { excerpt, quote } from "../base/text";
import type { ModelFlags } from "../node/model-setup";
import type { Length } from "../plan/length";
import { type Plan, titleOf } from "../plan/schema";
import { describeShape } from "../plan/shape";
import { callsToExplore, explorationFrom } from "../plan/thoughts";
import { makePlan } from "../planning/make-plan";
import type { AgentPlannerFlags } from "./agent-planner";
import { type BackgroundFlags, backgroundFromFlags } from "./background";
import { criticise } from "./critique";
import { showModelProgress } from "./model-progress";
import { requireModels } from "./models";
import { Output, type OutputFlag } from "./output";
import { writePlanOrPrint } from "./plan-files";
import { questionLines } from "./question-lines";
import { colourise, EXIT, interruptSignal, printStatus, stripControls } from "./terminal";
import { treeLines } from "./thoughts";
import { knownTools, type ToolFlags } from "./tool-registry";
import { warningLine } from "./warning-line";

interface PlanFlags extends ModelFlags, OutputFlag, BackgroundFlags, ToolFlags, AgentPlannerFlags {
  maxSubtasks: number;
  length?: Length;
  explore?: boolean;
  critic?: boolean;
}

export async function planCommand(goal: string, flags: PlanFlags) {
  if (goal.trim() === "") throw new Refusal('The goal is empty. Give one in quotes: planvas plan "Plan a picnic".');
  const output = await Output.open(flags, { exclusive: true });
  const background = await backgroundFromFlags(goal.trim(), flags);
  let status = "";
  const byAgent = [flags.repo, flags.agent, flags.check, flags.setup].some((flag) => flag !== undefined);
  const { models, coding } = byAgent
    ? await (await import("./agent-planner")).agentPlanner(flags, (doing) => (status = doing))
    : { models: await requireModels(flags), coding: undefined };
  const tools = coding ? [] : await knownTools(flags, models);

  const signal = interruptSignal();
  const exploration = flags.explore ? explorationFrom() : undefined;
  if (exploration) printStatus(`Exploring takes up to ${callsToExplore(exploration)} calls.`);
  let arrived: Plan | undefined;
  const progress = showModelProgress("Planning", models, (columns) =>
    arrived ? previewLines(arrived, columns) : status ? [dimLine(status, columns)] : [],
  );
  try {
    const { plan } = await makePlan(goal.trim(), {
      models: progress.models,
      strategy: { length: flags.length },
      exploration,
      coding,
      background,
      tools,
      clock: systemClock,
      newId: randomUUID,
      signal,
      maxSubtasks: flags.maxSubtasks,
      onPreview: (preview) => {
        arrived = preview;
      },
      onSetback: progress.onSetback,
    }).finally(progress.end);
    await writePlanOrPrint(plan, output);
    for (const line of treeLines(plan)) printStatus(line);
    printStatus(`Planned ${quote(plan.name)}: ${describeShape(plan)}.`);
    for (const line of questionLines(plan)) printStatus(line);
    const findings = flags.critic ? await criticise(plan, models, signal, tools) : [];
    for (const finding of findings ?? []) printStatus(warningLine(finding));
    output.refuseIfDiverted();
    return signal.aborted ? EXIT.interrupted : EXIT.done;
  } catch (error) {
    if (!signal.aborted) throw error;
    printStatus("Stopped before the plan was complete.");
    return EXIT.interrupted;
  }
}

function previewLines(plan: Plan, columns: number): string[] {
  if (plan.thoughtTrees) return treeLines(plan, columns);
  return plan.subtasks.map((subtask) => dimLine(titleOf(subtask), columns));
}

function dimLine(text: string, columns: number): string {
  return colourise("dim", `  ${stripControls(excerpt(text, columns - 3))}`);
}

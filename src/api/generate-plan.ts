import { randomUUID } from "node:crypto";
import { systemClock } from "../base/clock";
import { Refusal } from "../base/refusal";
import { totalUsage } from "../llm/meter";
import { withDocuments } from "../plan/documents";
import { questionsOf } from "../plan/questions";
import { explorationFrom } from "../plan/thoughts";
import { makePlan } from "../planning/make-plan";
import { recallPassages } from "../planning/planner/recall";
import { modelsFromOptions, noModel } from "./models";
import { checkOptions } from "./options";
import { toPublicPlan } from "./plans";
import type { GenerateOptions, GenerateResult } from "./public";
import { toolRegistryOf } from "./tools";

export async function generatePlan(goal: string, options: GenerateOptions = {}): Promise<GenerateResult> {
  if (typeof goal !== "string" || goal.trim() === "") throw new Refusal("The goal must be text, and not empty.");
  checkOptions(options);
  const tools = toolRegistryOf(options.tools).tools();
  const { maxSubtasks, signal = new AbortController().signal } = options;
  const documents = withDocuments([], options.documents ?? []);
  signal.throwIfAborted();
  const models = await modelsFromOptions(options, { signal });
  if (!models) throw noModel();

  const exploration = options.explore ? explorationFrom() : undefined;
  const background = { documents, recalled: recallPassages(goal, documents) };
  const planning = {
    background,
    strategy: { length: options.length },
    models,
    exploration,
    clock: systemClock,
    newId: randomUUID,
    signal,
    maxSubtasks,
    tools,
  };
  const { plan, spends } = await makePlan(goal.trim(), planning);
  return { plan: toPublicPlan(plan), questions: structuredClone(questionsOf(plan)), usage: totalUsage(spends) };
}

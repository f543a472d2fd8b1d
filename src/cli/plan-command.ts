import { randomUUID } from "node:crypto";
import { systemClock } from "../llm/clock";
import type { ModelFlags } from "../node/model-setup";
import { Refusal } from "../plan/refusal";
import { type Subtask, titleOf } from "../plan/schema";
import { shapeOf } from "../plan/shape";
import { excerpt, quote } from "../plan/wording";
import { generatePlan } from "../strategies/planner";
import { modelsFromFlags, noModel } from "./models";
import { deliverPlan, type OutputFlag } from "./plan-files";
import { showProgress } from "./progress";
import { EXIT, onInterrupt, paint, plain, say } from "./terminal";

export async function planCommand(goal: string, flags: ModelFlags & OutputFlag & { maxSubtasks: number }) {
  if (goal.trim() === "") throw new Refusal('The goal is empty. Give one in quotes: planvas plan "Plan a picnic".');
  const models = await modelsFromFlags(flags);
  if (!models) throw noModel();

  const signal = onInterrupt();
  let arrived: readonly Subtask[] = [];
  const progress = showProgress((spinner, columns) => [
    `${paint("blue", spinner)} Planning with ${plain(models.planner.name)}`,
    ...arrived.map((subtask) => paint("dim", `  ${plain(excerpt(titleOf(subtask), columns - 3))}`)),
  ]);
  try {
    const { plan } = await generatePlan(goal.trim(), {
      model: models.planner,
      clock: systemClock,
      newId: randomUUID,
      signal,
      maxSubtasks: flags.maxSubtasks,
      onPreview: ({ subtasks }) => {
        arrived = subtasks;
      },
      onSetback: (message) => progress.log(paint("yellow", plain(message))),
    }).finally(progress.end);
    await deliverPlan(plan, flags);
    say(`Planned ${quote(plan.name)}: ${shapeOf(plan)}.`);
    return EXIT.done;
  } catch (error) {
    if (!signal.aborted) throw error;
    say("Stopped before the plan was complete.");
    return EXIT.interrupted;
  }
}

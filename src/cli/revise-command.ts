import { systemClock } from "../base/clock";
import type { ModelFlags } from "../node/model-setup";
import { requestFor } from "../plan/revision";
import { reviseUnattended } from "../planning/revising/revise";
import { showModelProgress } from "./model-progress";
import { requireModels } from "./models";
import { Output, type OutputFlag } from "./output";
import { type PlanSource, readValidPlan, writePlanOrPrint } from "./plan-files";
import { revisionLines } from "./revision-lines";
import { EXIT, interruptSignal, printStatus } from "./terminal";
import { knownTools, type ToolFlags } from "./tool-registry";

interface ReviseFlags extends ModelFlags, OutputFlag, ToolFlags {
  subtask?: string[];
}

export async function reviseCommand(source: PlanSource, instruction: string | undefined, flags: ReviseFlags) {
  const output = await Output.open(flags, { exclusive: true });
  const { plan } = await readValidPlan(source, "revise");
  const request = requestFor(plan, instruction, flags.subtask);
  const models = await requireModels(flags);
  const tools = await knownTools(flags, models);

  const signal = interruptSignal();
  const progress = showModelProgress("Revising", models);
  try {
    const revised = await reviseUnattended(plan, request, {
      models: progress.models,
      tools,
      clock: systemClock,
      signal,
      onSetback: progress.onSetback,
    }).finally(progress.end);
    await writePlanOrPrint(revised.plan, output);
    for (const line of revisionLines(plan, revised)) printStatus(line);
    if (typeof source !== "string" && revised.plan !== plan)
      printStatus("This is a revised copy. The plan in the library is unchanged: to change it there, use the editor.");
    output.refuseIfDiverted();
    return EXIT.done;
  } catch (error) {
    if (!signal.aborted) throw error;
    printStatus("Stopped before the revision was complete. Nothing was changed.");
    return EXIT.interrupted;
  }
}

import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { initialState, type PlanState } from "../engine/journal/state";
import { withTrustedAnswer } from "../engine/status/answer";
import type { Written } from "../formats/format";
import type { WriteFormat } from "../formats/format-names";
import type { ImportOptions } from "../formats/import-report";
import { describeLosses } from "../formats/losses";
import { describeRepair } from "../formats/read-plan";
import type { Plan } from "../plan/schema";
import { exportedPlan, notExported } from "../sharing/exported-plan";
import { planFile } from "../sharing/plan-file";
import { Output, type OutputFlag } from "./output";
import { type PlanSource, readPlanFrom } from "./plan-files";
import { EXIT, printStatus } from "./terminal";

interface ConvertFlags extends OutputFlag, ImportOptions {
  to: WriteFormat | "report" | "svg";
}

export async function convertCommand(source: PlanSource, flags: ConvertFlags) {
  const output = await Output.open(flags);
  const { plan, repairs, state } = await readPlanFrom(source, flags);
  for (const repair of repairs) printStatus(`Repaired: ${describeRepair(repair)}`);
  const { text, lost } =
    flags.to === "json" ? { text: planFile(plan), lost: [] } : await write(exportedPlan(plan), flags.to, state);
  await output.write(text);
  const withheld = notExported(plan);
  if (withheld.length > 0)
    printStatus(english("Left out, as from every export: {withheld}.", { withheld: atMost(withheld) }));
  if (lost.length > 0) printStatus(describeLosses(lost));
  output.refuseIfDiverted();
  return EXIT.done;
}

async function write(plan: Plan, to: ConvertFlags["to"], state?: PlanState): Promise<Written> {
  if (to === "svg") return { text: await drawSvg(plan), lost: [] };
  if (to === "report") {
    const { runReport } = await import("../sharing/run-report");
    return { text: runReport(state ?? initialState(withTrustedAnswer(plan))), lost: [] };
  }
  return (await import("../formats/import-plan")).exportPlan(plan, to);
}

async function drawSvg(plan: Plan): Promise<string> {
  const [{ canvasSvg }, { layOut }] = await Promise.all([import("../sharing/canvas-svg"), import("../layout/lay-out")]);
  if (plan.subtasks.some(({ position }) => position)) return canvasSvg(plan).svg;
  const positions = layOut(plan.subtasks);
  const subtasks = plan.subtasks.map((subtask) => ({ ...subtask, position: positions.get(subtask.id) }));
  return canvasSvg({ ...plan, subtasks }).svg;
}

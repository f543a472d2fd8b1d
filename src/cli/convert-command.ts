import { writePlanJson } from "../formats/plan-json";
import { describeRepair } from "../formats/read-plan";
import { type OutputFlag, readPlanFile, writeResult } from "./plan-files";
import { EXIT, say } from "./terminal";

export async function convertCommand(file: string, flags: OutputFlag) {
  const { plan, repairs } = await readPlanFile(file);
  for (const repair of repairs) say(`Repaired: ${describeRepair(repair)}`);
  await writeResult(writePlanJson(plan), flags);
  return EXIT.done;
}

import { explain } from "../plan/problems";
import { shapeOf } from "../plan/shape";
import { count } from "../plan/wording";
import { nameOf, type OutputFlag, readPlanFile, writeResult } from "./plan-files";
import { EXIT, plain } from "./terminal";

export async function checkCommand(file: string, flags: OutputFlag) {
  const { plan, repairs } = await readPlanFile(file);
  const lines = repairs.map(({ problem }) => `error: ${explain(problem, (id) => JSON.stringify(id))}`);
  const verdict = lines.length > 0 ? count(lines.length, "problem") : `no problems in ${shapeOf(plan)}`;
  await writeResult(plain([...lines, `${nameOf(file)}: ${verdict}.\n`].join("\n")), flags);
  return lines.length > 0 ? EXIT.notDone : EXIT.done;
}

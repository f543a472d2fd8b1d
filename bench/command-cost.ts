import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plan } from "../src/plan/schema";
import type { Figure, Rig } from "./rig";

const MAX_GROWTH = 12;

/** Loaded into the command, since Node tells a parent nothing of a child's memory. */
const MEMORY_PROBE = `import { writeFileSync } from "node:fs";
process.on("exit", () => writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));`;

export interface Cost {
  seconds: number;
  megabytes: number;
  cpuSeconds?: number;
  /** In blocks of 512 bytes, as Linux counts them. */
  blocksWritten?: number;
}

/** Writes plan.json, and measures the whole process of each command in turn. */
export async function costsOf(
  { workspace, model }: Pick<Rig, "workspace" | "model">,
  plan: Plan,
  commands: string[][],
): Promise<Cost[]> {
  const path = (name: string) => join(workspace.dir, name);
  writeFileSync(path("plan.json"), JSON.stringify(plan));
  writeFileSync(path("gauge.mjs"), MEMORY_PROBE);
  const env = { ...model.env, NODE_OPTIONS: `--import=${pathToFileURL(path("gauge.mjs"))}` };
  const costs: Cost[] = [];
  for (const args of commands) {
    const started = performance.now();
    const { code, stderr } = await workspace.run(args, env);
    if (code !== 0) throw new Error(stderr);
    const seconds = (performance.now() - started) / 1000;
    const { maxRSS, fsWrite, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(path("usage.json"), "utf8"));
    const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
    costs.push({ seconds, cpuSeconds, megabytes: maxRSS / 1024, blocksWritten: fsWrite });
  }
  return costs;
}

/** How time and memory grow for ten times the work. */
export function growth(measure: string, from: Cost, to: Cost): Figure {
  const time = to.seconds / from.seconds;
  const memory = to.megabytes / from.megabytes;
  return {
    measure,
    value: `time ${time.toFixed(1)} (${to.seconds.toFixed(1)} s), memory ${memory.toFixed(1)} (${to.megabytes.toFixed(0)} MB)`,
    goal: `≤ ${MAX_GROWTH}`,
    met: time <= MAX_GROWTH && memory <= MAX_GROWTH,
  };
}

import { Graph } from "../src/plan/graph";
import type { Plan } from "../src/plan/schema";
import { plan } from "../src/testing/build-plan";
import { type Figure, type Rig, ratio } from "./rig";

const PATH_MS = 10_000;

export interface Workload {
  name: string;
  plan: Plan;
  /** How long each subtask takes, in any unit. */
  cost(id: string): number;
}

/** Uneven costs from 1 to 9, the same on every run. */
function scattered(id: string): number {
  return 1 + ([...id].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) % 1009, 7) % 9);
}

const range = (length: number) => Array.from({ length }, (_, index) => index);
const branch = (name: number, length: number) => range(length).map((step) => `b${name}s${step}`);

/** Each has one last subtask, so that no merge adds a call which the path does not count. */
export const WORKLOADS: Workload[] = [
  { name: "7 subtasks", plan: plan("a>b>e>g a>c>e a>d>f>g") },
  {
    name: "32 side by side",
    plan: plan(
      range(32)
        .map((index) => `first>s${index}>last`)
        .join(" "),
    ),
  },
  {
    name: "8 uneven branches",
    plan: plan(
      range(8)
        .map((index) => ["first", ...branch(index, index + 1), "last"].join(">"))
        .join(" "),
    ),
  },
  { name: "a chain of 20", plan: plan(branch(0, 20).join(">")) },
].map((workload) => ({ ...workload, cost: scattered }));

/** Scripts the durations so that the critical path takes ten seconds. */
function script({ model }: Rig, { plan: { subtasks }, cost }: Workload): void {
  const path = Math.max(...new Graph(subtasks).remainingPaths(({ id }) => cost(id)).values());
  for (const { id } of subtasks)
    model.on(id, { text: "word ".repeat(100), pieces: 20, ms: (cost(id) * PATH_MS) / path });
}

/** From the click on Approve and run until the answer is in the page. */
export async function runTimeInPage(rig: Rig, workload: Workload): Promise<Figure> {
  script(rig, workload);
  const editor = await rig.openEditor(workload.plan.subtasks.length);
  await editor.import(workload.plan);
  const ms = await editor.timeClick("Approve and run", "aside[aria-label=Answer]");
  return ratio(`Run time ÷ critical path, page, ${workload.name}`, ms / PATH_MS, 1.05);
}

/**
 * From the first line of progress until the process has exited, with every outcome written to its
 * -o file. As with the page, loading the program is not part of the run; it is shown beside it.
 */
export async function runTimeOnCommandLine(rig: Rig, workload: Workload): Promise<Figure> {
  script(rig, workload);
  const args = ["run", "-", "--concurrency", `${workload.plan.subtasks.length}`, "-o", "out.json"];
  const spawned = performance.now();
  const { child, ended } = rig.workspace.start(args, rig.model.env, JSON.stringify(workload.plan));
  let begun = spawned;
  child.stderr?.once("data", () => (begun = performance.now()));
  const { code, stderr } = await ended;
  const end = performance.now();
  if (code !== 0) throw new Error(stderr);
  const figure = ratio(`Run time ÷ critical path, command, ${workload.name}`, (end - begun) / PATH_MS, 1.05);
  return { ...figure, value: `${figure.value} (${((end - spawned) / PATH_MS).toFixed(3)} with start-up)` };
}

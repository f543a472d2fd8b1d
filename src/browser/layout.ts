import { type Remote, wrap } from "comlink";
import { msg } from "../base/messages";
import { placeMissing } from "../layout/free-space";
import type { Grouped } from "../layout/groups";
import type { layOut } from "../layout/lay-out";
import type { Plan, Position } from "../plan/schema";
import { unlessCrashed } from "./worker-crash";

let current: { worker: Worker; layOut: Remote<typeof layOut> } | undefined;

function startWorker() {
  const worker = new Worker(new URL("./layout.worker.ts", import.meta.url), { type: "module" });
  return { worker, layOut: wrap<typeof layOut>(worker) };
}

/** Lays subtasks out off the main thread. After a failure, the next call starts a new worker. */
export function layOutInWorker(subtasks: readonly Grouped[]): Promise<Map<string, Position>> {
  current ??= startWorker();
  const graph = subtasks.map(({ id, dependsOn, group }) => ({ id, dependsOn, group }));
  return unlessCrashed(current.worker, current.layOut(graph), "The layout worker crashed.").catch((cause: unknown) => {
    current = undefined;
    throw new Error(msg("The layout could not be worked out. Reload the page and try again."), { cause });
  });
}

/** The plan with a position for every subtask. Existing positions are preserved. */
export async function withPositions(plan: Plan): Promise<Plan> {
  const positions = plan.subtasks.some(({ position }) => position)
    ? placeMissing(plan)
    : // A plan that was paid for is not thrown away for want of a good layout.
      await layOutInWorker(plan.subtasks).catch(() => placeMissing(plan));
  return {
    ...plan,
    subtasks: plan.subtasks.map((subtask) => ({ ...subtask, position: subtask.position ?? positions.get(subtask.id) })),
  };
}

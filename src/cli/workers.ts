import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { Home } from "../node/home";
import type { Workers } from "../node/temporal/connect-workers";
import { printStatus } from "./terminal";

export interface WorkerFlags {
  temporal?: string;
  queue?: string;
  concurrency?: number;
}

/** Undefined without --temporal, and then none of its code is loaded. Close the result. */
export async function workersFromFlags({ temporal, ...flags }: WorkerFlags): Promise<Workers | undefined> {
  if (temporal === undefined) return undefined;
  const { connectWorkers } = await import("../node/temporal/connect-workers");
  return connectWorkers(new Home(), { ...flags, temporal }, new AbortController().signal, printStatus);
}

export function describeWorkers({ coordinator, address, queue }: Workers): string {
  const names = coordinator.workers.map(({ name }) => name);
  const start = `planvas worker --temporal ${address}${queue === "planvas" ? "" : ` --queue ${queue}`}`;
  return names.length === 0
    ? `The work goes to workers, and there is none yet. To start one: ${start}`
    : english("The work goes to {count, plural, one {the worker} other {the workers}} {names}.", {
        count: names.length,
        names: atMost(names, 6),
      });
}

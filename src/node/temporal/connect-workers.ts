import { systemClock } from "../../base/clock";
import type { Workspace } from "../../engine/executors/coding/workspace";
import { Coordinator } from "../../workers/coordinator";
import type { RemoteRunner } from "../../workers/remote-runner";
import { cloneId } from "../git/clone-id";
import { gitTransfer } from "../git/git-transfer";
import type { Home } from "../home";
import { TemporalConnection, type TemporalFlags } from "./connection";
import { TemporalQueue } from "./temporal-queue";

/** The workers that `run` and `serve` send their jobs to. */
export interface Workers {
  coordinator: Coordinator;
  address: string;
  queue: string;
  runnerFor(workspace: Workspace, root: string): Promise<RemoteRunner>;
  close(): Promise<void>;
}

export async function connectWorkers(
  home: Home,
  flags: TemporalFlags & { concurrency?: number },
  signal: AbortSignal,
  report: (line: string) => void,
): Promise<Workers> {
  const connection = await TemporalConnection.open(home, flags, signal, report);
  const coordinator = await Coordinator.open(new TemporalQueue(connection), systemClock, flags.concurrency);
  return {
    coordinator,
    address: connection.options.address,
    queue: connection.queue,
    runnerFor: async (workspace, root) =>
      coordinator.runnerFor(workspace, await gitTransfer(root), await cloneId(root)),
    close: () => coordinator.close().finally(() => connection.close()),
  };
}

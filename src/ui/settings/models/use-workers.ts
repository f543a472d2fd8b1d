import { useQuery } from "@tanstack/react-query";
import { english } from "../../../base/format-message";
import type { WorkersView } from "../../../protocol/api";
import { queryClient } from "../../kit/query-client";
import { settingsQuery } from "./model-settings";

/** Undefined unless the server sends its work to workers. */
export function useWorkers(): WorkersView | undefined {
  return useQuery({ ...settingsQuery, refetchOnMount: false }).data?.workers;
}

/** As of the last time that the settings were loaded. */
export function hasWorkers(): boolean {
  return queryClient.getQueryData(settingsQuery.queryKey)?.workers !== undefined;
}

/** The command that adds a worker. */
export function workerCommand({ address, queue }: WorkersView, { inClone = false, needsShell = false } = {}): string {
  return [
    english("planvas worker --temporal {address}", { address }),
    queue !== "planvas" && english("--queue {queue}", { queue }),
    inClone && english("--repo ."),
    needsShell && english("--allow execute"),
  ]
    .filter(Boolean)
    .join(" ");
}

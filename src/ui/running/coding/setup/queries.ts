import { queryOptions, useQuery } from "@tanstack/react-query";
import { codingSetup } from "../../../../browser/coding-setup";
import { isServedLocally } from "../../../../browser/local-server";
import type { AgentView } from "../../../../protocol/coding-setup";
import { settingsQuery } from "../../../settings/models/model-settings";

const POLL_MS = 500;
const WORKERS_MS = 3000;

/** Without a folder, it is the repository that the server offers. Never cached: the user may have committed since. */
export function repositoryQuery(folder?: string, file?: string) {
  return queryOptions({
    queryKey: ["repository", folder, file],
    queryFn: () => (folder ? codingSetup.repository(folder, file) : codingSetup.offered(file)),
    gcTime: 0,
    refetchOnWindowFocus: true,
  });
}

export const agentsQuery = queryOptions({
  queryKey: ["coding-agents"],
  queryFn: codingSetup.agents,
  refetchInterval: ({ state }) => state.data?.some(({ installing }) => installing !== undefined) && POLL_MS,
  refetchOnWindowFocus: true,
});

/** The agents that a run can use: this machine's or, if there are workers, those that they have for the repository. */
export function useRunAgents(repository: string | undefined) {
  const { data, isPending } = useQuery({ ...settingsQuery, refetchOnMount: false });
  const onWorkers = queryOptions({
    queryKey: [...agentsQuery.queryKey, "workers", repository ?? ""],
    queryFn: () => codingSetup.workerAgents(repository),
    refetchInterval: WORKERS_MS,
  });
  return useQuery({ ...(data?.workers ? onWorkers : agentsQuery), enabled: isServedLocally() && !isPending });
}

/** The agent to propose: one that is ready, or else one that the user has and that only lacks its adapter. */
export function likelyAgent(agents: readonly AgentView[] = []): string | undefined {
  const ready = agents.find(({ state }) => state === "ready");
  return (ready ?? agents.find(({ state, found }) => found && state === "installable"))?.name;
}

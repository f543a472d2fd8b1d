import { queryOptions } from "@tanstack/react-query";
import { codingSetup } from "../../../../browser/coding-setup";
import type { AgentView } from "../../../../protocol/coding-setup";

const POLL_MS = 500;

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

/** The agent to propose: one that is ready, or else one that the user has and that only lacks its adapter. */
export function likelyAgent(agents: readonly AgentView[] = []): string | undefined {
  const ready = agents.find(({ state }) => state === "ready");
  return (ready ?? agents.find(({ state, found }) => found && state === "installable"))?.name;
}

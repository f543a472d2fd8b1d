import { type AgentView, type RepositoryView, SETUP_ROUTES } from "../protocol/coding-setup";
import { WORKER_ROUTES } from "../protocol/workers";
import { fetchFromServer } from "./local-server";

const get = async (route: string) => (await fetchFromServer(route, { cache: "no-store" })).json();
const post = async (route: string, body: object) =>
  (await fetchFromServer(route, { method: "POST", body: JSON.stringify(body) })).json();

/** What the local server knows of repositories and agents. `file` is the id of a followed file. */
export const codingSetup = {
  offered: (file?: string): Promise<RepositoryView | null> =>
    get(file ? `${SETUP_ROUTES.offered}?${new URLSearchParams({ file })}` : SETUP_ROUTES.offered),
  repository: (folder: string, file?: string): Promise<RepositoryView> =>
    post(SETUP_ROUTES.repository, { folder, file }),
  agents: (): Promise<AgentView[]> => get(SETUP_ROUTES.agents),
  workerAgents: (repository = ""): Promise<AgentView[]> =>
    get(`${WORKER_ROUTES.agents}?${new URLSearchParams({ repository })}`),
  install: (name: string): Promise<AgentView[]> => post(SETUP_ROUTES.agents, { name }),
};

import { hostname } from "node:os";
import { Hono } from "hono";
import type { AgentView } from "../../protocol/coding-setup";
import { WORKER_ROUTES } from "../../protocol/workers";
import type { Coordinator } from "../../workers/coordinator";
import type { WorkerInfo } from "../../workers/job-queue";
import { KNOWN_AGENTS } from "../agents/catalogue";
import { gitTransfer } from "../git/git-transfer";
import { openRepository } from "../git/open-repository";
import type { Home } from "../home";
import type { ServerPart } from "../server-part";
import { serveCall } from "./call-socket";

/** Lets a page plan with the workers' models, and choose among their agents. */
export function workersPart(home: Home, coordinator: Coordinator): ServerPart {
  // Two servers on one queue must not share a job, as the first to finish would close it.
  const sendCall = coordinator.callsOf(`${hostname()}:${home.path}`);
  return {
    sockets: { [WORKER_ROUTES.call]: (socket) => serveCall(socket, sendCall) },
    routes: new Hono().get(WORKER_ROUTES.agents, async (c) => {
      const folder = c.req.query("repository");
      const transfer = folder ? await gitTransfer((await openRepository(folder, home)).root) : undefined;
      const able = coordinator.workers.filter(({ coding }) => !transfer || coding?.repository === transfer.identity);
      return c.json(agentsOn(able));
    }),
  };
}

function agentsOn(workers: readonly WorkerInfo[]): AgentView[] {
  return [...new Set(workers.flatMap(({ coding }) => coding?.agents ?? []))].map((name) => {
    const having = workers.filter(({ coding }) => coding?.agents.includes(name));
    return {
      name,
      title: KNOWN_AGENTS.get(name)?.title ?? name,
      state: "ready",
      found: true,
      workers: having.map((worker) => worker.name),
      runsCommands: having.some(({ coding }) => coding?.runsCommands),
    };
  });
}

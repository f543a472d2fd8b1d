import { dirname } from "node:path";
import { Hono } from "hono";
import * as z from "zod";
import { msg } from "../../base/messages";
import { messageOf } from "../../base/text";
import { type AgentView, SETUP_ROUTES } from "../../protocol/coding-setup";
import { registeredPath } from "../followed/registered-files";
import type { Home } from "../home";
import { readBody, type ServerPart } from "../server-part";

const path = z.string().regex(/^[^\0]+$/);
const foldersSchema = z.object({ folders: z.array(path).max(2) });
const choiceSchema = z.object({ folder: path, file: z.string().optional() });
const nameSchema = z.object({ name: z.string() });

/** What the page needs before a coding run. It offers the repository of the first of `startedIn` that is in one. */
export function setupPart(home: Home, startedIn: readonly string[]): ServerPart {
  let folders = startedIn;
  const installs = new Map<string, Pick<AgentView, "installing" | "installProblem">>();
  const closed = new AbortController();
  const pathOf = async (file?: string) => (file ? registeredPath(home, file) : undefined);
  // Most servers are never asked about agents.
  const localAgents = async () => new (await import("../agents/local-agents")).LocalAgents(home);
  const listAgents = async (): Promise<AgentView[]> => {
    // Read first: an installation that ends meanwhile must not look as if it had never begun.
    const progress = new Map(installs);
    return (await (await localAgents()).list()).map((agent) => ({ ...agent, ...progress.get(agent.name) }));
  };
  const install = async (name: string) => {
    const report = (bytes: number, total: number) => installs.set(name, { installing: bytes / total });
    report(0, 1);
    try {
      await (await localAgents()).install(name, ({ bytes, total }) => report(bytes, total), closed.signal);
      installs.delete(name);
    } catch (error) {
      installs.set(name, { installProblem: messageOf(error) });
    }
  };

  return {
    routes: new Hono()
      .get(SETUP_ROUTES.offered, async (c) => {
        const { offeredRepository } = await import("./describe-repository");
        const file = await pathOf(c.req.query("file"));
        return c.json(await offeredRepository(file ? [dirname(file), ...folders] : folders, home, file));
      })
      .put(SETUP_ROUTES.offered, async (c) => {
        ({ folders } = await readBody(c, foldersSchema, msg("Those are not folders.")));
        return c.body(null, 204);
      })
      .post(SETUP_ROUTES.repository, async (c) => {
        const { typedRepository } = await import("./describe-repository");
        const { folder, file } = await readBody(c, choiceSchema, msg("That is not the path of a folder."));
        return c.json(await typedRepository(folder, home, await pathOf(file)));
      })
      .get(SETUP_ROUTES.agents, async (c) => c.json(await listAgents()))
      .post(SETUP_ROUTES.agents, async (c) => {
        const { name } = await readBody(c, nameSchema, msg("That is not the name of an agent."));
        if (installs.get(name)?.installing === undefined) void install(name);
        return c.json(await listAgents());
      }),
    close: () => closed.abort(),
  };
}

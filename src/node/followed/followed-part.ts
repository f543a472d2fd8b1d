import { Hono } from "hono";
import type { WebSocket } from "ws";
import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { ENDED_REVIEWS_ROUTE } from "../../external/review/ended-reviews-route";
import { FOLLOWED_ROUTE } from "../../protocol/followed";
import type { Home } from "../home";
import { readBody, type ServerPart } from "../server-part";
import type { FollowedFile } from "./followed-file";
import { registeredPath } from "./registered-files";

const saveSchema = z.object({ version: z.string(), part: z.string().optional(), plan: z.unknown() });

/**
 * Lets pages follow work that is done elsewhere: the files that were named on a command line, each watched from its
 * first use, and the reviews that commands wait on.
 */
export function followedPart(home: Home): ServerPart {
  const files = new Map<string, Promise<FollowedFile>>();
  let closed = false;
  const fileFor = async (id: string) => {
    const path = await registeredPath(home, id);
    if (!path || closed) throw new Refusal(msg("This Planvas was not given the file. Run planvas with its name."));
    const file = files.get(id) ?? import("./followed-file").then(({ FollowedFile }) => FollowedFile.open(id, path));
    files.set(id, file);
    return file;
  };

  const subscribe = async (socket: WebSocket, id: string) => {
    const { listeners } = (await fileFor(id)).watched;
    if (socket.readyState !== socket.OPEN) return;
    const notify = () => socket.send("changed");
    listeners.add(notify);
    socket.on("close", () => listeners.delete(notify));
    // The file may have changed while the page was disconnected.
    notify();
  };

  return {
    routes: new Hono()
      .get(ENDED_REVIEWS_ROUTE, async (c) =>
        c.json(await (await import("../notebooks/review-rows")).endedReviews(home)),
      )
      .get(`${FOLLOWED_ROUTE}/:id`, async (c) => {
        const file = await fileFor(c.req.param("id"));
        c.header("cache-control", "no-store");
        return c.json(await file.readUpdate(c.req.query("part"), c.req.query("known")));
      })
      .post(`${FOLLOWED_ROUTE}/:id/believe`, async (c) => {
        (await fileFor(c.req.param("id"))).watched.acceptTruncated();
        return c.body(null, 204);
      })
      .put(`${FOLLOWED_ROUTE}/:id`, async (c) => {
        const file = await fileFor(c.req.param("id"));
        const { version, part, plan } = await readBody(c, saveSchema, msg("That is not a plan to save."));
        return c.json(await file.save(version, part, plan));
      }),
    sockets: {
      [FOLLOWED_ROUTE]: (socket) =>
        socket.once("message", (id) => subscribe(socket, String(id)).catch(() => socket.close())),
    },
    async close() {
      closed = true;
      await Promise.allSettled([...files.values()].map(async (file) => (await file).watched.close()));
    },
  };
}

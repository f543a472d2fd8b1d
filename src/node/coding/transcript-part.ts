import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Hono } from "hono";
import open from "open";
import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { OPEN_WORKTREE_ROUTE, TRANSCRIPT_ROUTE } from "../../protocol/coding-watch";
import type { Home } from "../home";
import { readBody, type ServerPart } from "../server-part";
import { Transcripts } from "./transcripts";

const folderSchema = z.object({ folder: z.string() });

/** Lets pages watch a job. They poll for a transcript's new lines, which works whichever process writes them. */
export function transcriptPart(home: Home, openFolder: (path: string) => Promise<unknown> = open): ServerPart {
  const transcripts = new Transcripts(home);
  return {
    routes: new Hono()
      .get(`${TRANSCRIPT_ROUTE}/:name`, async (c) => {
        c.header("cache-control", "no-store");
        // A page of a transcript can be too long for the server to add its messages.
        return c.json(await transcripts.read(c.req.param("name"), c.req.query("after")));
      })
      .post(OPEN_WORKTREE_ROUTE, async (c) => {
        const { folder } = await readBody(c, folderSchema, msg("That is not a folder."));
        await openFolder(await ownWorktree(home, folder)).catch((cause: unknown) => {
          throw new Refusal(msg("No file manager could be opened. Copy the worktree's path instead."), { cause });
        });
        return c.body(null, 204);
      }),
  };
}

/** The path comes from a journal, which may come from anyone, and the system would run a program at that path. */
async function ownWorktree(home: Home, folder: string): Promise<string> {
  const [all, real] = await Promise.all(
    [join(home.path, "worktrees"), folder].map((path) => realpath(path).catch(() => "")),
  );
  if (!all || !real || dirname(dirname(real)) !== all || !existsSync(join(real, ".git")))
    throw new Refusal(msg("Planvas has no such worktree. It has been removed, or was made on another computer."));
  return real;
}

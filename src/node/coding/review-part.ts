import { realpath } from "node:fs/promises";
import { type Context, Hono } from "hono";
import pLimit from "p-limit";
import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { PlanState } from "../../engine/journal/state";
import { answerOf } from "../../engine/status/answer";
import { storedChangeOf } from "../../plan/code-change";
import { objectId } from "../../plan/commit-schema";
import type { Plan } from "../../plan/schema";
import { type BranchState, type Merged, REVIEW_ROUTES } from "../../protocol/coding-review";
import { PLAN_KEY } from "../../protocol/library";
import { Git } from "../git/git";
import type { GitRepository } from "../git/open-repository";
import type { Home } from "../home";
import { readBody, type ServerPart } from "../server-part";

const range = z.object({ from: objectId, to: objectId });
const blobs = z.object({ before: objectId.optional(), after: objectId.optional(), whole: z.stringbool().optional() });
const place = range.extend({ path: z.string().regex(/^[^\0]+$/), line: z.coerce.number().int().positive().optional() });
const seen = z.object({ commit: objectId });
const mergeRequest = seen.extend({ into: z.string() });

function readQuery<Query>(c: Context, schema: z.ZodType<Query>): Query {
  const query = schema.safeParse(c.req.query());
  if (query.success) return query.data;
  throw new Refusal(msg("The request has no valid “{field}”.", { field: `${query.error.issues[0]?.path.join(".")}` }));
}

// Most servers never show a diff.
const reader = () => import("../git/read-changes");

/** Shows the pages a plan's commits, and merges its result when the user asks. */
export function reviewPart(home: Pick<Home, "path">, stateOf: (key: string) => Promise<PlanState>): ServerPart {
  /** The repository is always the one that the user allowed. No request and no plan file can name another. */
  const granted = async (c: Context) => {
    const { plan, grant } = await stateOf(readQuery(c, z.object({ key: z.string().regex(PLAN_KEY) })).key);
    if (!grant)
      throw new Refusal(msg("This plan has no repository here. Choose the one that it ran in to see its code."));
    return { plan, git: new Git(grant.repository) };
  };
  const open = async ({ folder }: Git, commits: string[]): Promise<GitRepository> => {
    const repository = await (await import("../git/open-repository")).openRepository(folder, home);
    if (repository.root !== (await realpath(folder)))
      throw new Refusal(
        msg("{folder} is no longer the top folder of a repository. Choose the repository again.", { folder }),
      );
    const [missing] = await repository.missing(commits);
    if (!missing) return repository;
    throw new Refusal(
      msg("{folder} has no commit {commit}. Fetch refs/planvas/* from the repository that the plan ran in.", {
        folder,
        commit: missing.slice(0, 7),
      }),
    );
  };
  const oneAtATime = pLimit(1);

  const routes = new Hono()
    .get(REVIEW_ROUTES.files, async (c) => {
      const { from, to } = readQuery(c, range);
      const { git } = await granted(c);
      await open(git, [from, to]);
      return c.json(await (await reader()).changedFiles(git, from, to));
    })
    .get(REVIEW_ROUTES.patch, async (c) => {
      const { before, after, whole } = readQuery(c, blobs);
      return c.json(await (await reader()).filePatch((await granted(c)).git, before, after, whole));
    })
    .get(REVIEW_ROUTES.authors, async (c) => {
      const { from, to, path, line } = readQuery(c, place);
      return c.json(await (await reader()).authorsOf((await granted(c)).git, from, to, path, line));
    })
    .get(REVIEW_ROUTES.branch, async (c) => {
      const { plan, git } = await granted(c);
      const result = resultOf(plan, readQuery(c, seen).commit);
      const { branch: checkout, head, uncommitted } = await (await open(git, [result.from, result.commit])).status();
      const position = await (await reader()).positionOf(git, result, head);
      return c.json<BranchState>({ ...position, checkout, uncommitted: uncommitted.length });
    })
    .post(REVIEW_ROUTES.merge, (c) =>
      oneAtATime(async () => {
        const { commit, into } = await readBody(c, mergeRequest, msg("That is not a request to merge."));
        const { plan, git } = await granted(c);
        resultOf(plan, commit);
        if (answerOf(plan) === undefined)
          throw new Refusal(msg("The branch is out of date, so nothing was merged. Run the plan to update it."));
        const repository = await open(git, [commit]);
        if ((await repository.status()).branch !== into)
          throw new Refusal(msg("Your checkout is no longer on {branch}, so nothing was merged.", { branch: into }));
        return c.json<Merged>({ head: (await repository.mergeIntoCheckout(commit)).commit });
      }),
    );
  return { routes };
}

function resultOf(plan: Plan, commit: string) {
  const change = storedChangeOf(plan);
  if (change?.commit !== commit || !change.branch)
    throw new Refusal(msg("That commit is no longer the plan's result. Look at the answer again."));
  return { ...change, branch: change.branch };
}

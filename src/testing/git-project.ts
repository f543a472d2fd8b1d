import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { WorktreeRequest } from "../engine/executors/coding/workspace";
import { openRepository } from "../node/git/open-repository";
import { TestRepository } from "./git-repository";

/** A user's repository and Planvas's view of it, for one test. Git has none of this machine's configuration. */
export async function gitProject(files?: Record<string, string>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "planvas-")));
  vi.stubEnv("GIT_CONFIG_GLOBAL", devNull).stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true });
  });
  const user = new TestRepository(files, join(folder, "project"));
  const home = { path: join(folder, "home") };
  const repository = await openRepository(user.root, home);
  const base = await repository.head();
  const { signal } = new AbortController();
  return {
    folder,
    user,
    home,
    repository,
    base,
    open: ({ key = "job", ...rest }: Partial<WorktreeRequest> = {}) =>
      repository.openWorktree({ key, owner: key, commit: base, reuse: true, signal, ...rest }),
    /** The commits that hold what was left in worktrees. */
    leftovers: () => user.git("for-each-ref", "--format=%(objectname)", "refs/planvas/leftovers").match(/.+/g) ?? [],
  };
}

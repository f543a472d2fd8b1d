import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { Git } from "./git";

// As in staging.ts, a path is bytes, one to a character.
const BYTES = { encoding: "latin1" } as const;
const folderOf = (parent: string, path: string) => join(parent, Buffer.from(path, "latin1").toString());
const isFilled = (folder: string) => existsSync(join(folder, ".git"));

/** The paths that `.gitmodules` names, where there is a folder. */
export async function submodulesOf(git: Git): Promise<string[]> {
  if (!existsSync(join(git.folder, ".gitmodules"))) return [];
  const { stdout } = await git.attempt(["config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$"], BYTES);
  const paths = stdout.split("\0").map((entry) => entry.slice(entry.indexOf("\n") + 1));
  if (paths.length < 2) return [];
  // An entry may be out of date, so that its path is now a plain folder.
  const links = new Set((await gitlinksOf(git)).map(({ path }) => path));
  return paths.filter(
    (path) => path && !/^\/|(^|\/)\.\.?(\/|$)/.test(path) && (links.has(path) || isFilled(folderOf(git.folder, path))),
  );
}

async function gitlinksOf(git: Git): Promise<{ commit: string; path: string }[]> {
  const entries = await git.list(["ls-files", "-z", "--stage"], BYTES);
  return entries.flatMap((entry) => {
    const [, commit, path] = /^160000 (\w+) \d\t(.*)/s.exec(entry) ?? [];
    return commit && path ? { commit, path } : [];
  });
}

/**
 * Fills each submodule from the user's own checkout of it. `git submodule update --init` would need the network, and
 * would write to the user's configuration. One that the user has not checked out, or lacks the commit of, stays empty.
 */
export async function fillSubmodules(git: Git, checkout: string): Promise<void> {
  if (!existsSync(join(git.folder, ".gitmodules"))) return;
  for (const { commit, path } of await gitlinksOf(git)) {
    const [source, copy] = [new Git(folderOf(checkout, path)), new Git(folderOf(git.folder, path))];
    if (!isFilled(source.folder) || (await source.attempt(["cat-file", "-e", commit])).code !== 0) continue;
    await copy.run(["clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", "--", source.folder, "."]);
    await copy.run(["checkout", "--quiet", "--detach", commit]);
    // A fetch or a push must not go to the user's checkout.
    const url = (await source.attempt(["config", "remote.origin.url"])).stdout.trim();
    await copy.run(url ? ["config", "--", "remote.origin.url", url] : ["config", "--remove-section", "remote.origin"]);
    await fillSubmodules(copy, source.folder);
  }
}

/** The uncommitted paths in a submodule, from the top of the worktree. */
export async function changesInSubmodule(git: Git, path: string): Promise<string[]> {
  const folder = folderOf(git.folder, path);
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const inside = isFilled(folder)
    ? (await new Git(folder).list(status, BYTES)).map((entry) => entry.slice(3))
    : await readdir(folder, BYTES).catch(() => []);
  return inside.map((name) => `${path}/${name}`);
}

/** Whether it is at a commit that would go with the worktree. */
export async function hasUnpushedCommit(git: Git, path: string): Promise<boolean> {
  const folder = folderOf(git.folder, path);
  return (
    isFilled(folder) && (await new Git(folder).line(["rev-list", "-1", "HEAD", "--not", "--remotes", "--tags"])) !== ""
  );
}

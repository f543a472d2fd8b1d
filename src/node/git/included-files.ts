import { constants, existsSync } from "node:fs";
import { cp, lstat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { msg } from "../../base/messages";
import { describeFileError, StorageFailure } from "../files";
import type { Git } from "./git";

/** Copies the untracked files that the checkout's `.worktreeinclude` names. Returns their paths, as staging.ts has them. */
export async function copyIncludedFiles(checkout: Git, worktree: string): Promise<string[]> {
  if (!existsSync(join(checkout.folder, ".worktreeinclude"))) return [];
  const paths = await checkout.list(["ls-files", "-z", "--others", "--ignored", "--exclude-from=.worktreeinclude"]);
  const copied: string[] = [];
  // A path with a final slash is another repository, such as a worktree of the user's.
  for (const path of paths.filter((one) => !one.endsWith("/"))) {
    if (!(await isFree(worktree, path))) continue;
    const options = { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    await cp(join(checkout.folder, path), join(worktree, path), options).catch((cause: unknown) => {
      throw new StorageFailure(
        msg("Cannot copy {path}, which .worktreeinclude names, to {worktree}. {cause}. Put that right, then resume.", {
          path,
          worktree,
          cause: describeFileError(cause),
        }),
        { cause },
      );
    });
    copied.push(Buffer.from(path).toString("latin1"));
  }
  return copied;
}

/** The commit may have that path itself, or a link in place of one of its folders, which would lead outside. */
async function isFree(worktree: string, path: string): Promise<boolean> {
  for (let part = path; part !== "."; part = dirname(part)) {
    const entry = await lstat(join(worktree, part)).catch(() => undefined);
    if (entry && (part === path || !entry.isDirectory())) return false;
  }
  return true;
}

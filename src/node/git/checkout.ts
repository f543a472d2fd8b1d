import { existsSync } from "node:fs";
import { join } from "node:path";
import { atMost, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Commits } from "./commits";
import { checkedId, type Git } from "./git";

export interface CheckoutStatus {
  /** Undefined if HEAD is detached. */
  branch?: string;
  head: string;
  /** Changed, staged and untracked paths. An untracked folder is one path, which ends with a slash. */
  uncommitted: string[];
}

/** The files by which git knows that an operation is under way. */
const OPERATIONS = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: msg("cherry-pick or revert"),
  BISECT_LOG: "bisect",
};

export async function headOf(git: Git): Promise<string> {
  const args = ["rev-parse", "--quiet", "--verify", "HEAD^{commit}"];
  const result = await git.attempt(args);
  if (result.code === 1) throw noCommitIn(git.folder);
  if (result.code !== 0) throw git.failure(args, result);
  return result.stdout.trim();
}

const noCommitIn = (folder: string) =>
  new Refusal(
    msg("The repository {folder} has no commit yet, and work starts from one. Make a first commit, then try again.", {
      folder,
    }),
  );

export async function statusOf(git: Git): Promise<CheckoutStatus> {
  const [head, branch, entries] = await Promise.all([
    headOf(git),
    git.line(["branch", "--show-current"]),
    git.list(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]),
  ]);
  return { branch: branch || undefined, head, uncommitted: entries.map((entry) => entry.slice(3)) };
}

/** The merge is made with no checkout, and the branch then fast-forwards to it, so a conflict changes nothing. */
export async function mergeIntoCheckout(git: Git, commits: Commits, commit: string) {
  const gitFolder = await git.line(["rev-parse", "--absolute-git-dir"]);
  const [, operation] = Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitFolder, file))) ?? [];
  if (operation)
    throw new Refusal(
      msg("A {operation} is under way in {folder}. Finish or abort it, then merge.", { operation, folder: git.folder }),
    );
  const { branch, head, uncommitted } = await statusOf(git);
  if (!branch)
    throw new Refusal(
      msg("{folder} is on no branch. Switch to the branch to merge into, then merge.", { folder: git.folder }),
    );
  if (uncommitted.length > 0)
    throw new Refusal(
      msg("Your checkout has uncommitted changes in {files}. Commit or stash them, then merge.", {
        files: atMost(uncommitted),
      }),
    );

  let merged = await commits.containing(head, checkedId(commit));
  if (!merged) {
    const [name] = (
      await git.line(["for-each-ref", "--format=%(refname:lstrip=2)", "--points-at", commit, "refs/heads"])
    ).split("\n");
    const merge = await commits.mergeAnew(head, commit, name ? `Merge branch '${name}'` : `Merge commit '${commit}'`);
    if (merge.conflict) {
      const { files } = merge.conflict;
      throw new Refusal(
        msg(
          "The result conflicts with {branch}{count, plural, =0 {} other { in {files}}}, so nothing was changed. To resolve that yourself, run: git merge {commit}",
          { branch, count: files.length, files: atMost(files, 10), commit: commit.slice(0, 12) },
        ),
      );
    }
    merged = merge.commit;
  }
  const whateverIsConfigured = ["--no-squash", "--commit", "--no-autostash", "--no-verify-signatures"];
  await git.run(["merge", "--quiet", "--ff-only", "--no-overwrite-ignore", ...whateverIsConfigured, merged]);
  return { branch, commit: merged };
}

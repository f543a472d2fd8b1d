import { mkdtemp, rm } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { sum } from "../../base/statistics";
import { quote } from "../../base/text";
import type { SavedProgress } from "../../engine/executors/coding/job";
import type { DeliveredBranch, Repository, WorktreeRequest } from "../../engine/executors/coding/workspace";
import { hashOf } from "../../engine/journal/fingerprint";
import { makePrivateFolder } from "../files";
import { checkBranch, deliver } from "./branches";
import { headOf, mergeIntoCheckout, statusOf } from "./checkout";
import { Commits } from "./commits";
import { checkedId, Git, settings } from "./git";
import { Worktrees } from "./worktrees";

/** The plumbing command, which ignores the user's taste in diffs. */
const DIFF = ["diff-tree", "-r", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv"];

export class GitRepository implements Repository {
  private readonly git: Git;
  private readonly commits: Commits;
  private readonly worktrees: Worktrees;

  /** `root` is the top of the user's checkout. `gitFolder` is the one that all its worktrees share. */
  constructor(
    readonly root: string,
    gitFolder: string,
    home: string,
  ) {
    this.git = new Git(root);
    this.commits = new Commits(this.git);
    const name = basename(gitFolder) === ".git" ? basename(join(gitFolder, "..")) : basename(gitFolder);
    const folder = join(home, "worktrees", `${name.replace(/[^\w-]+/g, "-").slice(0, 32)}-${hashOf(gitFolder, 8)}`);
    this.worktrees = new Worktrees({ git: this.git, commits: this.commits, gitFolder, folder });
  }

  head = () => headOf(this.git);
  status = () => statusOf(this.git);
  /** The one method that changes the user's checkout. Returns the branch and its new commit. */
  mergeIntoCheckout = (commit: string) => mergeIntoCheckout(this.git, this.commits, commit);

  missing = (commits: readonly string[]) => this.commits.missing(commits);
  treeOf = async (commit: string) => (await this.commits.read(commit)).tree;
  merge = (ours: string, theirs: string, message?: string) => this.commits.merge(ours, theirs, message);
  saveMerge = (ours: string, theirs: string, merged: string) => this.commits.saveMerge(ours, theirs, merged);

  checkBranch = (name: string, previous?: DeliveredBranch) => checkBranch(this.git, name, previous);
  deliver: Repository["deliver"] = (commit, wanted) => this.worktrees.inTurn(() => deliver(this.git, commit, wanted));

  openWorktree = (request: WorktreeRequest) => this.worktrees.open(request);
  readProgress = (key: string) => this.worktrees.readProgress(key);
  writeProgress = (key: string, progress: SavedProgress | undefined) => this.worktrees.writeProgress(key, progress);

  async stat(from: string, to: string) {
    const lines = (await this.git.run([...DIFF, "--numstat", checkedId(from), checkedId(to)]))
      .split("\n")
      .filter(Boolean);
    // A binary file has dashes for its counts.
    const total = (column: number) => sum(lines.map((line) => Number(line.split("\t")[column]) || 0));
    return { files: lines.length, added: total(0), removed: total(1) };
  }

  async diff(from: string, to: string) {
    return this.git.run([...DIFF, "--patch", checkedId(from), checkedId(to)]);
  }

  async readFile(commit: string, path: string) {
    const { blob } = await this.regularFile(commit, path);
    return blob && this.git.run(["cat-file", "blob", blob]);
  }

  async commitFile(parent: string, path: string, text: string, message: string) {
    if (!isInside(path)) throw new Refusal(msg("{path} is not a path inside the repository.", { path: quote(path) }));
    const { mode = "100644" } = await this.regularFile(parent, path);
    const blob = await this.git.line(["hash-object", "-w", "--stdin"], { input: text });
    await makePrivateFolder(this.worktrees.folder);
    const scratch = await mkdtemp(join(this.worktrees.folder, "index-"));
    try {
      const git = new Git(this.root, settings("core.splitIndex=false", "core.sparseCheckout=false"), {
        GIT_INDEX_FILE: join(scratch, "index"),
      });
      await git.run(["read-tree", parent]);
      await git.run(["update-index", "--add", "--cacheinfo", `${mode},${blob},${path}`]);
      const tree = await git.line(["write-tree"]);
      return tree === (await this.treeOf(parent))
        ? { commit: parent, tree }
        : await this.commits.make(tree, [parent], message);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private async regularFile(commit: string, path: string): Promise<{ mode?: string; blob?: string }> {
    const entry = isInside(path) ? await this.git.run(["ls-tree", "-z", checkedId(commit), "--", path]) : "";
    const [, mode, blob] = /^(100\d+) blob (\w+)\t/.exec(entry) ?? [];
    return { mode, blob };
  }
}

/** Whether it is a plain path from the repository's top to a file. */
const isInside = (path: string) => path === posix.normalize(path) && !/^\/|^\.\.?(\/|$)|\/$|\0/.test(path);

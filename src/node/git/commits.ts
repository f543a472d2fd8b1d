import type { Commit, Merge } from "../../engine/executors/coding/workspace";
import { digest } from "../../engine/journal/fingerprint";
import { checkedId, type Git, isObjectId } from "./git";

export interface CommitWithParents extends Commit {
  parents: readonly string[];
}

const NO_IDENTITY = { name: "Planvas", email: "planvas@localhost" };

/** Reads and makes commits with no checkout. Each one made gets a ref of its own, so that git never collects it. */
export class Commits {
  private readonly known = new Map<string, CommitWithParents>();
  /** By their refs. The subtasks of a stage often need the same merges. */
  private readonly merges = new Map<string, string>();
  private identity?: NodeJS.ProcessEnv;

  constructor(private readonly git: Git) {}

  async read(commit: string): Promise<CommitWithParents> {
    const known = this.known.get(commit);
    if (known) return known;
    const lines = await this.git.line(["rev-parse", `${checkedId(commit)}^{tree}`, `${commit}^@`]);
    const [tree = "", ...parents] = lines.split("\n");
    return this.remember({ commit, tree, parents });
  }

  async missing(commits: readonly string[]): Promise<string[]> {
    const input = commits.map((commit) => (isObjectId(commit) ? `${commit}\n` : "\n")).join("");
    const types = (await this.git.run(["cat-file", "--batch-check=%(objecttype)"], { input })).split("\n");
    return commits.filter((_, index) => types[index] !== "commit");
  }

  async make(tree: string, parents: readonly string[], message: string, under = "commits"): Promise<Commit> {
    const commit = await this.write(tree, parents, message);
    await this.keep(commit, under);
    return { commit, tree };
  }

  /**
   * Gives an owner's same change the same commit. Subtasks that built on it are kept, as its tree has not changed. Were
   * others to build on a twin, git would merge the two sides from too far back, and restore what one had taken out.
   */
  async makeOnce(
    owner: string,
    tree: string,
    parents: readonly string[],
    message: string,
    anew = false,
  ): Promise<Commit> {
    const ref = `refs/planvas/changes/${digest([owner, tree, parents])}`;
    const earlier = (await this.git.attempt(["rev-parse", "--verify", "--quiet", ref])).stdout.trim();
    if (earlier && !anew) return { commit: earlier, tree };
    if (earlier) await this.keep(earlier, "commits");
    const commit = await this.write(tree, parents, message);
    await this.git.run(["update-ref", ref, commit]);
    return { commit, tree };
  }

  async keep(commit: string, under: string): Promise<void> {
    await this.git.run(["update-ref", `refs/planvas/${under}/${checkedId(commit)}`, commit]);
  }

  async merge(ours: string, theirs: string, message = "Merge"): Promise<Merge> {
    const ref = mergeRef(ours, theirs);
    const known =
      this.merges.get(ref) ??
      (
        await Promise.all([
          this.containing(ours, theirs),
          this.git.line(["for-each-ref", "--format=%(objectname)", ref]),
        ])
      ).find(Boolean);
    if (known) {
      this.merges.set(ref, known);
      return { commit: known, tree: (await this.read(known)).tree };
    }
    const merge = await this.mergeAnew(ours, theirs, message);
    if (!merge.conflict) await this.saveMerge(ours, theirs, merge.commit);
    return merge;
  }

  /** The one of two commits that contains the other. */
  async containing(ours: string, theirs: string): Promise<string | undefined> {
    const heads = await this.git.line(["merge-base", "--independent", checkedId(ours), checkedId(theirs)]);
    return isObjectId(heads) ? heads : undefined;
  }

  async mergeAnew(ours: string, theirs: string, message: string): Promise<Merge> {
    const args = ["merge-tree", "--write-tree", "--name-only", "-z", checkedId(ours), checkedId(theirs)];
    const result = await this.git.attempt(args);
    const [tree = "", ...fields] = result.stdout.split("\0");
    // A conflict exits with 1, but so do some errors.
    if (!isObjectId(tree)) throw this.git.failure(args, result);
    const commit = await this.make(tree, [ours, theirs], message);
    if (result.code === 0) return commit;
    const files = fields.splice(0, fields.indexOf(""));
    // After the files come the messages, each as a count of paths, the paths, a type and a text.
    let messages = "";
    for (let at = 1; fields[at]; at += Number(fields[at]) + 3) messages += fields[at + Number(fields[at]) + 2] ?? "";
    return { ...commit, conflict: { files: [...new Set(files)], messages: messages.trim() } };
  }

  async saveMerge(ours: string, theirs: string, merged: string): Promise<void> {
    await this.git.run(["update-ref", mergeRef(ours, theirs), checkedId(merged)]);
    this.merges.set(mergeRef(ours, theirs), merged);
  }

  private async write(tree: string, parents: readonly string[], message: string): Promise<string> {
    const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", checkedId(parent)]), tree];
    this.identity ??= await this.readIdentity();
    const commit = await this.git.line(args, { input: `${message.replaceAll("\0", "")}\n`, env: this.identity });
    return this.remember({ commit, tree, parents }).commit;
  }

  private remember(commit: CommitWithParents): CommitWithParents {
    this.known.set(commit.commit, commit);
    return commit;
  }

  /** The user's name and address where they have set them. Git would otherwise guess, or refuse. */
  private async readIdentity(): Promise<NodeJS.ProcessEnv> {
    const { stdout } = await this.git.attempt([
      "config",
      "-z",
      "--get-regexp",
      "^(user|author|committer)\\.(name|email)$",
    ]);
    const config = new Map(stdout.split("\0").map((entry) => [entry.split("\n")[0], entry.split("\n")[1]]));
    const identity: NodeJS.ProcessEnv = {};
    for (const role of ["author", "committer"]) {
      for (const [field, fallback] of Object.entries(NO_IDENTITY)) {
        const name = `GIT_${role}_${field}`.toUpperCase();
        identity[name] = process.env[name] || config.get(`${role}.${field}`) || config.get(`user.${field}`) || fallback;
      }
    }
    return identity;
  }
}

const mergeRef = (...commits: string[]) => `refs/planvas/merges/${commits.map(checkedId).sort().join("-")}`;

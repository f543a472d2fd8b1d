import { existsSync } from "node:fs";
import { chmod, cp, readdir, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import { objectId } from "../../plan/commit-schema";
import { describeFileError } from "../files";
import { endProcessesIn, markedFor } from "../processes/end-process-tree";
import type { Commits } from "./commits";
import { checkedId, Git, settings } from "./git";
import { copyIncludedFiles } from "./included-files";
import { writePrivateFile } from "./private-file";
import { Staging } from "./staging";
import { fillSubmodules } from "./submodules";

/** Where a repository and its worktrees are. */
export interface Place {
  /** Works in the user's checkout. */
  git: Git;
  commits: Commits;
  gitFolder: string;
  /** Holds the worktrees. */
  folder: string;
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
}

const recordSchema = z.object({
  owner: z.string(),
  /** False while it is being made or deleted, when its files are nobody's work. */
  isWhole: z.boolean(),
  base: objectId,
  /** Its last commit, or else its base. */
  last: z.object({ commit: objectId, tree: objectId, parents: z.array(objectId).readonly() }),
  included: z.array(z.string()).default([]),
  /** What a setup or a check left, by path, as it was then. */
  byproducts: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** A setup or a check is running, or was when Planvas was killed. */
  isMakingByproducts: z.boolean().default(false),
  /** When the worktree's own index was written. */
  checkedOutAt: z.number().default(0),
});

export type WorktreeRecord = z.infer<typeof recordSchema>;

const LOCK_REASON = "Planvas is using it";

/** Every file is checked out and looked at, whatever the user's own checkout does. */
const WHOLE = settings("core.sparseCheckout=false", "core.splitIndex=false", "core.ignoreStat=false");

/** One worktree on disk, in whatever state it was left. The caller holds its lock. */
export class WorktreeFolder {
  readonly recordFile: string;
  /** Git's own data about it. */
  private readonly admin: string;
  private readonly index: string;
  private readonly env: NodeJS.ProcessEnv;
  readonly staging: Staging;
  record?: WorktreeRecord;

  private constructor(
    private readonly place: Place,
    private readonly name: string,
    readonly path: string,
  ) {
    this.recordFile = `${path}.json`;
    this.index = `${path}.index`;
    this.admin = join(place.gitFolder, "worktrees", name);
    this.env = markedFor(path, {});
    // It needs nothing that an agent can break: not HEAD, the index or the `.git` file.
    const flags = [...WHOLE, `--git-dir=${place.gitFolder}`, `--work-tree=${path}`];
    const git = new Git(path, flags, { ...this.env, GIT_INDEX_FILE: this.index });
    this.staging = new Staging(git, join(this.admin, "index"), () => this.record);
  }

  static async read(place: Place, name: string): Promise<WorktreeFolder> {
    const folder = new WorktreeFolder(place, name, join(await realpath(place.folder), name));
    folder.record = recordSchema.safeParse(tryParseJson(await textOf(folder.recordFile))).data;
    return folder;
  }

  async save(fields: Partial<WorktreeRecord>): Promise<void> {
    const record = recordSchema.parse({ ...this.record, ...fields });
    await writePrivateFile(this.recordFile, JSON.stringify(record));
    this.record = record;
  }

  /** The folder alone is no proof: an agent that writes to a deleted worktree makes it again, with no other file. */
  exists(): boolean {
    return existsSync(join(this.path, ".git"));
  }

  /** Takes it up as it was left. Returns false if there is too little of it. */
  async reopen(owner: string): Promise<boolean> {
    const parts = [this.index, ...["HEAD", "commondir", "gitdir"].map((file) => join(this.admin, file))];
    if (!this.record?.isWhole || !this.exists() || !parts.every(existsSync)) return false;
    await this.endLeftProcesses();
    if (!(await this.staging.isIntact())) return false;
    await writeFile(join(this.admin, "locked"), LOCK_REASON);
    if (this.record.isMakingByproducts) {
      // The user may have edited it since, which cannot be told from what the command left.
      const tree = await this.staging.tree();
      await this.commitLeftovers();
      await this.staging.reset(tree);
      await this.save({ byproducts: await this.staging.byproducts(), isMakingByproducts: false });
    }
    await this.save({ owner });
    return true;
  }

  async makeAnew(owner: string, commit: string, signal: AbortSignal): Promise<void> {
    const { git, commits, inTurn } = this.place;
    const last = await commits.read(checkedId(commit));
    if ([this.path, this.admin, this.recordFile].some(existsSync)) await this.discard();
    await this.save({ owner, isWhole: false, base: commit, last });
    try {
      const add = ["worktree", "add", "--detach", "--no-checkout", "--lock", "--reason", LOCK_REASON];
      await inTurn(() => new Git(git.folder, WHOLE, this.env).run([...add, this.path, commit]));
      // The slow part needs no turn, and can use every core.
      const inside = new Git(this.path, [...WHOLE, ...settings("checkout.workers=0")], this.env);
      await inside.run(["read-tree", "--reset", "-u", commit], { signal });
      // Git tells from an index's time which files it must read again, so the copy keeps that.
      await cp(join(this.admin, "index"), this.index, { preserveTimestamps: true });
      await fillSubmodules(inside, git.folder);
      const included = await copyIncludedFiles(git, this.path);
      await this.save({ isWhole: true, included, checkedOutAt: (await stat(join(this.admin, "index"))).mtimeMs });
    } catch (error) {
      await this.discard().catch(() => {});
      throw error;
    }
  }

  /** Lets the user remove it with git. */
  async unlock(): Promise<void> {
    await rm(join(this.admin, "locked"), { force: true });
  }

  /** Commits what is left in it, then deletes it. */
  async discard(): Promise<void> {
    await this.endLeftProcesses();
    if (this.record?.isWhole !== false) {
      await this.keepOwnCommits();
      if (existsSync(this.path)) await this.commitLeftovers();
      if (this.record) await this.save({ isWhole: false });
    }
    await this.place.inTurn(async () => {
      await this.place.git.attempt(["worktree", "remove", "--force", "--force", this.path]);
      // Git refuses one that is damaged. `git worktree prune` would also drop the user's own on an unplugged disk.
      await deleteFolder(this.admin);
    });
    await deleteFolder(this.path);
    for (const file of [this.index, this.recordFile]) await rm(file, { force: true });
    this.record = undefined;
  }

  /** With them gone, any lock file that git left is stale. */
  private async endLeftProcesses(): Promise<void> {
    await endProcessesIn(this.path);
    const locks = [`${this.index}.lock`, join(this.admin, "index.lock"), join(this.admin, "HEAD.lock")];
    for (const lock of locks) await rm(lock, { force: true });
  }

  /** Commits that an agent or the user made on the detached HEAD would go with it. */
  private async keepOwnCommits(): Promise<void> {
    if ([this.record?.base, ""].includes((await textOf(join(this.admin, "HEAD"))).trim())) return;
    const { code, stdout } = await this.place.git.attempt([
      "rev-parse",
      "--verify",
      `worktrees/${this.name}/HEAD^{commit}`,
    ]);
    if (code === 0 && stdout.trim() !== this.record?.base) await this.place.commits.keep(stdout.trim(), "leftovers");
  }

  private async commitLeftovers(): Promise<void> {
    const { commits } = this.place;
    const tree = await this.staging.stageLeftovers().catch(async (error: unknown) => {
      if (await this.staging.isIntact()) throw error;
      await rm(this.index, { force: true });
      return this.staging.stageLeftovers();
    });
    const last = this.record?.last;
    if (tree === last?.tree) return;
    // The repository may have been cloned again since.
    const parents = last && (await commits.missing([last.commit])).length === 0 ? [last.commit] : [];
    await commits.make(tree, parents, `Keep what was left in ${this.name}`, "leftovers");
  }
}

const textOf = (file: string) => readFile(file, "utf8").catch(() => "");

async function deleteFolder(path: string): Promise<void> {
  if (!existsSync(path)) return;
  try {
    await makeWritable(path);
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (cause) {
    throw new Refusal(
      msg("Cannot delete {path}. {cause}. Its work is committed, so delete it yourself, then resume.", {
        path,
        cause: describeFileError(cause),
      }),
      { cause },
    );
  }
}

/** Some tools, such as Go, leave read-only folders. */
async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
}

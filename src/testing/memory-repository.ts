import { Refusal } from "../base/refusal";
import type { SavedProgress } from "../engine/executors/coding/job";
import type {
  CommandResult,
  Commit,
  DeliveredBranch,
  Merge,
  Repository,
  Worktree,
  WorktreeRequest,
} from "../engine/executors/coding/workspace";
import { hashOf } from "../engine/journal/fingerprint";

export type Files = Record<string, string>;

export type Shell = (command: string, files: Files, signal: AbortSignal) => Promise<CommandResult>;

const idOf = (value: unknown) => hashOf(JSON.stringify(value), 40);
const treeOf = (files: Files) => idOf(Object.entries(files).sort());
const namesIn = (...all: Files[]) => [...new Set(all.flatMap(Object.keys))].sort();

/** A repository in memory. It merges whole files, so any two different changes to one file conflict. */
export class MemoryRepository implements Repository {
  readonly commits = new Map<string, { files: Files; parents: readonly string[] }>();
  readonly branches = new Map<string, string>();
  /** The files of each worktree on "disk", by its folder. */
  readonly worktrees = new Map<string, Files>();
  readonly progress = new Map<string, SavedProgress>();
  private readonly owners = new Map<string, string>();
  private readonly merges = new Map<string, string>();
  headCommit = this.add({ "README.md": "Hello" }, []).commit;

  constructor(private readonly shell: Shell) {}

  add(files: Files, parents: readonly string[]): Commit {
    const commit = idOf([treeOf(files), parents]);
    this.commits.set(commit, { files: { ...files }, parents });
    return { commit, tree: treeOf(files) };
  }

  /** The files of a commit or a branch. */
  filesAt(revision: string): Files {
    const found = this.commits.get(this.branches.get(revision) ?? revision);
    if (!found) throw new Error(`There is no commit ${revision}.`);
    return found.files;
  }

  head = async () => this.headCommit;
  missing = async (commits: readonly string[]) => commits.filter((commit) => !this.commits.has(commit));
  treeOf = async (commit: string) => treeOf(this.filesAt(commit));
  readFile = async (commit: string, path: string) => this.filesAt(commit)[path];
  readProgress = async (key: string) => this.progress.get(key);

  async writeProgress(key: string, progress: SavedProgress | undefined) {
    if (progress) this.progress.set(key, structuredClone(progress));
    else this.progress.delete(key);
  }

  async commitFile(parent: string, path: string, text: string) {
    return this.add({ ...this.filesAt(parent), [path]: text }, [parent]);
  }

  async merge(ours: string, theirs: string): Promise<Merge> {
    const [behindOurs, behindTheirs] = [this.history(ours), this.history(theirs)];
    const known = behindOurs.has(theirs) ? ours : behindTheirs.has(ours) ? theirs : this.merges.get(ours + theirs);
    if (known) return { commit: known, tree: await this.treeOf(known) };
    const common = [...behindOurs].filter((commit) => behindTheirs.has(commit));
    const base = this.filesAt(common.sort((a, b) => this.history(b).size - this.history(a).size)[0] ?? "");
    const [one, other] = [this.filesAt(ours), this.filesAt(theirs)];
    const merged: Files = {};
    const files: string[] = [];
    for (const name of namesIn(one, other)) {
      const isClean = one[name] === other[name] || one[name] === base[name] || other[name] === base[name];
      if (!isClean) files.push(name);
      const clean = one[name] === base[name] ? other[name] : one[name];
      const text = isClean ? clean : `<<<<<<< ours\n${one[name]}\n=======\n${other[name]}\n>>>>>>> theirs`;
      if (text !== undefined) merged[name] = text;
    }
    const conflict = files.length > 0 && { conflict: { files, messages: `CONFLICT in ${files}` } };
    return { ...this.add(merged, [ours, theirs]), ...conflict };
  }

  async saveMerge(ours: string, theirs: string, merged: string) {
    this.merges.set(ours + theirs, merged);
  }

  async stat(from: string, to: string) {
    const { length } = this.changed(from, to);
    return { files: length, added: length, removed: 0 };
  }

  async diff(from: string, to: string) {
    return this.changed(from, to)
      .map((name) => `+++ b/${name}\n+${this.filesAt(to)[name] ?? ""}`)
      .join("\n");
  }

  async checkBranch(name: string, previous?: DeliveredBranch) {
    if (!this.isFree(name, previous)) throw new Refusal(`The branch ${name} exists already.`);
  }

  async deliver(commit: string, { name, exact, previous }: Parameters<Repository["deliver"]>[1]) {
    if (exact) await this.checkBranch(name, previous);
    let free = name;
    for (let number = 2; !this.isFree(free, previous); number++) free = `${name}-${number}`;
    this.branches.set(free, commit);
    return free;
  }

  async openWorktree({ key, owner, commit, reuse }: WorktreeRequest): Promise<Worktree> {
    const folder = `/worktrees/${key}`;
    const discard = (other: string) => {
      const left = this.worktrees.get(other);
      if (left) this.add(left, []);
      this.worktrees.delete(other);
    };
    const earlier = this.owners.get(owner);
    if (earlier && earlier !== folder) discard(earlier);
    this.owners.set(owner, folder);
    if (!reuse) discard(folder);
    const isNew = !this.worktrees.has(folder);
    const files = this.worktrees.get(folder) ?? { ...this.filesAt(commit) };
    this.worktrees.set(folder, files);
    return {
      folder,
      isNew,
      run: (command, { signal }) => this.shell(command, files, signal),
      withoutCommitting: (work) => work(),
      commit: async (_, parents) => {
        const [only = ""] = parents;
        const isSame = parents.length === 1 && treeOf(files) === treeOf(this.filesAt(only));
        return isSame ? { commit: only, tree: treeOf(files) } : this.add(files, parents);
      },
      withMarkers: async (names) => names.filter((name) => files[name]?.includes("<<<<<<<")),
      attach: async (name) => `.planvas/${name}`,
      close: async () => {},
      remove: async () => discard(folder),
    };
  }

  private isFree(name: string, previous?: DeliveredBranch): boolean {
    return !this.branches.has(name) || (previous?.branch === name && this.branches.get(name) === previous.commit);
  }

  private changed(from: string, to: string): string[] {
    const [before, after] = [this.filesAt(from), this.filesAt(to)];
    return namesIn(before, after).filter((name) => before[name] !== after[name]);
  }

  private history(commit: string): Set<string> {
    const reached = new Set([commit]);
    for (const one of reached) for (const parent of this.commits.get(one)?.parents ?? []) reached.add(parent);
    return reached;
  }
}

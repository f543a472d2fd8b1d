import { lstatSync, statSync } from "node:fs";
import { atMost, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Git } from "./git";
import { changesInSubmodule, hasUnpushedCommit, submodulesOf } from "./submodules";

/** Where `Worktree.attach` writes. */
export const ATTACHMENTS = ".planvas-attachments";

/** Paths here are bytes, one to a character, so that a name that is not UTF-8 gets back to git unchanged. */
const BYTES = { encoding: "latin1" } as const;

const readable = (path: string) => Buffer.from(path, "latin1").toString();

interface LeftOut {
  included: string[];
  byproducts: [path: string, stamp: string][];
  checkedOutAt: number;
}

/**
 * Planvas's own index of a worktree. `git add --all` would not do: it stores what must stay out of commits, such as a
 * copied `.env`, and it adds a nested repository as a link, without its files.
 */
export class Staging {
  /** Set while the index has not changed since. */
  private knownTree?: string;

  constructor(
    private readonly git: Git,
    private readonly agentsIndex: string,
    private readonly leftOut: () => LeftOut | undefined,
  ) {}

  async tree(): Promise<string> {
    this.knownTree ??= await this.git.line(["write-tree"]);
    return this.knownTree;
  }

  /** Whether the index can be read, and the repository still has what it names. */
  async isIntact(): Promise<boolean> {
    this.knownTree = undefined;
    return this.tree().then(
      () => true,
      () => false,
    );
  }

  async reset(tree: string): Promise<void> {
    await this.git.run(["read-tree", "--reset", tree]);
    this.knownTree = tree;
  }

  /** Stages the work so far. Throws if some of it is in a submodule, where a commit here cannot hold it. */
  async stage(): Promise<void> {
    const { paths, editedSubmodules } = await this.work();
    if (editedSubmodules.length > 0) {
      throw new Refusal(
        msg(
          "There are changes inside the submodule {names}, which Planvas cannot commit. In {folder}, commit and push them, or undo them, then resume.",
          { names: atMost(editedSubmodules.map(readable)), folder: this.git.folder },
        ),
      );
    }
    await this.update(paths);
  }

  /** Stages everything that would be lost, with an edited submodule as plain files. Returns the tree. */
  async stageLeftovers(): Promise<string> {
    const { paths, editedSubmodules } = await this.work();
    await this.update(paths);
    if (editedSubmodules.length > 0) {
      await this.update(editedSubmodules, "--force-remove");
      const rest = (await submodulesOf(this.git)).filter((path) => !editedSubmodules.includes(path));
      await this.update(this.withoutLeftOut(await this.changed(rest)));
    }
    return this.tree();
  }

  /** Every path that is not as it was staged, with a stamp that tells whether it changes again. */
  async byproducts(): Promise<LeftOut["byproducts"]> {
    const submodules = await submodulesOf(this.git);
    const inside = await Promise.all(submodules.map((path) => changesInSubmodule(this.git, path)));
    return [...(await this.changed(submodules)), ...inside.flat()].map((path) => [path, this.stampOf(path)]);
  }

  private async work() {
    const submodules = await submodulesOf(this.git);
    const changed = await this.changed(submodules);
    const paths = this.withoutLeftOut(await this.followIgnored(changed));
    const editedSubmodules: string[] = [];
    for (const path of submodules) {
      const isEdited = this.withoutLeftOut(await changesInSubmodule(this.git, path)).length > 0;
      if (isEdited || (paths.includes(path) && (await hasUnpushedCommit(this.git, path)))) editedSubmodules.push(path);
    }
    return { paths, editedSubmodules };
  }

  /** The one pass over the files. */
  private async changed(submodules: readonly string[]): Promise<string[]> {
    const placeholders: string[] = [];
    for (;;) {
      const listed = await this.git.list(["ls-files", "-z", "--modified", "--others", "--exclude-standard"], BYTES);
      const paths = [...new Set(listed.map((path) => path.replace(/\/$/, "")))];
      const nested = paths
        .filter((path) => !submodules.includes(path) && this.statOf(`${path}/.git`) && this.statOf(path)?.isDirectory())
        .map((path) => `${path}/.planvas-placeholder`)
        .filter((path) => !placeholders.includes(path));
      if (nested.length === 0) {
        await this.update(placeholders, "--force-remove");
        return paths.filter((path) => !placeholders.includes(path));
      }
      // Git looks inside a nested repository only if the index has a path there.
      const blob = await this.git.line(["hash-object", "-w", "--stdin"]);
      const input = nested.map((path) => `100644 ${blob}\t${path}\0`).join("");
      await this.git.run(["update-index", "-z", "--index-info"], { ...BYTES, input });
      placeholders.push(...nested);
    }
  }

  /** An ignored file is in a commit only if the agent's index has it, as after `git add --force` but not `git rm --cached`. */
  private async followIgnored(changed: string[]): Promise<string[]> {
    const writtenAt = statSync(this.agentsIndex, { throwIfNoEntry: false })?.mtimeMs;
    const isUntouched =
      writtenAt === this.leftOut()?.checkedOutAt && !changed.some((path) => path.endsWith(".gitignore"));
    if (writtenAt === undefined || isUntouched) return changed;
    const args = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
    const agents = await this.git
      .list(args, { ...BYTES, env: { GIT_INDEX_FILE: this.agentsIndex } })
      .catch(() => undefined);
    if (!agents) return changed;
    const [wanted, staged] = [new Set(agents), new Set(await this.git.list(args, BYTES))];
    const dropped = new Set([...staged].filter((path) => !wanted.has(path)));
    await this.update([...dropped], "--force-remove");
    return [...changed.filter((path) => !dropped.has(path)), ...agents.filter((path) => !staged.has(path))];
  }

  private withoutLeftOut(paths: string[]): string[] {
    const [included, byproducts] = [new Set(this.leftOut()?.included), new Map(this.leftOut()?.byproducts)];
    const isByproduct = (path: string) => byproducts.has(path) && byproducts.get(path) === this.stampOf(path);
    return paths.filter((path) => !included.has(path) && !path.startsWith(`${ATTACHMENTS}/`) && !isByproduct(path));
  }

  private async update(paths: readonly string[], how = "--remove"): Promise<void> {
    if (paths.length === 0) return;
    this.knownTree = undefined;
    // Git refuses a path whose folder has become a link, so what is gone goes first, without a look at the disk.
    const gone = how === "--remove" ? paths.filter((path) => this.isGone(path)) : [];
    await this.update(gone, "--force-remove");
    const isDone = new Set(gone);
    const input = paths.flatMap((path) => (isDone.has(path) ? [] : `${path}\0`)).join("");
    if (input) await this.git.run(["update-index", "--add", "--replace", how, "-z", "--stdin"], { ...BYTES, input });
  }

  private isGone(path: string): boolean {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    return folders.some((folder) => !this.statOf(folder)?.isDirectory());
  }

  private stampOf(path: string): string {
    const entry = this.statOf(path);
    return entry ? `${entry.size} ${entry.mtimeMs} ${entry.ctimeMs}` : "gone";
  }

  private statOf(path: string) {
    try {
      return lstatSync(Buffer.concat([Buffer.from(`${this.git.folder}/`), Buffer.from(path, "latin1")]), {
        throwIfNoEntry: false,
      });
    } catch {
      // A file has taken the place of one of its folders.
      return undefined;
    }
  }
}

import { lstat, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Commit, Worktree } from "../../engine/executors/coding/workspace";
import { hashOf } from "../../engine/journal/fingerprint";
import { runCommand } from "../processes/run-command";
import type { Commits } from "./commits";
import { writePrivateFile } from "./private-file";
import { ATTACHMENTS } from "./staging";
import type { WorktreeFolder } from "./worktree-folder";

/** A row of equals signs alone is not enough, as it also underlines a heading. */
const CONFLICT_MARKER = /^(<{7}|>{7})([<>]* \S|$)/m;

/** A worktree, while a job holds it. */
export class GitWorktree implements Worktree {
  readonly folder: string;
  private isHeld = true;

  constructor(
    private readonly disk: WorktreeFolder,
    private readonly commits: Commits,
    readonly isNew: boolean,
    private readonly unlock: () => void,
  ) {
    this.folder = disk.path;
  }

  run: Worktree["run"] = async (command, options) => {
    this.checkExists();
    return runCommand(command, this.folder, options);
  };

  async withoutCommitting<Result>(work: () => Promise<Result>): Promise<Result> {
    const { disk } = this;
    this.checkExists();
    await disk.staging.stage();
    await disk.save({ isMakingByproducts: true });
    try {
      return await work();
    } finally {
      this.checkExists();
      await disk.save({ byproducts: await disk.staging.byproducts(), isMakingByproducts: false });
    }
  }

  async commit(message: string, parents: readonly string[], anew?: boolean): Promise<Commit> {
    const { disk, commits } = this;
    this.checkExists();
    await disk.staging.stage();
    const tree = await disk.staging.tree();
    const [only] = parents;
    const last = disk.record?.last;
    if (only && parents.length === 1 && (await commits.read(only)).tree === tree) return { commit: only, tree };
    if (last?.tree === tree && `${last.parents}` === `${parents}`) return { commit: last.commit, tree };
    const made = await commits.makeOnce(disk.record?.owner ?? this.folder, tree, parents, message, anew);
    await disk.save({ last: { ...made, parents } });
    return made;
  }

  async withMarkers(files: readonly string[]): Promise<string[]> {
    const marked: string[] = [];
    for (const file of files) {
      const path = join(this.folder, file);
      const isFile = (await lstat(path).catch(() => undefined))?.isFile();
      if (isFile && CONFLICT_MARKER.test(await readFile(path, "latin1"))) marked.push(file);
    }
    return marked;
  }

  async attach(name: string, text: string): Promise<string> {
    const words = name.match(/[a-z\d]+/gi) ?? [];
    const path = `${ATTACHMENTS}/${[words.join("-").slice(0, 60) || "text", hashOf(name, 6)].join("-")}.md`;
    const folder = join(this.folder, ATTACHMENTS);
    // A link would lead outside the worktree.
    if ((await lstat(folder).catch(() => undefined))?.isDirectory() === false) await rm(folder);
    // This keeps the folder out of the agent's own commits, and out of the check's sight.
    for (const [file, content] of [
      [`${ATTACHMENTS}/.gitignore`, "*\n"],
      [path, text],
    ] as const) {
      await rm(join(this.folder, file), { force: true });
      await writePrivateFile(join(this.folder, file), content);
    }
    return path;
  }

  close(): Promise<void> {
    return this.letGo(async () => {});
  }

  remove(): Promise<void> {
    return this.letGo(() => this.disk.discard());
  }

  private async letGo(work: () => Promise<void>): Promise<void> {
    if (!this.isHeld) return;
    this.isHeld = false;
    try {
      await work();
    } finally {
      await this.disk.unlock().finally(this.unlock);
    }
  }

  private checkExists(): void {
    if (!this.disk.exists())
      throw new Refusal(
        msg("The worktree {folder} has been deleted. Resume to make it again.", { folder: this.folder }),
      );
  }
}

import { readdir, readFile, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import type { SavedProgress } from "../../engine/executors/coding/job";
import type { Worktree, WorktreeRequest } from "../../engine/executors/coding/workspace";
import { hashOf } from "../../engine/journal/fingerprint";
import { makePrivateFolder } from "../files";
import { lockAddress, tryLock, withProcessLock } from "../process-lock";
import { GitWorktree } from "./git-worktree";
import { writePrivateFile } from "./private-file";
import { type Place, WorktreeFolder } from "./worktree-folder";

/** Long enough for a run that was just stopped to end its processes. */
const WAIT_MS = 5000;
const ABANDONED_MS = 30 * 24 * 3_600_000;

/** All of one repository's worktrees and saved progress in one PLANVAS_HOME. */
export class Worktrees {
  readonly folder: string;
  private readonly place: Place;
  private progressTidied?: Promise<void>;

  constructor(place: Omit<Place, "inTurn">) {
    this.folder = place.folder;
    this.place = { ...place, inTurn: this.inTurn };
  }

  /** Git fails if it reads another's half-written worktree, so all processes take turns at adding and removing them. */
  inTurn = <Result>(work: () => Promise<Result>) => withProcessLock(lockAddress(`git ${this.place.gitFolder}`), work);

  async open({ key, owner, commit, reuse, signal }: WorktreeRequest): Promise<Worktree> {
    await makePrivateFolder(dirname(this.folder));
    await makePrivateFolder(this.folder);
    // Git's own list has the name too, and two homes may use one repository.
    const name = `planvas-${hashOf(`${this.folder}\n${key}`, 12)}`;
    const unlock = await this.lock(name, signal);
    try {
      await this.tidy(owner);
      const folder = await WorktreeFolder.read(this.place, name);
      const isReused = reuse && (await folder.reopen(owner));
      if (!isReused) await folder.makeAnew(owner, commit, signal);
      return new GitWorktree(folder, this.place.commits, !isReused, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  async readProgress(key: string): Promise<SavedProgress | undefined> {
    const progress = tryParseJson(await readFile(this.progressFile(key), "utf8").catch(() => ""));
    return progress && typeof progress === "object" ? progress : undefined;
  }

  writeProgress(key: string, progress: SavedProgress | undefined): Promise<void> {
    const file = this.progressFile(key);
    return progress ? writePrivateFile(file, JSON.stringify(progress)) : rm(file, { force: true });
  }

  private progressFile(key: string): string {
    return join(this.folder, "progress", `${hashOf(key)}.json`);
  }

  private addressOf(name: string): string {
    return lockAddress(`worktree ${name}`);
  }

  private async lock(name: string, signal: AbortSignal): Promise<() => void> {
    for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(50)) {
      signal.throwIfAborted();
      const unlock = await tryLock(this.addressOf(name));
      if (unlock) return unlock;
    }
    throw new Refusal(
      msg("Another run is doing the same subtask in {folder}. Wait for it or stop it, then resume.", {
        folder: join(this.folder, name),
      }),
    );
  }

  /** Removes the worktrees that nobody holds and that are out of date, half made or long abandoned. */
  private async tidy(owner: string): Promise<void> {
    const names = (await readdir(this.folder)).flatMap((file) => /^planvas-\w+(?=\.json$)/.exec(file) ?? []);
    for (const name of names) {
      const unlock = await tryLock(this.addressOf(name));
      if (!unlock) continue;
      const tidy = async () => {
        const folder = await WorktreeFolder.read(this.place, name);
        const { record, recordFile } = folder;
        if (record?.owner === owner || record?.isWhole === false || (await isAbandoned(recordFile)))
          await folder.discard();
      };
      // One that cannot be committed stays, and is no reason to stop other work.
      await tidy().catch(() => {});
      unlock();
    }
    this.progressTidied ??= this.tidyProgress();
    await this.progressTidied;
  }

  private async tidyProgress(): Promise<void> {
    const folder = join(this.folder, "progress");
    for (const name of await readdir(folder).catch(() => []))
      if (await isAbandoned(join(folder, name))) await rm(join(folder, name), { force: true });
  }
}

const isAbandoned = (file: string) =>
  stat(file).then(
    ({ mtimeMs }) => Date.now() - mtimeMs > ABANDONED_MS,
    () => false,
  );

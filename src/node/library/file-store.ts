import { createHash } from "node:crypto";
import { existsSync, realpathSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { rm, utimes } from "node:fs/promises";
import { homedir, hostname } from "node:os";
import { join, resolve } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Entry } from "../../engine/journal/events";
import type { Journal } from "../../engine/journal/journal";
import { isSnapshotDue } from "../../engine/journal/snapshot";
import type { RunLock } from "../../library/hosting/run-lock";
import { ERASED, isUsersWork, type PlanStore, type WholePlan } from "../../library/plan-store";
import { type PlanSummary, unseenAfter } from "../../library/plan-summary";
import type { Excerpts } from "../../library/search";
import { Transcripts } from "../coding/transcripts";
import { describeFileError, makePrivateFolder, writeAtomically } from "../files";
import type { Home } from "../home";
import { agentPlansFolder, IN_BIN, JournalFolder, UNSEEN } from "../journal/journal-folder";
import { lengthPathOf, writeKnownLength } from "../journal/known-length";
import { KEY_TAKEN, writeNewJournal } from "../journal/new-journal";
import { companionsOf, dismissRepairNotice, repairNotice } from "../journal/repair";
import { writeSnapshot } from "../journal/snapshot-file";
import { isLocked, lockAddress, tryLock, whenUnlocked, withProcessLock } from "../process-lock";
import { inSlices } from "./in-slices";
import { MoveReceipts } from "./move-receipts";
import { readRecentHistory } from "./recent-history";
import { ReplayedJournal } from "./replayed-journal";
import { SearchIndex } from "./search-index";
import { SummaryIndex } from "./summary-index";

interface IndexedFolder {
  folder: JournalFolder;
  index: SummaryIndex;
}

/** The library in PLANVAS_HOME, which any number of processes share. The user's plans and agents' have a folder each. */
export class FileStore implements PlanStore {
  readonly receipts: MoveReceipts;
  private readonly own: IndexedFolder;
  private readonly agents: IndexedFolder;
  private readonly texts: SearchIndex;

  constructor(private readonly home: Home) {
    const indexed = (folder: JournalFolder) => ({ folder, index: new SummaryIndex(folder) });
    this.own = indexed(new JournalFolder(join(home.path, "plans")));
    this.receipts = new MoveReceipts(join(this.own.folder.path, "moved"));
    this.agents = indexed(agentPlansFolder(home));
    this.texts = new SearchIndex(join(home.path, "search"), async (key) => {
      const replayed = new ReplayedJournal(this.folderOf(key).folder.journal(key));
      await replayed.catchUp();
      return replayed.state?.plan;
    });
  }

  /** With `mayLag`, it has only what earlier calls to `list` and `summary` have read. */
  async list({ mayLag = false } = {}): Promise<PlanSummary[]> {
    const [own, agents] = [this.own.index, this.agents.index];
    if (!mayLag) await Promise.all([own.refreshAll(), agents.refreshAll()]);
    return [...own.known, ...agents.known.filter(isSubmitted)];
  }

  async search(query: string, options?: { mayLag: boolean }): Promise<string[]> {
    return this.texts.search(query, await this.list(options));
  }

  async excerpts(query: string, keys: readonly string[]): Promise<Excerpts> {
    const plans: PlanSummary[] = [];
    await inSlices(keys, (key) => this.summary(key).then((plan) => plan && plans.push(plan)));
    return this.texts.excerpts(query, plans);
  }

  async markSeen(key: string): Promise<void> {
    markUnseen(this.folderOf(key).folder.pathOf(key, UNSEEN), false);
  }

  async summary(key: string): Promise<PlanSummary | undefined> {
    const indexed = this.folderOf(key);
    const summary = await indexed.index.one(key);
    return summary && (indexed === this.own || isSubmitted(summary)) ? summary : undefined;
  }

  pathOf(key: string): string {
    return this.folderOf(key).folder.pathOf(key);
  }

  /** Reading the journal of one of the user's plans repairs it, if it is damaged. `damageNotice` then says so. */
  journal(key: string): Journal {
    const { folder, index } = this.folderOf(key);
    const file = folder === this.own.folder ? folder.repairingJournal(key) : folder.journal(key);
    return {
      read: (length) => file.read(length),
      entries: (length) => file.entries(length),
      subscribe: file.subscribe,
      async append(length, entries, state) {
        if (length > 0 && !existsSync(file.path)) throw new Refusal(ERASED);
        // Before the append, so that a page which shows the run's end at once finds the marker to remove.
        markUnseen(folder.pathOf(key, UNSEEN), unseenAfter(entries));
        const appending = file.append(length, entries, state);
        const { bytes } = file;
        if (!(await appending)) return false;
        index.onWritten(key, { bytes, state, length: length + entries.length, last: entries.at(-1) });
        if (entries.some(isUsersWork)) rmSync(folder.pathOf(key, IN_BIN), { force: true });
        return true;
      },
    };
  }

  /** What to tell whoever has just opened the plan, if its journal has been repaired. */
  damageNotice(key: string): string | undefined {
    return repairNotice(this.pathOf(key));
  }

  dismissDamageNotice(key: string): void {
    dismissRepairNotice(this.pathOf(key));
  }

  async recentHistory(key: string, length: number): Promise<Entry[]> {
    const recent = await readRecentHistory(this.pathOf(key), length).catch(() => undefined);
    if (recent) return recent;
    // This serves estimates for other plans, so damage must neither fail it nor be repaired by it.
    const history = await this.folderOf(key)
      .folder.journal(key)
      .entries(0)
      .catch(() => []);
    return history.filter((_, index) => index === 0 || index >= length);
  }

  async add(plans: readonly WholePlan[]): Promise<void> {
    const { folder, index } = this.own;
    await makePrivateFolder(folder.path);
    await this.withLock("add", async () => {
      for (const { key, history, state, inBin, deletedAt = Date.now() } of plans) {
        if (existsSync(this.pathOf(key))) throw new Refusal(KEY_TAKEN);
        // The marker comes first, so that a crash cannot leave the plan outside the bin.
        const marker = folder.pathOf(key, IN_BIN);
        await rm(marker, { force: true });
        if (inBin) await writeAtomically(marker, "", 0o600);
        if (inBin) await utimes(marker, deletedAt / 1000, deletedAt / 1000);
        // A journal that was deleted by hand may have left its length behind.
        await rm(lengthPathOf(folder.pathOf(key)), { force: true });
        const { length } = history;
        const position = await writeNewJournal(folder.pathOf(key), history);
        writeKnownLength(folder.pathOf(key), length);
        index.onWritten(key, { bytes: position.bytes, state, length, last: history.at(-1) });
        if (isSnapshotDue(0, length, state))
          await writeSnapshot(folder.pathOf(key), { snapshot: { length, state }, position });
      }
    });
  }

  async setInBin(key: string, inBin: boolean): Promise<void> {
    const marker = this.folderOf(key).folder.pathOf(key, IN_BIN);
    if (!inBin) await rm(marker, { force: true });
    else if (existsSync(this.pathOf(key))) await writeAtomically(marker, "", 0o600);
  }

  async erase(plans: readonly Pick<PlanSummary, "key" | "deletedAt">[]): Promise<string[]> {
    const codingIds: string[] = [];
    await inSlices(plans, ({ key }) =>
      this.summary(key).then((plan) => plan?.codingId && codingIds.push(plan.codingId)),
    );
    const erased = plans.flatMap(({ key, deletedAt }) => {
      const { folder } = this.folderOf(key);
      const [journal, marker] = [folder.pathOf(key), folder.pathOf(key, IN_BIN)];
      if (deletedAt && !existsSync(marker)) return [];
      this.receipts.markErased(key);
      this.texts.erase(key);
      // The journal goes after its kept originals, so that a failure leaves a plan that can be erased again.
      for (const path of [...companionsOf(journal), folder.pathOf(key, UNSEEN), journal, marker]) remove(path);
      return key;
    });
    if (codingIds.length === 0) return erased;
    // Two imports of one file share an id, and so their transcripts.
    const kept = await this.codingIds();
    await new Transcripts(this.home).erase(codingIds.filter((id) => !kept.includes(id)));
    return erased;
  }

  /** The ids of the plans that may have transcripts, including those in the bin. */
  async codingIds(): Promise<string[]> {
    return (await this.list()).flatMap(({ codingId }) => codingId ?? []);
  }

  watch(listener: (key: string) => void): () => void {
    const stops = [this.own, this.agents].map(({ folder }) => folder.watch(listener));
    return () => stops.forEach((stop) => void stop());
  }

  /** The lock of a plan's run, which every process with this PLANVAS_HOME shares. */
  runLock(key: string): RunLock {
    return this.lock(join("runs", key));
  }

  /** Whether a process runs the plan now. Its journal alone cannot say, since that process may have died. */
  hasRunner(key: string): Promise<boolean> {
    return isLocked(this.addressOf(join("runs", key)));
  }

  lock(name: string): RunLock {
    const address = this.addressOf(name);
    return { tryAcquire: () => tryLock(address), whenFree: (signal) => whenUnlocked(address, signal) };
  }

  withLock<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    return withProcessLock(this.addressOf(name), work);
  }

  place(): { folder: string; account: string } {
    const account = createHash("sha256").update(`${hostname()} ${homedir()}`).digest("hex").slice(0, 16);
    return { folder: resolve(this.own.folder.path), account };
  }

  async close(): Promise<void> {
    await Promise.all([this.own.index.close(), this.agents.index.close()]);
  }

  private addressOf(lockName: string): string {
    return lockAddress(join(realpathSync(this.home.path), lockName));
  }

  private folderOf(key: string): IndexedFolder {
    return existsSync(this.agents.folder.pathOf(key)) ? this.agents : this.own;
  }
}

function remove(path: string): void {
  try {
    unlinkSync(path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return;
    throw new Refusal(msg("Cannot delete {path}. {cause}.", { path, cause: describeFileError(cause) }), { cause });
  }
}

function markUnseen(marker: string, unseen: boolean | undefined): void {
  try {
    if (unseen) writeFileSync(marker, "", { mode: 0o600 });
    else if (unseen === false) rmSync(marker, { force: true });
  } catch {
    // The marker is only a hint, and must not keep a run's end from being stored.
  }
}

/** An agent's plan is created just before it is submitted, and until then it would look like one of the user's. */
function isSubmitted({ agent, problem }: PlanSummary): boolean {
  return agent !== undefined || problem !== undefined;
}

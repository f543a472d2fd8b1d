import { createStore } from "zustand/vanilla";
import type { Entry } from "../engine/journal/events";
import type { Journal, Snapshot } from "../engine/journal/journal";
import { fromPlainSnapshot } from "../engine/journal/snapshot";
import type { ServerMessage } from "../protocol/library";
import { AppendTooLong, libraryConnection, NotConnected } from "./library-connection";

/** A file that is being overwritten is given this long, or its first half would be taken for a damaged journal. */
const REWRITE_MS = 500;

interface FileNews {
  /** The file has been repaired, and the user has not dismissed this message. */
  damage?: string;
  /** Why the command cannot write to it just now. */
  writeFailure?: string;
}

/** What the server has said about the files of the plans that this page has opened, by key. */
export const fileNews = createStore<Partial<Record<string, FileNews>>>(() => ({}));

export function reportFileNews(key: string, news: FileNews): void {
  fileNews.setState((all) => ({ [key]: { ...all[key], ...news } }));
}

/** Called with a plan's key when its file has lost what this page shows, just before the page loads it anew. */
export const replacementListeners = new Set<(key: string) => void>();

let lastId = 0;

/** A journal that the local server stores. While it has a subscriber, the server pushes each new entry. */
export class ServedJournal implements Journal {
  private readonly id = ++lastId;
  private readonly listeners = new Set<() => void>();
  private stopListening?: () => void;
  /** How many entries this page has read or written. */
  private length = 0;
  /** The entries after those, which the server has pushed. */
  private unread: Entry[] = [];
  /** The latest entry, by which to recognise the history later. A snapshot gives only its place. */
  private last?: { index: number; mark?: string };
  /** The file has been repaired or restored, and no longer begins with what this page has read. */
  private isReplaced = false;
  private isMissing = false;

  constructor(private readonly key: string) {}

  async read(length: number): Promise<{ snapshot?: Snapshot; entries: Entry[] }> {
    if (length === 0 || this.isReplaced) return this.readAnew();
    if (length === this.length && this.unread.length > 0) {
      const entries = this.unread;
      this.advance(length, entries);
      return { entries };
    }
    try {
      const { entries } = await libraryConnection.request({ type: "read", key: this.key, length, whole: false });
      this.advance(length, entries);
      return { entries };
    } catch (error) {
      // An open plan stays usable. What it has missed is pushed when the server is back.
      if (error instanceof NotConnected) return { entries: [] };
      throw error;
    }
  }

  async entries(length: number): Promise<Entry[]> {
    const { entries } = await libraryConnection.request({ type: "read", key: this.key, length, whole: true });
    if (this.last) this.last.mark ??= markOf(entries[this.last.index - length]);
    return entries;
  }

  async append(length: number, entries: readonly Entry[]): Promise<boolean> {
    if (this.isReplaced) return false;
    const append = { type: "append", key: this.key, journal: this.id, length } as const;
    const stored = await libraryConnection.request({ ...append, entries: [...entries] }).catch(async (error) => {
      if (!(error instanceof AppendTooLong)) throw error;
      const { uploadHistory } = await import("./upload-history");
      return libraryConnection.request({ ...append, entries: await uploadHistory(entries) });
    });
    if (stored) this.advance(length, entries);
    return stored;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    if (!this.stopListening) {
      const onMessage = (message: ServerMessage) => this.receive(message);
      this.stopListening = libraryConnection.listen({ onConnected: () => void this.followAgain(), onMessage });
      this.follow();
    }
    return () => {
      if (!this.listeners.delete(listener) || this.listeners.size > 0) return;
      this.stopListening?.();
      this.stopListening = undefined;
      libraryConnection.request({ type: "unfollow", key: this.key, journal: this.id }).catch(() => {});
    };
  }

  private async readAnew(): Promise<{ snapshot?: Snapshot; entries: Entry[] }> {
    const { snapshot, entries } = await libraryConnection.request({
      type: "read",
      key: this.key,
      length: 0,
      whole: false,
    });
    this.length = (snapshot?.length ?? 0) + entries.length;
    this.unread = [];
    this.last = { index: this.length - 1 };
    this.isReplaced = false;
    this.follow();
    return { snapshot: snapshot && fromPlainSnapshot(snapshot), entries };
  }

  private advance(after: number, entries: readonly Entry[]): void {
    const length = after + entries.length;
    if (length <= this.length) return;
    this.unread = this.unread.slice(length - this.length);
    this.length = length;
    this.last = { index: length - 1, mark: markOf(entries.at(-1)) };
  }

  /** A failure is left for the next read or append to report. */
  private follow(): void {
    if (!this.stopListening) return;
    const { key, id: journal } = this;
    libraryConnection.request({ type: "follow", key, journal, length: this.length + this.unread.length }).then(
      (damage) => reportFileNews(key, { damage, writeFailure: undefined }),
      () => {},
    );
  }

  /** Anything may have happened to the file while the server did not have it open. */
  private async followAgain(): Promise<void> {
    const { key, last } = this;
    if (!last) return this.follow();
    const answer = await libraryConnection
      .request({ type: "read", key, length: last.index, whole: true })
      .catch(() => {});
    this.isMissing = !answer;
    if (!answer) return;
    const mark = markOf(answer.entries[0]);
    this.unread = [];
    if (last !== this.last || (mark && mark === (last.mark ?? mark))) return this.follow();
    this.isReplaced = true;
    for (const listener of replacementListeners) listener(key);
    for (const listener of this.listeners) listener();
  }

  private receive(message: ServerMessage): void {
    const isBack = message.type === "plans" && this.isMissing && message.plans.some(({ key }) => key === this.key);
    if (isBack) setTimeout(() => this.followAgain(), REWRITE_MS);
    if (!("journal" in message) || message.journal !== this.id) return;
    if (message.type === "file-changed") setTimeout(() => this.followAgain(), REWRITE_MS);
    else if (message.type === "write-failed") reportFileNews(this.key, { writeFailure: message.message });
    else this.receiveEntries(message);
  }

  private receiveEntries(message: { after: number; entries: Entry[] }): void {
    if (fileNews.getState()[this.key]?.writeFailure) reportFileNews(this.key, { writeFailure: undefined });
    const known = this.length + this.unread.length - message.after;
    // After a gap, the listeners' read goes to the server.
    if (known >= 0) this.unread = this.unread.concat(message.entries.slice(known));
    for (const listener of this.listeners) listener();
  }
}

function markOf(entry: Entry | undefined): string | undefined {
  return entry && `${entry.at} ${entry.type}`;
}

import type * as z from "zod";
import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import { AppendLog, appendSchema } from "../../engine/journal/append-log";
import type { Journal } from "../../engine/journal/journal";
import { DamagedJournal } from "./damage";

/** Append-only lists of one-line records, so two writers need no lock. */
export interface NotebookStorage {
  read(key: string, from: number): readonly string[] | Promise<readonly string[]>;
  append(key: string, record: string): unknown;
}

export function memoryStorage(): NotebookStorage {
  const lists = new Map<string, string[]>();
  return {
    read: (key, from) => lists.get(key)?.slice(from) ?? [],
    append(key, record) {
      const list = lists.get(key) ?? [];
      lists.set(key, list);
      list.push(record);
    },
  };
}

/** A typed, incremental reader and writer for one list of JSON records. */
export class RecordLog<Item> {
  private count = 0;
  /** How many of the records so far could not be read. */
  damaged = 0;

  constructor(
    private readonly storage: NotebookStorage,
    private readonly key: string,
    private readonly schema: z.ZodType<Item>,
  ) {}

  /** The records added since the last read. A torn one is skipped: its writer crashed before reporting it as stored. */
  async unread(): Promise<Item[]> {
    const from = this.count;
    const records = (await this.storage.read(this.key, from)).slice(this.count - from);
    this.count += records.length;
    const items = records.flatMap((record) => this.schema.safeParse(tryParseJson(record)).data ?? []);
    this.damaged += records.length - items.length;
    return items;
  }

  /** Like `unread`, but rereads everything if the list has been rewritten while in use. */
  unreadOrAll(): Promise<Item[]> {
    return this.unread().catch((error: unknown) => {
      if (!(error instanceof DamagedJournal)) throw error;
      [this.count, this.damaged] = [0, 0];
      return this.unread();
    });
  }

  async add(item: Item): Promise<void> {
    await this.storage.append(this.key, JSON.stringify(item));
  }
}

/** A plan's journal in a storage. If two appends race at the same length, the first one stored wins. */
export function journalIn(storage: NotebookStorage, plan: string, newId: () => string): Journal {
  const records = new RecordLog(storage, `plan-${plan}`, appendSchema);
  const log = new AppendLog();
  const entries = async (length: number) => {
    for (const append of await records.unread()) {
      if (!log.add(append)) throw new DamagedJournal(`A part of plan-${plan} is missing from the storage.`);
    }
    return log.entries.slice(length);
  };
  return {
    entries,
    read: async (length) => ({ entries: await entries(length) }),
    async append(after, added) {
      const id = newId();
      await records.add({ id, after, entries: [...added] });
      await entries(after);
      // Otherwise the writer would treat this as a lost race, and retry for ever.
      if (log.entries.length === after)
        throw new Refusal(english("The storage did not give back the record that it was just given."));
      return log.accepted.has(id);
    },
    subscribe: () => () => {},
  };
}

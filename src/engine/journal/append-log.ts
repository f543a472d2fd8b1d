import * as z from "zod";
import type { Entry } from "./events";

/** One append, stored as one record, so that a writer that crashes leaves all of its entries or none. */
export const appendSchema = z.object({
  id: z.string(),
  /** The journal's length when the append was made. */
  after: z.int(),
  entries: z.array(z.custom<Entry>((entry) => typeof (entry as Entry | null)?.type === "string")),
});

/** Rebuilds a journal from its stored appends. Of two appends made at the same length, the first one stored wins. */
export class AppendLog {
  /** The entries after the first `skipped`. */
  readonly entries: Entry[] = [];
  /** The ids of the appends that won. */
  readonly accepted = new Set<string>();

  constructor(readonly skipped = 0) {}

  get length(): number {
    return this.skipped + this.entries.length;
  }

  /** Returns false if an earlier append is missing, which means that the storage is damaged. */
  add({ id, after, entries }: z.output<typeof appendSchema>): boolean {
    if (after !== this.length) return after < this.length;
    for (const entry of entries) this.entries.push(entry);
    this.accepted.add(id);
    return true;
  }
}

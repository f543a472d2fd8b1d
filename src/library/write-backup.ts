import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { type Entry, EVENT_VERSION } from "../engine/journal/events";
import { runningChecksum, withoutGrants } from "../engine/journal/history";
import type { PlanState } from "../engine/journal/state";
import { toFilePlan } from "../engine/status/answer";
import { BACKUP_FORMAT, BACKUP_VERSION, MAX_BACKUP_BYTES } from "../formats/backup-mark";
import { resetInProgress } from "../plan/compare-fields";

// A backup is built from blobs, which a browser keeps outside the page's heap and may move to disk.

const CHUNK_LENGTH = 2 ** 16;
/** An upper bound on the JSON around a file's list of plans. */
const ENVELOPE_BYTES = 200;

export interface PlanLabel {
  /** Only for people who read the file, and for errors. The real name comes from the history. */
  name: string;
  inBin: boolean;
}

/** A history in consecutive parts, so that no more than one need be in memory. */
export type HistoryParts = AsyncIterable<readonly Entry[]> | Iterable<readonly Entry[]>;

/**
 * One plan of a backup, as JSON in chunks, or nothing if its history is empty. It has one entry a line: indenting would
 * double the size, and with a single line, errors would have no line number.
 */
export async function* planRecord({ name, inBin }: PlanLabel, history: HistoryParts): AsyncGenerator<string> {
  const checksum = runningChecksum();
  let [chunk, isEmpty] = ["", true];
  for await (const part of history) {
    for (const entry of withoutGrants(part)) {
      chunk += isEmpty ? `${JSON.stringify({ name, inBin }).slice(0, -1)},"history":[\n` : ",\n";
      chunk += JSON.stringify(entry);
      checksum.add(entry);
      isEmpty = false;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = "";
    }
  }
  if (!isEmpty) yield `${chunk}\n],"checksum":"${checksum.digest()}"}`;
}

export async function planBlob(label: PlanLabel, history: HistoryParts): Promise<Blob> {
  const chunks: Blob[] = [];
  for await (const chunk of planRecord(label, history)) chunks.push(new Blob([chunk]));
  return new Blob(chunks);
}

export interface BackupSource extends PlanLabel {
  /** Its `planRecord`. */
  record(): Promise<Blob>;
  /** Asked for only if the history is too large for a file. */
  state(): Promise<PlanState>;
}

export interface Backup {
  /** There are several only if the library does not fit in one that can be restored. */
  files: Blob[];
  /** The names of the plans whose history is too large for a file, so that only their current state is saved. */
  withoutHistory: string[];
}

export async function writeBackup(
  library: readonly BackupSource[],
  createdAt: string,
  maxBytes = MAX_BACKUP_BYTES,
): Promise<Backup> {
  const room = maxBytes - ENVELOPE_BYTES;
  const withoutHistory: string[] = [];
  let file = { parts: [] as (Blob | string)[], bytes: 0 };
  const files = [file];
  for (const plan of library) {
    let record = await plan.record();
    if (record.size > room) {
      record = await planBlob(plan, [historyFrom(await plan.state(), createdAt)]);
      withoutHistory.push(plan.name);
    }
    if (record.size > room)
      throw new Refusal(
        msg("{name} is too large for a backup. Split it into smaller plans.", { name: quote(plan.name) }),
      );
    if (record.size === 0) continue;
    if (file.bytes + record.size > room) {
      file = { parts: [], bytes: 0 };
      files.push(file);
    }
    const separator = file.bytes > 0 ? ",\n" : "";
    file.parts.push(separator, record);
    file.bytes += separator.length + record.size;
  }
  const head = JSON.stringify({ format: BACKUP_FORMAT, version: BACKUP_VERSION, createdAt }).slice(0, -1);
  return { files: files.map(({ parts }) => new Blob([`${head},"plans":[\n`, ...parts, "\n]}\n"])), withoutHistory };
}

/** A one-entry history that starts from the plan's current state. */
export function historyFrom(state: PlanState, at: string): Entry[] {
  return [{ type: "created", plan: resetInProgress(toFilePlan(state)), version: EVENT_VERSION, at }];
}

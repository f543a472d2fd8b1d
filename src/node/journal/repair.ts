import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { msg } from "../../base/messages";
import { messageOf } from "../../base/text";
import { type Entry, EVENT_VERSION } from "../../engine/journal/events";
import { isRunning } from "../../engine/journal/state";
import { DamagedJournal } from "../../external/notebook/damage";
import { syncFolder, writeAtomically } from "../files";
import { lockAddress, withProcessLock } from "../process-lock";
import { readGoodPart } from "./good-part";
import { writeKnownLength } from "./known-length";
import { linesOf } from "./new-journal";

const ORIGINAL = ".damaged-";

/** Holds the name of the original that the user has not been told of yet. */
const noticePathOf = (journalPath: string) => `${journalPath}.notice`;

/** Replaces a damaged journal by its good part, and keeps the original beside it. Does nothing to a sound one. */
export function repair(path: string): Promise<void> {
  // Without the lock, a second repair could overwrite what was appended after the first.
  return withProcessLock(lockAddress(join(realpathSync(dirname(path)), basename(path))), async () => {
    const { entries, state, isDamaged } = readGoodPart(path);
    if (!isDamaged) return;
    if (!state) throw new DamagedJournal(describeLostBeginning(path));
    const bytes = readFileSync(path);
    const original = `${path}${ORIGINAL}${createHash("sha256").update(bytes).digest("hex").slice(0, 8)}`;
    // The lost part may have stopped the run, so nothing goes on until the user says so.
    const history = isRunning(state) ? [...entries, interruption(entries)] : entries;
    try {
      await writeAtomically(original, bytes, 0o600);
      await writeAtomically(noticePathOf(path), basename(original), 0o600);
      await syncFolder(dirname(path));
      await writeAtomically(path, [...linesOf(history)].join(""), 0o600);
      writeKnownLength(path, history.length);
      await syncFolder(dirname(path));
    } catch (cause) {
      throw new DamagedJournal(
        msg("{path} is damaged, and its good part cannot be saved. {cause}", { path, cause: messageOf(cause) }),
        { cause },
      );
    }
  });
}

function interruption(entries: readonly Entry[]): Entry {
  return { type: "run-ended", ending: { why: "interrupted" }, version: EVENT_VERSION, at: entries.at(-1)?.at ?? "" };
}

export function describeLostBeginning(path: string): string {
  return msg(
    "{path} is damaged from its first line, so it was left as it is. Restore it from a backup, or delete the plan.",
    { path },
  );
}

/** What to tell the user about a repair, until they dismiss it or delete the original. */
export function repairNotice(path: string): string | undefined {
  if (!existsSync(noticePathOf(path))) return undefined;
  const original = join(dirname(path), basename(readFileSync(noticePathOf(path), "utf8")));
  if (!existsSync(original)) return undefined;
  return msg(
    "This plan's file was damaged, so it opened up to the damage. Later edits and outcomes may be missing. The original is kept as {original}",
    { original },
  );
}

export function dismissRepairNotice(path: string): void {
  rmSync(noticePathOf(path), { force: true });
}

/** The files beside a journal that belong to it: its snapshot, its length, kept originals and unfinished writes. */
export function companionsOf(path: string): string[] {
  const names = existsSync(dirname(path)) ? readdirSync(dirname(path)) : [];
  return names.filter((name) => name.startsWith(`${basename(path)}.`)).map((name) => join(dirname(path), name));
}

import { closeSync, constants, openSync, readFileSync, writeSync } from "node:fs";

// A journal that was cut short looks like one that never grew, or whose writer was killed in mid-line. Only a record
// outside it can tell them apart. That record may lag behind the journal, or be missing, but is never ahead of it.

export function lengthPathOf(journalPath: string): string {
  return `${journalPath}.length`;
}

/** How many entries the journal is known to have had. */
export function readKnownLength(journalPath: string): number {
  try {
    return Number(/^\d+(?= *\n$)/.exec(readFileSync(lengthPathOf(journalPath), "utf8")) ?? 0);
  } catch {
    return 0;
  }
}

export function writeKnownLength(journalPath: string, length: number): void {
  let file: number | undefined;
  try {
    // Overwritten at a fixed width, because truncating or replacing a file makes some file systems flush it.
    file = openSync(lengthPathOf(journalPath), constants.O_WRONLY | constants.O_CREAT, 0o600);
    writeSync(file, `${String(length).padEnd(15)}\n`);
  } catch {
    // The journal itself has been written, and works without this.
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

import * as fs from "node:fs";
import { realpath } from "node:fs/promises";
import { lock } from "proper-lockfile";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { describeFileError } from "../files";

const LOCK = {
  realpath: false,
  // Task Master's own timeout. With a shorter one, we could steal its lock in the middle of a write.
  stale: 10_000,
  retries: { retries: 60, minTimeout: 20, maxTimeout: 200 },
  // Its older commands make the lock a file, not a folder, and a killed one leaves that behind.
  fs: { ...fs, rmdir: (path: string, done: fs.NoParamCallback) => fs.rm(path, { recursive: true, force: true }, done) },
  // Losing the lock is tolerable, because the file's content is checked just before it is replaced.
  onCompromised() {},
};

/** Runs `work` while holding `FILE.lock`, which Task Master takes for each of its own writes. */
export async function withTaskMasterLock<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const releases: (() => Promise<void>)[] = [];
  try {
    // Task Master may know the file by a link or by the link's target.
    for (const path of new Set([await realpath(file).catch(() => file), file])) {
      releases.push(await lock(path, LOCK).catch((cause: unknown) => Promise.reject(lockFailure(cause))));
    }
    return await work();
  } finally {
    await Promise.allSettled(releases.map((release) => release()));
  }
}

function lockFailure(cause: unknown): Refusal {
  const isHeld = (cause as NodeJS.ErrnoException).code === "ELOCKED";
  const message = isHeld
    ? msg("Task Master is writing to it. Save again in a moment.")
    : msg("{cause}.", { cause: describeFileError(cause) });
  return new Refusal(message, { cause });
}

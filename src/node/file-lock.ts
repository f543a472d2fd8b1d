import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { cannotWrite } from "./file-errors";
import { StorageFailure } from "./files";

/** The library's minimum. A lock left by a killed process is taken over after this long. */
const STALE_MS = 2000;
const MAX_RETRIES = 600;

/** Runs `work` under a lock on `path` that all processes share. The folder must exist. */
export async function withFileLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const release = await acquire(path);
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** The library's own retries would also wait half a minute for a folder that cannot be written to. */
async function acquire(path: string): Promise<() => Promise<void>> {
  for (let retries = 0; ; retries++) {
    try {
      // A suspended process may lose its lock. The default would crash it, but no caller relies on the lock alone.
      return await lock(path, { realpath: false, stale: STALE_MS, onCompromised() {} });
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      // Windows refuses to make a folder while another process is deleting it.
      const isHeld = code === "ELOCKED" || (code === "EPERM" && retries < 10);
      if (!isHeld || retries === MAX_RETRIES) throw new StorageFailure(cannotWrite(path, cause), { cause });
      await sleep(Math.min(40, 2 * 1.5 ** retries * (1 + Math.random())));
    }
  }
}

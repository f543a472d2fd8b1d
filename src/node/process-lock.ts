import { createHash } from "node:crypto";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// The lock is a local socket that its holder listens on, which the system closes however the process ends. A lock file
// would outlive a killed process, and its age could not distinguish a killed process from a suspended one.

export function lockAddress(key: string): string {
  const name = `planvas-${createHash("sha256").update(key).digest("hex").slice(0, 24)}`;
  if (process.platform === "win32") return `\\\\.\\pipe\\${name}`;
  return process.platform === "linux" ? `\0${name}` : join(tmpdir(), name);
}

/** Takes a lock, and returns the function that frees it. Returns undefined if another holds it. */
export async function tryLock(address: string): Promise<(() => void) | undefined> {
  const unlock = await listen(address);
  if (unlock || (await isLocked(address))) return unlock;
  // Where a socket is a file, a killed process leaves that behind.
  await rm(address, { force: true }).catch(() => {});
  return listen(address);
}

/** Waits for a lock, and runs `work` under it. */
export async function withProcessLock<Result>(address: string, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    const unlock = await tryLock(address);
    if (unlock) return work().finally(unlock);
    // Polled, because `whenUnlocked` would let a process with nothing else to do exit.
    await sleep(10);
  }
}

/** Takes a lock for the rest of this process's life. Returns false if another process holds it. */
export async function lockUntilExit(address: string): Promise<boolean> {
  return (await tryLock(address)) !== undefined;
}

/** Resolves once the lock's holder has freed it or ended, or the signal is aborted. */
export function whenUnlocked(address: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    connect({ path: address, signal })
      .on("error", () => {})
      .on("close", () => resolve())
      .resume()
      .unref();
  });
}

async function listen(address: string): Promise<(() => void) | undefined> {
  const waiting = new Set<Socket>();
  const server = createServer((socket) => {
    waiting.add(socket);
    socket
      .on("error", () => {})
      .on("close", () => waiting.delete(socket))
      .resume()
      .unref();
  }).unref();
  const unlock = () => {
    server.close();
    for (const socket of waiting) socket.destroy();
  };
  return once(server.listen(address), "listening").then(
    () => unlock,
    // In a sandbox that forbids sockets, run without the lock.
    ({ code }: NodeJS.ErrnoException) => (code === "EADDRINUSE" ? undefined : unlock),
  );
}

/** Whether a process holds the lock. Asking does not take it. */
export async function isLocked(address: string): Promise<boolean> {
  const socket = connect(address);
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

import { type FSWatcher, mkdirSync, readdirSync, statSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { keepPrivate } from "../files";

const POLL_MS = 500;

/**
 * Reports the name of each file in a folder that changes, and returns a function that stops. It keeps no process alive.
 * It is a single `fs.watch`: chokidar would watch each of a thousand files, and miss rapid changes.
 */
export function watchFolder(path: string, listener: (name: string) => void): () => void {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** For when the system has no watches left, or the folder that was watched has been deleted or moved. */
  const poll = (before: Map<string, string>) => {
    watcher?.close();
    timer ??= setInterval(() => {
      const now = stampsIn(path);
      const changed = [...new Set([...before.keys(), ...now.keys()])].filter((it) => before.get(it) !== now.get(it));
      before = now;
      changed.forEach(listener);
    }, POLL_MS).unref();
  };
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    keepPrivate(path);
    watcher = watch(path, { persistent: false }, (event, name) =>
      event === "rename" && name === basename(path) ? poll(new Map()) : listener(name ?? ""),
    ).on("error", () => poll(new Map()));
  } catch {
    poll(stampsIn(path));
  }
  return () => {
    watcher?.close();
    clearInterval(timer);
  };
}

function stampsIn(path: string): Map<string, string> {
  const stamps = new Map<string, string>();
  for (const name of orUndefined(() => readdirSync(path)) ?? []) {
    const file = orUndefined(() => statSync(join(path, name)));
    stamps.set(name, `${file?.size} ${file?.mtimeMs}`);
  }
  return stamps;
}

function orUndefined<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

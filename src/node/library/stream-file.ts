import { readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { Watcher } from "../../engine/scheduler/run-to-end";
import { StreamEncoder, type StreamUpdate } from "../../library/handover/stream-updates";
import { streamUpdateSchema } from "../../protocol/runs";
import { watchFolder } from "../journal/watch-folder";

// `planvas run --plan` does not know which servers show its plan, so it leaves what it streams in a file beside the
// journal. The text is only for show, so a write that fails or is read halfway is ignored.

const SUFFIX = ".jsonl.streams";
const WRITE_MS = 300;
/** The file is also rewritten unchanged after this many rounds, for a page that has opened the plan since. */
const QUIET_ROUNDS = 5;

/** Wraps a run's watcher, to keep the file up to date until the run ends. */
export function withStreamFile(watcher: Watcher, folder: string, key: string, live: LivePlan): Watcher {
  const path = join(folder, `${key}${SUFFIX}`);
  const encoder = new StreamEncoder((target) => live.state.active.has(target));
  let writing: Promise<unknown> | undefined;
  let round = 0;
  const timer = setInterval(() => {
    if (writing || !(encoder.take() || ++round % QUIET_ROUNDS === 0)) return;
    writing = writeFile(path, JSON.stringify(encoder.take(true)), { mode: 0o600 })
      .catch(() => {})
      .finally(() => (writing = undefined));
  }, WRITE_MS);
  return {
    onText(target, text) {
      encoder.setText(target, text);
      watcher.onText(target, text);
    },
    onStatus(target, status) {
      encoder.setStatus(target, status);
      watcher.onStatus?.(target, status);
    },
    end() {
      clearInterval(timer);
      Promise.resolve(writing)
        .then(() => rm(path))
        .catch(() => {});
      watcher.end();
    },
  };
}

/** Calls `listener` when a run has written its file. Returns a function that stops. */
export function watchStreamFiles(folder: string, listener: (key: string, update: StreamUpdate) => void): () => void {
  return watchFolder(folder, (name) => {
    const update = name.endsWith(SUFFIX) && readUpdate(join(folder, name));
    if (update) listener(name.slice(0, -SUFFIX.length), update);
  });
}

function readUpdate(path: string): StreamUpdate | undefined {
  try {
    return streamUpdateSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

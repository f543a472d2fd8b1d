import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Entry } from "../../engine/journal/events";
import { checksumOf, endingRun, isInterruption, replay } from "../../engine/journal/history";
import { isRunning } from "../../engine/journal/state";
import { withRenaming } from "../../engine/status/copy-title";
import { summaryOf } from "../../library/plan-summary";
import { isRecord } from "../../plan/schema";
import type { Arrival } from "../../protocol/library";
import { StorageFailure } from "../files";
import type { FileStore } from "./file-store";

// Earlier releases kept a served page's plans in the browser. This takes them into the library on disk.

const COPY_REASON = msg("Keep the browser's version too");

export interface BrowserPlan {
  key: string;
  checksum: string;
  deletedAt?: number;
  suffix?: string;
}

/** What became of this very history, if the library has been given it before. */
export function earlierArrival(store: FileStore, { key: first, checksum }: BrowserPlan): Arrival | undefined {
  for (const key of versionsOf(store, first).taken) {
    const { checksums = [], erased = false } = store.receipts.read(key) ?? {};
    // An empty receipt is of a move that was cut short just after the plan was stored.
    if (erased && checksums.length === 0) return { outcome: "erased", key };
    if (!checksums.includes(checksum)) continue;
    return { outcome: existsSync(store.pathOf(key)) ? "present" : erased ? "erased" : "missing", key };
  }
  return undefined;
}

/**
 * Stores a browser's plan under its own key. If the library has that plan, adds what it lacks. If each has work that the
 * other lacks, keeps both. It can be repeated at any point, from any number of browsers.
 */
export function moveIn(store: FileStore, plan: BrowserPlan, given: readonly unknown[]): Promise<Arrival> {
  return store.withLock("move", async () => {
    const earlier = earlierArrival(store, plan);
    if (earlier) return earlier;
    const history = readHistory(given, plan);
    const arrival = await storeHistory(store, plan, history);
    const stored = await store.journal(arrival.key).entries(0);
    if (!startsWith(withoutRenaming(stored), history))
      throw new StorageFailure(
        msg("{path} does not hold what was written to it.", { path: store.pathOf(arrival.key) }),
      );
    store.receipts.write(arrival.key, plan.checksum);
    return arrival;
  });
}

async function storeHistory(store: FileStore, plan: BrowserPlan, history: readonly Entry[]): Promise<Arrival> {
  const whole = endingRun(history);
  const { taken, free } = versionsOf(store, plan.key);
  for (const key of taken) {
    const journal = store.journal(key);
    // A journal that is damaged or deleted is left as it is, and the browser's version is kept beside it.
    const stored = await journal.entries(0).catch(() => []);
    const comparable = withoutRenaming(stored);
    if (startsWith(comparable, history)) return { outcome: "present", key };
    if (stored.length === 0 || !store.receipts.read(key) || !startsWith(whole.history, comparable)) continue;
    if (isRunning(replay(stored))) continue;
    const rest = whole.history.slice(comparable.length);
    if (await journal.append(stored.length, rest, replay([...stored, ...rest])))
      return { outcome: "continued", key, length: stored.length + rest.length };
  }
  const isCopy = free !== plan.key;
  const renaming = { suffix: plan.suffix ?? "(from browser)", reason: COPY_REASON, at: history.at(-1)?.at ?? "" };
  const added = isCopy ? withRenaming(whole, renaming) : whole;
  store.receipts.write(free);
  await store.add([{ ...added, key: free, inBin: plan.deletedAt !== undefined, deletedAt: plan.deletedAt }]);
  return { outcome: isCopy ? "copied" : "added", key: free, length: added.history.length };
}

/** Other versions of the plan KEY are stored as KEY-2, KEY-3 and so on, so that a repeated move finds them. */
function versionsOf(store: FileStore, first: string): { taken: string[]; free: string } {
  const taken: string[] = [];
  for (let key = first; ; key = `${first}-${taken.length + 1}`) {
    const receipt = store.receipts.read(key);
    if (!existsSync(store.pathOf(key)) && !receipt?.erased && !receipt?.checksums.length) return { taken, free: key };
    taken.push(key);
  }
}

/** Asks only that the history replays, since today's rules for new entries did not hold when these were made. */
function readHistory(given: readonly unknown[], { key, checksum }: BrowserPlan): Entry[] {
  try {
    if (!given.every(isRecord) || checksumOf(given) !== checksum) throw new Error("It did not arrive as it was sent.");
    const history = given as Entry[];
    const state = replay(history);
    if (state.supervision) throw new Refusal(msg("It is an agent's plan, which only that agent can store."));
    summaryOf(key, state, history.length);
    return history;
  } catch (cause) {
    throw cause instanceof Refusal ? cause : new Refusal(msg("Its history is damaged."), { cause });
  }
}

function withoutRenaming(stored: readonly Entry[]): Entry[] {
  return stored.filter((entry) => entry.type !== "changed" || entry.change.reason !== COPY_REASON);
}

/** The move and the browser each note an interrupted run, at different times. */
function startsWith(whole: readonly Entry[], part: readonly Entry[]): boolean {
  return part.every((entry, index) => {
    const other = whole[index];
    return other && ((isInterruption(entry) && isInterruption(other)) || isDeepStrictEqual(entry, other));
  });
}

import pLimit from "p-limit";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { PlanSummary } from "../library/plan-summary";
import { indexedDbStore } from "./indexed-db-store";
import { libraryConnection } from "./library-connection";
import { isServedLocally } from "./local-server";
import { moveMarkOf, moveState } from "./move-state";
import { servedStore } from "./served-store";

// Earlier releases kept a served page's plans in IndexedDB. This finds those that the library on disk lacks. Once there
// are none, a visit costs one read of their summaries, and the code that moves them is not loaded.

const mover = () => import("./move-to-disk");
const queue = pLimit(1);
/** A tab of an earlier release writes in bursts. */
const QUIET_MS = 1000;

async function notOnDisk(held: readonly PlanSummary[]): Promise<PlanSummary[]> {
  if (held.length === 0) return [];
  const listed = () => libraryConnection.state.getState().plans;
  const onDisk = listed() ?? new Map((await servedStore.list()).map((plan) => [plan.key, plan]));
  return held.filter(({ key, length, deletedAt }) => {
    const mark = moveMarkOf(key);
    return !mark || mark.length !== length || mark.deletedAt !== deletedAt || !onDisk.has(mark.key);
  });
}

/** Spares a copy with work that never reached the disk. That arrives as a plan of its own. */
async function eraseCopies(erased: ReadonlySet<string>): Promise<void> {
  for (const { key, length } of await indexedDbStore.list()) {
    const mark = moveMarkOf(key);
    if (mark?.length === length && erased.has(mark.key)) await (await mover()).eraseFromBrowser(key, mark.key);
  }
}

/** Moves what is still to be moved. `erased` are keys that have just been deleted on disk. Never rejects. */
export function moveToDisk(erased: readonly string[] = []): Promise<void> {
  return queue(async () => {
    if (!isServedLocally()) return;
    if (erased.length > 0) await eraseCopies(new Set(erased));
    const plans = await notOnDisk(await indexedDbStore.list());
    if (plans.length > 0) await (await mover()).movePlans(plans);
    else moveState.setState({ stuck: [], offered: undefined });
    // Without the browser's storage there is nothing to move, and without the server the move waits for it.
  }).catch(() => {});
}

/** Resolves once the moves that have begun are over. */
export function afterMove(): Promise<void> {
  return queue(() => {});
}

/** Moves one plan ahead of the others, so that a link to it works at once. Rejects if it is only in this browser. */
export async function moveFirst(key: string): Promise<void> {
  if (queue.activeCount + queue.pendingCount === 0 && moveState.getState().stuck.length === 0) return;
  const move = async () => {
    const [plan] = await notOnDisk((await indexedDbStore.list()).filter((each) => each.key === key));
    return plan && (await mover()).moveAhead(plan);
  };
  // If the server is away, opening the plan says so.
  const reason = await move().catch(() => undefined);
  if (reason && !libraryConnection.state.getState().plans?.has(key))
    throw new Refusal(
      msg("It is still only in this browser, and you can download it from the start page. {reason}", { reason }),
    );
}

export function keepMoving(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  void moveToDisk();
  // The next server may have room again, or another library.
  libraryConnection.state.subscribe(({ status }, before) => {
    if (status === "connected" && before.status === "lost") void moveToDisk();
  });
  indexedDbStore.watch(() => {
    clearTimeout(timer);
    timer = setTimeout(moveToDisk, QUIET_MS);
  });
}

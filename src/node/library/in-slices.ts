import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/** Works through the items in order, and lets the event loop turn every few milliseconds, so that no run is held up. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
  let end = performance.now() + SLICE_MS;
  for (const item of items) {
    await work(item);
    if (performance.now() < end) continue;
    await setImmediate();
    end = performance.now() + SLICE_MS;
  }
}

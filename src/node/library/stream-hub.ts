import type { Target } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";
import { StreamEncoder, type StreamUpdate } from "../../library/handover/stream-updates";
import type { RunMessage } from "../../protocol/runs";

/** A page draws streamed text no more often than this. */
const FLUSH_MS = 80;

export interface Watcher {
  send(message: RunMessage): void;
}

/** Passes what a run streams, whether in a page or in the command, to the other pages that have its plan open. */
export class StreamHub {
  private readonly watchers = new Map<string, Set<Watcher>>();
  /** The runs in the command. */
  private readonly encoders = new Map<string, StreamEncoder>();

  watch(key: string, page: Watcher, watching: boolean): void {
    const pages = this.watchers.get(key) ?? new Set();
    if (watching) this.watchers.set(key, pages.add(page));
    else if (!pages.delete(page)) return;
    if (pages.size === 0) this.watchers.delete(key);
    for (const each of pages) each.send({ type: "watchers", key, count: pages.size - 1 });
    if (watching) this.publish(key, this.encoders.get(key)?.take(true));
  }

  pageLeft(page: Watcher): void {
    for (const key of [...this.watchers.keys()]) this.watch(key, page, false);
  }

  publish(key: string, update: StreamUpdate | undefined, from?: Watcher): void {
    if (!update) return;
    for (const page of this.watchers.get(key) ?? []) if (page !== from) page.send({ type: "streams", key, update });
  }

  /** The callbacks for a run in the command. Call `close` when it ends. */
  open(key: string, live: LivePlan) {
    const encoder = new StreamEncoder((target) => live.state.active.has(target));
    this.encoders.set(key, encoder);
    this.publish(key, encoder.take(true));
    let timer: NodeJS.Timeout | undefined;
    const flush = () => {
      clearTimeout(timer);
      timer = undefined;
      if (this.watchers.has(key)) this.publish(key, encoder.take());
    };
    const flushSoon = () => {
      if (this.watchers.has(key)) timer ??= setTimeout(flush, FLUSH_MS);
    };
    return {
      onText(target: Target, text: string) {
        encoder.setText(target, text);
        flushSoon();
      },
      onStatus(target: Target, status: string) {
        encoder.setStatus(target, status);
        flushSoon();
      },
      close: () => {
        flush();
        if (this.encoders.get(key) === encoder) this.encoders.delete(key);
      },
    };
  }
}

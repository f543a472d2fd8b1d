import { createClock } from "@sinonjs/fake-timers";
import { IDBFactory } from "fake-indexeddb";
import type { Fetch } from "../../llm/provider";

const TICK_MS = 4;

/** What the tabs of one browser share. Each test has its own. */
export class Profile {
  readonly tabs: { close(): Promise<void> }[] = [];
  /** The windows that are open, for messages between tabs. */
  readonly windows = new Set<EventTarget>();
  readonly localStorage = new Map<string, string>();
  readonly indexedDB = new IDBFactory();
  /** For each Web Lock, the tail of its queue. */
  readonly locks = new Map<string, Promise<unknown>>();
  /** The handler for each origin that pages can reach. Any other origin is unreachable. */
  readonly hosts = new Map<string, Fetch>();
  /** The text of each file that was downloaded, oldest first. */
  readonly downloads: Promise<string>[] = [];
  readonly notifications = { answer: "granted", permission: "default", asked: 0, shown: [] as string[] };
  /** The browser's languages. A page reads them as it loads, so reload after changing them. */
  languages = ["en-US"];
  readonly errors: unknown[] = [];
  /** The clock counts ticks, so on a busy machine it slows down with the test, and no toast or timeout ends early. */
  readonly clock = createClock(Date.now());
  private readonly ticking = setInterval(() => this.pass(TICK_MS), TICK_MS);
  private stopped = false;

  pass(ms: number): void {
    if (!this.stopped) this.clock.tick(ms);
  }

  /** From now on no timer fires and no frame is drawn. */
  stopClock(): void {
    this.stopped = true;
    clearInterval(this.ticking);
  }

  async close(): Promise<void> {
    for (const tab of this.tabs) await tab.close();
    this.stopClock();
    this.clock.reset();
  }
}

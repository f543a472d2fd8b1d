import { resolveObjectURL } from "node:buffer";
import * as idb from "fake-indexeddb";
import { WebSocket as NodeWebSocket } from "ws";
import type { Profile } from "./profile";
import { runScript } from "./scripts";

// The parts of a browser that happy-dom lacks, or does not share between windows. Once a page is `closed`, none of
// them calls back into the page, so its code stops as it would in a browser.

export interface Load {
  window: Window & typeof globalThis;
  profile: Profile;
  closed: AbortSignal;
}

/** Node's implementations, since these values pass between the page and the test. */
const { Blob, File, URL, Headers, Request, Response, AbortController, DOMException } = globalThis;

export function platformOf(load: Load): object {
  return {
    ...{ Blob, File, URL, Headers, Request, Response, AbortController, DOMException },
    ...timers(load),
    ...network(load),
    ...idb,
    AbortSignal: abortSignalOf(load),
    localStorage: localStorageOf(load),
    BroadcastChannel: broadcastChannelOf(load),
    Worker: workerOf(load),
    Notification: notificationOf(load),
    isSecureContext: true,
  };
}

export const FRAME_MS = 16;
const never = new Promise<never>(() => {});

/** Settles as `promise` does, or never if the page has closed by then. */
function whileOpen<Value>(promise: Promise<Value>, closed: AbortSignal): Promise<Value> {
  return promise.finally(() => closed.aborted && never);
}

function timers({ profile: { clock, errors }, closed }: Load) {
  const guarded =
    (callback: (...args: unknown[]) => void) =>
    (...args: unknown[]) => {
      try {
        if (!closed.aborted) callback(...args);
      } catch (error) {
        errors.push(error);
      }
    };
  // Libraries use 0 or -1 for "no timer", and the fake clock would warn about clearing those.
  const clear = (id = 0) => id > 0 && clock.clearTimeout(id);
  type Callback = Parameters<typeof guarded>[0];
  return {
    Date: clock.Date,
    performance: { now: () => clock.performance.now() },
    setTimeout: (callback: Callback, ms = 0) => Number(clock.setTimeout(guarded(callback), ms)),
    setInterval: (callback: Callback, ms = 0) => Number(clock.setInterval(guarded(callback), ms)),
    requestAnimationFrame: (callback: Callback) =>
      Number(
        clock.setTimeout(
          guarded(() => callback(clock.performance.now())),
          FRAME_MS,
        ),
      ),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    // React schedules its work with this.
    setImmediate: (callback: Callback) => setImmediate(guarded(callback)),
  };
}

/** Node's `AbortSignal.any` retains its signal while the signal has a listener, which would leak the whole page. */
function anySignal(signals: AbortSignal[]): AbortSignal {
  const controller = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) controller.abort(signal.reason);
    else signal.addEventListener("abort", () => controller.abort(signal.reason));
  }
  return controller.signal;
}

function abortSignalOf({ window }: Load) {
  return Object.assign(Object.create(AbortSignal), {
    any: anySignal,
    timeout(ms: number) {
      const controller = new AbortController();
      window.setTimeout(() => controller.abort(new DOMException("The time is up.", "TimeoutError")), ms);
      return controller.signal;
    },
  });
}

function network({ window, profile, closed }: Load) {
  return {
    async fetch(address: string | URL, init: RequestInit = {}) {
      const url = new URL(address, window.location.href);
      const host = profile.hosts.get(url.origin);
      if (closed.aborted) return never;
      if (!host) throw new TypeError("Failed to fetch");
      const signal = anySignal([closed, ...(init.signal ? [init.signal] : [])]);
      const response = await whileOpen(host(url.href, { ...init, signal }), closed);
      const reader = response.body?.getReader();
      const body = new ReadableStream({
        async pull(controller) {
          const { done, value } = await whileOpen(reader?.read() ?? never, closed);
          if (done) controller.close();
          else controller.enqueue(value);
        },
        cancel: (reason) => reader?.cancel(reason),
      });
      return new Response(reader && body, response);
    },
    WebSocket: class extends NodeWebSocket {
      constructor(url: string, protocol: string) {
        // A browser delivers each message in a task of its own.
        super(url, protocol, { allowSynchronousEvents: false });
        // A browser's socket fails quietly, and then closes.
        this.on("error", () => {});
        closed.addEventListener("abort", () => this.terminate());
      }

      override emit(event: string, ...details: unknown[]): boolean {
        return !closed.aborted && super.emit(event, ...details);
      }
    },
  };
}

function localStorageOf({ window, profile: { localStorage: items, windows } }: Load) {
  const changed = (key: string) => {
    for (const other of windows) {
      if (other !== window) setImmediate(() => other.dispatchEvent(new window.StorageEvent("storage", { key })));
    }
  };
  return {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => items.get(key) !== value && items.set(key, value) && changed(key),
    removeItem: (key: string) => items.delete(key) && changed(key),
  };
}

function broadcastChannelOf({ window, profile: { windows } }: Load) {
  return class extends EventTarget {
    onmessage?: (event: MessageEvent) => void;
    private readonly type: string;

    constructor(name: string) {
      super();
      this.type = `broadcast:${name}`;
      window.addEventListener(this.type, this.receive);
    }

    postMessage(message: unknown): void {
      const detail = { sender: this, data: structuredClone(message) };
      setImmediate(() => {
        for (const each of windows) each.dispatchEvent(new window.CustomEvent(this.type, { detail }));
      });
    }

    close(): void {
      window.removeEventListener(this.type, this.receive);
    }

    private readonly receive = (event: Event) => {
      const { sender, data } = (event as CustomEvent).detail;
      if (sender === this) return;
      const message = new MessageEvent("message", { data });
      this.onmessage?.(message);
      this.dispatchEvent(message);
    };
  };
}

/** A `Worker` that runs the real script on this thread. */
function workerOf({ closed }: Load) {
  return class extends EventTarget {
    private terminated = false;
    private readonly scope = Object.assign(new EventTarget(), {
      postMessage: (message: unknown) => this.deliver(this, message),
    });

    constructor(url: URL) {
      super();
      runScript(url.pathname, { self: this.scope });
    }

    postMessage(message: unknown): void {
      this.deliver(this.scope, message);
    }

    terminate(): void {
      this.terminated = true;
    }

    private deliver(target: EventTarget, message: unknown): void {
      const event = Object.assign(new Event("message"), { data: structuredClone(message) });
      setImmediate(() => closed.aborted || this.terminated || target.dispatchEvent(event));
    }
  };
}

function notificationOf({ profile: { notifications } }: Load) {
  return class {
    constructor(title: string, { body }: NotificationOptions) {
      notifications.shown.push(`${title}: ${body}`);
    }

    static get permission() {
      return notifications.permission;
    }

    static async requestPermission() {
      notifications.asked++;
      notifications.permission = notifications.answer;
      return notifications.permission;
    }
  };
}

export function locksOf({ profile: { locks }, closed }: Load) {
  const gone = new Promise((resolve) => closed.addEventListener("abort", resolve));
  return {
    request: (name: string, { signal }: { signal: AbortSignal }, work: () => Promise<unknown>) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const giveUp = () => reject(signal.reason);
        signal.addEventListener("abort", giveUp);
        const turn = async () => {
          signal.removeEventListener("abort", giveUp);
          if (!signal.aborted && !closed.aborted) await Promise.race([work().then(resolve, reject), gone]);
        };
        locks.set(name, Promise.resolve(locks.get(name)).then(turn));
      }),
  };
}

/** The files that the page saves, which it does by clicking a link to a blob. */
export function catchDownloads({ window, profile }: Load): void {
  const open = window.open.bind(window);
  window.open = (url, ...rest) => {
    const blob = resolveObjectURL(`${url}`);
    if (!blob) return open(url, ...rest);
    profile.downloads.push(blob.text());
    return null;
  };
}

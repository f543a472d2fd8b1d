import type { Clock } from "../../base/clock";
import { tryParseJson } from "../../base/try-parse-json";
import type { Tool, ToolResult } from "../../engine/executors/model/tool-use/tool";
import type { Entry } from "../../engine/journal/events";
import type { Fetch } from "../../llm/provider";
import { isRecord } from "../../plan/schema";
import { SharedResponse } from "./shared-response";

/** A page that has received a result stores it within this time, unless it dies. */
export const STORE_MS = 1000;
/** A run that the command has taken over asks for its calls within this time. */
export const ADOPT_MS = 10_000;
const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/** A call that the command makes for a page. */
export interface PageCall<Result> {
  result: Promise<Result>;
  /** The page no longer wants it. */
  abort(): void;
  /** The page has the whole result. Call nothing else after this. */
  received(): void;
  /** The page's socket closed before it had the whole result. */
  disconnected(): void;
}

interface Kept {
  page: string;
  controller: AbortController;
  request?: { url: string; body: string; response: Promise<Response> };
  tool?: { key: string; result: Promise<ToolResult> };
  shared?: SharedResponse;
  bytes: number;
  stage: "awaited" | "received" | "left" | "adopted";
  cancelTimer?(): void;
}

/**
 * Makes model and tool calls for pages, and keeps those of a page that runs a plan. If that page goes, the command
 * adopts them along with the run, so that a hand-over repeats none.
 */
export class KeptCalls {
  private readonly kept = new Set<Kept>();
  private readonly holds = new Set<{ page: string }>();
  private bytes = 0;

  constructor(
    private readonly clock: Clock,
    /** Whether the page holds the lease of a run. */
    private readonly runsPlan: (page: string) => boolean,
    private readonly maxBytes = MAX_KEPT_BYTES,
  ) {}

  fetchForPage(page: string, fetch: Fetch, url: string, init: RequestInit): PageCall<Response> {
    const call = newCall(page);
    const { body } = init;
    const sent = fetch(url, { ...init, signal: call.controller.signal });
    if (typeof body !== "string" || !this.isWorthKeeping(page)) return this.handleOf(call, sent);

    // The page asks again, so it has rejected the earlier reply.
    for (const other of this.kept) {
      if (other.page === page && other.stage === "received" && other.request?.body === body) this.forget(other);
    }
    const response = sent.then((head) => this.share(call, head));
    response.catch(() => this.forget(call));
    call.request = { url, body, response };
    this.kept.add(call);
    return this.handleOf(call, response);
  }

  callToolForPage(
    page: string,
    key: string | undefined,
    make: (signal: AbortSignal) => Promise<ToolResult>,
  ): PageCall<ToolResult> {
    const call = newCall(page);
    const result = make(call.controller.signal);
    if (key !== undefined && this.isWorthKeeping(page)) {
      call.tool = { key, result };
      this.kept.add(call);
    }
    return this.handleOf(call, result);
  }

  /**
   * Call this with the entries that a page has stored. Each cost among them is that of the oldest reply that the page
   * has received. If that reply were adopted it would be counted twice, and a retry would get what was just rejected.
   */
  stored(page: string, entries: readonly Entry[]): void {
    const costs = entries.filter(({ type }) => type === "spent").length;
    const replies = [...this.kept].filter((call) => call.page === page && call.stage === "received" && call.request);
    for (const call of replies.slice(0, costs)) this.forget(call);
  }

  /**
   * Keeps a page's calls for a run that the command is taking over. Call the returned function `afterAdoption`, or
   * when the run ends. It aborts those that nothing has adopted.
   */
  hold(page: string): () => void {
    const hold = { page };
    this.holds.add(hold);
    return () => {
      if (this.holds.delete(hold)) this.pageLeft(page);
    };
  }

  /** Aborts the calls of a page that has gone, unless they are held. Its run may have been stopped just as it went. */
  pageLeft(page: string): void {
    if (this.isHeld(page)) return;
    for (const call of this.kept) if (call.page === page && call.stage !== "awaited") this.abort(call);
  }

  /** Like `fetch`, but a request that the page has made already gets that call's response, from its first byte. */
  adoptingFetch(page: string, fetch: Fetch): Fetch {
    return async (url, init) => {
      const { body, signal } = init;
      signal?.throwIfAborted();
      const candidates = [...this.kept].filter((call) => call.page === page && call.request?.url === url);
      const question = candidates.length > 0 && typeof body === "string" ? questionIn(body) : undefined;
      const call = candidates.findLast(({ request }) => question && request && questionIn(request.body) === question);
      if (!call?.request) return fetch(url, init);
      const { response } = call.request;
      this.adopt(call, signal);
      await response;
      return call.shared?.second(() => call.controller.abort()) ?? fetch(url, init);
    };
  }

  /** See `ToolRegistry.adopt`. */
  adoptToolCall(page: string, key: string): Tool["call"] | undefined {
    const call = [...this.kept].find((other) => other.page === page && other.tool?.key === key);
    if (!call?.tool) return undefined;
    const { result } = call.tool;
    this.adopt(call);
    return (_, signal) => {
      abortWith(call, signal);
      return result;
    };
  }

  /** Aborts every call that has not been adopted. */
  close(): void {
    for (const call of this.kept) this.abort(call);
  }

  private isHeld(page: string): boolean {
    return [...this.holds].some((hold) => hold.page === page);
  }

  /** A page's sockets close in any order, so its lease may or may not have passed to the command yet. */
  private isWorthKeeping(page: string): boolean {
    return this.runsPlan(page) || this.isHeld(page);
  }

  private share(call: Kept, response: Response): Response {
    // The page has been told of an error, and the run's next host must make an attempt of its own.
    if (!response.ok) this.forget(call);
    if (!this.kept.has(call) && call.stage !== "adopted") return response;
    const onChunk = (size: number) => {
      if (!this.kept.has(call)) return;
      call.bytes += size;
      this.bytes += size;
      if (this.bytes > this.maxBytes) this.forget(call);
    };
    call.shared = new SharedResponse(response, { onChunk, onError: () => this.forget(call) });
    return call.shared.first();
  }

  private handleOf<Result>(call: Kept, result: Promise<Result>): PageCall<Result> {
    const abortAfter = (ms: number, stage: Kept["stage"]) => {
      call.stage = stage;
      call.cancelTimer?.();
      call.cancelTimer = this.clock.after(ms, () => this.isHeld(call.page) || this.abort(call));
    };
    return {
      result,
      abort: () => this.abort(call),
      received: () => {
        if (!this.kept.delete(call)) return;
        // This keeps the replies in the order that the page stores their costs in.
        this.kept.add(call);
        abortAfter(STORE_MS, "received");
      },
      disconnected: () => {
        if (this.kept.has(call) && this.isWorthKeeping(call.page)) abortAfter(ADOPT_MS, "left");
        else this.abort(call);
      },
    };
  }

  private adopt(call: Kept, signal?: AbortSignal | null): void {
    call.stage = "adopted";
    this.forget(call);
    if (signal) abortWith(call, signal);
  }

  private abort(call: Kept): void {
    if (call.stage === "adopted") return;
    this.forget(call);
    if (call.stage !== "received") call.controller.abort();
  }

  /** The call can no longer be adopted. It goes on only if its page or the command awaits it. */
  private forget(call: Kept): void {
    if (!this.kept.delete(call)) return;
    call.cancelTimer?.();
    call.request = undefined;
    this.bytes -= call.bytes;
    if (call.stage !== "adopted") call.shared?.dropSpare();
    if (call.stage === "left") call.controller.abort();
  }
}

function newCall(page: string): Kept {
  return { page, controller: new AbortController(), bytes: 0, stage: "awaited" };
}

function abortWith({ controller }: Kept, signal: AbortSignal): void {
  if (signal.aborted) controller.abort(signal.reason);
  else signal.addEventListener("abort", () => controller.abort(signal.reason), { once: true });
}

/**
 * What a request asks, without its options, which each host learns for itself, and without the date, which differs
 * after midnight and between time zones.
 */
function questionIn(body: string): string | undefined {
  const request = tryParseJson(body);
  if (!isRecord(request) || !(request.messages ?? request.input)) return undefined;
  return JSON.stringify([request.model, request.messages, request.input]).replace(/Today is [\d-]{10}/g, "");
}

import type { Clock } from "../base/clock";
import { msg } from "../base/messages";
import type { TranscriptUpdate } from "../engine/executors/coding/transcript";
import {
  type Answer,
  type CodingInbox,
  type CodingReport,
  KEEP_ALIVE_MS,
  type WorkerEvent,
  type WorkerRequest,
} from "./coding-exchange";

/** Past this many unacknowledged characters, as when the coordinator is away, the transcript skips a part. */
const MAX_WAITING_TRANSCRIPT = 200_000;
const MAX_TEXT = 32_000;

/** A worker's side of the exchange: what it has yet to tell the coordinator, and what it has heard. */
export class CodingOutbox {
  status = "";
  private first = 0;
  private events: WorkerEvent[] = [];
  /** How many of all the events have been in a report, and so may no longer change. */
  private reported = 0;
  private transcriptSize = 0;
  private isSkipping = false;
  private readonly requests = new Map<string, WorkerRequest>();
  private requestCount = 0;
  private readonly listeners = new Set<() => void>();

  /** `onAbandoned` is called if the job waits for a coordinator that has long been silent. */
  constructor(
    public inbox: CodingInbox,
    private readonly clock: Clock,
    private readonly onAbandoned: () => void,
  ) {}

  report(): CodingReport {
    const { status, first, events } = this;
    this.reported = first + events.length;
    return { status, first, events: [...events], requests: Object.fromEntries(this.requests) };
  }

  receive(inbox: CodingInbox): void {
    this.inbox = inbox;
    const done = Math.max(0, inbox.acknowledged - this.first);
    this.events = this.events.slice(done);
    this.first += done;
    this.transcriptSize = JSON.stringify(this.events).length;
    for (const listener of [...this.listeners]) listener();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  add(event: WorkerEvent): void {
    this.events.push(event);
  }

  record(given: TranscriptUpdate): void {
    const update = clipped(given);
    const isFull = this.transcriptSize > MAX_WAITING_TRANSCRIPT && update.type !== "exit" && update.type !== "command";
    if (isFull && !this.isSkipping)
      this.add({
        type: "transcript",
        update: { type: "step", text: msg("A part came too fast to be sent from the worker") },
      });
    this.isSkipping = isFull;
    if (isFull) return;
    this.transcriptSize += JSON.stringify(update).length;
    const last = this.first + this.events.length > this.reported ? this.events.at(-1) : undefined;
    const continued = last?.type === "transcript" && joined(last.update, update);
    if (continued) this.events.pop();
    this.add({ type: "transcript", update: continued || update });
  }

  /** Resolves once the coordinator has counted every cost, so that its word on the budget is current. */
  costsCounted(signal: AbortSignal): Promise<void> {
    return this.until(() => !this.events.some(({ type }) => type === "cost"), signal);
  }

  /** Resolves to undefined if the signal aborts first. */
  async ask(request: WorkerRequest, signal: AbortSignal): Promise<Answer | undefined> {
    const id = `${++this.requestCount}`;
    this.requests.set(id, request);
    await this.until(() => id in this.inbox.answers, signal);
    this.requests.delete(id);
    return this.inbox.answers[id];
  }

  private until(isDone: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      let cancelTimer: (() => void) | undefined;
      const check = () => {
        cancelTimer?.();
        if (!isDone() && !signal.aborted) {
          cancelTimer = this.clock.after(3 * KEEP_ALIVE_MS, this.onAbandoned);
          return;
        }
        unsubscribe();
        signal.removeEventListener("abort", check);
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      signal.addEventListener("abort", check);
      check();
    });
  }
}

function joined(last: TranscriptUpdate, next: TranscriptUpdate): TranscriptUpdate | undefined {
  const isPiece = next.type === "message" || next.type === "thought" || next.type === "output";
  return isPiece && last.type === next.type ? { ...next, text: last.text + next.text } : undefined;
}

function clipped(update: TranscriptUpdate): TranscriptUpdate {
  const clip = (value: unknown) =>
    typeof value === "string" && value.length > MAX_TEXT
      ? `${value.slice(0, MAX_TEXT / 2)}\n…\n${value.slice(-MAX_TEXT / 2)}`.toWellFormed()
      : value;
  return Object.fromEntries(Object.entries(update).map(([key, value]) => [key, clip(value)])) as TranscriptUpdate;
}

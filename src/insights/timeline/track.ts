import { t } from "../../base/i18n";
import type { Target } from "../../engine/journal/events";
import { type Subtask, shownTitleOf } from "../../plan/schema";
import { CallMarks } from "./call-marks";
import { addSpan, type Lane, type Mark, SHORTEST_WAIT_MS, type Span } from "./lane";

/** A position in the journal, and the execution that ended there, if any. */
export interface Point {
  at: number;
  index: number;
  interval?: Interval;
}

/** One execution of a target, from when it became ready until it ended. */
export interface Interval {
  spans: Span[];
  /** The last execution that this one had to wait for. */
  after?: Interval;
}

/** A period in which a subtask was waiting for the user's decision. */
interface Hold {
  from: number;
  to: number;
  reason: string;
}

export function latest(first: Point, ...others: (Point | undefined)[]): Point {
  return others.reduce<Point>((last, point) => (point && point.index >= last.index ? point : last), first);
}

/** One target's lane while it is being drawn. */
export class Track {
  /** The attempt finished some items of a `forEach` subtask, and those are kept however it ends. */
  hasKeptItems = false;
  readonly marks: Mark[] = [];
  readonly calls = new CallMarks(this.marks);
  private readonly spans: Span[] = [];
  /** Absent for the merge. Only `changed` entries are applied to it, so its `state` is not current. */
  subtask?: Subtask;
  status: "open" | "settled" | "failed" = "open";
  /** Where it was added, or where its status last changed. */
  since: Point = { at: 0, index: 0 };
  mergeTitle = t("Combine into one answer");
  approval?: string;
  editedAt = 0;
  hold?: Hold;
  removedAfter?: number;
  firstStart?: number;
  interval?: Interval;
  private openSpan?: Omit<Span, "to">;
  /** The latest attempt, in several spans if it paused for tool calls. */
  private lastAttempt: Span[] = [];
  private attemptContinues = false;

  constructor(readonly target: Target) {}

  get title(): string {
    return this.subtask ? shownTitleOf(this.subtask) : this.mergeTitle;
  }

  get isExecuting(): boolean {
    return this.interval !== undefined;
  }

  get lane(): Lane {
    const { target, title, spans, marks, removedAfter } = this;
    return { target, title, spans, marks, removedAfter };
  }

  begin(ready: Point): void {
    this.interval = { spans: [], after: ready.interval };
    this.hasKeptItems = false;
  }

  /** Adds spans for the time between becoming ready and starting. */
  addWait(from: number, to: number, forSlot: boolean): void {
    const clamp = (at: number) => Math.min(to, Math.max(from, at));
    const [held, freed] = [clamp(this.hold?.from ?? from), clamp(this.hold?.to ?? from)];
    if (forSlot) this.add({ kind: "slot", from, to: held });
    this.add({ kind: "decision", from: held, to: freed, reason: this.hold?.reason });
    if (forSlot) this.add({ kind: "slot", from: freed, to });
  }

  /** Ends the current span, and starts one of the given kind. */
  startSpan(kind: Span["kind"] | undefined, at: number, reason?: string): void {
    const { openSpan } = this;
    this.openSpan = kind && { kind, from: at, reason };
    if (!openSpan) return;
    if (openSpan.from <= at) this.add({ ...openSpan, to: at });
    else if (openSpan.kind === "try") {
      // The next attempt was due to start after the backoff, but the backoff ended early.
      const backoff = this.spans.at(-1);
      if (backoff?.kind === "backoff") backoff.to = Math.max(backoff.from, at);
    }
  }

  /** Pauses the attempt for a wait, or resumes it. */
  switchActivity(kind: "try" | "tool" | "consent" | "slot", at: number, reason?: string): void {
    if (this.openSpan?.kind === kind) return;
    this.startSpan(kind, at, reason);
    this.attemptContinues = true;
  }

  /** Starts waiting for a verdict. A draft from an earlier run is judged with no attempt before it. */
  awaitVerdict(at: number): void {
    if (this.openSpan?.kind === "try") this.openSpan.kind = "verdict";
    this.startSpan("verdict", at);
  }

  /** Discards the wait since the draft, because no policy had a further verdict to give. */
  dropVerdict(): void {
    this.openSpan = undefined;
  }

  /** A draft that a proposal would change waits for the user. A running attempt is not affected. */
  setHeld(held: boolean, at: number): void {
    const [from, to] = held ? (["verdict", "decision"] as const) : (["decision", "verdict"] as const);
    if (this.openSpan?.kind === from) this.startSpan(to, at, held ? this.hold?.reason : undefined);
  }

  retry(at: number, reason: string, backoffMs = 0): void {
    this.startSpan(undefined, at);
    this.setResult("discarded", reason);
    this.add({ kind: "backoff", from: at, to: at + backoffMs, reason });
    this.startSpan("try", at + backoffMs);
  }

  end(point: Point, result?: Span["result"], reason?: string): Point {
    this.startSpan(undefined, point.at);
    if (result) {
      this.setResult(result, reason);
      this.calls.cutOff();
    }
    this.since = { ...point, interval: this.interval };
    this.interval = undefined;
    return this.since;
  }

  setResult(result: Span["result"], reason?: string): void {
    this.attemptContinues = false;
    // An interrupted draft may still be accepted by the next run.
    for (const span of this.lastAttempt) {
      if ((span.result ?? "cut-short") === "cut-short")
        Object.assign(span, { result: this.hasKeptItems ? "kept" : result, reason });
    }
  }

  add(span: Span): void {
    // The instant between two waits does not count as work.
    if (span.kind === "try" && this.attemptContinues && span.to - span.from < SHORTEST_WAIT_MS) return;
    addSpan(this.spans, span);
    this.interval?.spans.push(span);
    if (span.kind === "try") this.lastAttempt = this.attemptContinues ? [...this.lastAttempt, span] : [span];
  }
}

import { joinTranslated, t, translate } from "../../base/i18n";
import { quote } from "../../base/text";
import { type Decision, decisionText } from "../../engine/journal/decisions";
import { type Ending, type Entry, MERGE, type Target, targetOf } from "../../engine/journal/events";
import { approvalHash, wroteAnswer } from "../../engine/journal/fingerprint";
import type { ProposalRecord } from "../../engine/journal/state";
import type { ToolEvent } from "../../engine/journal/tool-calls/events";
import { applyOps, type Op } from "../../plan/ops";
import type { CoverageRound } from "../../plan/provenance";
import type { Plan, Subtask } from "../../plan/schema";
import { strategyOf } from "../../plan/strategy";
import { isManual } from "../../plan/subtask-kind";
import { CAUSE_TITLES, coverageText, decisionTitle, endingText, resolutionText } from "../describe-decisions";
import { addSpan, type Bar, type Lane, type Mark, markKindOf, type Span } from "./lane";
import { latest, type Point, Track } from "./track";

export interface Timeline {
  runs: { from: number; to: number }[];
  /** The bar for the whole plan: proposals, coverage rounds and the end of each run. */
  plan: Bar;
  /** In the order in which they first started. */
  lanes: Lane[];
  moments: Moment[];
}

/** A point that a replay can go back to: the state after the journal's first `length` entries. */
export interface Moment {
  at: number;
  length: number;
  text: string;
}

/**
 * What a journal's runs did and waited for. A run in progress is drawn up to `now`. This tracks its own minimal state,
 * because `reduce` copies the plan for each entry, which takes seconds on a large plan.
 */
export function timelineOf(entries: readonly Entry[], now: number): Timeline {
  const [first] = entries;
  if (first?.type !== "created") return { runs: [], plan: { spans: [], marks: [] }, lanes: [], moments: [] };
  const builder = new TimelineBuilder(first.plan);
  for (const [index, entry] of entries.entries()) builder.read(entry, index);
  return builder.finish(now);
}

const UNAPPROVED = t("It was held until you approved it.");
const PROPOSED = t("A proposal would change it.");

interface OpenRun {
  start: Point;
  /** Where an execution last ended, which frees a slot. */
  lastEnd: Point;
  lastActivity: number;
  pausedAt?: number;
  /** The run has an `upTo`, so the subtasks outside it were not waiting for anything. */
  partial: boolean;
}

type OpenProposal = Pick<ProposalRecord, "cause" | "change" | "seen" | "about"> & {
  mark: Mark;
  after?: Point["interval"];
};

class TimelineBuilder {
  private readonly timeline: Omit<Timeline, "lanes"> = { runs: [], plan: { spans: [], marks: [] }, moments: [] };
  private readonly tracks = new Map<Target, Track>();
  private readonly openProposals = new Map<string, OpenProposal>();
  /** Only the plan's own fields. The subtasks are in the tracks. */
  private plan: Plan;
  private here: Point = { at: 0, index: 0 };
  private run?: OpenRun;
  private round: number;

  constructor(plan: Plan) {
    this.plan = { ...plan, subtasks: [] };
    this.round = plan.coverageRounds?.at(-1)?.goesOn ? plan.coverageRounds.length : 0;
    for (const subtask of plan.subtasks) this.apply({ type: "add-subtask", subtask });
  }

  read(entry: Entry, index: number): void {
    // A computer's clock can be set back.
    const at = Math.max(this.here.at, Date.parse(entry.at));
    this.here = { at, index };
    const target = targetOf(entry);
    const text = target === undefined ? this.readPlanEntry(entry) : this.readTargetEntry(entry, this.trackOf(target));
    if (this.run && target !== undefined) this.run.lastActivity = at;
    if (text) this.timeline.moments.push({ at, length: index + 1, text });
  }

  finish(now: number): Timeline {
    const { run } = this;
    const at = Math.max(now, this.here.at);
    if (run) {
      const busy = [...this.tracks.values()].some(({ status, isExecuting }) => isExecuting || status === "open");
      const idle = !busy && this.openProposals.size === 0;
      if (idle && !run.partial && strategyOf(this.plan).coverage) this.addCoverageSpan(at);
      this.closeRun(run, at);
    }
    const lanes = [...this.tracks.values()]
      .sort((a, b) => (a.firstStart ?? Number.MAX_VALUE) - (b.firstStart ?? Number.MAX_VALUE))
      .map((track) => track.lane)
      .filter(({ removedAfter, spans, marks }) => removedAfter === undefined || spans.length + marks.length > 0);
    return { ...this.timeline, lanes };
  }

  /** Applies a plan-wide entry. Returns its description if it should be a `Moment`. */
  private readPlanEntry(entry: Entry): string | undefined {
    const { at } = this.here;
    switch (entry.type) {
      case "run-started":
        if (this.run) this.endRun({ why: "interrupted" });
        this.run = { start: this.here, lastEnd: this.here, lastActivity: at, partial: entry.upTo !== undefined };
        return t("The run began.");
      case "run-paused":
        if (this.run) this.run.pausedAt = at;
        return undefined;
      case "run-ended":
        return this.endRun(entry.ending);
      case "changed": {
        const proposed = this.openProposals.get(entry.proposal ?? "");
        for (const op of entry.change.ops) this.apply(op, proposed);
        return this.run && joinTranslated([t("The plan changed."), translate(entry.change.reason)]);
      }
      case "approved":
        for (const [id, hash] of entry.approvals) this.approve(this.trackOf(id), hash);
        return undefined;
      case "reopened":
        for (const id of entry.ids) Object.assign(this.trackOf(id), { status: "open", since: this.here });
        return undefined;
      case "proposed":
        this.openProposal(entry.id, entry.proposal);
        return undefined;
      case "proposal-closed":
        this.closeProposal(entry.id, resolutionText(entry.fate));
        return undefined;
      case "evaluated":
        this.evaluate(entry.round);
        return translate(entry.round.reason);
      default:
        return undefined;
    }
  }

  private readTargetEntry(entry: Entry, track: Track): string | undefined {
    const { at } = this.here;
    const name = quote(track.title);
    const report = (text: string) => t("{label}: {text}", { label: name, text: translate(text) });
    switch (entry.type) {
      case "started":
        this.start(track, track.target === MERGE || wroteAnswer(entry.fingerprint));
        return t("{name} started.", { name });
      case "set-back":
        track.retry(at, entry.message, entry.waitMs);
        track.marks.push({ kind: "retry", at, title: t("Retry"), reason: entry.message });
        return report(entry.message);
      case "sent-back":
        track.dropVerdict();
        track.retry(at, entry.reason);
        // A retry that the reviewer asked for already has its verdict as a mark.
        if (entry.by) return undefined;
        track.marks.push({ kind: "retry", at, title: t("Retry"), reason: entry.reason });
        return report(entry.reason);
      case "drafted":
      case "faltered":
        track.startSpan("verdict", at);
        if (entry.type === "faltered") track.setResult("discarded", entry.failure.reason);
        if (this.awaitsProposal(track)) track.setHeld(true, at);
        return undefined;
      case "decided":
        track.awaitVerdict(at);
        if (this.awaitsProposal(track)) track.setHeld(true, at);
        track.marks.push(markOf(entry.decision, at));
        return report(decisionText(entry.decision));
      case "item-ended":
        track.hasKeptItems ||= entry.cells !== undefined;
        return undefined;
      case "accepted":
        track.dropVerdict();
        this.end(track, "settled", "kept", entry.caveat);
        return t("{name} is done.", { name });
      case "reused":
        Object.assign(track, { status: "settled", since: this.here });
        return t("{name} reused an earlier outcome.", { name });
      case "failed":
        this.end(track, "failed", "discarded", entry.reason);
        track.marks.push({ kind: "failed", at, title: t("Failed"), reason: entry.reason });
        if (track.target === MERGE) this.endRun({ why: "fault", message: entry.reason });
        return t("{name} failed.", { name });
      case "tools-requested":
      case "tool-asked":
      case "tool-decided":
      case "tools-resumed":
      case "tool-started":
      case "tool-returned":
      case "tool-lost":
        return this.readToolEvent(entry, track);
      case "work-located":
        track.mergeTitle = t("Merge, check and make the branch");
        return undefined;
      case "permission-asked":
        track.switchActivity("consent", at, entry.request.title);
        return t("{name} asked to do this: {request}", { name, request: entry.request.title });
      case "permission-answered":
        track.switchActivity("try", at);
        return undefined;
      case "work-checked": {
        const { command, passed } = entry.result;
        if (!passed) track.marks.push({ kind: "retry", at, title: t("Check failed"), reason: command });
        return passed ? t("{name} passed its check.", { name }) : t("{name} failed its check.", { name });
      }
      case "work-resumed":
        track.dropVerdict();
        track.switchActivity("try", at);
        return t("{name} went back to its agent, with your message.", { name });
      case "released":
        if (track.isExecuting) this.end(track, track.status, "cut-short");
        return undefined;
      default:
        return undefined;
    }
  }

  private readToolEvent(event: ToolEvent, track: Track): string | undefined {
    const { at } = this.here;
    const text = track.calls.read(event, at, quote(track.title));
    const { running } = track.calls;
    if (event.type === "tool-asked") track.switchActivity("consent", at, text);
    else if (event.type === "tool-decided") track.switchActivity("slot", at);
    else if (running.length > 0) track.switchActivity("tool", at, running.join(", "));
    else track.switchActivity("try", at);
    return text;
  }

  private apply(op: Op, proposed?: OpenProposal): void {
    if (op.type === "set-plan") this.plan = applyOps(this.plan, [op]).plan;
    else if (op.type === "add-subtask") {
      const { subtask } = op;
      const since = { ...this.here, interval: proposed?.after };
      const fresh = { subtask, since, status: trackStatusOf(subtask), editedAt: since.at, removedAfter: undefined };
      Object.assign(this.trackOf(subtask.id), fresh);
    } else if (op.type === "remove-subtask") this.remove(this.trackOf(op.id), proposed);
    else this.revise(this.trackOf(op.id), op, proposed);
  }

  private remove(track: Track, proposed?: OpenProposal): void {
    const { at, index } = this.here;
    if (track.isExecuting) this.end(track, "settled", "discarded", proposed?.change.reason);
    else this.closeWait(track, at);
    Object.assign(track, { status: "settled", removedAfter: index });
    if (!proposed || proposed.about === track.target) return;
    track.marks.push({ kind: proposed.cause, at, title: t("Removed"), reason: proposed.change.reason });
  }

  private revise(track: Track, op: Op & { type: "set-subtask" }, proposed?: OpenProposal): void {
    const { at } = this.here;
    const [subtask] = applyOps({ ...this.plan, subtasks: track.subtask ? [track.subtask] : [] }, [op]).plan.subtasks;
    if (!subtask) return;
    Object.assign(track, { subtask, editedAt: at });
    if (proposed && op.fields.dependsOn && track.status === "open")
      track.since = { ...this.here, interval: proposed.after };
    const redone = proposed?.about === track.target && track.isExecuting && (op.fields.name ?? op.fields.description);
    if (redone) this.end(track, "open", "discarded", proposed.change.reason);
    if (!op.fields.state) return;
    const ready = subtask.state === "DONE" && isManual(subtask) && this.readySince(track);
    if (ready) {
      track.firstStart ??= ready.index;
      track.begin(ready);
      track.add({ kind: "person", from: ready.at, to: at });
    } else this.closeWait(track, at);
    this.end(track, trackStatusOf(subtask), track.isExecuting && !ready ? "cut-short" : undefined);
    if (proposed?.cause === "final")
      track.marks.push({ kind: "final", at, title: t("Not needed"), reason: proposed.change.reason });
  }

  private approve(track: Track, hash: string | null): void {
    const { at } = this.here;
    track.approval = hash ?? undefined;
    if (hash === null) track.editedAt = at;
    // Accepting a proposal approves its cards. They were waiting for the proposal, not for approval.
    else if (track.hold?.reason !== PROPOSED || track.editedAt > track.hold.to) {
      track.hold = { from: track.editedAt, to: at, reason: UNAPPROVED };
    }
  }

  private openProposal(id: string, proposal: Omit<OpenProposal, "mark">): void {
    const { at } = this.here;
    const { cause, change, about, seen } = proposal;
    const mark: Mark = { kind: cause, at, title: CAUSE_TITLES[cause], reason: change.reason };
    const after = about === undefined ? this.run?.lastEnd.interval : this.trackOf(about).interval;
    this.openProposals.set(id, { ...proposal, mark, after });
    if (this.run) this.timeline.plan.marks.push(mark);
    for (const track of seen.map((subtask) => this.trackOf(subtask.id))) {
      track.hold = { from: at, to: Number.POSITIVE_INFINITY, reason: PROPOSED };
      track.setHeld(true, at);
    }
  }

  private closeProposal(id: string, resolution: string): void {
    const { at } = this.here;
    const proposed = this.openProposals.get(id);
    if (!proposed) return;
    this.openProposals.delete(id);
    this.addProposalWait(proposed, at);
    proposed.mark.reason = joinTranslated([translate(proposed.mark.reason), resolution]);
    for (const track of proposed.seen.map((subtask) => this.trackOf(subtask.id))) {
      if (this.awaitsProposal(track)) continue;
      if (track.hold) track.hold.to = at;
      track.setHeld(false, at);
    }
  }

  private addProposalWait({ mark, change }: OpenProposal, to: number): void {
    if (!this.run) return;
    const from = Math.max(mark.at, this.run.start.at);
    addSpan(this.timeline.plan.spans, { kind: "decision", from, to, reason: change.reason });
  }

  private evaluate(round: CoverageRound): void {
    const { at } = this.here;
    const number = this.round + 1;
    this.round = round.goesOn ? number : 0;
    this.addCoverageSpan(at);
    const gaps = [...round.criticalGaps, ...round.optionalGaps];
    this.timeline.plan.marks.push({
      kind: round.coverage === undefined ? "warning" : "measure",
      at,
      title: t("Goal covered in round {number}: {share}", { number, share: coverageText(round) }),
      reason: joinTranslated([
        translate(round.reason),
        gaps.length > 0 &&
          t("{count, plural, one {# gap} other {# gaps}}: {gaps}", { count: gaps.length, gaps: gaps.join("; ") }),
      ]),
    });
    if (this.run) this.run.lastActivity = at;
  }

  private addCoverageSpan(to: number): void {
    if (!this.run) return;
    const span: Span = { kind: "coverage", from: this.run.lastEnd.at, to };
    addSpan(this.timeline.plan.spans, span);
    this.run.lastEnd = { ...this.here, interval: { spans: [span], after: this.run.lastEnd.interval } };
  }

  private start(track: Track, waitsForAll: boolean): void {
    const { at, index } = this.here;
    track.firstStart ??= index;
    const lastEnd = this.run?.lastEnd ?? this.here;
    const ready = latest(this.lastAwaited(track), waitsForAll ? lastEnd : undefined);
    track.begin(ready);
    // If no execution ended in between, the subtask was not waiting for a slot.
    track.addWait(ready.at, at, lastEnd.index > ready.index);
    track.startSpan("try", at);
    track.status = "open";
  }

  private end(track: Track, status: Track["status"], result?: Span["result"], reason?: string): void {
    const end = track.end(this.here, result, reason);
    track.status = status;
    if (this.run && end.interval) this.run.lastEnd = end;
  }

  private dependenciesOf({ subtask }: Track): Track[] {
    return subtask?.dependsOn.map((id) => this.trackOf(id)) ?? [];
  }

  private lastAwaited(track: Track): Point {
    const settled = this.dependenciesOf(track).map(({ since }) => since);
    return latest(this.run?.start ?? this.here, track.since, ...settled);
  }

  /** When a subtask that has not started became ready, if it is ready. */
  private readySince(track: Track): Point | undefined {
    const waits = this.run && track.subtask && track.status === "open" && !track.isExecuting;
    const ready = waits && this.dependenciesOf(track).every(({ status }) => status === "settled");
    return ready ? this.lastAwaited(track) : undefined;
  }

  /** Draws the wait of a subtask that was ready but never started. */
  private closeWait(track: Track, to: number): void {
    const { subtask } = track;
    const from = this.readySince(track)?.at;
    if (from === undefined || !subtask) return;
    if (isManual(subtask)) track.add({ kind: "person", from, to });
    else if (track.approval !== approvalHash(this.plan, subtask)) {
      track.add({ kind: "decision", from, to, reason: UNAPPROVED });
    } else track.addWait(from, Math.max(from, this.run?.pausedAt ?? to), true);
  }

  private endRun(ending: Ending): string | undefined {
    const { run } = this;
    if (!run) return undefined;
    // An interruption is recorded only when the plan is next opened, which may be days later.
    const at = ending.why === "interrupted" ? run.lastActivity : this.here.at;
    for (let interval = run.lastEnd.interval; interval; interval = interval.after) {
      for (const span of interval.spans) span.critical = true;
    }
    this.closeRun(run, at, "cut-short");
    const reason = joinTranslated([endingText(ending), ending.why === "fault" && translate(ending.message)]);
    this.timeline.plan.marks.push({
      kind: "ending",
      at,
      title: t("End of run {number}", { number: this.timeline.runs.length }),
      reason,
    });
    this.run = undefined;
    return reason;
  }

  private closeRun(run: OpenRun, at: number, result?: Span["result"]): void {
    for (const track of this.tracks.values()) {
      if (track.isExecuting) track.end({ ...this.here, at }, result);
      else if (!run.partial) this.closeWait(track, at);
    }
    for (const proposed of this.openProposals.values()) this.addProposalWait(proposed, at);
    this.timeline.runs.push({ from: run.start.at, to: at });
  }

  private awaitsProposal({ target }: Track): boolean {
    return [...this.openProposals.values()].some(({ seen }) => seen.some(({ id }) => id === target));
  }

  private trackOf(target: Target): Track {
    const track = this.tracks.get(target) ?? new Track(target);
    this.tracks.set(target, track);
    return track;
  }
}

function trackStatusOf({ state, abandonedBy }: Subtask): Track["status"] {
  if (state === "ABANDONED") return abandonedBy === "failure" ? "failed" : "settled";
  return state === "DONE" ? "settled" : "open";
}

function markOf(decision: Decision, at: number): Mark {
  return { kind: markKindOf(decision), at, title: decisionTitle(decision), reason: decisionText(decision) };
}

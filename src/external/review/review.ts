import type { Clock } from "../../base/clock";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Journal } from "../../engine/journal/journal";
import { LivePlan, type Transaction } from "../../engine/journal/live-plan";
import type { AgentState } from "../../engine/journal/supervision/events";
import { placeNewCards } from "../../layout/place-new-cards";
import { applyChange, type Change } from "../../plan/change";
import { withProgressOf } from "../../plan/compare-fields";
import { graphOf } from "../../plan/graph";
import type { Op } from "../../plan/ops";
import { opsBetween } from "../../plan/ops-between";
import type { Plan } from "../../plan/schema";
import { supervisionOf } from "../notebook/open-plan";
import { phaseOf } from "../supervision/phase";
import { alignIds, isRelated } from "./align";
import { keepsCode } from "./code";
import { describeEdits, noteLine } from "./feedback";
import { matchesApproval } from "./matching";
import { type Submission, type Version, Versions } from "./versions";

export interface ReviewRequester {
  /** The agent's name, shown to the user. */
  agent: string;
  /** Whether the agent can receive edits and notes with an approval. If not, it must resubmit the edited plan. */
  takesEdits: boolean;
}

/** The user answered in the agent's own window, so nobody waits for a verdict any more. */
export class AnsweredElsewhere extends Error {}

export interface ReviewAnswer {
  /** `earlier`: the feedback is on the version before, and the user has not been shown this one. */
  verdict: "approved" | "changes-requested" | "earlier";
  plan: Plan;
  edits: string[];
  notes: string[];
  /** For `markDelivered`: how many journal entries and notes this answer covers. */
  covers: { length: number; notes: number };
}

/** One plan's review, over all its versions. All state is in the journal, so any process can resume it. */
export class Review {
  private readonly versions = new Versions();

  private constructor(readonly live: LivePlan) {}

  static async start(
    journal: Journal,
    clock: Clock,
    submission: Submission,
    { agent }: ReviewRequester,
  ): Promise<Review> {
    const live = await LivePlan.create(journal, clock, submission.plan);
    await live.transact((transaction) => submit(transaction, submission, agent));
    return new Review(live).catchUp();
  }

  static async open(journal: Journal, clock: Clock): Promise<Review> {
    return new Review(await LivePlan.open(journal, clock)).catchUp();
  }

  /** Whether a submission is this review's text or approved plan, another version of it, or a different plan. */
  relationTo(submission: Submission): "same" | "related" | "unrelated" {
    const { plan } = this.live.state;
    if (submission.digest === this.version.digest || this.isApproved(alignIds(submission, plan))) return "same";
    return isRelated(submission, plan) || isRelated(submission, this.version.plan) ? "related" : "unrelated";
  }

  /** Whether the user has given any feedback on the latest version. */
  get awaitsAgent(): boolean {
    const { verdict, notes, notesHeard } = this.supervision;
    const { plan } = this.live.state;
    return verdict !== undefined || notes.length > notesHeard || this.editsSince(this.version.plan, plan).length > 0;
  }

  get supervision(): AgentState {
    return supervisionOf(this.live.state);
  }

  /** Records a submission. Returns the answer if there already is one, and otherwise leaves the user to decide. */
  async ask(submission: Submission, requester: ReviewRequester): Promise<ReviewAnswer | undefined> {
    const due = await this.inSync((now) => this.receive(now, alignIds(submission, now.state.plan), requester));
    return due === "verdict" ? this.inSync(() => this.currentAnswer()) : due;
  }

  /** Waits for the verdict on a submission. Returns undefined on abort. */
  async answer({ digest }: Submission, signal: AbortSignal): Promise<ReviewAnswer | undefined> {
    let wake = () => {};
    const stop = this.live.subscribe(
      () => wake(),
      () => wake(),
    );
    signal.addEventListener("abort", () => wake());
    try {
      while (!signal.aborted) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        const answer = await this.inSync(() => {
          if (this.version.digest !== digest)
            throw new Error("A newer version of the plan has taken this one's place.");
          if (this.supervision.closed === "answered") throw new AnsweredElsewhere();
          if (this.supervision.closed) throw new Error("The plan was closed before it had a verdict.");
          return this.currentAnswer();
        });
        if (answer) return answer;
        await woken;
      }
      return undefined;
    } finally {
      stop();
    }
  }

  /** Until this is called, the same answer is returned to every caller. */
  markDelivered({ covers }: ReviewAnswer): Promise<void> {
    return this.live.transact(({ record }) => record({ type: "heard", ...covers }));
  }

  /** Closes a review that the agent no longer waits for. An approved plan stays open, for the agent to work through. */
  closeAsAnswered(): Promise<void> {
    return this.live.transact(({ state, record }) => {
      const { closed, verdict } = supervisionOf(state);
      if (!closed && verdict !== "approved") record({ type: "closed", how: "answered" });
    });
  }

  private get version(): Version {
    if (!this.versions.latest) throw new Refusal(msg("This plan was never put up for review."));
    return this.versions.latest;
  }

  private receive(
    transaction: Transaction,
    submission: Submission,
    requester: ReviewRequester,
  ): ReviewAnswer | "verdict" | undefined {
    const { plan } = transaction.state;
    const { verdict, closed, notes, notesHeard } = this.supervision;
    const { verdictHeard, known = plan } = this.versions;
    const isSameText = submission.digest === this.version.digest;
    const edits = this.editsSince(known, plan);
    const isOwed =
      edits.length > 0 ||
      (!verdictHeard && (verdict === "changes-requested" || (verdict && notes.length > notesHeard)));

    if (closed) reopen(transaction, requester.agent);
    if (this.isApproved(submission) && edits.length === 0) {
      if (!isSameText) submit(transaction, submission, requester.agent, []);
      if (!isSameText || closed) transaction.record({ type: "reviewed", approved: true });
      if (!isSameText || closed || notes.length > notesHeard) return "verdict";
      // The agent already knows of the edits that its text cannot express, such as who does a step.
      return this.supervision.paused ? undefined : { ...this.answerWith("approved", plan, notesHeard), edits: [] };
    }
    if (isSameText && verdict && (isOwed || (verdict === "approved" && requester.takesEdits))) {
      if (closed) transaction.record({ type: "reviewed", approved: verdict === "approved" });
      return "verdict";
    }
    if (!isSameText && isOwed) return this.answerWith("earlier", known, notesHeard);
    // Resubmitting the same text leaves the user's edits in place, to be sent with their next verdict.
    if (!isSameText) submit(transaction, submission, requester.agent, opsFor(submission.plan, plan, this.versions));
    else if (verdict) submit(transaction, submission, requester.agent);
    return undefined;
  }

  /** The answer for the user's current verdict, if they have given one. */
  private currentAnswer(): ReviewAnswer | undefined {
    const phase = phaseOf(this.supervision);
    if (phase !== "approved" && phase !== "changes-requested") return undefined;
    const { notesHeard } = this.supervision;
    // A plan that is sent back again repeats the notes from last time, which it has not yet satisfied.
    const from = phase === "approved" ? notesHeard : Math.min(notesHeard, this.version.notesBefore);
    const answer = this.answerWith(phase, this.version.plan, from);
    // If the user undid an edit, the agent must be told that too.
    return answer.edits.length > 0 ? answer : this.answerWith(phase, this.versions.known ?? answer.plan, from);
  }

  private answerWith(verdict: ReviewAnswer["verdict"], before: Plan, firstNote: number): ReviewAnswer {
    const { plan } = this.live.state;
    const { notes } = this.supervision;
    return {
      ...{ verdict, plan, edits: this.editsSince(before, plan) },
      notes: notes.slice(firstNote).map((note) => noteLine(note, plan, this.versions)),
      covers: { length: this.live.length, notes: notes.length },
    };
  }

  private isApproved(submission: Submission): boolean {
    const { verdict, notes } = this.supervision;
    const approval = { version: this.version, plan: this.live.state.plan, notes: notes.map(({ text }) => text) };
    return verdict === "approved" && matchesApproval(submission, approval) && keepsCode(submission, approval);
  }

  private editsSince(before: Plan, plan: Plan): string[] {
    return describeEdits(before, plan, this.versions);
  }

  private async catchUp(): Promise<this> {
    await this.live.refresh();
    const { length } = this.live;
    this.versions.take((await this.live.entries(this.versions.length)).slice(0, length - this.versions.length));
    return this;
  }

  /** Runs `work` in a transaction in which `versions` is in sync with the journal, retrying if the user wrote meanwhile. */
  private async inSync<Result>(work: (transaction: Transaction) => Result): Promise<Result> {
    for (;;) {
      await this.catchUp();
      const done = await this.live.transact((transaction) =>
        this.live.length === this.versions.length ? { result: work(transaction) } : undefined,
      );
      if (done) return done.result;
    }
  }
}

/** Pass `ops` for a new version: they turn the stored plan into the submitted one. */
function submit({ state, record }: Transaction, { text, digest, lines }: Submission, agent: string, ops?: Op[]): void {
  if (ops) {
    const change: Change = { author: "agent", reason: msg("Submit a new version"), ops };
    applyChange(state.plan, change);
    record({ type: "changed", change });
  }
  record({ type: "submitted", agent, text, file: { digest, lines } });
}

/** The ops that apply a new version, keeping card positions and the progress that the agent reported. */
function opsFor(submitted: Plan, present: Plan, { reported }: Versions): Op[] {
  const carriedOver = submitted.subtasks.map((subtask) => {
    const was = graphOf(present).get(subtask.id);
    const placed = was?.position ? { ...subtask, position: was.position } : subtask;
    return was && reported.has(was.id) && subtask.state === "TODO" ? withProgressOf(placed, was) : placed;
  });
  const positions = placeNewCards(present, { subtasks: carriedOver });
  const subtasks = carriedOver.map((each) =>
    positions.has(each.id) ? { ...each, position: positions.get(each.id) } : each,
  );
  return opsBetween(present, { ...submitted, subtasks });
}

/** For a plan that another agent's plan replaced in the notebook while its own agent was still revising it. */
function reopen({ state, record }: Transaction, agent: string): void {
  const fields = { state: "TODO", finishedAt: null } as const;
  record({
    type: "changed",
    change: { author: "agent", reason: msg("Recover the plan"), ops: [{ type: "set-plan", fields }] },
  });
  record({ type: "submitted", agent, text: state.supervision?.text });
}

import type { Entry } from "../../engine/journal/events";
import { reduce } from "../../engine/journal/reduce";
import { initialState, type PlanState } from "../../engine/journal/state";
import type { SubmittedFile } from "../../engine/journal/supervision/events";
import type { Plan } from "../../plan/schema";

/** A plan read from an agent's file. `text` is set if the file is Markdown. */
export interface Submission extends SubmittedFile {
  plan: Plan;
  text?: string;
}

/** A submission that is recorded in the journal. Resubmitting the same content makes no new version. */
export interface Version extends Submission {
  /** How many notes were written before it. */
  notesBefore: number;
}

export interface Revision {
  /** The plan as the user had left it, and the agent's text at the time. */
  before: Plan;
  textBefore?: string;
  /** The agent's own earlier version, if it came as a file. */
  submittedBefore?: Plan;
  after: Plan;
}

/** The versions that an agent submitted, derived from the reviewed plan's journal. */
export class Versions {
  length = 0;
  latest?: Version;
  /** What the latest submission changed, if it changed anything. */
  revision?: Revision;
  /** The last plan that the agent is known to have received. */
  known?: Plan;
  /** Whether the present verdict has reached the agent. */
  verdictHeard = false;
  /** The subtasks whose progress the agent reported itself, through the notebook. */
  readonly reported = new Set<string>();
  private readonly states: PlanState[] = [];
  private judged?: Plan;
  private reviewedAt = Infinity;

  take(entries: readonly Entry[]): this {
    for (const entry of entries) {
      const before = this.states.at(-1) ?? (entry.type === "created" ? initialState(entry.plan) : undefined);
      if (!before) continue;
      this.length = this.states.push(reduce(before, entry));
      this.note(entry, before);
    }
    return this;
  }

  private note(entry: Entry, { plan, supervision }: PlanState): void {
    if (entry.type === "submitted") {
      [this.reviewedAt, this.verdictHeard] = [Infinity, false];
      if (!entry.file) {
        // Through the notebook, an agent submits each change by itself.
        this.revision = this.judged && { before: this.judged, after: plan };
        return;
      }
      if (entry.file.digest === this.latest?.digest) return;
      // The agent's change is stored with its submission, just before it.
      const left = this.states.at(-3)?.plan;
      this.revision = this.latest &&
        left && { before: left, textBefore: this.latest.text, submittedBefore: this.latest.plan, after: plan };
      this.latest = { ...entry.file, plan, text: entry.text, notesBefore: supervision?.notes.length ?? 0 };
      this.known = plan;
    } else if (entry.type === "reviewed") {
      [this.reviewedAt, this.verdictHeard] = [this.length, false];
      this.judged = plan;
    } else if (entry.type === "heard") {
      this.known = this.states[entry.length - 1]?.plan ?? this.known;
      this.verdictHeard ||= entry.length >= this.reviewedAt;
    } else if (entry.type === "changed" && entry.change.author === "agent") {
      for (const op of entry.change.ops) if (op.type === "set-subtask" && op.fields.state) this.reported.add(op.id);
    }
  }
}

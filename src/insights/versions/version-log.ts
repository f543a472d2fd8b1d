import { t } from "../../base/i18n";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Entry } from "../../engine/journal/events";
import { reduce } from "../../engine/journal/reduce";
import { Replay } from "../../engine/journal/replay";
import { initialState, type PlanState } from "../../engine/journal/state";
import type { Change } from "../../plan/change";
import { resetInProgress } from "../../plan/compare-fields";
import { removedIds } from "../../plan/ops";
import type { Plan, Subtask } from "../../plan/schema";
import { whatChanged, whoChanged, whoStarted, whyChanged } from "./describe-change";
import { countOf, type Differences, differencesBetween } from "./differences";
import type { Results } from "./restore";

export interface Version {
  /** Counts from 1, which is the plan as it was made. */
  number: number;
  /** How many entries of the journal come before it. */
  start: number;
  at: string;
  who: string;
  what: string;
  /** A model's reason, with the user's request if there was one, or the command that made the change. */
  why?: string;
}

/** A burst of typing in one field, which the next change may continue. */
interface Burst {
  before: Plan;
  /** A subtask's id, or undefined for the plan itself. */
  subject?: string;
  /** Absent for a new subtask, since the first text typed in any of its fields counts as part of adding it. */
  field?: string;
}

const BURST_PAUSE_MS = 30_000;
const NON_TEXT_FIELDS = ["dependsOn", "group", "abandoned", "outcome", "pinned", "answer", "attachedDocuments"];

/**
 * A plan's versions, derived from its journal. A version lasts until the next begins, so it includes the card moves and
 * outcomes in between.
 */
export class VersionLog {
  readonly results = { outcomes: new Map<string, Subtask[]>(), answers: [] as Plan[] } satisfies Results;
  private readonly list: Version[] = [];
  private readonly entries: Entry[] = [];
  private readonly replay = new Replay();
  private state?: PlanState;
  private burst?: Burst;

  /** How many entries have been added. */
  get length(): number {
    return this.entries.length;
  }

  /** Oldest first. */
  versions(): Version[] {
    return [...this.list];
  }

  add(entry: Entry): void {
    const before = this.state ?? (entry.type === "created" ? initialState(entry.plan) : undefined);
    if (!before) throw new Refusal(msg("This plan's history is damaged: its beginning is missing."));
    this.replay.cache(this.length, before);
    const after = reduce(before, entry);
    this.trackVersion(entry, before.plan, after);
    if (after.plan !== before.plan) this.collectResults(entry, before.plan, after.plan);
    this.entries.push(entry);
    this.state = after;
  }

  /** The plan at the end of a version. */
  planAt(number: number): Plan {
    const replaying = this.replay.stateAfter(this.entries, this.list[number]?.start ?? this.length);
    let step = replaying.next();
    while (!step.done) step = replaying.next();
    if (!step.value || !this.list[number - 1]) throw new Refusal(msg("This plan has no version {number}.", { number }));
    return resetInProgress(step.value.plan);
  }

  private trackVersion(entry: Entry, before: Plan, { plan, proposals }: PlanState): void {
    const { at } = entry;
    const last = this.list.at(-1);
    if (entry.type === "created") {
      const what =
        plan.subtasks.length > 0
          ? t("Started with {count, plural, one {# subtask} other {# subtasks}}", { count: plan.subtasks.length })
          : t("Started empty");
      this.begin({
        at,
        who: entry.usage ? t("The planner") : whoStarted(entry.origin),
        what,
        why: plan.description ? t("Goal: {goal}", { goal: plan.description }) : undefined,
      });
    } else if (entry.type === "spent") {
      // The planner's costs are stored with the `created` entry, and so within milliseconds of it.
      const createdPlan = this.length === 1 && last && Date.parse(at) - Date.parse(last.at) < 100;
      if (createdPlan) this.amend({ who: t("The planner") });
    } else if (entry.type === "changed") {
      this.trackChange(entry.change, before, plan, at);
    } else if (entry.type === "proposal-closed") {
      const accepted = this.entries.at(-1);
      if (accepted?.type !== "changed" || accepted.proposal !== entry.id || last?.start !== this.length - 1) return;
      this.amend({
        who: whoChanged(
          accepted.change,
          proposals.findLast(({ id }) => id === entry.id),
        ),
      });
    } else if (entry.type === "approved" || entry.type === "run-started") {
      // End the burst, so that what was approved or run stays a version that can be restored.
      this.burst = undefined;
    }
  }

  private trackChange(change: Change, before: Plan, after: Plan, at: string): void {
    const differences = differencesBetween(before, after);
    if (countOf(differences) === 0) return;
    const why = whyChanged(change);
    const typed = change.author === "user" && !why ? burstFrom(before, differences) : undefined;
    const { burst } = this;
    const withinPause = Date.parse(at) - Date.parse(this.list.at(-1)?.at ?? "") < BURST_PAUSE_MS;
    if (
      burst &&
      typed?.field &&
      withinPause &&
      burst.subject === typed.subject &&
      (burst.field ?? typed.field) === typed.field
    ) {
      this.burst = { ...typed, before: burst.before };
      this.amend({ at, what: whatChanged(differencesBetween(burst.before, after)) });
    } else {
      this.burst = typed;
      this.begin({ at, who: whoChanged(change), what: whatChanged(differences), why });
    }
  }

  private begin(version: Omit<Version, "number" | "start">): void {
    this.list.push({ ...version, number: this.list.length + 1, start: this.length });
  }

  private amend(fields: Partial<Version>): void {
    const last = this.list.pop();
    if (last) this.list.push({ ...last, ...fields });
  }

  /** Collects the outcomes from runs and of deleted subtasks, but not text that a person wrote and then removed. */
  private collectResults(entry: Entry, before: Plan, after: Plan): void {
    const removed = entry.type === "changed" && removedIds(entry.change.ops);
    const subtasks = removed
      ? before.subtasks.filter(({ id }) => removed.includes(id))
      : after.subtasks.filter((subtask, index) => subtask !== before.subtasks[index]);
    const { outcomes, answers } = this.results;
    for (const subtask of subtasks) {
      if (subtask.state === "DONE") outcomes.set(subtask.id, [subtask, ...(outcomes.get(subtask.id) ?? [])]);
    }
    if (after.fingerprint !== before.fingerprint) answers.unshift({ ...after, subtasks: [] });
  }
}

function burstFrom(before: Plan, { plan, parts }: Differences): Burst | undefined {
  const [added, ...moreAdded] = parts.filter(({ kind }) => kind === "added");
  if (added) return moreAdded.length === 0 ? { before, subject: added.id } : undefined;
  const [only, ...others] = [...plan, ...parts.flatMap(({ differences }) => differences)];
  const typed = only && others.length === 0 && parts.length <= 1 && !NON_TEXT_FIELDS.includes(only.field);
  return typed ? { before, subject: parts[0]?.id, field: only.field } : undefined;
}

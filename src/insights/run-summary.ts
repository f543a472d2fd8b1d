import { groupBy } from "../base/group-by";
import { joinTranslated, t, translate } from "../base/i18n";
import { atMost } from "../base/messages";
import { quote } from "../base/text";
import type { Decision } from "../engine/journal/decisions";
import type { PlanState, ProposalRecord } from "../engine/journal/state";
import { answerOf } from "../engine/status/answer";
import { bareReason, isBestEffort, isCoverageCurrent } from "../engine/status/caveats";
import { currentExecution } from "../engine/status/current-execution";
import { REPLACED } from "../engine/status/proposals";
import { graphOf } from "../plan/graph";
import { addedSubtasks, fieldsEqual, type Op, removedIds } from "../plan/ops";
import { correctionsOf } from "../plan/proposal";
import type { Cause } from "../plan/provenance";
import { type Plan, type Subtask, shownTitleOf } from "../plan/schema";
import { CAUSE_TITLES, endingText, resolutionText } from "./describe-decisions";
import { type ToolUse, toolUsesOf } from "./tool-use-summary";

// Why a plan looks as it does and why its run ended: from the journal's state, or else from what its file records.

/** A change that a model made or proposed. */
interface ModelChange {
  cause: Cause;
  title: string;
  reason: string;
  /** Which subtasks it adds, changes or removes. */
  effect: string;
  /** How it was resolved. Absent for a file, which records only applied changes and not who accepted them. */
  resolution?: string;
  applied: boolean;
}

export interface RunSummary {
  /** Why the last run ended, if it has. */
  ended?: string;
  modelChanges: ModelChange[];
  bestEfforts: Subtask[];
  limits: string[];
  warnings: { about: string; warning: string }[];
  toolUses: ToolUse[];
  /** There is more to report than how the run ended. */
  eventful: boolean;
}

export function summariseRun(state: PlanState): RunSummary {
  const { subtasks, coverageRounds = [] } = state.plan;
  const lists = {
    modelChanges: modelChangesOf(state),
    bestEfforts: subtasks.filter(isBestEffort),
    limits: overrulingLimits(state),
    warnings: warningsOf(state),
    toolUses: toolUsesOf(state),
  };
  const eventful = [coverageRounds, ...Object.values(lists)].some(({ length }) => length > 0);
  return { ended: whyEnded(state), ...lists, eventful };
}

function modelChangesOf({ plan, proposals }: PlanState): ModelChange[] {
  const proposed = new Set(proposals.flatMap(({ change }) => change.ops.flatMap(markedBy)));
  const saved = savedAdditions(plan.subtasks.filter(({ id }) => !proposed.has(id)));
  const finish = proposals.some(({ cause }) => cause === "final") ? [] : savedEarlyFinish(plan);
  const undone = undoneAmong(plan, proposals);
  // A revision is the user's own edit, so one that they undid or had reworded is not reported.
  const isTakenBack = (proposal: ProposalRecord) =>
    undone.has(proposal) || (proposal.fate?.accepted === false && proposal.fate.reason === REPLACED.reason);
  const reported = proposals.filter((proposal) => proposal.cause !== "revision" || !isTakenBack(proposal));
  return [...saved, ...finish, ...reported.map((proposal) => modelChangeOf(plan, proposal, undone.has(proposal)))];
}

/** The id of the subtask that an op gives an `addedBecause`, if it does. */
function markedBy(op: Op): string[] {
  if (op.type === "add-subtask") return [op.subtask.id];
  return op.type === "set-subtask" && op.fields.addedBecause ? [op.id] : [];
}

/** The accepted proposals that were fully undone. Each is compared with the plan before any later accepted one. */
function undoneAmong(plan: Plan, proposals: readonly ProposalRecord[]): Set<ProposalRecord> {
  const undone = new Set<ProposalRecord>();
  const beforeLater = new Map<string, Subtask | undefined>();
  const find = (id: string) => (beforeLater.has(id) ? beforeLater.get(id) : graphOf(plan).get(id));
  for (const proposed of proposals.filter(({ fate }) => fate?.accepted).reverse()) {
    const { change, seen } = proposed;
    const assumed = correctionsOf(proposed).some(({ is }) => plan.assumptions?.includes(is));
    if (!assumed && change.ops.every((op) => isUndone(op, seen, find))) undone.add(proposed);
    else {
      for (const op of change.ops) if (op.type === "add-subtask") beforeLater.set(op.subtask.id, undefined);
      for (const subtask of seen) beforeLater.set(subtask.id, subtask);
    }
  }
  return undone;
}

function isUndone(op: Op, seen: readonly Subtask[], find: (id: string) => Subtask | undefined): boolean {
  if (op.type === "set-plan") return true;
  const id = op.type === "add-subtask" ? op.subtask.id : op.id;
  const [was, is] = [graphOf({ subtasks: seen }).get(id), find(id)];
  if (op.type !== "set-subtask") return (op.type === "add-subtask") === !is;
  if (!is || !was) return true;
  // Runs change states too, so the only state that counts is an abandonment made by this op.
  const { state, abandonedBy, reason, addedBecause, dependsOn = was.dependsOn, ...fields } = op.fields;
  if (state === "ABANDONED") return !isNotNeeded(is);
  // Undo removes the `addedBecause` that a rewrite set, while typing in the card does not.
  if (addedBecause) return addedBecause.reason !== is.addedBecause?.reason;
  const rewired = [...dependsOn, ...was.dependsOn].filter(
    (id) => dependsOn.includes(id) !== was.dependsOn.includes(id),
  );
  return (
    rewired.every((id) => is.dependsOn.includes(id) === was.dependsOn.includes(id)) && fieldsEqual(fields, was, is)
  );
}

function modelChangeOf(plan: Plan, { cause, change, seen, about, fate }: ProposalRecord, undone: boolean): ModelChange {
  const left = new Set(fate?.accepted ? fate.left : []);
  const taken = (subtasks: Subtask[]) => subtasks.filter(({ id }) => !left.has(id));
  const added = addedSubtasks(change.ops);
  const gone = new Set(removedIds(change.ops));
  const subject =
    about === undefined ? undefined : (graphOf({ subtasks: seen }).get(about) ?? graphOf(plan).get(about));
  const notTaken = [...seen, ...added].filter(({ id }) => left.has(id));
  const effect = [
    effectOn("removes", taken(seen.filter(({ id }) => gone.has(id)))),
    // The user may since have chosen another path, which the thought tree shows.
    cause === "explore" ? t("Replaces it with the best steps found.") : effectOn("adds", taken(added)),
    effectOn(cause === "final" ? "leavesOut" : "changes", taken(seen.filter(({ id }) => !gone.has(id)))),
    effectOn("notTaken", notTaken),
  ];
  return {
    cause,
    title: subject ? titleAbout(cause, quote(shownTitleOf(subject))) : titleFor(cause, added[0]?.addedBecause?.round),
    reason: translate(change.reason),
    effect: joinTranslated(effect),
    resolution: joinTranslated([resolutionText(fate), undone && t("It was taken back later.")]),
    applied: fate?.accepted === true && !undone,
  };
}

/** For these causes, a file does not record whether a subtask was added or rewritten. */
export const REWRITING_CAUSES: readonly Cause[] = ["replan", "fix"];

function savedAdditions(subtasks: readonly Subtask[]): ModelChange[] {
  const groups = new Map<string, { cause: Cause; round?: number; reasons: Set<string>; added: Subtask[] }>();
  for (const subtask of subtasks) {
    // An exploration creates the plan, and its thought tree already explains how.
    if (!subtask.addedBecause || subtask.addedBecause.cause === "explore") continue;
    const { cause, reason, round } = subtask.addedBecause;
    const key = `${cause} ${cause === "coverage" ? round : reason}`;
    const group = groups.get(key) ?? { cause, round, reasons: new Set(), added: [] };
    group.reasons.add(reason);
    group.added.push(subtask);
    groups.set(key, group);
  }
  return Array.from(groups.values(), ({ cause, round, reasons, added }) => ({
    cause,
    title: titleFor(cause, round),
    reason: [...reasons].map(translate).join("; "),
    effect: effectOn(REWRITING_CAUSES.includes(cause) ? "rewrites" : "adds", added),
    applied: true,
  }));
}

function savedEarlyFinish(plan: Plan): ModelChange[] {
  const left = plan.subtasks.filter(isNotNeeded);
  if (!left[0]) return [];
  const [title, effect] = [CAUSE_TITLES.final, effectOn("leavesOut", left)];
  return [{ cause: "final", title, reason: translate(bareReason(left[0])), effect, applied: true }];
}

function titleFor(cause: Cause, round: number | undefined): string {
  return cause === "coverage" && round
    ? t("Round {round}, to fill gaps in the answer", { round })
    : CAUSE_TITLES[cause];
}

function titleAbout(cause: Cause, name: string): string {
  return cause === "split"
    ? t("Split of {name}", { name })
    : t("{change} after {name}", { change: CAUSE_TITLES[cause], name });
}

const EFFECTS = {
  removes: (names) => t("Removes {names}.", { names }),
  adds: (names) => t("Adds {names}.", { names }),
  rewrites: (names) => t("Adds or rewrites {names}.", { names }),
  changes: (names) => t("Changes {names}.", { names }),
  leavesOut: (names) => t("Leaves out {names}.", { names }),
  notTaken: (names) => t("Not taken: {names}.", { names }),
} satisfies Record<string, (names: readonly string[]) => string>;

function effectOn(effect: keyof typeof EFFECTS, subtasks: readonly Subtask[]): string {
  return subtasks.length > 0 ? EFFECTS[effect](atMost(subtasks.map((subtask) => quote(shownTitleOf(subtask))))) : "";
}

export function isNotNeeded({ state, abandonedBy }: Subtask): boolean {
  return state === "ABANDONED" && abandonedBy === "reviewer";
}

/** The decisions on each subtask's latest attempt. Those on earlier attempts no longer affect the plan. */
function latestDecisions(state: PlanState): Decision[] {
  return state.plan.subtasks.flatMap((subtask) => currentExecution(state, subtask)?.decisions ?? []);
}

/** The limits that overruled a model, each once. */
export function overrulingLimits(state: PlanState): string[] {
  return [...new Set(latestDecisions(state).flatMap(({ atLimit, overruled }) => (atLimit && overruled) || []))].map(
    translate,
  );
}

/** Each distinct warning, with the subtask that it is about or the number of them. */
function warningsOf(state: PlanState): RunSummary["warnings"] {
  const warned = latestDecisions(state).filter(({ warning }) => warning);
  const byWarning = groupBy(warned, ({ warning = "" }) => warning);
  return Array.from(byWarning, ([warning, [first, ...more]]) => {
    const only = more.length === 0 && graphOf(state.plan).get(first?.target ?? "");
    const about = only
      ? quote(shownTitleOf(only))
      : t("{count, plural, one {# subtask} other {# subtasks}}", { count: more.length + 1 });
    return { about, warning: translate(warning) };
  });
}

/** Why the last run ended. For a plan that was imported finished, only an unusual ending is reported. */
function whyEnded({ plan, run, proposals }: PlanState): string | undefined {
  if (run && run.phase !== "ended") return undefined;
  if (run && run.ending.why !== "finished") return endingText(run.ending);
  const defaultText = run && endingText(run.ending);
  if (answerOf(plan) === undefined) return defaultText && t("It finished, and the plan has changed since.");

  const round = isCoverageCurrent(plan) ? plan.coverageRounds?.at(-1) : undefined;
  if (round && !round.goesOn) return joinTranslated([t("It finished."), translate(round.reason)]);
  if (round && proposals.findLast(({ cause }) => cause === "coverage")?.fate?.accepted === false) {
    return t("It finished with gaps in the answer, since the next round was not accepted.");
  }
  const left = plan.subtasks.filter(isNotNeeded);
  if (left.length === 0) return defaultText;
  return t(
    "It finished early: the reviewer found the goal met, and {count, plural, one {# subtask} other {# subtasks}} not needed.",
    { count: left.length },
  );
}

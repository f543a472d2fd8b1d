import { type Entry, targetOf } from "../engine/journal/events";
import { replay } from "../engine/journal/history";
import { hasEnded, itemsIn } from "../engine/journal/items/items";
import { reduce } from "../engine/journal/reduce";
import { isRunning, type PlanState } from "../engine/journal/state";
import { callsAwaitingUser } from "../engine/scheduler/consent";
import { graphOf } from "../plan/graph";
import { applyOps, fieldsEqual, type Op } from "../plan/ops";
import { canonicalJson } from "../plan/records";
import type { Plan } from "../plan/schema";
import { checkPageEntry, needsLease } from "./hosting/page-entries";

/** Entries that were recorded after a journal's first `after`, and the state that they led to. */
export interface Branch {
  after: number;
  entries: readonly Entry[];
  state: PlanState;
}

export interface Rebased {
  /** What to append to the stored journal. */
  entries: Entry[];
  state: PlanState;
  hasEdits: boolean;
}

/** Entries that hold nothing that the user wrote. One that no longer applies is left out. */
const DISPENSABLE: readonly Entry["type"][] = [
  "approved",
  "allowed",
  "coding-allowed",
  "spent",
  "tool-decided",
  "permission-answered",
  "change-accepted",
  "item-step",
  "run-ended",
  "run-paused",
  "run-widened",
];
const STEERS_RUN: readonly Entry["type"][] = ["run-ended", "run-paused", "run-widened"];

/** Whether a branch has anything that the user would miss: an edit, a message or an outcome. */
export function isWorthKeeping({ entries }: Branch): boolean {
  const ofRun = entriesOfRun(entries);
  return entries.some((entry) => (ofRun.has(entry) ? entry.type === "accepted" : !DISPENSABLE.includes(entry.type)));
}

/**
 * The ways to put a branch on top of a journal that has moved on, the best first: with its run's results, unless
 * another host has gone on with that run, and without them. There is none if that would overwrite someone's change.
 */
export function rebase(stored: readonly Entry[], branch: Branch): Rebased[] {
  let { after } = branch;
  // The answer to an append may have been lost after it was stored.
  while (stored[after] && canonicalJson(stored[after]) === canonicalJson(branch.entries[after - branch.after])) after++;
  const [history, theirs, mine] = [
    stored.slice(0, after),
    stored.slice(after),
    branch.entries.slice(after - branch.after),
  ];
  if (history.length === 0 || history.length < after) return [];
  const base = replay(history);
  if (canonicalJson(mine.reduce(reduce, base).plan) !== canonicalJson(branch.state.plan)) return [];

  const ofRun = entriesOfRun(mine);
  const latest = theirs.reduce(reduce, base);
  const alreadyStored = new Set(theirs.map((entry) => canonicalJson(entry)));
  const theirEnding = theirs.findLast(({ type }) => type === "run-ended");
  const isSameRun = !theirs.some(({ type }) => type === "run-started");

  function attempt(withRun: boolean): Rebased {
    const result: Rebased = { entries: [], state: latest, hasEdits: false };
    const add = (entry: Entry) => {
      checkPageEntry(result.state, entry);
      result.state = reduce(result.state, entry);
      result.entries.push(entry);
    };
    const restarts = withRun && isRunning(base) && theirEnding;
    if (restarts) for (const entry of restart(history, base, restarts)) add(entry);
    let before = base;
    for (const entry of mine) {
      const seen = before;
      const { plan } = seen;
      before = reduce(before, entry);
      if (alreadyStored.has(canonicalJson(entry))) continue;
      if (isOutdated(entry, theirs) || answersAnotherCall(entry, seen, result.state)) continue;
      if (entry.type === "reopened" && entry.feedback === undefined) {
        // A retry of a subtask that has since been done would be a request to do it again.
        const ids = entry.ids.filter(
          (id) => graphOf(plan).get(id)?.state === graphOf(result.state.plan).get(id)?.state,
        );
        if (ids.length > 0) add({ ...entry, ids });
        continue;
      }
      if (ofRun.has(entry) && !withRun) {
        if (entry.type === "proposal-closed" && entry.fate.by === "user") throw new Error("Its proposal is left out.");
        continue;
      }
      if (STEERS_RUN.includes(entry.type) && !(isSameRun && isRunning(result.state))) continue;
      if (entry.type === "changed" && overwrites(entry.change.ops, plan, result.state.plan))
        throw new Error("Both have changed the same thing.");
      const isEdit = !ofRun.has(entry) && !DISPENSABLE.includes(entry.type);
      try {
        add(entry);
        result.hasEdits ||= isEdit;
      } catch (error) {
        if (isEdit || ofRun.has(entry)) throw error;
      }
    }
    if (restarts && isRunning(result.state)) add(restarts);
    return result;
  }

  const targets = new Set([...ofRun].map(targetOf));
  const hasResults = [...ofRun].some(({ type }) => type !== "run-ended" && type !== "spent");
  const keepsRun = hasResults && !theirs.some((entry) => supersedes(entry, targets));
  return (keepsRun ? [true, false] : [false]).flatMap((withRun) => {
    try {
      return attempt(withRun);
    } catch {
      return [];
    }
  });
}

/** The entries that a run recorded, as opposed to the user. */
function entriesOfRun(entries: readonly Entry[]): Set<Entry> {
  const first = entries.find(needsLease);
  let running = first !== undefined && first.type !== "run-started";
  return new Set(
    entries.filter((entry) => {
      if (entry.type === "run-started" || entry.type === "run-ended") running = entry.type === "run-started";
      if (needsLease(entry)) return true;
      if (entry.type === "changed") return running && entry.change.author === "model";
      return running && ["spent", "proposed", "proposal-closed"].includes(entry.type);
    }),
  );
}

/** Whether the user has since withdrawn this approval, or set this permission anew, in another tab. */
function isOutdated(entry: Entry, theirs: readonly Entry[]): boolean {
  return theirs.some((other) => {
    if (other.at < entry.at) return false;
    if (entry.type === "allowed" && other.type === "allowed")
      return (
        Boolean(entry.budget && other.budget) || (entry.autoAccept !== undefined && other.autoAccept !== undefined)
      );
    if (entry.type === "coding-allowed") return other.type === "coding-allowed";
    if (entry.type !== "approved" || other.type !== "approved") return false;
    const withdrawn = new Set(other.approvals.flatMap(([id, hash]) => (hash === null ? id : [])));
    return entry.approvals.some(([id, hash]) => hash !== null && withdrawn.has(id));
  });
}

/** A subtask that starts again uses the same ids for its calls, so consent must also match the call that was shown. */
function answersAnotherCall(entry: Entry, seen: PlanState, current: PlanState): boolean {
  const [step, item] = entry.type === "item-step" ? [entry.step, entry.key] : [entry];
  if (step.type !== "tool-decided") return false;
  const [shown, waiting] = [seen, current].map((state) => {
    const { call } = callsAwaitingUser(state).find((one) => one.target === step.target && one.item === item) ?? {};
    return canonicalJson([call?.id, call?.provider, call?.tool, call?.input, call?.repeats]);
  });
  return shown !== waiting;
}

/** Whether another writer's entry goes on with the run, or settles one of its targets by hand. */
function supersedes(entry: Entry, targets: ReadonlySet<unknown>): boolean {
  // A host that took the run over may have adopted a reply that this branch has counted too.
  if (entry.type === "spent") return entry.target !== undefined && targets.has(entry.target);
  if (entry.type !== "changed") return needsLease(entry) && entry.type !== "run-ended";
  return entry.change.ops.some(
    (op) =>
      (op.type === "remove-subtask" ||
        (op.type === "set-subtask" && ("state" in op.fields || "outcome" in op.fields))) &&
      targets.has(op.id),
  );
}

/** Reopens a run that was marked as ended, with the work that was under way, so that its last replies can follow. */
function restart(history: readonly Entry[], state: PlanState, { version, at }: Entry): Entry[] {
  const starts = new Map<string, Entry>();
  for (const entry of history) {
    if (entry.type !== "started" && entry.type !== "item-started") continue;
    if (!state.active.has(entry.target)) continue;
    const item = entry.type === "item-started" ? entry.key : undefined;
    if (entry.type === "item-started" && hasEnded(itemsIn(state, entry.target).records.get(entry.key))) continue;
    starts.set(JSON.stringify([entry.target, item]), entry);
  }
  const { upTo, trial } = state.run ?? {};
  return [{ type: "run-started", ...(upTo && { upTo }), ...(trial && { trial }), version, at }, ...starts.values()];
}

const CONTENT = { name: null, description: null, expectedOutcome: null, outcome: null };

/** Whether ops that were made for the plan `seen` would undo something that `current` has gained since. */
function overwrites(ops: readonly Op[], seen: Plan, current: Plan): boolean {
  const wanted = applyOps(current, ops).plan;
  return ops.some((op) => {
    if (op.type === "add-subtask") return false;
    const [was, is, willBe] = [seen, current, wanted].map((plan) =>
      op.type === "set-plan" ? plan : graphOf(plan).get(op.id),
    );
    if (!was || !is) return false;
    if (op.type === "remove-subtask") return !fieldsEqual(CONTENT, was, is);
    return Object.keys(op.fields).some((name) => {
      const field = { [name]: null };
      return name !== "position" && !fieldsEqual(field, was, is) && !(willBe && fieldsEqual(field, willBe, is));
    });
  });
}

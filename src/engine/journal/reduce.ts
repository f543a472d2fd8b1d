import { withEntry } from "../../base/layered-map";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Role } from "../../llm/meter";
import { addUsage, NO_USAGE, type Usage } from "../../llm/prompt";
import { changeFields } from "../../plan/code-change";
import { isCodingPlan } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import { addedSubtasks, applyOps, type Op, removedIds, type SubtaskPatch } from "../../plan/ops";
import { omitUndefined } from "../../plan/records";
import { worksInRepository } from "../../plan/subtask-kind";
import { carriedOverWork, reduceWork, withMessage, workAfterRedo } from "./coding/work";
import { reduceTurns } from "./conversation";
import { type Ending, type Entry, EVENT_VERSION, MERGE, subtaskOf, type Target } from "./events";
import { carriedOverNotes, withNote } from "./execution-notes";
import { fingerprintsMatch, withTitleSuffix } from "./fingerprint";
import { reduceFollowing } from "./followed-file";
import { withholdPreviousAnswer, withoutReusableWork } from "./fresh-run";
import { interrupted } from "./interrupted";
import { forgetItems, reduceItem, releaseItems, restartItems } from "./items/reduce";
import { addOutcomes, type OutcomeEntry, type OutcomeRecord, outcomesSetBy } from "./outcome-history";
import { afterPlanEdit, withChoice } from "./part-ticks";
import { storeRejectedReply } from "./rejected-replies";
import {
  type Execution,
  initialState,
  isActive,
  isRunning,
  NEW_EXECUTION,
  type PlanState,
  type ProposalRecord,
  withMessagesKept,
  withOwnMessage,
} from "./state";
import { isAgentEntry, reduceAgent } from "./supervision/reduce";
import { carriedOverToolCalls, reduceToolUse } from "./tool-calls/reduce";
import { reduceConsent } from "./tool-calls/reduce-consent";
import { sourcesRead } from "./tool-calls/sources-read";

/** Applies one entry to the state. It enforces no rules, so that a stored journal replays even after they change. */
export function reduce(state: PlanState, entry: Entry): PlanState {
  if (entry.version > EVENT_VERSION) throw new FromNewerVersion();
  return keepMessages(reduceConsent(reduceEntry(storeRejectedReply(state, entry), entry), entry), entry);
}

function keepMessages(state: PlanState, entry: Entry): PlanState {
  // The label of an edit is read from its entry, and never from the state.
  if (!entry.messages || (entry.type === "changed" && entry.change.author === "user")) return state;
  return withMessagesKept(state, entry.messages);
}

function reduceEntry(state: PlanState, entry: Entry): PlanState {
  const { at } = entry;
  if (isAgentEntry(entry)) return reduceAgent(state, entry);
  switch (entry.type) {
    case "created": {
      const created = withUsage(initialState(entry.plan), "planner", entry.usage);
      if (entry.origin === "task-file") return { ...created, foreign: true, taskList: true };
      return entry.origin === "foreign-file" ? { ...created, foreign: true } : created;
    }
    case "changed": {
      const { ops, reverses, via } = entry.change;
      const { plan: edited } = applyOps(state.plan, ops);
      const isReplan = entry.proposal !== undefined && isRunning(state);
      const plan = isReplan ? edited : withholdPreviousAnswer(edited, ops);
      const proposals = afterPlanEdit(state.proposals, entry.change);
      const changed = withOutcomes({ ...state, plan, proposals }, outcomesSetBy(ops, plan));
      if (reverses) return updateProposal(changed, reverses, (proposal) => ({ ...proposal, undone: via === "undo" }));
      return entry.proposal === undefined ? changed : widenRunToReplacements(changed, ops);
    }
    case "file-read":
    case "clashes-seen":
      return reduceFollowing(state, entry);
    case "approved": {
      const approvals = new Map(state.approvals);
      for (const [id, hash] of entry.approvals) {
        if (hash === null) approvals.delete(id);
        else approvals.set(id, withTitleSuffix(state.plan, hash));
      }
      return { ...state, approvals };
    }
    case "reopened": {
      const reopened = entry.ids.reduce((next, id) => reopen(next, id, entry.feedback), state);
      return entry.fresh ? withoutReusableWork(reopened, entry.fresh.previousAnswer) : reopened;
    }
    case "allowed": {
      const { budget = state.budget, autoAccept = state.autoAccept } = entry;
      // A budget that the user sets in mid-run replaces the one that the run was started with.
      const run = entry.budget && state.run?.budget && { run: { ...state.run, budget: undefined } };
      return { ...state, budget, autoAccept, ...run };
    }
    case "coding-allowed":
      return { ...state, grant: entry.grant };
    case "base-chosen":
      return { ...state, plan: { ...state.plan, baseCommit: entry.commit } };
    case "work-located":
    case "work-committed":
    case "work-checked":
    case "permission-asked":
    case "permission-answered":
    case "agent-heard":
    case "work-resumed":
    case "change-accepted":
      return updateExecution(state, entry.target, (execution) => reduceWork(execution, entry));
    case "agent-told": {
      const { target, text } = entry;
      const told = updateExecution(state, target, (execution) => reduceWork(execution, entry));
      // Like feedback, it keeps the scheduler from restoring an outcome from before the message.
      return target === MERGE || told.redos.has(target)
        ? told
        : { ...told, redos: new Map(told.redos).set(target, text) };
    }
    case "proposed":
      return { ...state, proposals: [...state.proposals, { ...entry.proposal, id: entry.id, at }] };
    case "part-chosen":
      return updateProposal(state, entry.id, (proposal) => withChoice(proposal, entry.choice));
    case "proposal-closed":
      return updateProposal(state, entry.id, (proposal) => ({ ...proposal, fate: entry.fate }));
    case "message-sent":
    case "message-answered":
    case "message-failed":
    case "conversation-cleared":
      return { ...state, turns: reduceTurns(state.turns, entry) };
    case "criticised":
      return { ...state, critique: entry.critique };
    case "finding-dismissed":
      return { ...state, dismissed: [...state.dismissed, entry.key] };
    case "spent":
      return withUsage(state, entry.spend.role, entry.spend.usage, entry.target);
    case "run-started": {
      const baseline = { ...state.baseline, planned: state.baseline.planned ?? state.plan.subtasks.length };
      const { upTo, trial } = entry;
      const budget = entry.budget && { budget: { ...entry.budget, usageBefore: state.usage } };
      const options = { upTo, trial, ...budget, ...(entry.inCommand && { inCommand: entry.inCommand }) };
      return { ...releaseAll(state, at), baseline, run: { phase: "running", startedAt: at, ...options } };
    }
    case "run-widened":
      return widenRun(state, entry.upTo);
    case "run-paused":
      return { ...state, run: { phase: "pausing", startedAt: state.run?.startedAt ?? at, ...scopeOf(state) } };
    case "run-ended":
      return endRun(state, entry.ending, at);
    case "started": {
      const { target } = entry;
      const fingerprint = withTitleSuffix(state.plan, entry.fingerprint);
      const previous = state.executions.get(target);
      const subtask = subtaskOf(state.plan, target);
      const execution: Execution = {
        ...(resumableExecution(state, target, fingerprint) ?? NEW_EXECUTION),
        ...carriedOverToolCalls(fingerprint, previous, subtask?.toolCallsSoFar),
        notes: carriedOverNotes(fingerprint, previous, (subtask ?? state.plan).notesSoFar),
        attempt: (previous?.attempt ?? 0) + 1,
        fingerprint,
        startedAt: at,
        endedAt: undefined,
        resumable: undefined,
      };
      if (subtask ? worksInRepository(subtask) : isCodingPlan(state.plan)) {
        const redo = subtask && state.redos.get(subtask.id);
        execution.work = carriedOverWork({ subtask, fingerprint, previous, redo, at });
      }
      const started = updateSubtask(state, target, { ...CLEAR_ENDING, ...CLEAR_SAVED_PROGRESS, state: "IN_PROGRESS" });
      return setExecution(target === MERGE ? started : restartItems(started, target), target, execution);
    }
    case "asked":
      return updateExecution(state, entry.target, () => ({ call: { model: entry.model, prompt: entry.prompt } }));
    case "worker-assigned":
      return updateExecution(state, entry.target, ({ workers = [] }) => ({ workers: [...workers, entry.worker] }));
    case "notes-taken":
      return updateExecution(state, entry.target, (execution) => ({ notes: withNote(execution, entry.note) }));
    case "tools-requested":
    case "tool-asked":
    case "tool-decided":
    case "tools-resumed":
    case "tool-started":
    case "tool-returned":
    case "tool-lost":
      return updateExecution(state, entry.target, (execution) => reduceToolUse(execution, entry));
    case "item-started":
    case "item-step":
    case "item-ended":
      return reduceItem(state, entry, reduce);
    case "item-reopened":
      return reduceItem(reopenForItem(state, entry.target), entry, reduce);
    case "set-back":
      return updateExecution(state, entry.target, ({ setbacks }) => ({ setbacks: [...setbacks, entry.message] }));
    case "released":
      return release(state, entry.target, at);
    case "drafted": {
      const { target, draft, usage } = entry;
      return updateExecution(withUsage(state, "executor", usage, target), target, () => ({ draft }));
    }
    case "faltered":
      return updateExecution(state, entry.target, () => ({ failure: entry.failure }));
    case "decided": {
      const { decision } = entry;
      const logged = { ...state, decisions: [...state.decisions, { ...decision, at }] };
      return updateExecution(logged, decision.target, ({ decisions }) => ({ decisions: [...decisions, decision] }));
    }
    case "evaluated": {
      const { coverageRounds: previous = [] } = state.plan;
      const coverageRounds = [...(previous.at(-1)?.goesOn ? previous : []), entry.round];
      return { ...state, plan: { ...state.plan, coverageRounds } };
    }
    case "sent-back":
      return updateExecution(state, entry.target, ({ attempt, setbacks, feedback, sentBackBy, toolRounds, work }) => ({
        ...(work && { work: withMessage(work, { from: "reviewer", text: entry.feedback }) }),
        ...CLEAR_RESULT,
        toolRounds: entry.by ? 0 : toolRounds,
        attempt: attempt + 1,
        decisions: [],
        sentBackBy: [...sentBackBy, entry.by ?? "check"],
        setbacks: [...setbacks, entry.reason],
        feedback: [...feedback, entry.feedback],
      }));
    case "accepted": {
      const { target, caveat } = entry;
      const { draft, fingerprint } = state.executions.get(target) ?? {};
      const feedback = (target !== MERGE && state.redos.get(target)) || undefined;
      const ended = updateExecution(state, target, () => ({ ...CLEAR_RESULT, endedAt: at, accepted: true }));
      const provenance = omitUndefined({ sources: draft?.sources, caveats: draft?.caveats, change: draft?.change });
      return setOutcome(
        ended,
        target,
        { text: draft?.outcome ?? "", source: "run", fingerprint, at, caveat, feedback, ...provenance },
        at,
      );
    }
    case "reused":
      return setOutcome(state, entry.target, { ...entry.outcome, reused: true }, at);
    case "failed": {
      const ended = updateExecution(state, entry.target, () => ({ ...CLEAR_RESULT, endedAt: at }));
      if (entry.target !== MERGE) {
        return updateSubtask(ended, entry.target, { state: "ABANDONED", abandonedBy: "failure", reason: entry.reason });
      }
      // The merge has no card to show a failure on, so the run ends with it.
      const cause = entry.reason;
      const message = isCodingPlan(state.plan)
        ? msg("No branch was made. {cause}", { cause })
        : msg("The answer could not be written. {cause}", { cause });
      return endRun(withOwnMessage(ended, message), { why: "fault", message }, at);
    }
    default:
      throw new FromNewerVersion({ cause: entry satisfies never });
  }
}

export class FromNewerVersion extends Refusal {
  constructor(options?: ErrorOptions) {
    super(msg("A newer Planvas has changed this plan. Update or reload Planvas to open it."), options);
  }
}

/** Clears how a subtask last ended. Its outcome is not cleared: that stays until a new one replaces it. */
const CLEAR_ENDING = { abandonedBy: null, reason: null, finishedAt: null } as const;

/** Clears the unfinished work that a plan file held, once an execution has taken it over. */
const CLEAR_SAVED_PROGRESS = { draftOutcome: null, toolCallsSoFar: null, notesSoFar: null } as const;

const CLEAR_RESULT = { draft: undefined, failure: undefined } as const;

function setOutcome(state: PlanState, target: Target, outcome: OutcomeRecord, finishedAt: string): PlanState {
  const recorded = withOutcomes(state, [[target, outcome]]);
  const { text, fingerprint, caveats, change } = outcome;
  const commit = changeFields(target === MERGE ? state.plan : subtaskOf(state.plan, target), change);
  const result = { outcome: text, fingerprint, finishedAt, recordedCaveats: caveats ?? null, ...commit };
  if (target === MERGE) {
    const fields = "commit" in commit ? { ...result, branch: change?.branch ?? null } : result;
    return { ...recorded, plan: applyOps(recorded.plan, [{ type: "set-plan", fields }]).plan };
  }
  const flags = { reason: outcome.caveat ?? null, pinned: null, sampleOutcome: outcome.source === "sample" || null };
  // Sources are replaced with their outcome. Any that a person listed before the first outcome stay.
  const replaces = graphOf(state.plan).get(target)?.outcome !== undefined;
  const newSources = (outcome.sources || replaces) && { sources: outcome.sources ?? null };
  return updateSubtask(recorded, target, { ...result, ...flags, ...newSources, state: "DONE" });
}

/** Adds outcomes to the history. Setting a subtask's outcome also clears its redo request. */
function withOutcomes(state: PlanState, added: readonly OutcomeEntry[]): PlanState {
  if (added.length === 0) return state;
  const fulfilled = new Set(
    added.map(([target]) => target).filter((target) => target !== MERGE && state.redos.has(target)),
  );
  const redos = fulfilled.size === 0 ? state.redos : new Map([...state.redos].filter(([id]) => !fulfilled.has(id)));
  return { ...state, outcomes: addOutcomes(state.outcomes, added), redos };
}

function reopen(state: PlanState, id: string, feedback: string | undefined): PlanState {
  const reopened = updateSubtask(state, id, { ...CLEAR_ENDING, state: "TODO" });
  if (feedback === undefined && graphOf(state.plan).get(id)?.state !== "DONE") return reopened;
  // Drop any leftover draft, or the next run would resume from it instead of making a new call.
  const cleared = updateExecution(
    updateSubtask(reopened, id, { draftOutcome: null, notesSoFar: null }),
    id,
    ({ work }) => ({
      ...(work && { work: workAfterRedo(work, feedback) }),
      ...CLEAR_RESULT,
      notes: [],
      resumable: undefined,
    }),
  );
  return { ...forgetItems(cleared, id), redos: new Map(state.redos).set(id, feedback ?? "") };
}

/** The redo request keeps the scheduler from restoring the table that the subtask had. */
function reopenForItem(state: PlanState, id: string): PlanState {
  if (isActive(state.executions.get(id))) return state;
  const reopened = updateSubtask(state, id, { ...CLEAR_ENDING, state: "TODO", pinned: null });
  return { ...reopened, redos: new Map(state.redos).set(id, state.redos.get(id) ?? "") };
}

function scopeOf({ run }: PlanState) {
  return { upTo: run?.upTo, trial: run?.trial, ...(run?.budget && { budget: run.budget }) };
}

function widenRun(state: PlanState, ids: readonly string[]): PlanState {
  const { run } = state;
  return run?.upTo ? { ...state, run: { ...run, upTo: [...new Set([...run.upTo, ...ids])] } } : state;
}

/** When a split or a replan removes a subtask in the run's `upTo`, the subtasks that replace it are added there. */
function widenRunToReplacements(state: PlanState, ops: readonly Op[]): PlanState {
  const replaced = removedIds(ops).some((id) => state.run?.upTo?.includes(id));
  const added = addedSubtasks(ops).map(({ id }) => id);
  return replaced ? widenRun(state, added) : state;
}

/** The interrupted execution to resume if its fingerprint matches: from the journal, or else from the file's draft. */
function resumableExecution({ executions, plan }: PlanState, target: Target, fingerprint: string) {
  const previous = executions.get(target);
  if (previous?.fingerprint === fingerprint && previous.resumable) return previous;
  const subtask = subtaskOf(plan, target);
  if (!subtask?.draftOutcome || !fingerprintsMatch(subtask.draftOutcome.fingerprint, fingerprint)) return undefined;
  const { text: outcome, caveats, change } = subtask.draftOutcome;
  const sources = sourcesRead(subtask.toolCallsSoFar?.calls ?? [], outcome);
  return {
    ...NEW_EXECUTION,
    draft: { outcome, cutOff: false, ...omitUndefined({ caveats, change }), ...(sources.length > 0 && { sources }) },
  };
}

function withUsage(state: PlanState, role: Role, usage: Usage | undefined, target?: Target): PlanState {
  if (!usage) return state;
  const { calls = 0, usage: soFar = NO_USAGE } = state.spending[role] ?? {};
  const spending = { ...state.spending, [role]: { calls: calls + 1, usage: addUsage(soFar, usage) } };
  const counted = { ...state, spending, usage: addUsage(state.usage, usage) };
  return target === undefined
    ? counted
    : updateExecution(counted, target, (execution) => ({ usage: addUsage(execution.usage, usage) }));
}

function updateProposal(state: PlanState, id: string, update: (proposal: ProposalRecord) => ProposalRecord): PlanState {
  return { ...state, proposals: state.proposals.map((proposal) => (proposal.id === id ? update(proposal) : proposal)) };
}

function updateSubtask(state: PlanState, target: Target, fields: SubtaskPatch): PlanState {
  if (target === MERGE) return state;
  return { ...state, plan: applyOps(state.plan, [{ type: "set-subtask", id: target, fields }]).plan };
}

function updateExecution(
  state: PlanState,
  target: Target,
  update: (execution: Execution) => Partial<Execution>,
): PlanState {
  const execution = state.executions.get(target);
  return execution ? setExecution(state, target, { ...execution, ...update(execution) }) : state;
}

/** Every write to `executions` goes through here, which keeps `active` in sync. */
function setExecution(state: PlanState, target: Target, execution: Execution): PlanState {
  const next = { ...state, executions: withEntry(state.executions, target, execution) };
  if (isActive(execution) === state.active.has(target)) return next;
  const active = new Set(state.active);
  if (!active.delete(target)) active.add(target);
  return { ...next, active };
}

/** Ends an execution without a result, keeping its progress for the next one. Its subtask returns to TODO. */
function release(state: PlanState, target: Target, at: string): PlanState {
  const released = updateExecution(state, target, (execution) => interrupted(execution, at));
  const ended = target === MERGE ? released : releaseItems(released, target, at);
  const running = subtaskOf(state.plan, target)?.state === "IN_PROGRESS";
  return running ? updateSubtask(ended, target, { state: "TODO" }) : ended;
}

function releaseAll(state: PlanState, at: string): PlanState {
  const targets = [
    ...state.active,
    ...state.plan.subtasks.flatMap((subtask) => (subtask.state === "IN_PROGRESS" ? [subtask.id] : [])),
  ];
  return targets.reduce((next, target) => release(next, target, at), state);
}

function endRun(state: PlanState, ending: Ending, at: string): PlanState {
  const startedAt = state.run?.startedAt ?? at;
  const { decisions, usage } = state;
  const baseline =
    ending.why === "finished" ? { decisionsBefore: decisions.length, usageBefore: usage } : state.baseline;
  return {
    ...releaseAll(state, at),
    baseline,
    run: { phase: "ended", startedAt, endedAt: at, ending, ...scopeOf(state) },
  };
}

import { isCodingPlan, programsOf } from "../../plan/coding";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import type { Subtask } from "../../plan/schema";
import { isManual } from "../../plan/subtask-kind";
import type { Pool } from "../executors/executor";
import { poolOf } from "../executors/executors";
import { hasUnheardMessage } from "../journal/coding/work";
import { bestEffort } from "../journal/decisions";
import { type Amounts, type Ending, MERGE, type PlanEvent, subtaskOf, type Target } from "../journal/events";
import { answerFingerprint, fingerprintOf, isFingerprintCurrent } from "../journal/fingerprint";
import { type Execution, isActive, isRunning, type PlanState } from "../journal/state";
import { answerOf, needsMerge, writesAnswer } from "../status/answer";
import { budgetLimitMessage } from "../status/budget";
import { awaitsReview, isGranted } from "../status/coding-status";
import { exceedsFileLimit, maxRepliesThatFit, TOO_LARGE } from "../status/file-size";
import { openProposals } from "../status/open-proposals";
import { autoResolveProposal, awaitsDecision } from "../status/proposals";
import { reusableAnswer, reusableOutcome } from "../status/reuse";
import { inRunScope } from "../status/scope";
import { mayRun, readySubtasks, type SubtaskStatus, statusOf } from "../status/subtask-status";
import { outcomeCheck } from "./outcome-check";
import type { AttemptResult, Policy, PolicyAction } from "./policy";
import { type ItemSchedule, resumeItem, scheduleItems } from "./schedule-items";
import { longestPathFirst } from "./start-order";

export interface Rules {
  /** How many jobs may call a model at once. */
  slots: number;
  /** How many may work in a repository at once. With none, no such job starts. */
  codingSlots?: number;
  policies: readonly Policy[];
  /** Whether a user is present to enter outcomes and decide on proposals. If not, the run waits for neither. */
  attended: boolean;
  /** The expected cost of a call that was too large for the remaining budget. Nothing starts until it fits. */
  nextCall?: Amounts;
}

/** Asynchronous work. It runs for as long as `decide` lists its key, and is aborted once it does not. */
export type Job = { key: string } & (
  | { kind: "execute"; target: Target }
  | { kind: "item"; target: string; item: string }
  | { kind: "judge"; target?: Target; act: PolicyAction }
);

export interface Schedule {
  /** Every job that should be running, whether or not it has started. */
  jobs: Job[];
  /** The events that follow directly from the state. Record these, then call `decide` again. */
  events: PlanEvent[];
}

/**
 * The whole scheduler, as a pure function: what should be happening in this state. Its steps are in order of priority,
 * and the first that has events returns them, so a later step never acts on a state that is about to change.
 */
export function decide(state: PlanState, rules: Rules): Schedule {
  if (!isRunning(state)) return { jobs: [], events: [] };

  const { jobs, events, suspended, itemSchedules, inReview } = advanceExecutions(state, rules);
  if (events.some(({ type }) => type === "accepted") && exceedsFileLimit(state)) {
    return { jobs: [], events: [{ type: "run-ended", ending: TOO_LARGE }] };
  }
  if (events.length === 0) events.push(...autoResolveProposal(state, rules.attended));
  if (events.length > 0) return { jobs, events };

  const codingJobs = isCodingPlan(state.plan)
    ? jobs.filter(({ target }) => poolOf(state.plan, target) === "coding")
    : [];
  const freeSlots = rules.slots - (jobs.length - codingJobs.length);
  const free = { model: freeSlots, coding: (rules.codingSlots ?? 0) - codingJobs.length };
  const resumes = resumeEvents(suspended, freeSlots);
  if (resumes.length > 0) return { jobs, events: resumes };

  const upTo = state.run?.upTo;
  const ready = upTo ? readySubtasks(state.plan).filter(inRunScope(state.plan, upTo)) : readySubtasks(state.plan);
  const mayStart = state.run?.phase === "running";
  // A subtask that has started gets a slot for its first item before any other starts. It gets more only after them.
  const idle = itemSchedules.filter(({ running }) => running.length === 0);
  const firstItems = mayStart ? idle.flatMap(({ starts }) => starts(1)).slice(0, Math.max(0, freeSlots)) : [];
  if (firstItems.length > 0) return { jobs, events: withinBudget(state, rules, firstItems, jobs.length) };

  const reuses = mayStart ? reuseEvents(state, ready) : [];
  if (reuses.length > 0) return { jobs, events: reuses };

  const hasOpenProposal = openProposals(state).length > 0;
  const closing = jobs.length === 0 && !hasOpenProposal && !upTo ? closingJob(state, rules) : undefined;
  if (closing) return { jobs: [closing], events: [] };

  const waitsForUser = hasOpenProposal || suspended.length > 0 || inReview || (rules.attended && ready.some(isManual));
  const starts = mayStart ? startEvents(state, ready, free, jobs.length > 0 || waitsForUser) : [];
  if (starts.length > 0) return { jobs, events: withinLimits(state, rules, starts, jobs.length) };

  const [moreItems] = mayStart
    ? itemSchedules.map(({ starts }) => starts(freeSlots)).filter(({ length }) => length)
    : [];
  if (moreItems) return { jobs, events: withinBudget(state, rules, moreItems, jobs.length) };

  const ending = jobs.length === 0 ? endingOf(state, rules.attended && waitsForUser) : undefined;
  return { jobs, events: ending ? [{ type: "run-ended", ending }] : [] };
}

/** An execution that has freed its slot to ask for consent, with the event that gives it one again. */
type Suspended = [resume: PlanEvent, execution: Execution];

interface Progress extends Schedule {
  suspended: Suspended[];
  itemSchedules: ItemSchedule[];
  /** A change waits for the user to accept it. */
  inReview: boolean;
}

/** The next step of each active execution. */
function advanceExecutions(state: PlanState, rules: Rules): Progress {
  const jobs: Job[] = [];
  const events: PlanEvent[] = [];
  const suspended: Suspended[] = [];
  const itemSchedules: ItemSchedule[] = [];
  let inReview = false;
  for (const target of state.active) {
    const execution = state.executions.get(target) as Execution;
    const subtask = subtaskOf(state.plan, target);
    const hasItems = subtask && forEachOf(subtask);
    if (!isStillValid(state, target, execution)) events.push({ type: "released", target });
    else if (execution.suspended && target !== MERGE) suspended.push([{ type: "tools-resumed", target }, execution]);
    else if (execution.draft && hasUnheardMessage(execution)) events.push({ type: "work-resumed", target });
    else if (execution.draft || execution.failure) {
      const step = judgeAttempt({ state, target, execution }, rulesFor(rules, execution, Boolean(hasItems)));
      if (step && "kind" in step) jobs.push(step);
      else if (step?.type === "accepted" && awaitsReview(state, target)) inReview = true;
      else if (step) events.push(step);
    } else if (hasItems) itemSchedules.push(scheduleItems(state, subtask, rules.slots));
    else jobs.push(executeJob(target, execution));
  }
  for (const { target, ...schedule } of itemSchedules) {
    events.push(...schedule.events);
    for (const [key, execution] of schedule.running) jobs.push(executeJob(target, execution, key));
    for (const [key, execution] of schedule.suspended) suspended.push([resumeItem(target, key), execution]);
  }
  return { jobs, events, suspended, itemSchedules, inReview };
}

/** Only the policies that can judge this kind of work. Code builds a `forEach` subtask's table, so no feedback improves it. */
function rulesFor(rules: Rules, { work }: Execution, hasItems: boolean): Rules {
  if (!work && !hasItems) return rules;
  return {
    ...rules,
    policies: rules.policies.filter((policy) => (work ? policy.judgesCode : policy === outcomeCheck)),
  };
}

// Hundreds of executions may be active, and an event usually changes only one. These caches skip the work for the rest.
const executeJobs = new WeakMap<Execution, Job>();
const lastValidated = new WeakMap<Execution, { status: SubtaskStatus } & Pick<PlanState, "approvals" | "grant">>();

/** False once an edit has withdrawn the subtask's approval, or changed anything that the execution was given. */
function isStillValid(state: PlanState, target: Target, execution: Execution): boolean {
  const { plan, approvals, grant } = state;
  const { fingerprint } = execution;
  if (target === MERGE) return mayMerge(state) && fingerprint === answerFingerprint(plan);
  const subtask = graphOf(plan).get(target);
  if (subtask?.state !== "IN_PROGRESS") return false;
  const status = statusOf(plan, subtask);
  const cached = lastValidated.get(execution);
  if (cached?.status === status && cached.approvals === approvals && cached.grant === grant) return true;
  const valid = mayRun(state, subtask) && isFingerprintCurrent(plan, subtask, fingerprint);
  // Cache only when the status covers every input. For the answer's writer, which receives more, it does not.
  if (valid && status.directFingerprint === fingerprint) lastValidated.set(execution, { status, approvals, grant });
  return valid;
}

function mayMerge({ plan, grant }: PlanState): boolean {
  return needsMerge(plan) && (!isCodingPlan(plan) || isGranted(grant, programsOf(plan)));
}

function executeJob(target: Target, execution: Execution, item?: string): Job {
  let job = executeJobs.get(execution);
  if (!job) {
    // A job ends when it asks the user for consent, so each answer needs a job with a new key.
    const answers = execution.toolCalls.filter(({ answeredAt }) => answeredAt).length;
    const key = jobKey(`${item ?? "execute"} ${answers}`, target, execution);
    job = item && target !== MERGE ? { kind: "item", key, target, item } : { kind: "execute", key, target };
    executeJobs.set(execution, job);
  }
  return job;
}

function jobKey(step: string, target: Target, { attempt }: Execution): string {
  return JSON.stringify([step, target, attempt]);
}

/**
 * What follows a draft or a failure: the next policy's job, or else the event that ends the execution. That event
 * waits while an open proposal would change the subtask.
 */
function judgeAttempt(attempt: AttemptResult, rules: Rules): Job | PlanEvent | undefined {
  const { state, target, execution } = attempt;
  const awaitsProposal = target !== MERGE && awaitsDecision(state, target);
  // Don't start a review while a proposal would replace this attempt. Any other proposal lets the review go on.
  if (awaitsProposal && openProposals(state).some(({ about }) => about === target)) return undefined;
  const action = firstAction(rules, (policy) => policy.onAttempt?.(attempt));
  if (action) return { kind: "judge", target, act: action.act, key: jobKey(action.name, target, execution) };
  if (awaitsProposal) return undefined;
  if (execution.failure) return { type: "failed", target, reason: execution.failure.reason };
  return { type: "accepted", target, ...bestEffortCaveat(execution) };
}

/** A draft that the reviewer found inadequate is accepted with a caveat when no policy can do more about it. */
function bestEffortCaveat({ decisions }: Execution): { caveat?: string } {
  const reason = decisions.find(({ inadequate }) => inadequate)?.reason;
  return reason === undefined ? {} : { caveat: bestEffort(reason) };
}

/** The job that a policy still has to run on a plan that has its answer, such as the coverage check. */
export function closingJob(state: PlanState, rules: Pick<Rules, "policies">): Job | undefined {
  if (answerOf(state.plan) === undefined) return undefined;
  const action = firstAction(rules, (policy) => policy.onAnswer?.(state));
  if (!action) return undefined;
  return { kind: "judge", act: action.act, key: JSON.stringify([action.name, answerFingerprint(state.plan)]) };
}

function firstAction({ policies }: Pick<Rules, "policies">, ask: (policy: Policy) => PolicyAction | undefined) {
  for (const policy of policies) {
    const act = ask(policy);
    if (act) return { act, name: policy.name };
  }
  return undefined;
}

/** Gives free slots back to the suspended executions whose requests for consent have been answered. */
function resumeEvents(suspended: readonly Suspended[], freeSlots: number): PlanEvent[] {
  return suspended
    .filter(([, { toolCalls }]) => !toolCalls.some(({ status }) => status === "asking"))
    .slice(0, Math.max(0, freeSlots))
    .map(([resume]) => resume);
}

/** Restores earlier outcomes whose fingerprints match. That needs neither a slot nor budget. */
function reuseEvents(state: PlanState, ready: readonly Subtask[]): PlanEvent[] {
  const answer = state.outcomes.has(MERGE) && needsMerge(state.plan) && reusableAnswer(state, state.plan);
  if (answer) return [{ type: "reused", target: MERGE, outcome: answer }];
  return ready
    .filter(({ id }) => state.outcomes.has(id))
    .flatMap((subtask) => {
      const outcome = reusableOutcome(state, subtask);
      return outcome && canStart(state, subtask) ? { type: "reused", target: subtask.id, outcome } : [];
    });
}

/** Fills the free slots. `busy` means that a job is running or that the run waits for the user. */
function startEvents(
  state: PlanState,
  ready: readonly Subtask[],
  free: Record<Pool, number>,
  busy: boolean,
): PlanEvent[] {
  const { plan, run } = state;
  if (free.model <= 0 && free.coding <= 0) return [];
  if (!busy && !run?.upTo && mayMerge(state)) {
    return free[poolOf(plan, MERGE)] > 0
      ? [{ type: "started", target: MERGE, fingerprint: answerFingerprint(plan) }]
      : [];
  }
  const inScope = inRunScope(plan, run?.upTo);
  const fill = (pool: Pool, wanted: (subtask: Subtask) => boolean) => {
    if (free[pool] <= 0) return [];
    const fits = (subtask: Subtask) => poolOf(plan, subtask.id) === pool && canStart(state, subtask) && wanted(subtask);
    return ready.length > free[pool]
      ? longestPathFirst(plan, free[pool], (subtask) => inScope(subtask) && fits(subtask))
      : ready.filter(fits);
  };
  // The answer's writer starts last, because it reads every outcome, even those beyond an abandoned dependency.
  const steps = [...fill("model", (subtask) => !writesAnswer(plan, subtask)), ...fill("coding", () => true)];
  const starting = busy || steps.length > 0 ? steps : fill("model", () => true);
  return starting.map((subtask) => ({
    type: "started",
    target: subtask.id,
    fingerprint: fingerprintOf(plan, subtask, writesAnswer(plan, subtask)),
  }));
}

function canStart(state: PlanState, subtask: Subtask): boolean {
  return !isActive(state.executions.get(subtask.id)) && mayRun(state, subtask) && !awaitsDecision(state, subtask.id);
}

/** The `starts` that the file size limit and the budget allow. If they allow none, the run ends once it is idle. */
function withinLimits(state: PlanState, rules: Rules, starts: PlanEvent[], runningJobs: number): PlanEvent[] {
  const fitting = starts.slice(0, Math.max(0, maxRepliesThatFit(state) - runningJobs));
  if (fitting.length > 0 && !budgetLimitMessage(state, rules.nextCall)) return fitting;
  // Running calls will be paid for anyway, so let them finish.
  if (runningJobs > 0) return [];
  return [{ type: "run-ended", ending: fitting.length === 0 ? TOO_LARGE : overBudget(rules) }];
}

/** Items are small, so only the budget limits them. The file's size is checked when their table is accepted. */
function withinBudget(state: PlanState, rules: Rules, starts: PlanEvent[], runningJobs: number): PlanEvent[] {
  if (!budgetLimitMessage(state, rules.nextCall)) return starts;
  return runningJobs > 0 ? [] : [{ type: "run-ended", ending: overBudget(rules) }];
}

export function overBudget({ nextCall }: Pick<Rules, "nextCall">): Ending {
  return { why: "over-budget", ...(nextCall && { nextCall }) };
}

/** How a run ends when no job is running and none can start. Undefined if it should wait for the user instead. */
function endingOf(state: PlanState, waitsForUser: boolean): Ending | undefined {
  const { plan, run } = state;
  if (answerOf(plan) !== undefined && openProposals(state).length === 0) return { why: "finished" };
  if (run?.phase === "pausing") return { why: "paused" };
  return waitsForUser ? undefined : { why: "unfinished" };
}

import { withEntry } from "../../base/layered-map";
import { type Message, messageFor } from "../../base/messages";
import type { Role } from "../../llm/meter";
import { NO_USAGE, type Prompt, type Usage } from "../../llm/prompt";
import type { Proposal } from "../../plan/proposal";
import type { Plan } from "../../plan/schema";
import type { CodingGrant } from "./coding/events";
import type { Work } from "./coding/work";
import type { Turn } from "./conversation";
import type { Decision } from "./decisions";
import type { Budget, Draft, Ending, Failure, Resolution, Target } from "./events";
import type { ExecutionNote } from "./execution-notes";
import type { Critique } from "./finding";
import type { Followed } from "./followed-file";
import { type Items, savedItems } from "./items/items";
import { addOutcomes, type OutcomeHistory, outcomesIn } from "./outcome-history";
import type { PartChoice } from "./part-ticks";
import type { AgentState } from "./supervision/events";
import type { ToolCall } from "./tool-calls/calls";
import { type Denial, denialsIn } from "./tool-calls/denials";

/** A target's latest execution, which may span several attempts. The scheduler and the inspector both read it. */
export interface Execution {
  /** Increases with each new attempt, so that a late reply to an earlier one can be recognised. */
  attempt: number;
  fingerprint: string;
  startedAt: string;
  endedAt?: string;
  /** It was stopped with a draft, a failure, tool calls or reviewer feedback, which the next execution resumes from. */
  resumable?: boolean;
  call?: { model: string; prompt: Prompt };
  /** Why each earlier attempt or call failed. */
  setbacks: string[];
  /** The policies' feedback to the model, oldest first. */
  feedback: string[];
  /** Who gave each item of `feedback`: the reviewer, or the built-in outcome check. */
  sentBackBy: ("reviewer" | "check")[];
  draft?: Draft;
  failure?: Failure;
  /** The policies' decisions on the current draft or failure. */
  decisions: Decision[];
  usage: Usage;
  /** Notes on material that was too long for the prompt, including those of the previous execution. */
  notes: readonly ExecutionNote[];
  /** Oldest first. Includes the calls of earlier attempts that have not yet led to an outcome. */
  toolCalls: readonly ToolCall[];
  /** How many rounds of tool calls this attempt has used. */
  toolRounds: number;
  /** It freed its slot to ask the user about a tool call, and has not got a slot back yet. */
  suspended?: boolean;
  /** Its draft was accepted as the outcome. */
  accepted?: boolean;
  /** The workers on other machines that have done a part of it. */
  workers?: readonly string[];
  /** Present if it works in a repository. */
  work?: Work;
}

/** Limits that were given for one run, with the plan's usage when that run started. */
export type RunBudget = Budget & { usageBefore: Usage };

/** With `upTo`, only those subtasks and their dependencies run. Of the subtask `trial`, only the first items do. */
type Run = { upTo?: readonly string[]; trial?: string; budget?: RunBudget; inCommand?: true } & (
  | { phase: "running" | "pausing"; startedAt: string }
  | { phase: "ended"; startedAt: string; endedAt: string; ending: Ending }
);

export type ProposalRecord = Proposal & {
  id: string;
  at: string;
  fate?: Resolution;
  choices?: readonly PartChoice[];
  /** It was accepted, and then taken back with Undo. */
  undone?: boolean;
};

/** The point that limits are counted from. Finishing or a fresh run resets it, and stopping and resuming do not. */
interface BudgetBaseline {
  /** How many subtasks the plan had when it was first run. */
  planned?: number;
  decisionsBefore: number;
  usageBefore: Usage;
}

export interface PlanState {
  plan: Plan;
  approvals: ReadonlyMap<string, string>;
  executions: ReadonlyMap<Target, Execution>;
  /** The targets whose executions have not ended, in the order in which they started. */
  active: ReadonlySet<Target>;
  /** The items of each `forEach` subtask, by its id. */
  items: ReadonlyMap<string, Items>;
  outcomes: OutcomeHistory;
  /** The user's redo requests: each subtask's id with the feedback, which may be empty. */
  redos: ReadonlyMap<string, string>;
  denials: readonly Denial[];
  /** The web addresses in subtasks that the user approved. Automatic approvals do not count. */
  approvedAddresses: readonly string[];
  run?: Run;
  baseline: BudgetBaseline;
  usage: Usage;
  spending: Partial<Record<Role, { calls: number; usage: Usage }>>;
  budget?: Budget;
  autoAccept?: boolean;
  grant?: CodingGrant;
  proposals: readonly ProposalRecord[];
  /** The conversation, oldest first. */
  turns: readonly Turn[];
  decisions: readonly (Decision & { at: string })[];
  critique?: Critique;
  /** The keys of the findings that the user has dismissed. */
  dismissed: readonly string[];
  /** The codes and values of the sentences in this state, by their JSON. A snapshot has no entries to take them from. */
  messages: ReadonlyMap<string, Message>;
  /** Present when an outside agent does the work. The page then edits and decides, and never runs the plan. */
  supervision?: AgentState;
  /** Present when the plan follows a file that another program writes. The page never runs such a plan. */
  followed?: Followed;
  /** The plan was imported from another tool's format, so it was not written to be run here. */
  foreign?: true;
  /** That file was a list of coding tasks. */
  taskList?: true;
}

/** Increase this when `PlanState` changes shape. Older snapshots are then ignored, and the journal is replayed. */
export const STATE_VERSION = 21;

export const NEW_EXECUTION = {
  setbacks: [],
  feedback: [],
  sentBackBy: [],
  decisions: [],
  usage: NO_USAGE,
  notes: [],
  toolCalls: [],
  toolRounds: 0,
} satisfies Partial<Execution>;

export function initialState(plan: Plan): PlanState {
  const baseline = { decisionsBefore: 0, usageBefore: NO_USAGE };
  const records = { spending: {}, proposals: [], turns: [], decisions: [], dismissed: [] };
  const outcomes = addOutcomes(new Map(), outcomesIn(plan));
  return {
    plan,
    approvals: new Map(),
    executions: new Map(),
    active: new Set(),
    items: savedItems(plan),
    outcomes,
    redos: new Map(),
    messages: new Map(),
    denials: denialsIn(plan),
    approvedAddresses: [],
    baseline,
    usage: NO_USAGE,
    ...records,
  };
}

/** The state as plain data, which structured cloning keeps whole. */
export function cloneable(state: PlanState): PlanState {
  const items = new Map(Array.from(state.items, ([id, one]) => [id, { ...one, records: new Map(one.records) }]));
  const [executions, outcomes, messages] = [
    new Map(state.executions),
    new Map(state.outcomes),
    new Map(state.messages),
  ];
  return { ...state, executions, items, outcomes, messages };
}

export function isRunning({ run }: PlanState): boolean {
  return run !== undefined && run.phase !== "ended";
}

export function isActive(execution: Execution | undefined): execution is Execution {
  return execution !== undefined && execution.endedAt === undefined;
}

/** Keeps the code and values of a sentence that the reducer has just put together, which no entry has. */
export function withOwnMessage(state: PlanState, text: string): PlanState {
  const message = messageFor(text);
  return message ? withMessagesKept(state, [message]) : state;
}

export function withMessagesKept(state: PlanState, added: readonly Message[]): PlanState {
  return { ...state, messages: added.reduce((all, one) => withEntry(all, JSON.stringify(one), one), state.messages) };
}

import * as z from "zod";
import type { Message } from "../../base/messages";
import { codeChangeSchema } from "../../plan/commit-schema";
import { graphOf } from "../../plan/graph";
import { previousAnswerSchema } from "../../plan/previous-answer";
import type { CoverageRound } from "../../plan/provenance";
import type { Plan, Subtask } from "../../plan/schema";
import { CALL_EVENTS } from "./call-events";
import { CODING_EVENTS } from "./coding/events";
import { CONVERSATION_EVENTS } from "./conversation";
import type { Decision } from "./decisions";
import {
  change,
  event,
  figure,
  flag,
  oneOf,
  optionalText,
  planShape,
  proposal,
  sources,
  spend,
  target,
  text,
  texts,
  typed,
  usage,
} from "./event-fields";
import type { Critique } from "./finding";
import { FOLLOW_EVENTS } from "./followed-file";
import { ITEM_EVENTS } from "./items/events";
import type { OutcomeRecord } from "./outcome-history";
import type { PartChoice } from "./part-ticks";
import { AGENT_EVENTS } from "./supervision/events";
import { TOOL_EVENTS } from "./tool-calls/events";

/** What a job works on: a subtask, by its id, or the merge of several final outcomes into the answer. */
export type Target = string | typeof MERGE;
export const MERGE = null;

const draft = z.object({
  outcome: text,
  cutOff: z.boolean(),
  sources,
  /** What the attempt had to do without, such as a tool that failed. */
  caveats: texts.optional(),
  change: codeChangeSchema.optional(),
});
/** A reply that becomes the outcome if no policy objects. */
export type Draft = z.infer<typeof draft>;

const failure = z.object({
  reason: text,
  /** The model replied and the reply was not good enough, as opposed to a call that failed. */
  onMerits: z.boolean(),
});
export type Failure = z.infer<typeof failure>;

const budget = z.object({ tokens: figure.optional(), dollars: figure.optional() });
/** The spending limits that the user set. A limit that is absent has its default. */
export type Budget = z.infer<typeof budget>;

/** Spending, in each of the units that a budget can limit. */
export interface Amounts {
  tokens: number;
  /** The part of `tokens` whose price is unknown. */
  unpricedTokens: number;
  dollars: number;
}

const by = oneOf<"user" | "rule">();
const resolution = z.discriminatedUnion("accepted", [
  /** `left` has the ids of the parts that were left out. */
  z.object({ by, accepted: z.literal(true), left: texts }),
  z.object({ by, accepted: z.literal(false), reason: optionalText }),
]);
/** How a proposal was closed. A rule decides when the user turned on auto-accept, or when the run is unattended. */
export type Resolution = z.infer<typeof resolution>;

export type Ending =
  | { why: "finished" | "unfinished" | "stopped" | "paused" | "interrupted" | "too-large" }
  /** `nextCall` is set when some budget was left, but too little for a call of that size. */
  | { why: "over-budget"; nextCall?: Amounts }
  /** A fault that would hit every subtask, such as a bad key. */
  | { why: "fault"; message: string };

/** Where a plan came from, unless it was started by hand or by the planner. A "file" is in Planvas's own format. */
export type Origin = "file" | "foreign-file" | "task-file" | "link" | "example" | "copy" | "fork" | "template";

const critique = z.object({
  findings: z.array(z.object({ key: text, ids: texts, message: text, fix: proposal.optional() })),
  read: z.array(z.object({ id: text, brief: text, dependsOn: texts })),
});

/**
 * Everything that can happen to a plan. Journals store these forever: add kinds and optional fields freely, but never
 * rename one or change what it means.
 */
const planEventSchema = z.discriminatedUnion("type", [
  // Editing
  event("created", { plan: planShape, usage: usage.optional(), origin: oneOf<Origin>().optional() }),
  event("changed", { change, proposal: optionalText }),
  event("approved", {
    /** Each subtask's id with the approval hash that was approved, or with null to withdraw its approval. */
    approvals: z.array(z.tuple([text, text.nullable()])),
    /** Set when a rule approved them, so no person has read them. */
    by: oneOf<"rule">().optional(),
  }),
  // A subtask that was DONE, or that comes with feedback, is redone from scratch and reuses no earlier outcome.
  // With `fresh`, no earlier work of any subtask or of the merge is reused, and the answer is set aside.
  event("reopened", {
    ids: texts,
    feedback: optionalText,
    fresh: z.object({ previousAnswer: previousAnswerSchema.optional() }).optional(),
  }),
  // Permissions that only the user can give. They are outside the plan, so that no file can carry one.
  event("allowed", { budget: budget.optional(), autoAccept: flag }),

  // Proposals and findings
  event("proposed", { id: text, proposal }),
  event("part-chosen", { id: text, choice: typed<PartChoice>(z.object({ part: text, ticked: z.boolean() })) }),
  event("proposal-closed", { id: text, fate: resolution }),
  event("criticised", { critique: typed<Critique>(critique) }),
  event("finding-dismissed", { key: text }),

  // The run. With `upTo`, only those subtasks and their dependencies run.
  // `trial` is the id of a `forEach` subtask of which only the first items run.
  // Each limit in `budget` replaces the plan's for this run alone, and counts only this run's calls.
  // With `inCommand`, the page that starts the run leaves it to the local command at once.
  event("run-started", {
    upTo: texts.readonly().optional(),
    trial: optionalText,
    budget: budget.optional(),
    inCommand: flag,
  }),
  event("run-widened", { upTo: texts.readonly() }),
  event("run-paused", {}),
  event("run-ended", { ending: typed<Ending>(z.object({ why: text })) }),
  event("spent", { spend, target: target.optional() }),
  event("evaluated", { round: typed<CoverageRound>(z.object({})) }),

  // One target's execution, in rough order
  event("started", { target, fingerprint: text }),
  ...CALL_EVENTS,
  // `usage` is set only when no `spent` entry has counted the call, as in `created`.
  event("drafted", { target, draft, usage: usage.optional() }),
  // An attempt failed, and the policies may still retry or split it.
  event("faltered", { target, failure }),
  event("decided", { decision: typed<Decision>(z.object({ by: text, target, action: text, reason: text })) }),
  // The draft was rejected, and the next attempt gets the feedback.
  event("sent-back", { target, reason: text, feedback: text, by: oneOf<"reviewer">().optional() }),
  event("accepted", { target, caveat: optionalText }),
  // An earlier outcome is restored with no call, because its fingerprint matches.
  event("reused", { target, outcome: typed<OutcomeRecord>(z.object({ text, sources, caveats: texts.optional() })) }),
  // The failure is final.
  event("failed", { target, reason: text }),

  ...CONVERSATION_EVENTS,
  ...TOOL_EVENTS,
  ...ITEM_EVENTS,
  ...CODING_EVENTS,
  ...AGENT_EVENTS,
  ...FOLLOW_EVENTS,
]);

export type PlanEvent = z.infer<typeof planEventSchema>;

export const EVENT_VERSION = 1;

/** An event as a journal stores it. It carries its time, so that a live run and a replay agree. */
export type Entry = PlanEvent & {
  version: number;
  at: string;
  /** The code and values of each sentence that Planvas wrote in it, so that it can be read in any language. */
  messages?: Message[];
};

const messages = z.array(z.object({ code: text })).optional();
const entryHeader = z.object({ type: text, version: z.int(), at: z.iso.datetime(), messages });
const entrySchemas = new Map<unknown, z.ZodType>(
  planEventSchema.options.map(({ shape }) => [shape.type.value, entryHeader.extend<z.ZodRawShape>(shape)]),
);

/** The schema for an entry. An unknown type passes, so that the reducer can say that Planvas needs updating. */
export function entrySchema(type: unknown): z.ZodType {
  return entrySchemas.get(type) ?? entryHeader;
}

/** The subtask or merge that an event is about, if any. */
export function targetOf(event: PlanEvent): Target | undefined {
  return event.type === "decided" ? event.decision.target : "target" in event ? event.target : undefined;
}

/** A target's subtask. The merge has none, and neither has a subtask that was removed. */
export function subtaskOf(plan: Plan, target: Target): Subtask | undefined {
  return target === MERGE ? undefined : graphOf(plan).get(target);
}

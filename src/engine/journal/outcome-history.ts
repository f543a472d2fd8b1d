import { withEntry } from "../../base/layered-map";
import { type CodeChange, storedChangeOf } from "../../plan/code-change";
import { graphOf } from "../../plan/graph";
import type { Op } from "../../plan/ops";
import type { Plan, Subtask } from "../../plan/schema";
import { type Source, sourcesOf } from "../../plan/sources";
import { MERGE, type Target } from "./events";
import { answerFingerprint } from "./fingerprint";

/** A current or past outcome of a subtask or of the merge. */
export interface OutcomeRecord {
  text: string;
  /** "given" means that it came with a file or a pasted card, so its author is unknown. */
  source: "run" | "person" | "sample" | "given";
  /** Set if a model wrote it. An outcome without one is never reused, so text that a person deleted stays deleted. */
  fingerprint?: string;
  at?: string;
  /** Why it is only a best effort. */
  caveat?: string;
  /** What the attempt that produced it had to do without. */
  caveats?: string[];
  /** Why a check or the reviewer rejected it. Only the user can then make it the outcome. */
  rejected?: string;
  /** The user's feedback in the redo request that led to it. */
  feedback?: string;
  /** The sources that its tool calls read. */
  sources?: Source[];
  change?: CodeChange;
  /** It last became the outcome by reuse, without a model call. */
  reused?: true;
  /** A fresh run has started since, so no run reuses it. */
  expired?: true;
}

/** Each target's outcomes, ordered by when each was last current. */
export type OutcomeHistory = ReadonlyMap<Target, readonly OutcomeRecord[]>;

export type OutcomeEntry = readonly [Target, OutcomeRecord];

export function addOutcomes(outcomes: OutcomeHistory, added: readonly OutcomeEntry[]): OutcomeHistory {
  let next = outcomes;
  for (const [target, outcome] of added) {
    const earlier = next.get(target) ?? [];
    const same = earlier.findLast(
      ({ text, fingerprint, change }) =>
        text === outcome.text &&
        change?.commit === outcome.change?.commit &&
        fingerprint === (outcome.fingerprint ?? fingerprint),
    );
    // An edit that only restores an outcome keeps the original record of where it came from.
    const newest = same && outcome.source !== "run" && !outcome.reused ? same : outcome;
    next = withEntry(next, target, [...earlier.filter((other) => other !== same), newest]);
  }
  return next;
}

/** The outcomes and rejected replies that a new or imported plan already has. */
export function outcomesIn(plan: Plan): OutcomeEntry[] {
  return [
    ...plan.subtasks.flatMap((subtask) => [...outcomeOf(subtask, "given"), ...rejectedIn(subtask.id, subtask)]),
    ...answerIn(plan),
    ...rejectedIn(MERGE, plan),
  ];
}

function rejectedIn(target: Target, { rejectedReply }: Pick<Plan, "rejectedReply">): OutcomeEntry[] {
  if (!rejectedReply) return [];
  const { reason, ...reply } = rejectedReply;
  return [[target, { ...reply, source: "run", rejected: reason }]];
}

/** The latest reply for an unfinished subtask, if that reply was rejected. */
export function rejectedReplyOf(outcomes: OutcomeHistory, { id, state }: Subtask): OutcomeRecord | undefined {
  const latest = state === "DONE" ? undefined : outcomes.get(id)?.at(-1);
  return latest?.rejected && !latest.expired ? latest : undefined;
}

/** The merge's latest reply, if it was rejected and the plan has not changed since. */
export function rejectedAnswerOf(outcomes: OutcomeHistory, plan: Plan): OutcomeRecord | undefined {
  const latest = outcomes.get(MERGE)?.at(-1);
  const isOpen = latest?.rejected && !latest.expired && latest.fingerprint !== plan.fingerprint;
  return isOpen && latest.fingerprint === answerFingerprint(plan) ? latest : undefined;
}

/** The outcomes that a change's ops set. */
export function outcomesSetBy(ops: readonly Op[], after: Plan): OutcomeEntry[] {
  return ops.flatMap((op) => {
    if (op.type === "add-subtask") return outcomeOf(op.subtask, "given");
    if (op.type === "remove-subtask" || (!op.fields.outcome && op.fields.state !== "DONE")) return [];
    if (op.type === "set-plan") return answerIn(after);
    const subtask = graphOf(after).get(op.id);
    // Until a person marks their subtask done, its outcome is only partly typed.
    return subtask?.state === "DONE" ? outcomeOf(subtask, subtask.pinned ? "person" : "given") : [];
  });
}

function outcomeOf(subtask: Subtask, source: OutcomeRecord["source"]): OutcomeEntry[] {
  const { id, state, outcome: text, fingerprint, finishedAt: at, reason: caveat, pinned, sampleOutcome } = subtask;
  if (!text) return [];
  const provenance = state === "DONE" && { at, caveat, fingerprint: pinned ? undefined : fingerprint };
  const sources = sourcesOf(subtask);
  const { recordedCaveats: caveats } = subtask;
  const details = { ...provenance, ...(sources.length > 0 && { sources }), ...(caveats && { caveats }) };
  const change = storedChangeOf(subtask);
  return [[id, { text, source: sampleOutcome ? "sample" : source, ...details, ...(change && { change }) }]];
}

function answerIn({ outcome: text, fingerprint, finishedAt: at, recordedCaveats: caveats }: Plan): OutcomeEntry[] {
  return text && fingerprint ? [[MERGE, { text, source: "given", fingerprint, at, ...(caveats && { caveats }) }]] : [];
}

/** The record of a subtask's current outcome. */
export function currentOutcomeRecord(
  outcomes: OutcomeHistory,
  { id, state, outcome }: Subtask,
): OutcomeRecord | undefined {
  return state === "DONE" ? outcomes.get(id)?.findLast(({ text }) => text === outcome) : undefined;
}

/** A subtask's earlier outcomes and rejected replies, newest first and without duplicates. */
export function earlierOutcomes(outcomes: OutcomeHistory, subtask: Subtask): OutcomeRecord[] {
  const { id, state, outcome } = subtask;
  const seen = new Set([state === "DONE" ? outcome : rejectedReplyOf(outcomes, subtask)?.text]);
  return (outcomes.get(id) ?? []).toReversed().filter(({ text }) => !seen.has(text) && seen.add(text));
}

import { translate } from "../../base/i18n";
import { joinMessages, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { placementOps } from "../../layout/place-new-cards";
import type { Change } from "../../plan/change";
import { progressOf } from "../../plan/compare-fields";
import { setSubtaskOp } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import { applyOps, type Op } from "../../plan/ops";
import {
  correctionsOf,
  editsTexts,
  type Proposal,
  type ProposalPart,
  partsOf,
  remainingOps,
  withoutParts,
} from "../../plan/proposal";
import { clearNotesOps, correctionOps, type Redo, reorderingOps } from "../../plan/revision";
import type { Plan, Subtask } from "../../plan/schema";
import type { PlanEvent, Resolution } from "../journal/events";
import { answerFingerprint, approvalHash } from "../journal/fingerprint";
import type { Transaction } from "../journal/live-plan";
import { choiceOn, isTicked, untickedAmong } from "../journal/part-ticks";
import type { PlanState, ProposalRecord } from "../journal/state";
import { withRejoin } from "./joined-answer";
import { openProposals } from "./open-proposals";
import { rewriteOps } from "./rewrites";
import { allSettled, isHeld, statusOf } from "./subtask-status";

/** A subtask that an open proposal would change neither starts nor ends until that is decided. */
export function awaitsDecision(state: PlanState, id: string): boolean {
  return openProposals(state).some(({ seen }) => seen.some((subtask) => subtask.id === id));
}

/** Records a proposal for the user to decide on, and returns its id. */
export function propose(transaction: Transaction, proposal: Proposal): string {
  const id = `${transaction.state.proposals.length + 1}`;
  transaction.record({ type: "proposed", id, proposal });
  return id;
}

/** Like `propose`, but throws a `Refusal`, whose message starts with `prefix`, if the proposal no longer applies. */
export function proposeOrRefuse(transaction: Transaction, proposal: Proposal, prefix = ""): string {
  const obstacle = whyNotApplicable(transaction.state.plan, proposal);
  if (obstacle) throw new Refusal(joinMessages([prefix, obstacle]));
  return propose(transaction, proposal);
}

/** Whether a decision's proposal was rejected, in which case it counts against no limit. */
export function wasRejected({ proposals }: PlanState, id: string | undefined): boolean {
  return proposals.find((proposed) => proposed.id === id)?.fate?.accepted === false;
}

/** How a proposal is closed when a follow-up message leads to a new version of it. */
export const REPLACED = {
  accepted: false,
  by: "rule",
  reason: msg("A later version replaced it."),
} satisfies Resolution;

/** What became of a proposal, in a few words. */
export function fateText(proposed: ProposalRecord): string {
  return translate(englishFateText(proposed));
}

/** The same, for a prompt. */
export function englishFateText({ fate, undone }: ProposalRecord): string {
  if (!fate) return msg("Awaiting a decision");
  if (!fate.accepted) return fate.reason === REPLACED.reason ? msg("Replaced by a later version") : msg("Rejected");
  return undone ? msg("Undone") : fate.left.length > 0 ? msg("Accepted in part") : msg("Accepted");
}

/** DONE and settled. An outcome that is stale, or may become stale, is about to be replaced anyway. */
export function isFinished(plan: Plan, subtask: Subtask): boolean {
  return subtask.state === "DONE" && statusOf(plan, subtask).settled;
}

export function currentParts(plan: Plan, proposal: Proposal): ProposalPart[] {
  return partsOf(plan, proposal, (subtask) => isFinished(plan, subtask));
}

/** The ids of the parts that could be applied to the current plan, but are unticked. */
export function untickedPartIds(plan: Plan, proposed: ProposalRecord): string[] {
  return untickedAmong(currentParts(plan, proposed), proposed);
}

function isSupersededByEdits(proposal: Proposal): boolean {
  return proposal.editedPlanFields !== undefined && remainingOps(proposal).length === 0;
}

/** Whether the user's edits and choices have left nothing of the proposal to accept. */
export function isOverruled(plan: Plan, proposed: ProposalRecord): boolean {
  const parts = currentParts(plan, proposed);
  return parts.length > 0 ? untickedAmong(parts, proposed).length === parts.length : isSupersededByEdits(proposed);
}

/**
 * The change that accepting a proposal would make now, without the parts that are declined or no longer apply. Throws a
 * `Refusal` if nothing is left, or if the result is not a valid graph.
 */
export function applicableChange(plan: Plan, proposal: Proposal, declined: readonly string[] = []) {
  if (isSupersededByEdits(proposal))
    throw new Refusal(msg("It no longer fits. You have since edited what it would change."));
  const parts = currentParts(plan, proposal);
  const left = new Set([...declined, ...parts.flatMap(({ id, obstacle }) => (obstacle ? [id] : []))]);
  if (parts.length > 0 && parts.every(({ id }) => left.has(id)) && !editsTexts(proposal)) {
    throw new Refusal(
      declined.length > 0
        ? msg("No part of it is chosen.")
        : msg("It no longer fits. {cause}", { cause: parts[0]?.obstacle ?? "" }),
    );
  }
  // Passages go first, while the answer that they are in is still up to date.
  const rewriting = rewriteOps(plan, proposal.rewrites);
  const { change, after } = withoutParts(applyOps(plan, rewriting).plan, proposal, left);
  return { change: { ...change, ops: [...rewriting, ...change.ops] }, after, left: [...left] };
}

/** `applicableChange`, plus the ops that position new cards, set the answer and do the rest of a revision. */
export function effectOf(plan: Plan, proposal: Proposal, declined?: readonly string[]) {
  const { change, after, left } = applicableChange(plan, proposal, declined);
  // When only some parts are accepted, a card's note counts as answered only if that card's own part is among them.
  const isAnswered = (id: string) =>
    left.length === 0 || (!left.includes(id) && proposal.seen.some((seen) => seen.id === id));
  const notes = proposal.request?.kind === "notes" ? proposal.request.notes.filter(({ id }) => isAnswered(id)) : [];
  const redos = proposal.redos?.filter(({ id }) => !left.includes(id)) ?? [];
  const extraOps = [
    ...placementOps(plan, after),
    ...setAnswerOps(after, proposal.answer),
    ...clearNotesOps(after, notes),
    ...correctionOps(after, correctionsOf(proposal)),
    ...redos.flatMap((redo) => reopeningOps(after, redo)),
  ];
  const unmoved = applyOps(after, extraOps).plan;
  if (proposal.reordering) extraOps.push(...withRejoin(unmoved, reorderingOps(unmoved, proposal.reordering.is)));
  const whole: Change = { ...change, ops: [...change.ops, ...extraOps] };
  return { change: whole, after: applyOps(after, extraOps).plan, left, redos };
}

/** Repeats the outcome unchanged, so that the inverse holds it and Undo can bring it back after the run. */
function reopeningOps(plan: Plan, { id }: Redo): Op[] {
  const subtask = graphOf(plan).get(id);
  return subtask ? [setSubtaskOp(id, { ...progressOf(subtask), state: "TODO" })] : [];
}

/** Why a proposal cannot be accepted now, or undefined if it can. */
export function whyNotApplicable(plan: Plan, proposal: Proposal, declined?: readonly string[]): string | undefined {
  try {
    applicableChange(plan, proposal, declined);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** The ops that make `outcome` the answer, if the plan has nothing left to run. */
export function setAnswerOps(plan: Plan, outcome: string | undefined): Op[] {
  if (!outcome || !allSettled(plan)) return [];
  const fingerprint = answerFingerprint(plan);
  const outdated = plan.recordedCaveats && plan.fingerprint !== fingerprint;
  return [{ type: "set-plan", fields: { outcome, fingerprint, ...(outdated && { recordedCaveats: null }) } }];
}

/** The events that apply a proposal's ticked parts and approve what it rewrote. Throws as `applicableChange` does. */
export function acceptanceEvents(state: PlanState, proposed: ProposalRecord, by: "user" | "rule") {
  const { plan } = state;
  const { change, after, left, redos } = effectOf(plan, proposed, untickedPartIds(plan, proposed));
  const approvals = after.subtasks.flatMap((subtask): [string, string][] => {
    const before = graphOf(plan).get(subtask.id);
    const hash = approvalHash(after, subtask);
    // Nobody reads what is accepted automatically, so that must not approve a card that was held.
    const unchanged = before && (approvalHash(plan, before) === hash || (by === "rule" && isHeld(state, before)));
    return unchanged ? [] : [[subtask.id, hash]];
  });
  const events: PlanEvent[] = [
    { type: "changed", change, proposal: proposed.id },
    { type: "proposal-closed", id: proposed.id, fate: { accepted: true, by, left } },
    ...redos.map(({ id, feedback }): PlanEvent => ({ type: "reopened", ids: [id], feedback })),
    ...openProposals(state).flatMap((other) => (other.id === proposed.id ? [] : restoreTicks(other, plan, after))),
  ];
  // If nothing is approved yet, the user will approve the whole plan at once.
  return approvals.length > 0 && state.approvals.size > 0
    ? [...events, { type: "approved", approvals, ...(by === "rule" && { by }) } as const]
    : events;
}

/** Accepting a proposal is not a manual edit, so restore the ticks that it cleared in another, except in a revision. */
function restoreTicks(other: ProposalRecord, before: Plan, after: Plan): PlanEvent[] {
  if (other.request) return [];
  const unticked = untickedPartIds(before, other);
  return currentParts(after, other)
    .filter((part) => !part.obstacle && !isTicked(other, part) && !unticked.includes(part.id))
    .map((part) => ({ type: "part-chosen", id: other.id, choice: choiceOn(other, part, true) }));
}

/** Accepts or rejects the first open proposal that does not need the user, if there is one. */
export function autoResolveProposal(state: PlanState, attended: boolean): PlanEvent[] {
  if (attended && !state.autoAccept) return [];
  for (const proposed of openProposals(state)) {
    const parts = currentParts(state.plan, proposed);
    const contested = parts.some((part) => part.contested && !part.obstacle);
    if (proposed.requested || (attended && (contested || untickedAmong(parts, proposed).length > 0))) continue;
    try {
      if (contested) throw new Refusal(msg("It no longer fits. Another change got there first."));
      return acceptanceEvents(state, proposed, "rule");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return [
        { type: "proposal-closed", id: proposed.id, fate: { accepted: false, by: "rule", reason: error.message } },
      ];
    }
  }
  return [];
}

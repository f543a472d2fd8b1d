import type { Clock } from "../../base/clock";
import { msg } from "../../base/messages";
import { messageOf } from "../../base/text";
import { memoryJournal } from "../../engine/journal/journal";
import { LivePlan } from "../../engine/journal/live-plan";
import { withBudgetMeter } from "../../engine/scheduler/ledger";
import { acceptProposal } from "../../engine/scheduler/proposal-actions";
import { toFilePlan, withTrustedAnswer } from "../../engine/status/answer";
import { openProposals } from "../../engine/status/open-proposals";
import { currentParts, proposeOrRefuse, REPLACED } from "../../engine/status/proposals";
import type { Models } from "../../llm/model";
import type { Usage } from "../../llm/prompt";
import { graphOf } from "../../plan/graph";
import type { Rewrite } from "../../plan/passage";
import { editsTexts, type Proposal, type ProposalPart } from "../../plan/proposal";
import type { Correction, Reordering, RevisionRequest } from "../../plan/revision";
import type { Plan } from "../../plan/schema";
import { askForRevision, type RevisionOptions, refinableProposal } from "./ask-for-revision";

interface TurnOptions extends RevisionOptions {
  /** The id of the failed turn that this one repeats. */
  retries?: string;
  /** Called once the message is in the journal. */
  onSent?(): void;
}

/** Adds a turn to the plan's conversation: the message, and then its reply or why it has none. */
export async function converse(
  live: LivePlan,
  request: RevisionRequest,
  { retries, onSent, ...options }: TurnOptions,
): Promise<{ reason: string; proposal?: Proposal & { id: string } }> {
  const id = await live.transact(({ record }) => {
    const id = retries ?? `${live.length}`;
    record({ type: "message-sent", id, request });
    return id;
  });
  onSent?.();
  try {
    const earlier = refinableProposal(live.state);
    const { reason, proposal: made, replaces } = await askForRevision(live, request, options);
    return await live.transact((transaction) => {
      const { state, record } = transaction;
      const replaced = made && replaces && openProposals(state).find((open) => open.id === earlier?.id);
      if (replaced) record({ type: "proposal-closed", id: replaced.id, fate: REPLACED });
      // The new version answers the same notes, so accepting it must clear them.
      const fresh = replaced && replaced.request?.kind === "notes" ? { ...made, request: replaced.request } : made;
      const proposal = fresh && { ...fresh, id: proposeOrRefuse(transaction, fresh) };
      record({ type: "message-answered", id, reply: reason, ...(proposal && { proposal: proposal.id }) });
      return { reason, proposal };
    });
  } catch (error) {
    const reason = options.signal.aborted ? msg("You cancelled it.") : messageOf(error);
    await live.transact(({ record }) => record({ type: "message-failed", id, reason }));
    throw error;
  }
}

export interface RevisionResult {
  plan: Plan;
  reason: string;
  taken: ProposalPart[];
  /** The changes that were skipped, because they are outside the request's scope. */
  left: ProposalPart[];
  corrections: readonly Correction[];
  rewrites: readonly Rewrite[];
  reordering?: Reordering;
  usage: Usage;
}

/** Revises a plan with no user to approve it. The patch is accepted automatically, as far as it stays in scope. */
export async function reviseUnattended(
  plan: Plan,
  request: RevisionRequest,
  { models, clock, ...options }: Omit<RevisionOptions, "model"> & { models: Models; clock: Clock },
): Promise<RevisionResult> {
  const live = await LivePlan.create(memoryJournal(), clock, withTrustedAnswer(plan));
  const model = withBudgetMeter(live, models).planner;
  const { proposal, reason } = await converse(live, request, { ...options, model, unattended: true });
  const parts = proposal ? currentParts(plan, proposal) : [];
  const left = parts.filter(({ outOfScope }) => outOfScope);
  const edits = proposal !== undefined && editsTexts(proposal);
  await (proposal && (edits || left.length < parts.length) ? acceptProposal(live, proposal.id) : live.refresh());
  // A part that only supported a skipped part ends up changing nothing.
  const after = graphOf(live.state.plan);
  const taken = parts.filter(
    (part) => !part.outOfScope && JSON.stringify(part.before) !== JSON.stringify(after.get(part.id)),
  );
  const { corrections = [], rewrites = [], reordering } = proposal ?? {};
  const revised = edits || taken.length > 0 ? toFilePlan(live.state) : plan;
  return { plan: revised, reason, taken, left, corrections, rewrites, reordering, usage: live.state.usage };
}

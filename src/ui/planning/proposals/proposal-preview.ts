import { useMemo } from "react";
import { Refusal } from "../../../base/refusal";
import { untickedAmong } from "../../../engine/journal/part-ticks";
import type { ProposalRecord } from "../../../engine/journal/state";
import { openProposals } from "../../../engine/status/open-proposals";
import { applicableChange, currentParts } from "../../../engine/status/proposals";
import type { Plan } from "../../../plan/schema";
import { useView, type View } from "../../editor/editor";
import type { Diff } from "../../views/canvas/diff";

/** A proposal as the canvas and the panel show it, with the user's choices so far. */
export interface ProposalPreview extends Diff {
  proposed: ProposalRecord;
  /** Why the proposal no longer applies. `after` is then the unchanged plan. */
  conflict?: string;
}

/** Proposals are shown one at a time, so that each is judged against the result of the previous decision. */
export function shownProposal({
  state,
  shownProposalId,
}: Pick<View, "state" | "shownProposalId">): ProposalRecord | undefined {
  const open = openProposals(state);
  return open.find(({ id }) => id === shownProposalId) ?? open[0];
}

export function proposalPreviewOf(view: View): ProposalPreview | undefined {
  const proposed = shownProposal(view);
  return proposed && previewProposal(view.state.plan, proposed);
}

export function useProposalPreview(): ProposalPreview | undefined {
  const proposed = useView(shownProposal);
  const plan = useView(({ state }) => proposed && state.plan);
  return useMemo(() => proposed && plan && previewProposal(plan, proposed), [plan, proposed]);
}

function previewProposal(plan: Plan, proposed: ProposalRecord): ProposalPreview {
  const parts = currentParts(plan, proposed);
  const declined = untickedAmong(parts, proposed);
  const left = new Set([...declined, ...parts.flatMap(({ id, obstacle }) => (obstacle ? id : []))]);
  try {
    return { proposed, parts, left, after: applicableChange(plan, proposed, declined).after };
  } catch (error) {
    if (error instanceof Refusal) return { proposed, parts, left, after: plan, conflict: error.message };
    throw error;
  }
}
